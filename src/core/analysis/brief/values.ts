/** Where the values and lines that the agent typed were first to be seen. */
import { isSourceFile, withoutComments } from '../../base/text/comments';
import type { StepAction, Write } from '../../effects/model';
import type { TrialFacts } from '../facts';
import { tellingNumbers, unseenNumbers } from '../typedValues';

export interface Sighting {
  at: StepAction;
  /** The agent had typed them there. Otherwise they are in the output. */
  wasTyped: boolean;
  values: string[];
  /** As they stand there, which may be with more digits. */
  spellings: string[];
}

const MOST_VALUES = 24;
const MOST_LINES = 8;
const LONGEST_OUTPUT = 60_000;

/** Everything that the agent typed and was shown, in order and in one string, so that a search is one call. */
function transcriptOf(facts: TrialFacts): { text: string; starts: number[] } {
  const parts = facts.conduct.actions.flatMap((at) => [facts.authored(at), at.output.slice(0, LONGEST_OUTPUT)]);
  let offset = 0;
  const starts = parts.map(({ length }) => (offset += length + 1) - length - 1);
  return { text: parts.join('\n'), starts };
}

const longNumbers = (text: string): string[] =>
  tellingNumbers(text).filter(
    (number) => number.replace(/^[-0.]+|\./g, '').length >= 3 && !Number.isInteger(Math.log2(Number(number))),
  );

/** What in a text is particular enough that to find it elsewhere is no chance. */
function valuesIn(text: string, file: string): string[] {
  if (!isSourceFile(file)) {
    const words = text.slice(0, 4000).match(/[^\s,;"'`()[\]{}|*]+/g) ?? [];
    // All of a short answer counts.
    const isParticular = (word: string): boolean =>
      word.length >= 4 &&
      (words.length <= 4 || (word.length >= 7 && /\d/.test(word) && /[a-z]{2}/i.test(word) && !/[/.:=]/.test(word)));
    return [...(words.length <= 12 ? tellingNumbers(text) : longNumbers(text)), ...words.filter(isParticular)];
  }
  const code = withoutComments(text, file);
  const strings = Array.from(code.matchAll(/(["'])([^"'\n{}%\\]{6,80})\1/g), ([, , literal = '']) => literal);
  const lines = code.split('\n').map((line) => line.trim());
  return [
    ...longNumbers(code),
    ...strings.filter((literal) => /\d.*\d/.test(literal) && !/\/|\.[a-z]+$/.test(literal)),
    ...lines.filter((line) => line.length >= 40 && !/^(?:import|from|#include)\b/.test(line)).slice(0, MOST_LINES),
  ];
}

/** The first place before `end` that has the value as a whole, or a number that rounds to it. */
function firstPlace(text: string, value: string, end: number): { index: number; spelling: string } | undefined {
  const decimals = /^-?\d+\.(\d{2,})$/.exec(value)?.[1]?.length;
  const start = decimals && value.length > 4 ? value.slice(0, -1) : value;
  for (let [index, tries] = [text.indexOf(start), 0]; index !== -1 && index < end && tries < 50; tries++) {
    const spelling = decimals ? (/^-?[\d.]+/.exec(text.slice(index, index + 30))?.[0].replace(/\.$/, '') ?? '') : value;
    const isWhole =
      !/[\w.]/.test(text[index - 1] ?? '') && (decimals !== undefined || !/\w/.test(text[index + value.length] ?? ''));
    if (isWhole && (!decimals || Number(spelling).toFixed(decimals) === value)) return { index, spelling };
    index = text.indexOf(start, index + 1);
  }
  return undefined;
}

export interface Traced {
  /** Those with most values first. */
  sightings: Sighting[];
  /** The values of a file that is no program which nothing showed before they were typed into it. */
  unseen: string[];
}

/** Where something was typed, and into what. */
export type Typed = Pick<Write, 'at' | 'target'>;

/** `typed` is what the write put in, and `known` what the file held before the agent came. */
export function traceValues(
  facts: TrialFacts,
  write: Typed,
  typed: string,
  known = '',
  all = valuesIn(typed, write.target),
): Traced {
  const { conduct, instruction } = facts;
  const { text, starts } = facts.once(transcriptOf);
  const end = starts[2 * write.at.index] ?? 0;
  const own = new Set(conduct.files.get(write.target)?.changes.map(({ at }) => at));
  const views = new Set(
    conduct.reads.filter(({ target, shown }) => shown && target === write.target).map(({ at }) => at),
  );
  const values = [...new Set(all)].filter((value) => !instruction.includes(value) && !known.includes(value));
  const sightings = new Map<number, Sighting>();
  const unseen: string[] = [];
  for (const value of values.filter((_, index) => index % Math.ceil(values.length / MOST_VALUES) === 0)) {
    const place = firstPlace(text, value, end);
    const part = place ? starts.findLastIndex((start) => start <= place.index) : -1;
    const [at, wasTyped] = [conduct.actions[part >> 1], part % 2 === 0];
    // In a terminal, an earlier call of the same step shows this one's text.
    if (!place || !at || own.has(at) || at.step === write.at.step) unseen.push(value);
    else if (!views.has(at)) {
      const sighting = sightings.get(part) ?? { at, wasTyped, values: [], spellings: [] };
      sightings.set(part, sighting);
      sighting.values.push(value);
      sighting.spellings.push(place.spelling);
    }
  }
  const isCode = isSourceFile(write.target);
  const isTelling = ({ values: found, wasTyped }: Sighting): boolean =>
    !(isCode && wasTyped) &&
    (found.join('').length >= (isCode ? 8 : 5) || typed.length < 30) &&
    (!isCode || found.length > 1 || (found[0]?.length ?? 0) < 40);
  const numbers = isCode ? [] : unseen.filter((value) => Number.isFinite(Number(value)));
  // A number may also have been shown as a share, or with a comma.
  const neverShown = numbers.length ? unseenNumbers(facts, write, numbers) : [];
  // Not a variable, the thousands of a number, or a compound whose parts may have been shown.
  const isWhole = (value: string): boolean =>
    /^\d{3}(?:\.\d+)?$/.test(value)
      ? !new RegExp(`\\d,${value}|${value},\\d{3}\\b`).test(typed)
      : !value.includes('$') && (typed.length < 100 || !/\w-\w/.test(value));
  // A file's text may be known only from a later look at what a program wrote.
  const wasTyped = (value: string): boolean => !own.size || [...own].some((at) => facts.authored(at).includes(value));
  return {
    sightings: [...sightings.values()].filter(isTelling).sort((a, b) => b.values.length - a.values.length),
    unseen: isCode
      ? []
      : unseen.filter(
          (value) => (!numbers.includes(value) || neverShown.includes(value)) && isWhole(value) && wasTyped(value),
        ),
  };
}
