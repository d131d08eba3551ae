import type { Change, FileState } from '../effects/model';

/** What a file held just before a change, where that is known. */
export function textBefore({ changes, original }: FileState, change: Change): string | undefined {
  const previous = changes[changes.indexOf(change) - 1];
  return previous ? (previous.kind === 'write' ? previous.content : '') : original;
}

function linesNotIn(text: string, other: string): string[] {
  const known = new Set(other.split('\n').map((line) => line.trim()));
  return text.split('\n').flatMap((line) => (line.trim() && !known.has(line.trim()) ? [line.trim()] : []));
}

/** The lines that a change put in, or else all that was typed for it. */
export function linesAdded(file: FileState, change: Change): string[] {
  if (change.kind !== 'write') return [];
  const before = textBefore(file, change);
  const after =
    before !== undefined && change.content !== undefined ? change.content : (change.inserted ?? change.text);
  return linesNotIn(after ?? '', before ?? '');
}

/** The lines that a change took out or altered. Undefined where that is not known. */
export function linesLost(file: FileState, change: Change): string[] | undefined {
  if (change.kind === 'write' && change.how === 'append') return [];
  const [before, after] = [textBefore(file, change), change.kind === 'write' ? change.content : ''];
  return before === undefined || after === undefined ? undefined : linesNotIn(before, after);
}
