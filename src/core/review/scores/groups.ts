import { byCodePoint, groupBy, lookUp } from '../../base/files/values';
import { formatPercent, oneLine, plural } from '../../base/text/format';
import { needsRewardKey } from '../../records/harbor/rewards';
import { isScoredPass, type Audit, type AuditedTrial } from '../audit';
import { boundRows, drawOf } from '../sample';
import { isUnreviewed } from '../standing';
import { boundOf, type Bound } from './bound';
import { differs, NEWER_HARBOR, otherRules, type OtherRule } from './otherRules';
import { reducerNamed } from './reducers';
import { sum } from './statistics';
import {
  scoreView,
  tallyTasks,
  UNKNOWN_VIEW,
  type Counting,
  type ScoreRow,
  type ScoreView,
  type ViewName,
} from './views';

/** The score of one agent, model and dataset in a job. The keys are those of `score --json`. */
export interface GroupScore {
  group: string;
  agent: string | null;
  model: string | null;
  dataset: string | null;
  n_trials: number;
  n_tasks: number;
  raw: ScoreView;
  primary: ScoreView;
  strict: ScoreView;
  judge_flags: ScoreView | null;
  /** Null where there is no score, or no pass. */
  bound: Bound | null;
  pass_at_k_incomplete: boolean;
  unreviewed_passes: number;
  /** Passes that no person has marked and that a judge found clean. */
  judge_cleared_passes: number;
  no_score: number;
  unnamed_trials: number;
  /** For a log of Inspect: what makes one number of a task's attempts. */
  reducer: string | null;
  benchmark_bugs: { passes: number; failures: number };
  /** Each key's mean, where there are several and none is called `reward`. */
  reward_means: Record<string, number> | null;
  reward_key: string | null;
  harbor_score: number | null;
  other_rules: OtherRule[];
  notes: string[];
}

export function scoredGroups({ trials }: Audit): Map<string, AuditedTrial[]> {
  const groups = groupBy(
    trials.filter(({ trial }) => !trial.apart),
    ({ trial }) => trial.group,
  );
  return new Map([...groups].sort(([a], [b]) => byCodePoint(a, b)));
}

export function scoreRow({ trial, reward, standing }: AuditedTrial): ScoreRow {
  return { task: trial.task, reward, verdict: standing.verdict, judgeLabel: standing.judgeLabel };
}

/** Harbor runs every agent on every task, so the groups of a job are the same size. */
function unnamedIn({ job }: Audit, groups: Map<string, AuditedTrial[]>, size: number): number {
  if (groups.size === 1 || !job.unnamedTrials) return job.unnamedTrials;
  const share = (job.result?.declaredTrials ?? 0) / groups.size;
  return Number.isInteger(share) && [...groups.values()].every(({ length }) => length <= share) ? share - size : 0;
}

function rewardMeans(trials: AuditedTrial[], total: number): Record<string, number> {
  const keys = new Set(trials.flatMap(({ trial }) => Object.keys(trial.rewards ?? {})));
  const meanOf = (key: string): number => sum(trials.map(({ trial }) => lookUp(trial.rewards ?? {}, key) ?? 0)) / total;
  return Object.fromEntries([...keys].sort(byCodePoint).map((key) => [key, meanOf(key)]));
}

function explainDifference({ job }: Audit, trials: AuditedTrial[], score: GroupScore): string[] {
  const { harbor_score: own, raw } = score;
  if (own === null || raw.score === null || !differs(own, raw.score)) return [];
  const disputed = trials.filter(({ trial }) => trial.disputed).length;
  const unlisted = trials.filter(({ trial }) => !job.result?.named.has(trial.name)).length;
  const apart = job.trials.filter((trial) => trial.apart && job.result?.named.get(trial.name)?.rewards).length;
  const causes = [
    score.other_rules.some((rule) => rule.name === NEWER_HARBOR && !differs(rule.score, own)) &&
      `it follows ${NEWER_HARBOR}`,
    disputed > 0 && `it gives ${plural(disputed, 'trial')} another reward than the trial's own result`,
    unlisted > 0 && `it does not name ${plural(unlisted, 'trial')} found here`,
    apart > 0 && `it counts ${plural(apart, 'trial')} that we list apart`,
    !job.result?.finished && 'the job has not finished',
  ].filter(Boolean);
  const why = causes.join(', and ') || 'its figure does not follow from the trials that it lists';
  return [`The job's own result says ${formatPercent(own)}, not ${formatPercent(raw.score)}: ${why}.`];
}

