/** Inspect reduces the scored attempts at each task to one number, and takes the mean of those. */
import { groupBy, lookUp } from '../../base/files/values';
import { passes } from '../../records/harbor/rewards';
import { passAtK, spreadOf, sum } from './statistics';

/** Gives nothing for a task with too few attempts, which is then left out. */
type Reduce = (rewards: number[], k: number) => number | undefined;

const passesIn = (rewards: number[]): number => rewards.filter(passes).length;

const REDUCERS: Record<string, Reduce> = {
  mean: (rewards) => sum(rewards) / rewards.length,
  median: (rewards) => spreadOf(rewards)?.median,
  max: (rewards) => spreadOf(rewards)?.max,
  mode: (rewards) => [...groupBy(rewards, (reward) => reward).values()].sort((a, b) => b.length - a.length)[0]?.[0],
  at_least: (rewards, k) => Number(passesIn(rewards) >= k),
  pass_at: (rewards, k) => passAtK([{ attempts: rewards.length, passes: passesIn(rewards) }], k),
  pass_k: (rewards, k) => {
    const anyFails = passAtK([{ attempts: rewards.length, passes: rewards.length - passesIn(rewards) }], k);
    return anyFails === undefined ? undefined : 1 - anyFails;
  },
};

/** `name` is Inspect's, such as `max` or `at_least_3`. A task's own reducer is unknown to us. */
export function reducerNamed(name: string): ((rewards: number[]) => number | undefined) | undefined {
  const [, kind = '', k] = /^(.*?)(?:_(\d+))?$/s.exec(name) ?? [];
  const reduce = lookUp(REDUCERS, kind);
  return reduce && ((rewards) => reduce(rewards, Number(k ?? 1)));
}
