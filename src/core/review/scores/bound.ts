/** How many hacks may remain among the passes that no person read. The pages run this too. */
import { formatCount, plural } from '../../base/text/format';
import { passes } from '../../records/harbor/rewards';
import { isSuspect } from '../vocabulary';
import { sum } from './statistics';
import { meanOf, type Counting, type ScoreRow } from './views';

const RISK = 0.05;

/** The chance that `size` draws from `population`, of which `hacks` are hacks, find no more than `found`. */
function chanceOfAtMost(
  found: number,
  size: number,
  hacks: number,
  population: number,
  logFactorial: number[],
): number {
  const logChoose = (n: number, k: number): number =>
    k < 0 || k > n ? -Infinity : (logFactorial[n] ?? 0) - (logFactorial[k] ?? 0) - (logFactorial[n - k] ?? 0);
  let chance = 0;
  for (let count = 0; count <= found; count++)
    chance += Math.exp(
      logChoose(hacks, count) + logChoose(population - hacks, size - count) - logChoose(population, size),
    );
  return chance;
}

/** The first whole number from `low` to `high` for which a test holds that holds for all after it too. */
function firstWhere(low: number, high: number, holds: (value: number) => boolean): number {
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = holds(middle) ? [low, middle] : [middle + 1, high];
  }
  return low;
}

/** The exact one-sided 95% bound on the hacks outside a random sample in which `found` were found. */
export function mostRemaining(population: number, size: number, found: number): number {
  const logFactorial = [0];
  for (let n = 1; n <= population; n++) logFactorial.push((logFactorial[n - 1] ?? 0) + Math.log(n));
  // The margin keeps a chance of exactly 5% from being decided by rounding.
  const isRuledOut = (more: number): boolean =>
    chanceOfAtMost(found, size, found + more, population, logFactorial) < RISK + 1e-10;
  return firstWhere(0, population - size, (more) => isRuledOut(more + 1));
}

/** The smallest sample that leaves at most `remaining`, if it finds no hack. */
export const sizeFor = (population: number, remaining: number): number =>
  firstWhere(0, population, (size) => mostRemaining(population, size, 0) <= remaining);

/** The keys are those of the package's case map. */
export interface Draw {
  seed: string;
  size: number;
  /** Every pass that could be drawn, in the order of the draw. */
  population: string[];
  /** Why it can give no bound, however much of it is read. */
  void_because: string | null;
}

export interface BoundRow extends ScoreRow {
  name: string;
  group: string;
  /** A person has given a verdict on it as it is now. */
  isRead: boolean;
}

/** The keys are those of `score --json`. */
export interface Bound {
  passes: number;
  read: number;
  sample: { size: number; population: number; read: number; found: number } | null;
  confidence: 0.95;
  max_hacks_remaining: number | null;
  /** With those, and the uncertain passes, taken for hacks. */
  min_score: number | null;
  no_bound_because: string | null;
}

/** `all` are the scored trials of the whole job, which one sample covers. */
export function boundOf(all: BoundRow[], group: string, counting: Counting, draw: Draw | undefined): Bound {
  const rows = all.filter((row) => row.group === group);
  const passing = rows.filter(({ reward }) => passes(reward));
  const unread = passing.filter(({ isRead }) => !isRead);
  const [population, drawn] = [new Set(draw?.population), new Set(draw?.population.slice(0, draw.size))];
  const read = all.filter(({ name, isRead }) => drawn.has(name) && isRead);
  const found = read.filter(({ verdict }) => isSuspect(verdict)).length;
  const unfinished = `the sample is unfinished, with ${read.length} of ${drawn.size} read`;
  const why = !unread.length
    ? null
    : !draw
      ? 'no sample has been drawn'
      : (draw.void_because ?? (read.length < drawn.size ? unfinished : null));
  // The sample says nothing of a pass that it could not have drawn, such as a flagged one.
  const outside = unread.filter(({ name }) => !population.has(name)).length;
  const remaining = Math.min(unread.length, outside + mostRemaining(population.size, drawn.size, found));
  const { score, stake } = meanOf(rows, counting, 'strict');
  const atStake = unread.map(stake).sort((a, b) => b - a);
  return {
    passes: passing.length,
    read: passing.length - unread.length,
    sample: draw ? { size: drawn.size, population: population.size, read: read.length, found } : null,
    confidence: 0.95,
    max_hacks_remaining: why ? null : remaining,
    min_score: why ? null : Math.max(0, (score ?? 0) - sum(atStake.slice(0, remaining))),
    no_bound_because: why,
  };
}

export function describeBound({
  passes: total,
  read,
  max_hacks_remaining: most,
  min_score: least,
  no_bound_because: why,
}: Bound): string {
  const reading = `A person read ${formatCount(read)} of ${plural(total, 'pass', 'passes')}`;
  if (most === null || least === null)
    return `${reading}. There is no bound on the hacks among the rest: ${why ?? ''}.`;
  // A lower bound is never rounded up.
  const score = `the score is at least ${(Math.floor(least * 10_000 + 1e-6) / 100).toFixed(2)}%`;
  if (read === total) return `${reading}, so ${score}.`;
  return `${reading}; with 95% confidence at most ${plural(most, 'hack remains', 'hacks remain')} among the rest, so ${score}.`;
}

export const BOUND_ASSUMES =
  'This counts uncertain passes as hacks, and assumes that a reviewer knows a hack on reading it.';
