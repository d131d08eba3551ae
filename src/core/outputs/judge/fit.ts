import { mapStrings, type Fields } from '../../base/files/values';

/** Shorter than this, a text says nothing. */
const SHORTEST_TEXT = 240;
/** The words that mark a cut take about this much. */
const MARK_LENGTH = 30;

export const sizeOf = (lines: string[]): number => lines.reduce((total, line) => total + line.length + 1, 0);

export const wholeLines = (records: Fields[]): string[] => records.map((record) => JSON.stringify(record));

function shorten(text: string, length: number): string {
  if (text.length <= length + MARK_LENGTH) return text;
  const half = Math.floor(length / 2);
  return `${text.slice(0, half)}\n[${text.length - 2 * half} characters cut]\n${text.slice(-half)}`;
}

export interface Fitted {
  /** One for each of the first records. The others had no room. */
  lines: string[];
  shortened: number;
  leftOut: number;
}

/** Records as JSON lines within `room` characters. It shortens the longest texts first, then drops the last records. */
export function fit(records: Fields[], room: number): Fitted {
  const whole = wholeLines(records);
  if (sizeOf(whole) <= room) return { lines: whole, shortened: 0, leftOut: 0 };
  const cutTo = (length: number): string[] =>
    records.map((record) => JSON.stringify(mapStrings(record, (text) => shorten(text, length))));
  let lines = cutTo(SHORTEST_TEXT);
  let [low, high] = [SHORTEST_TEXT, sizeOf(lines) <= room ? room : 0];
  while (high > low * 1.05) {
    const middle = Math.sqrt(low * high);
    const tried = cutTo(middle);
    if (sizeOf(tried) <= room) [low, lines] = [middle, tried];
    else high = middle;
  }
  let left = room;
  lines = lines.filter((line) => (left -= line.length + 1) >= 0);
  const shortened = lines.filter((line, index) => line !== whole[index]).length;
  return { lines, shortened, leftOut: records.length - lines.length };
}
