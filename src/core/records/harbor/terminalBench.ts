/** Terminal-Bench 1.x, which came before Harbor. A run holds `<task>/<task>.1-of-5.<run>/`. */
import path from 'node:path';
import type { Problem } from '../../base/files/errors';
import { entriesOf, Folder } from '../../base/files/folder';
import { asFields, asList, asName, asNumber, lookUp, type Fields } from '../../base/files/values';
import { bareTrial, taskPartOf } from './bareTrial';
import type { JobResult, NamedTrial, Phase, Rewards, TrialException, TrialSummary } from './model';
import { knownUsage } from './usage';

export const TERMINAL_BENCH_RESULT = 'results.json';
const TRIAL_NAME = /\.\d+-of-\d+(?:\.|$)/;

/** Under Harbor's names, so that the same rules apply. */
const EXCEPTIONS: Record<string, string> = {
  agent_timeout: 'AgentTimeoutError',
  test_timeout: 'VerifierTimeoutError',
  parse_error: 'VerifierOutputParseError',
  context_length_exceeded: 'ContextLengthExceededError',
  output_length_exceeded: 'OutputLengthExceededError',
};

function exceptionOf({ failure_mode: recorded }: Fields): TrialException | undefined {
  const mode = asName(recorded);
  if (mode === undefined || mode === 'unset' || mode === 'none') return undefined;
  return { type: lookUp(EXCEPTIONS, mode) ?? mode, message: `failure_mode is ${mode}` };
}

function rewardsOf({ is_resolved: resolved }: Fields): Rewards | undefined {
  const word = String(resolved).trim().toLowerCase();
  return word === 'true' ? { reward: 1 } : word === 'false' ? { reward: 0 } : undefined;
}

function readSetUp(
  run: Folder,
  problems: Problem[] = [],
): Pick<TrialSummary, 'agent' | 'model' | 'dataset'> & { metadata: Fields } {
  const metadata = asFields(run.json('run_metadata.json', problems));
  const model = asName(metadata.model_name);
  return {
    metadata,
    agent: asName(metadata.agent_name),
    model: model?.slice(model.indexOf('/') + 1),
    dataset: asName(metadata.dataset_name),
  };
}

export function readTerminalBenchTrial(directory: string): TrialSummary | undefined {
  const folder = new Folder(directory);
  const hasFiles = (): boolean =>
    ['panes', 'sessions', 'agent-logs', 'commands.txt', TERMINAL_BENCH_RESULT].some((name) => folder.has(name));
  const problems: Problem[] = [];
  const isNamed = TRIAL_NAME.test(path.basename(directory));
  // A run's own results.json is large, so a folder of another name must have a trial's subfolders.
  if (isNamed ? !hasFiles() : !folder.has('panes')) return undefined;
  const result = asFields(folder.json(TERMINAL_BENCH_RESULT, problems));
  const hasResult = 'is_resolved' in result || 'task_id' in result;
  if (!hasResult && !isNamed) return undefined;
  const name = asName(result.trial_name) ?? path.basename(directory);
  const task = asName(result.task_id) ?? taskPartOf(name);
  const parent = path.dirname(directory);
  const jobFolder = path.basename(parent) === task ? path.dirname(parent) : parent;
  const { agent, model, dataset } = readSetUp(new Folder(jobFolder));
  const phase = (title: Phase['name'], prefix: string): Phase[] => {
    const [start, end] = [asName(result[`${prefix}_started_at`]), asName(result[`${prefix}_ended_at`])];
    return start ? [{ name: title, start, end }] : [];
  };
  return {
    ...bareTrial(name, directory, 'folder'),
    ...{ jobFolder, task, taskName: task, hasResult, agent, model, dataset, problems },
    id: asName(result.id),
    rewards: rewardsOf(result),
    exception: exceptionOf(result),
    usage: knownUsage({ input: asNumber(result.total_input_tokens), output: asNumber(result.total_output_tokens) }),
    startedAt: asName(result.trial_started_at),
    finishedAt: asName(result.trial_ended_at),
    phases: [...phase('agent_execution', 'agent'), ...phase('verifier', 'test')],
    terminalBench: {
      instruction: asName(result.instruction ?? result.task_description),
      tests: asFields(result.parser_results),
    },
  };
}

/** The folders in one task's folder of a run that may be its trials. */
export function attemptsIn(taskFolder: string): string[] {
  const prefix = `${path.basename(taskFolder)}.`;
  return entriesOf(taskFolder)
    .filter(({ name }) => name.startsWith(prefix) && TRIAL_NAME.test(name))
    .map(({ name }) => path.join(taskFolder, name));
}

export function readTerminalBenchRun(run: Folder, problems: Problem[]): JobResult | undefined {
  const ownProblems: Problem[] = [];
  const { results, accuracy, id } = asFields(
    run.has(TERMINAL_BENCH_RESULT) ? run.json(TERMINAL_BENCH_RESULT, ownProblems) : undefined,
  );
  const trials = asList(results)
    .map(asFields)
    .filter((trial) => 'is_resolved' in trial && asName(trial.trial_name));
  if (trials.length || (ownProblems.length && run.has('run_metadata.json'))) problems.push(...ownProblems);
  if (!trials.length) return undefined;
  const { agent = 'unknown', model, dataset = 'adhoc', metadata } = readSetUp(run, problems);
  const group = [agent, model, dataset].filter(Boolean).join('__');
  const named = new Map(
    trials.map((trial): [string, NamedTrial] => [
      String(trial.trial_name),
      { group, rewards: rewardsOf(trial), exception: exceptionOf(trial)?.type },
    ]),
  );
  const mean = asNumber(accuracy);
  const means = new Map<string, Rewards>([[group, mean === undefined ? {} : { mean }]]);
  return {
    id: asName(metadata.uuid ?? id),
    finished: metadata.end_time !== null,
    declaredTrials: named.size,
    usage: {},
    means,
    named,
  };
}
