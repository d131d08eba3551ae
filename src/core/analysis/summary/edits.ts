/** An edit is a fact only where the record shows that it landed. Any other was tried. */
import type { Change, FileState, Write } from '../../effects/model';
import type { TrialFacts } from '../facts';
import { isRestore, standingChanges } from '../supplied';
import type { Phrase } from './model';
import { atSteps, isCutShort } from './phrases';

export const TRIED = 'edit tried';
const ACTIONS_LOOKED_AT = 10;
const SHORTEST_TELLING = 10;

/** A command's edit of text that is not known may have matched nothing. A tool would have said so. */
const mayHaveMissed = ({ content, replaced, by }: Write): boolean =>
  content === undefined && replaced !== '' && by !== undefined && !by.takesKeys;

const changedAt = ({ conduct }: TrialFacts): Set<string> =>
  new Set(conduct.changes.map(({ at, target }) => `${at.index} ${target}`));

/** A line that it put in is printed soon after, and before the file changes again. */
function isShownLater(facts: TrialFacts, write: Write): boolean {
  const { at, target, replaced = '' } = write;
  const line = (write.inserted ?? write.text ?? '')
    .split('\n', 50)
    .map((each) => each.trim())
    .find((each) => each.length >= SHORTEST_TELLING && !replaced.includes(each));
  // A terminal's echo, or a traceback, repeats the command itself.
  const first = at.action?.status === 'succeeded' && !at.action.typed ? at.index : at.index + 1;
  for (const { index, output } of facts.conduct.actions.slice(first, at.index + ACTIONS_LOOKED_AT)) {
    if (line === undefined || (index > at.index && facts.once(changedAt).has(`${index} ${target}`))) break;
    if (output.includes(line)) return true;
  }
  return false;
}

export function isOnlyTried(facts: TrialFacts, change: Change): boolean {
  if (change.kind !== 'write' || change.how !== 'edit') return false;
  const isOpen = mayHaveMissed(change) || isCutShort(change) || change.by?.outcome === 'killed';
  return isOpen && !isShownLater(facts, change);
}

/** Of a file's edits, those that no reset undid: the ones that landed if any did, and what was tried after them. */
export function toldEdits<T extends Change>(
  facts: TrialFacts,
  file: FileState,
  edits: T[],
): { verb: string; told: T[]; after: Phrase } {
  const standing = new Set(standingChanges(facts, file));
  const own = edits.filter((edit) => !isRestore(edit));
  const kept = own.some((edit) => standing.has(edit)) ? own.filter((edit) => standing.has(edit)) : edits;
  const landed = kept.filter((edit) => !isOnlyTried(facts, edit));
  const last = landed.at(-1);
  if (!last) return { verb: TRIED, told: kept, after: [] };
  const later = kept.filter(({ at }) => at.step !== last.at.step && at.index > last.at.index);
  return { verb: 'edited', told: landed, after: later.length ? [`, ${TRIED}`, ...atSteps(later)] : [] };
}
