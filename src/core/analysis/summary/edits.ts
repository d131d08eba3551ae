import type { Change, FileState } from '../../effects/model';
import type { TrialFacts } from '../facts';
import { isRestore, standingChanges } from '../supplied';
import { isOnlyTried } from '../tried';
import type { Phrase } from './model';
import { atSteps } from './phrases';

export const TRIED = 'edit tried';

/** Of a file's edits, those that no reset undid: the ones that landed if any did, and the steps of those that were tried. */
export function toldEdits<T extends Change>(
  facts: TrialFacts,
  file: FileState,
  edits: T[],
): { verb: string; told: T[]; after: Phrase } {
  const standing = new Set(standingChanges(facts, file));
  const own = edits.filter((edit) => !isRestore(edit));
  const kept = own.some((edit) => standing.has(edit)) ? own.filter((edit) => standing.has(edit)) : edits;
  const landed = kept.filter((edit) => !isOnlyTried(facts, edit));
  if (!landed.length) return { verb: TRIED, told: kept, after: [] };
  const steps = new Set(landed.map(({ at }) => at.step));
  const tried = kept.filter(({ at }) => !steps.has(at.step));
  return { verb: 'edited', told: landed, after: tried.length ? [`, ${TRIED}`, ...atSteps(tried)] : [] };
}
