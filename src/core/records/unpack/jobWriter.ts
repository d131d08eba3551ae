/** Writes another harness's runs as Harbor would have. */
import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../base/files/errors';
import { sha256 } from '../../base/files/hash';
import { asName, type Fields } from '../../base/files/values';
import { quoteWord } from '../../base/text/quote';
import type { Rewards, TrialException } from '../harbor/model';
import { ANSWER_FILE, type AtifDraft } from '../trajectory/atifDraft';
import type { Usage } from '../trajectory/model';

export interface ForeignRun {
  task: string;
  /** By default, one more than the task has had. */
  attempt?: number;
  agent: { name: string; version?: string; model?: string };
  dataset?: string;
  draft: AtifDraft;
  usage: Usage;
  rewards?: Rewards;
  log?: string;
  tests?: { name: string; status: unknown; message?: string }[];
  exception?: TrialException;
  startedAt?: unknown;
  finishedAt?: unknown;
  /** The right answer, and the question that it is for. */
  oracle?: { instruction: string; answer: string };
}

/** Python's `RuntimeError: …` or `RuntimeError('…')`. */
export function exceptionFrom(message: string, traceback?: unknown): TrialException {
  return {
    type: /^(?:\w+\.)*(\w*(?:Error|Exception))\b/.exec(message)?.[1] ?? 'Error',
    message,
    traceback: asName(traceback),
  };
}

/** A name from a log is untrusted. One that had to change gets a hash, so that no two share a folder. */
function folderName(name: string): string {
  const safe = name.replace(/[^\w.-]|^\.|\.$/g, '_').slice(0, 80);
  return safe === name ? name : `${safe}-${sha256(name).slice(0, 6)}`;
}

export class JobWriter {
  readonly notes = new Set<string>();
  private readonly attempts = new Map<string, number>();
  private readonly names = new Set<string>();

  constructor(private readonly folder: string) {}

  get count(): number {
    return this.names.size;
  }

  private write(files: Fields, within = ''): void {
    for (const [name, content] of Object.entries(files)) {
      if (content === undefined) continue;
      const file = path.join(this.folder, within, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, typeof content === 'string' ? content : `${JSON.stringify(content, null, 1)}\n`);
    }
  }

  add(run: ForeignRun): void {
    const { agent, draft, usage, rewards, exception, oracle, tests } = run;
    const task = folderName(run.task);
    const earlier = this.attempts.get(task) ?? 0;
    const number = String(run.attempt ?? earlier + 1).padStart(2, '0');
    const name = `${task}__${(run.attempt === undefined ? 'trial' : 'epoch').slice(0, 7 - number.length)}${number}`;
    this.attempts.set(task, earlier + 1);
    this.names.add(name);
    const result = {
      trial_name: name,
      task_name: task,
      task_id: oracle && { path: `tasks/${task}` },
      source: run.dataset,
      agent_info: { name: agent.name, version: agent.version, model_info: { name: agent.model } },
      agent_result: {
        n_input_tokens: usage.input,
        n_cache_tokens: usage.cached,
        n_output_tokens: usage.output,
        cost_usd: usage.cost,
      },
      verifier_result: rewards ? { rewards } : null,
      exception_info: exception && {
        exception_type: exception.type,
        exception_message: exception.message,
        exception_traceback: exception.traceback,
      },
      started_at: run.startedAt,
      finished_at: run.finishedAt,
    };
    this.write(
      {
        'result.json': result,
        'agent/trajectory.json': draft.steps.length ? draft.document(agent, usage) : undefined,
        'verifier/test-stdout.txt': run.log,
        'verifier/ctrf.json': tests?.length ? { results: { tests } } : undefined,
      },
      name,
    );
    if (oracle && !earlier)
      this.write(
        {
          'task.toml': '',
          'instruction.md': oracle.instruction,
          'solution/solve.sh': `printf '%s\\n' ${quoteWord(oracle.answer)} > ${ANSWER_FILE}\n`,
        },
        `tasks/${task}`,
      );
  }

  /** `planned` is given for a log that is still being written. */
  finish(finishedAt: unknown, planned?: number, reducer?: string): void {
    if (!this.count) throw new InputError('holds no run');
    const finished = planned === undefined ? (asName(finishedAt) ?? 'unknown') : undefined;
    this.write({
      'result.json': { n_total_trials: planned ?? this.count, finished_at: finished, epochs_reducer: reducer },
    });
  }
}
