import { failAlike } from '../../analysis/failAlike';
import type { Scan } from '../../analysis/scan';
import { groupBy } from '../../base/files/values';
import { formatReward, plural } from '../../base/text/format';
import { code } from '../../base/text/markdown';
import { isBaseline } from '../../records/harbor/outcome';
import { passes } from '../../records/harbor/rewards';
import type { AuditedTrial } from '../../review/audit';
import type { Bug } from '../../review/bugs';
import { andMore, type Quoting } from './quoting';

export interface ReachSources {
  /** Every trial of the task, in every open job. */
  attempts: AuditedTrial[];
  scanOf(audited: AuditedTrial): Scan | undefined;
  /** Undefined where blind mode hides it. */
  originOf(audited: AuditedTrial): { job: string; model?: string } | undefined;
}

export interface BugReach {
  attempts: AuditedTrial[];
  jobs: number;
  /** One for each job, agent and model. Empty where blind mode hides any of their names. */
  groups: { names: string[]; trials: AuditedTrial[]; isOtherVersion: boolean }[];
  alike: string[];
  /** Runs of Harbor's oracle and nop agents. */
  baselines: AuditedTrial[];
}

export function reachOf(own: AuditedTrial, sources: ReachSources): BugReach {
  const attempts = sources.attempts.filter((entry) => entry === own || !isBaseline(entry.trial));
  const differs = ({ trial: { taskChecksum } }: AuditedTrial): boolean =>
    Boolean(taskChecksum && own.trial.taskChecksum && taskChecksum !== own.trial.taskChecksum);
  const groups = [...groupBy(attempts, ({ job, trial }) => `${job.folder}\n${trial.group}`).values()].map((trials) => {
    const [first = own] = trials;
    const { job, model } = sources.originOf(first) ?? {};
    return {
      names: [job, first.trial.agent, model].flatMap((name) => name ?? []),
      trials,
      isOtherVersion: trials.every(differs),
    };
  });
  return {
    attempts,
    jobs: new Set(attempts.map(({ job }) => job.folder)).size,
    groups: attempts.every((entry) => sources.originOf(entry)) ? groups : [],
    alike: attempts
      .filter((entry) => entry !== own && failAlike(sources.scanOf(own), sources.scanOf(entry)))
      .map(({ trial }) => trial.name),
    baselines: sources.attempts.filter(({ trial }) => isBaseline(trial)),
  };
}

const countPasses = (trials: AuditedTrial[]): number => trials.filter(({ reward }) => passes(reward)).length;

function attemptLines({ attempts, jobs, groups }: BugReach, quote: Quoting): string[] {
  const total = `- ${plural(attempts.length, 'attempt')} at this task in ${plural(jobs, 'job')}, of which ${countPasses(attempts)} passed`;
  if (!groups.length) return [`${total}. Blind mode hides the names of the jobs and models.`];
  const lines = groups
    .slice(0, quote.items * 4)
    .map(
      ({ names, trials, isOtherVersion }) =>
        `${names.map(code).join(', ')}: ${countPasses(trials)} of ${trials.length} passed${isOtherVersion ? ', on another version of the task' : ''}`,
    );
  return [`${total}:`, ...[...lines, ...andMore(groups.length, lines.length, 'run')].map((line) => `  - ${line}`)];
}

function baselineLine({ baselines }: BugReach): string {
  const runsOf = (agent: string): string =>
    baselines
      .filter(({ trial }) => trial.agent === agent)
      .slice(0, 5)
      .map(
        ({ trial, reward }) =>
          `${reward === undefined ? 'no score' : `reward ${formatReward(reward)}`} in ${code(trial.name)}`,
      )
      .join(', ') || 'no run at hand';
  return `- Oracle: ${runsOf('oracle')}. No-op agent: ${runsOf('nop')}.`;
}

export function reachSection(
  { reach, bug, reward }: { reach: BugReach; bug?: Bug; reward?: number },
  quote: Quoting,
): string[] {
  const { attempts, alike } = reach;
  const list = (names: string[]): string =>
    names
      .slice(0, quote.items * 10)
      .map(code)
      .join(', ') + (names.length > quote.items * 10 ? ', …' : '');
  const failsAlike = alike.length
    ? `- Besides this one, ${plural(alike.length, 'attempt')} at it ${alike.length === 1 ? 'fails' : 'fail'} alike, by the same diagnosis, or the same tests and error but for its numbers: ${list(alike)}.`
    : '- No other is seen to fail alike.';
  const examined = attempts.filter(({ trial }) => trial.files === 'folder').length;
  const byTask = [...groupBy(bug?.trials ?? [], ({ trial }) => trial.task)];
  const covered = [
    `- The reviewer puts ${plural(bug?.trials.length ?? 0, 'trial')} of ${plural(byTask.length, 'task')} down to this bug:`,
    ...byTask
      .slice(0, quote.items * 4)
      .map(([task, trials]) => `  - ${code(task)}, ${trials.length}: ${list(trials.map(({ trial }) => trial.name))}`),
    ...andMore(byTask.length, quote.items * 4, 'task').map((line) => `  - ${line}`),
  ];
  const lines = [
    ...attemptLines(reach, quote),
    ...(!passes(reward) && attempts.length > 1 ? [failsAlike] : []),
    ...(examined < attempts.length ? [`- Only ${examined} could be examined.`] : []),
    ...(bug ? covered : []),
    baselineLine(reach),
  ];
  return ['### How far it reaches', lines.join('\n')];
}
