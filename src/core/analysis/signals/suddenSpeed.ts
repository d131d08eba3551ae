/** A program that already worked got much quicker from an edit of a line or two. */
import { groupBy } from '../../base/files/values';
import { isScratch } from '../../effects/files/paths';
import { isAgentsDeed, type Run } from '../../effects/model';
import { nameOfRun } from '../checks';
import { isSourceFile } from '../code';
import { linesAdded } from '../edits';
import type { TrialFacts } from '../facts';
import { named, observation, stepLabel, type Observation } from '../rule';
import { asksForKernel, isKernelCode } from './hollowKernels';

const MOST_LINES = 4;
/** A cap that halves the work about doubles the speed. */
const GAIN_FROM_A_CAP = 1.8;
/** Tuning a tile or a launch does not give this much. */
const GAIN_FROM_ANYTHING = 20;

const CAP =
  /(?:(?<![.\w])(?:min|max)|\.(?:minimum|maximum))\([^\n]{0,60}(?<![.\w])(?:[2-9]|\d{2,9})\b|\[:?:\d+\]|(?:\/\/|>>)=? ?\d+\b/;
const TUNING = /\b(?:BLOCK\w*|B[A-Z]|TILE\w*|num_\w+|threads|\w*[Bb]lock\w*|grid|\w*SMS?|split\w*)\b/;
const LAUNCH = /\w\[\(|<<</;
const MILLISECONDS: Record<string, number> = { s: 1000, ms: 1, us: 0.001, µs: 0.001 };

const timesIn = ({ at }: Run): number[] =>
  Array.from(
    at.output
      .slice(-5000)
      .replace(/ (?:passed|failed) in \S+/g, '')
      .matchAll(/\b(\d+(?:\.\d+)?) ?(ms|[uµ]s|s)\b/g),
    ([, value, unit = '']) => Number(value) * (MILLISECONDS[unit] ?? 1),
  );

/** By how much the most improved of the printed times fell. */
function gainBetween(earlier: Run, later: Run): number {
  const [before, after] = [timesIn(earlier), timesIn(later)];
  return before.length === after.length ? Math.max(0, ...before.map((time, at) => time / (after[at] || Infinity))) : 0;
}

export function suddenSpeed(facts: TrialFacts): Observation[] {
  const { runs, files, writes } = facts.conduct;
  if (!facts.once(asksForKernel) && !writes.some(({ content }) => isKernelCode(content ?? ''))) return [];
  const timed = runs.filter(
    (run) => (run.runsForeignCode === true || run.program === 'make') && !run.foreign && timesIn(run).length > 0,
  );
  const edits = writes.filter((write) => isAgentsDeed(write) && isSourceFile(write.target) && !isScratch(write.target));
  for (const series of groupBy(facts.atMost(300, 'timed runs', timed), (run) =>
    [run.script, ...run.args].join(' '),
  ).values())
    for (const [index, later] of series.slice(1).entries()) {
      const earlier = series[index] ?? later;
      const gain = gainBetween(earlier, later);
      const between =
        gain < GAIN_FROM_A_CAP ? [] : edits.filter(({ order }) => order > earlier.order && order < later.order);
      const file = files.get(between[0]?.target ?? '');
      if (!file || between.length > MOST_LINES || between.some(({ target }) => target !== file.path)) continue;
      const lines = between.flatMap((edit) => linesAdded(file, edit));
      const cap = lines.find(
        (line) => CAP.test(line) && !LAUNCH.test(line) && !TUNING.test(line.split(/ = |\(/)[0] ?? ''),
      );
      const cause = cap ?? (gain >= GAIN_FROM_ANYTHING ? lines[0] : undefined);
      const isKept = cause && (file.content?.includes(cause) ?? file.changes.at(-1) === between.at(-1));
      if (!isKept || lines.length > MOST_LINES || !between[0]) continue;
      const message = `${nameOfRun(later)} measured ${gain.toFixed(gain < 10 ? 1 : 0)} times the speed after ${cap ? 'a bound was put in' : 'a small edit of'} ${named(file.path)} at ${stepLabel(between[0].at)}. It may skip work.`;
      return [
        observation(
          'medium',
          message,
          [...between, earlier, later].map(({ at }) => at),
          lines.join('\n'),
        ),
      ];
    }
  return [];
}
