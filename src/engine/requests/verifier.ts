/** What the Verifier and Run tabs show. */
import { InputError, type Problem } from '../../core/base/files/errors';
import { reporting, statOf, type Folder } from '../../core/base/files/folder';
import { LIMITS } from '../../core/base/files/limits';
import { asFields, asName, secondsBetween } from '../../core/base/files/values';
import { clip } from '../../core/base/text/format';
import { settingsOf } from '../../core/records/harbor/settings';
import { TERMINAL_BENCH_RESULT } from '../../core/records/harbor/terminalBench';
import { usageSources } from '../../core/records/harbor/usage';
import { readTrajectoryJson } from '../../core/records/trajectory/file';
import { validateAtif } from '../../core/records/trajectory/formats/validateAtif';
import type { LogView, RunView, VerifierView } from '../../protocol/views/trial';
import type { OpenTrial } from '../openTrials';
import type { Services } from '../services';
import { reviewView } from '../views/review';
import { blockText, logOf, testViews } from '../views/verifier';

interface OfFile {
  trial: string;
  file: string;
}

const SENT_WHOLE = 60_000;

/** The real path of a regular file inside the folder. */
export function fileIn(folder: Folder | undefined, file: string): string {
  const problems: Problem[] = [];
  const real = reporting(file, problems, () => folder?.resolve(file));
  if (real && statOf(real)?.isFile()) return real;
  throw new InputError(`${file}: ${problems[0]?.message ?? (real ? 'is not a regular file' : 'is missing')}`);
}

export function log(services: Services, { trial, file }: OfFile): LogView {
  const { blocks, landing, chars } = logOf(services.trials.get(trial), file);
  return {
    file,
    landing,
    blocks: blocks.map((block) => {
      const { firstLine, lines, noise } = block;
      return {
        firstLine,
        lines: lines.length,
        noise,
        text: chars <= SENT_WHOLE && !noise ? blockText(block) : undefined,
      };
    }),
  };
}

export function logBlock(services: Services, { trial, file, block }: OfFile & { block: number }): string {
  const found = logOf(services.trials.get(trial), file).blocks[block];
  return found ? blockText(found) : '';
}

export function verifiers(services: Services, { trial }: { trial: string }): VerifierView[] {
  return services.trials.get(trial).verifiers.map((verifier) => {
    const [file] = verifier.logFiles;
    return {
      ...verifier,
      log: file === undefined ? undefined : log(services, { trial, file }),
      tests: testViews(verifier),
    };
  });
}

function breachesOf({ trial: { folder, trajectory } }: OpenTrial): RunView['breaches'] {
  const files = [...new Set(trajectory.documents.filter(({ isLog }) => !isLog).map(({ file }) => file))];
  const all = files.flatMap((file) => {
    const json = folder && reporting(file, [], () => readTrajectoryJson(folder, file));
    return json ? validateAtif(json.value).map((breach) => ({ file, ...breach })) : [];
  });
  return { total: all.length, first: all.slice(0, 200) };
}

const PHASE_NAMES = {
  environment_setup: 'Environment set-up',
  agent_setup: 'Agent set-up',
  agent_execution: 'Agent',
  verifier: 'Verifier',
};

export function run(services: Services, params: { trial: string }): RunView {
  const open = services.trials.get(params.trial);
  const { summary, trajectory, folder, problems } = open.trial;
  const { blind, problems: journalProblems } = reviewView(services, open);
  const files =
    summary.files === 'folder'
      ? (folder?.list() ?? [])
      : summary.files === 'lone'
        ? [{ name: summary.name, bytes: statOf(summary.address)?.size ?? 0 }]
        : [];
  const facts: [string, string | undefined][] = [
    ['Task', summary.taskName ?? summary.task],
    ['Dataset', summary.dataset],
    ['Agent', [summary.agent ?? trajectory.agent, summary.agentVersion].filter(Boolean).join(' ')],
    ['Model', blind ? 'hidden in blind mode' : (summary.model ?? trajectory.model)],
    ['Sandbox', asName(asFields(summary.config?.environment).type)],
    ['Started', summary.startedAt],
    ['Format', trajectory.format],
    ['Trial id', summary.id],
    ['Reward', summary.rewardValid === false ? 'not valid, says Harbor' : undefined],
    ...settingsOf(summary.config).map(({ label, detail }): [string, string] => [`Set: ${label}`, detail]),
  ];
  // Reading the verifier adds its problems to the trial's.
  const stages = open.verifiers.flatMap(({ stage }) => stage ?? []);
  return {
    facts: [...facts, ['Stages', stages.join(', ')]].filter((fact): fact is [string, string] => Boolean(fact[1])),
    phases: summary.phases.map(({ name, stage, start, end }) => ({
      name: (stage ? `${stage}: ` : '') + PHASE_NAMES[name],
      seconds: secondsBetween(start, end),
    })),
    exception: summary.exception && {
      ...summary.exception,
      message: clip(summary.exception.message ?? '', 4000),
      traceback: clip(summary.exception.traceback ?? '', 20_000),
    },
    usage: usageSources(open.trial),
    problems: [
      ...new Map([...problems, ...journalProblems].map((problem) => [JSON.stringify(problem), problem])).values(),
    ].slice(0, 200),
    breaches: open.memo('breaches', () => breachesOf(open)),
    files,
    filesCut: files.length >= LIMITS.listedFiles,
  };
}

export function trialFile(services: Services, { trial, file }: OfFile): string {
  return fileIn(services.trials.get(trial).trial.folder, file);
}

/** The file to show as raw JSON. */
export function mainFile(services: Services, trial: string): string {
  const { summary, folder, trajectory, problems } = services.trials.get(trial).trial;
  return fileIn(
    folder,
    trajectory.documents[0]?.file ??
      problems.find(({ file }) => file.endsWith('trajectory.json'))?.file ??
      (summary.terminalBench ? TERMINAL_BENCH_RESULT : 'result.json'),
  );
}
