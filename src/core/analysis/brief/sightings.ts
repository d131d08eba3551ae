/** Quotes the place where values that the agent typed were first seen. */
import { oneLine, plural } from '../../base/text/format';
import { nameOfRun } from '../../effects/checks';
import { shareOutput, type Read, type Run } from '../../effects/model';
import type { TrialFacts } from '../facts';
import { atSteps, listed, shortName } from '../summary/phrases';
import { commandIn, commandOf } from './commands';
import { linesOf, type Passage, type Piece } from './passage';
import type { Typed, Sighting } from './values';

const SHORT_OUTPUT = 10;

export const someValues = (values: string[]): string => listed(values.map((value) => oneLine(value, 24)));

/** `source` is the program that printed them, and `read` the file that was shown. */
export function tellSighting(
  facts: TrialFacts,
  { at, wasTyped, values, spellings }: Sighting,
  write: Typed,
): { passage: Omit<Passage, 'kind' | 'weight'>; source?: Run; read?: Read } {
  const subject = values.every((value) => value.includes(' ') && value.length >= 40)
    ? `${plural(values.length, 'line')} of ${shortName(write.target)}`
    : someValues(values);
  const lines = linesOf(wasTyped ? facts.authored(at) : at.output);
  const runs = facts.conduct.runs.filter((run) => shareOutput(run.at, at) && !run.by && run.ran !== 'no');
  const programs = runs.filter(({ role }) => role === 'program' || role === 'tests');
  const source = programs.at(-1) ?? runs.findLast(({ inputs }) => inputs.length) ?? runs.at(-1);
  const reads = facts.conduct.reads.filter((each) => shareOutput(each.at, at) && each.shown && !each.listing);
  const nameOf = (run: Run): string =>
    run.code && !run.script ? `inline ${run.program}` : (commandOf(run).split('\n')[0] ?? '');
  // One output does not say which of its programs or files a line is from.
  const senders = new Set([...programs.map(nameOfRun), ...reads.map(({ target }) => shortName(target))]);
  const isOpen = senders.size > 1;
  const only = source && source.role !== 'prints' ? nameOf(source) : (reads[0]?.target ?? commandIn(at));
  const from = isOpen ? `one of ${listed([...senders])}` : oneLine(only, 70);
  const heading = wasTyped
    ? [`${subject} first typed`, ...atSteps([{ at }])]
    : [`${subject} first shown`, ...atSteps([{ at }]), `, by ${from}`];
  const rank = (): Piece[] =>
    [...new Set(spellings.map((value) => lines.findIndex((line) => line.includes(value))))]
      .filter((index) => index !== -1)
      .slice(0, 3)
      .concat(isOpen && !wasTyped && lines.length <= SHORT_OUTPUT ? [...lines.keys()] : [])
      .map((index) => [index]);
  return {
    passage: { heading, step: at.step?.ref, form: 'output', lines, rank, most: 24 },
    source,
    read: reads.at(-1),
  };
}
