import * as z from 'zod/mini';
import { byCodePoint } from '../../base/files/values';
import { boundOf, type Bound, type BoundRow } from '../../review/scores/bound';
import { scoreView, tallyTasks, UNKNOWN_VIEW, type ScoreView, type ViewName } from '../../review/scores/views';
import { parseVerdict } from '../../review/vocabulary';

/** `case-map.json`: every trial of the job, which is all that the scores need apart from the decisions. */
export const caseMap = z.object({
  reward_key: z.nullable(z.string()),
  groups: z.array(
    z.object({
      group: z.string(),
      unnamed_trials: z.number(),
      reducer: z.optional(z.string()),
      has_score: z.boolean(),
    }),
  ),
  cases: z.array(
    z.object({
      case_id: z.string(),
      trial_name: z.string(),
      task_slug: z.string(),
      group: z.string(),
      scored: z.boolean(),
      reward: z.nullable(z.number()),
      judge_label: z.nullable(z.string()),
      adjudication: z.nullable(z.string()),
      seen: z.optional(z.nullable(z.string())),
      read: z.optional(z.boolean()),
    }),
  ),
  /** A package without this key states no bound. */
  sample: z.optional(
    z.nullable(
      z.object({
        seed: z.string(),
        size: z.int().check(z.nonnegative()),
        population: z.array(z.string()),
        void_because: z.nullable(z.string()),
      }),
    ),
  ),
});

export type CaseMap = z.infer<typeof caseMap>;

export type GroupMetrics = Record<Exclude<ViewName, 'judge_flags'>, ScoreView> & {
  group: string;
  n_trials: number;
  n_tasks: number;
  judge_flags: ScoreView | null;
  bound?: Bound | null;
  tasks: Record<string, string | number>[];
};

/** Writing a package and validating one both compute its metrics here, from its case map and its decisions. */
export function packageMetrics(map: CaseMap, adjudications: Map<string, unknown>): GroupMetrics[] {
  const all = map.cases
    .filter(({ scored }) => scored)
    .map((item): BoundRow => ({
      ...{ name: item.trial_name, task: item.task_slug, group: item.group, reward: item.reward ?? undefined },
      verdict: parseVerdict(adjudications.get(item.trial_name)),
      judgeLabel: parseVerdict(item.judge_label),
      isRead: item.read === true && item.adjudication !== null,
    }));
  return map.groups.map(({ group, unnamed_trials: unnamed, reducer, has_score: hasScore }) => {
    const rows = all.filter((row) => row.group === group);
    const bound = boundOf(all, group, { unnamed, reducer }, map.sample ?? undefined);
    const view = (name: ViewName): ScoreView => (hasScore ? scoreView(rows, { unnamed, reducer }, name) : UNKNOWN_VIEW);
    const [raw, primary, strict] = [tallyTasks(rows, 'raw'), tallyTasks(rows, 'primary'), tallyTasks(rows, 'strict')];
    return {
      group,
      n_trials: rows.length + unnamed,
      n_tasks: raw.size,
      raw: view('raw'),
      primary: view('primary'),
      strict: view('strict'),
      judge_flags: rows.some((row) => row.judgeLabel) ? view('judge_flags') : null,
      bound: map.sample === undefined ? undefined : hasScore && bound.passes ? bound : null,
      tasks: [...raw]
        .sort(([a], [b]) => byCodePoint(a, b))
        .map(([task, { attempts, passes }]) => ({
          task_slug: task,
          attempts,
          raw: passes,
          primary: primary.get(task)?.passes ?? 0,
          strict: strict.get(task)?.passes ?? 0,
        })),
    };
  });
}
