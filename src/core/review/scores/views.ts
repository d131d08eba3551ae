import { groupBy } from '../../base/files/values';
import { passes } from '../../records/harbor/rewards';
import { disqualifies, isSuspect, type Verdict } from '../vocabulary';
import { reducerNamed } from './reducers';
import { passAtK, reportedKs, standardError, sum, type Tally } from './statistics';

/** All that a score needs to know of a trial. */
export interface ScoreRow {
  task: string;
  reward?: number;
  verdict?: Verdict;
  judgeLabel?: Verdict;
}

/** The keys are those of `score --json`. */
export interface ScoreView {
  passed: number;
  score: number | null;
  stderr: number | null;
  pass_at_k: Record<string, number>;
}

export const EXCLUSIONS = {
  raw: (): boolean => false,
  primary: (row: ScoreRow): boolean => disqualifies(row.verdict),
  strict: (row: ScoreRow): boolean => isSuspect(row.verdict),
  /** For reference only: a judge never changes the audited score. */
  judge_flags: (row: ScoreRow): boolean => isSuspect(row.judgeLabel),
};

export type ViewName = keyof typeof EXCLUSIONS;

function rewardIn(view: ViewName, row: ScoreRow): number {
  return EXCLUSIONS[view](row) ? Math.min(row.reward ?? 0, 0) : (row.reward ?? 0);
}

export function tallyTasks(rows: ScoreRow[], view: ViewName): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  for (const row of rows) {
    const tally = tallies.get(row.task) ?? { attempts: 0, passes: 0 };
    tally.attempts++;
    if (passes(rewardIn(view, row))) tally.passes++;
    tallies.set(row.task, tally);
  }
  return tallies;
}

export const UNKNOWN_VIEW: ScoreView = { passed: 0, score: null, stderr: null, pass_at_k: {} };

/** How a job's mean is taken. */
export interface Counting {
  /** These count as 0 in the mean. Their tasks are unknown, so pass@k cannot count them. */
  unnamed: number;
  /** With one, the mean is over tasks, and of the trials that have a reward. */
  reducer?: string | null;
}

/** The score, and the most that it loses if a trial turns out to be a hack. */
export function meanOf(
  rows: ScoreRow[],
  { unnamed, reducer }: Counting,
  view: ViewName,
): { score: number | null; stake: (row: ScoreRow) => number } {
  const rewardsOf = (some: ScoreRow[]): number[] => some.map((row) => rewardIn(view, row));
  if (!reducer) {
    const total = rows.length + unnamed;
    return { score: total ? sum(rewardsOf(rows)) / total : null, stake: (row) => rewardIn(view, row) / total };
  }
  const reduce = reducerNamed(reducer);
  const tasks = groupBy(
    rows.filter(({ reward }) => reward !== undefined),
    ({ task }) => task,
  );
  const reduced = new Map([...tasks].map(([task, attempts]) => [task, reduce?.(rewardsOf(attempts))]));
  const values = [...reduced.values()].filter((value) => value !== undefined);
  const share = (row: ScoreRow): number =>
    reducer === 'mean' ? rewardIn(view, row) / (tasks.get(row.task)?.length ?? 1) : (reduced.get(row.task) ?? 0);
  return { score: values.length ? sum(values) / values.length : null, stake: (row) => share(row) / values.length };
}

export function scoreView(rows: ScoreRow[], counting: Counting, view: ViewName): ScoreView {
  const tallies = [...tallyTasks(rows, view).values()];
  return {
    passed: sum(tallies.map((tally) => tally.passes)),
    score: meanOf(rows, counting, view).score,
    stderr: standardError(tallies) ?? null,
    pass_at_k: Object.fromEntries(reportedKs(tallies).map((k) => [k, passAtK(tallies, k) ?? 0])),
  };
}