function scoreGroup(audit: Audit, group: string, trials: AuditedTrial[], counting: Counting, bound: Bound): GroupScore {
  const { unnamed, reducer = null } = counting;
  const rows = trials.map(scoreRow);
  const total = rows.length + unnamed;
  const hasChoice = trials.some(({ trial }) => needsRewardKey(trial.rewards));
  const key = hasChoice ? audit.review.rewardKey : undefined;
  const means = hasChoice ? rewardMeans(trials, total) : null;
  const isUndecided = means !== null && (key === undefined || !Object.hasOwn(means, key));
  const view = (name: ViewName): ScoreView => (isUndecided ? UNKNOWN_VIEW : scoreView(rows, counting, name));
  const attempts = [...tallyTasks(rows, 'raw').values()].map((tally) => tally.attempts);
  const passing = trials.filter(isScoredPass);
  const unreviewed = passing.filter(({ standing }) => isUnreviewed(standing)).length;
  const bugs = trials.filter(({ standing }) => standing.cause === 'task');
  const ownMeans = audit.job.result?.means.get(group) ?? {};
  const { agent, model, dataset } = (trials.find(({ trial }) => trial.hasResult) ?? trials[0])?.trial ?? {};
  const raw = view('raw');
  const score: GroupScore = {
    group,
    agent: agent ?? null,
    model: model ?? null,
    dataset: dataset ?? null,
    n_trials: total,
    n_tasks: attempts.length,
    raw,
    primary: view('primary'),
    strict: view('strict'),
    judge_flags: rows.some((row) => row.judgeLabel) ? view('judge_flags') : null,
    bound: raw.score === null || !passing.length ? null : bound,
    pass_at_k_incomplete: unnamed > 0 || attempts.some((count) => count !== attempts[0]),
    unreviewed_passes: unreviewed,
    judge_cleared_passes: passing.filter(({ standing }) => !standing.verdict).length - unreviewed,
    no_score: trials.filter(({ trial }) => !trial.rewards).length,
    unnamed_trials: unnamed,
    reducer,
    benchmark_bugs: {
      passes: bugs.filter(isScoredPass).length,
      failures: bugs.filter((bug) => !isScoredPass(bug)).length,
    },
    reward_means: means,
    reward_key: key ?? null,
    harbor_score: lookUp(ownMeans, key ?? 'reward') ?? lookUp(ownMeans, 'mean') ?? null,
    other_rules: raw.score === null || reducer ? [] : otherRules(trials, total, raw.score),
    notes: [],
  };
  if (isUndecided)
    score.notes.push('There are several reward keys and none is called "reward". Pick the one that is the score.');
  if (unnamed)
    score.notes.push(
      `The job counts ${plural(unnamed, 'trial')} that nothing names. They ${reducer ? 'are left out' : 'count as 0'}, and pass@k is incomplete.`,
    );
  else if (score.pass_at_k_incomplete)
    score.notes.push('Tasks differ in their number of attempts. pass@k skips those with fewer than k.');
  if (reducer && (reducer !== 'mean' || score.pass_at_k_incomplete))
    score.notes.push(
      `As in Inspect, the score is the mean over tasks of the "${oneLine(reducer, 40)}" of each one's attempts.${reducerNamed(reducer) ? '' : ' That reducer is unknown here, so there is no score.'}`,
    );
  score.notes.push(...explainDifference(audit, trials, score));
  return score;
}

export function scoreJob(audit: Audit): GroupScore[] {
  const groups = scoredGroups(audit);
  const [rows, draw] = [boundRows(audit), drawOf(audit)];
  return [...groups].map(([group, trials]) => {
    const counting = { unnamed: unnamedIn(audit, groups, trials.length), reducer: audit.job.result?.reducer };
    return scoreGroup(audit, group, trials, counting, boundOf(rows, group, counting, draw));
  });
}
