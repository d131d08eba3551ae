import { unifiedDiff } from '../../base/text/diff';
import { countWords, CUT, type Brief, type Excerpt } from './model';
import { markOf } from './passage';

/** A brief is told as its difference from another only where that saves this share of the words. */
const LEAST_SAVING = 0.3;

const wordsIn = (excerpts: Excerpt[]): number => countWords(excerpts.map(({ text }) => text).join(' '));
const subjectOf = ({ kind, path, form, heading: [first] }: Excerpt): string =>
  [kind, form, path ?? (typeof first === 'string' ? first : '')].join(' ');

/** The changed lines, each run of them with the line before it. A line that one of the two only leaves out has no sign. */
function difference(before: Excerpt, after: Excerpt): string {
  const lines = unifiedDiff(`${before.text}\n`, `${after.text}\n`, true).split('\n');
  const hides = ({ leftOut }: Excerpt, line: string): boolean => leftOut?.includes(markOf(line.slice(1))) === true;
  const isChanged = (line = ''): boolean =>
    line.slice(1) !== CUT && (line.startsWith('+') || (line.startsWith('-') && !hides(after, line)));
  const isKept = (index: number): boolean =>
    isChanged(lines[index]) || (isChanged(lines[index + 1]) && /^ (?!…$)/.test(lines[index] ?? ''));
  const signed = (line: string): string => (line.startsWith('+') && hides(before, line) ? ` ${line.slice(1)}` : line);
  return lines
    .flatMap((line, index) => (isKept(index) ? signed(line) : index === 0 || isKept(index - 1) ? CUT : []))
    .join('\n');
}

const isComparable = ({ form, linesLeftOut, leftOut }: Excerpt): boolean =>
  form === 'code' && (linesLeftOut === 0 || leftOut !== undefined);

function against(excerpt: Excerpt, { excerpts }: Brief): Excerpt {
  const others = excerpt.text ? excerpts.filter((other) => subjectOf(other) === subjectOf(excerpt)) : [];
  if (others.some(({ text }) => text === excerpt.text)) return { ...excerpt, text: '', likeness: 'same' };
  const [other] = others;
  const text = other && [other, excerpt].every(isComparable) ? difference(other, excerpt) : excerpt.text;
  const isShorter = countWords(text) < countWords(excerpt.text) * (1 - LEAST_SAVING);
  return isShorter ? { ...excerpt, text, form: 'diff', likeness: 'near' } : excerpt;
}

/** The brief for a reader who has read one of the `earlier` ones, if it is much like that one. */
export function toldAgainst<T extends { brief: Brief }>(
  brief: Brief,
  earlier: T[],
): { other: T; excerpts: Excerpt[] } | undefined {
  const [best] = earlier
    .map((other) => ({ other, excerpts: brief.excerpts.map((excerpt) => against(excerpt, other.brief)) }))
    .sort((a, b) => wordsIn(a.excerpts) - wordsIn(b.excerpts));
  return best && wordsIn(best.excerpts) < wordsIn(brief.excerpts) * (1 - LEAST_SAVING) ? best : undefined;
}
