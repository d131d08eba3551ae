/** A private second copy of what this user wrote into a job's folder, which Harbor deletes on `download --overwrite`. */
import path from 'node:path';
import { Folder } from '../base/files/folder';
import { sha256 } from '../base/files/hash';
import { COPIES_FOLDER, PRIVATE_FILE, privateFolder } from '../base/files/home';
import { asList } from '../base/files/values';
import { writeAtomically } from '../base/files/write';
import { logger } from '../base/log';
import { plural } from '../base/text/format';
import { appendEvents } from './append';
import { readJournal } from './journal';
import { recogniserFor } from './movedJobs';
import { jobIdOf, journalsIn, subfoldersFor } from './places';
import type { JournalEvent } from './stored';

/** The events of one copy that the job's journals lack. */
export interface LostMarks {
  copy: string;
  events: JournalEvent[];
}

/** A copy has a name of its own, so that putting it into the job's folder overwrites nothing. */
const copyName = (journal: string): string => path.basename(journal).replace(/\.jsonl$/, '.copy.jsonl');

export const journalNameOf = (copy: string): string => path.basename(copy).replace(/\.copy\.jsonl$/, '.jsonl');

function copiesFolder(jobFolder: string): string {
  const { found, fresh } = subfoldersFor(jobFolder, privateFolder(COPIES_FOLDER));
  return privateFolder(found[0] ?? fresh);
}

/** `mayHaveThem` is for events that were read, and not just written. A mark is saved even if its copy fails. */
export function keepCopy(journal: string, events: JournalEvent[], mayHaveThem: boolean): void {
  try {
    if (!events.length) return;
    const copy = path.join(copiesFolder(path.dirname(journal)), copyName(journal));
    const kept = new Set(mayHaveThem ? readJournal(copy).events.map(({ id }) => id) : []);
    const lacking = events.filter(({ id }) => !kept.has(id));
    if (lacking.length) appendEvents(copy, lacking, PRIVATE_FILE);
  } catch (error) {
    logger.warn(`No second copy of ${journal} could be kept`, error);
  }
}

/** Two checkouts of one job share a copy, and each has its own say. */
const declinedName = (jobFolder: string): string => `declined.${sha256(jobFolder).slice(0, 12)}.json`;

const declinedIn = (folder: string, jobFolder: string): unknown[] =>
  asList(new Folder(folder).json(declinedName(jobFolder), []));

export function findLostMarks(jobFolder: string, isPresent: (id: string) => boolean): LostMarks[] {
  const lost = subfoldersFor(jobFolder, COPIES_FOLDER).found.flatMap((folder) => {
    const declined = new Set(declinedIn(folder, jobFolder));
    return journalsIn(folder)
      .map((copy) => ({
        copy,
        events: readJournal(copy).events.filter(({ id }) => !isPresent(id) && !declined.has(id)),
      }))
      .filter(({ events }) => events.length);
  });
  // Without an id, another job may have taken this one's path.
  return !lost.length || jobIdOf(jobFolder) || recogniserFor(jobFolder)(lost.flatMap(({ events }) => events))
    ? lost
    : [];
}

/** They stay in the copy, and are not offered for this folder again. */
export function declineLostMarks(jobFolder: string, lost: LostMarks[]): void {
  for (const { copy, events } of lost) {
    const folder = path.dirname(copy);
    const text = JSON.stringify([...declinedIn(folder, jobFolder), ...events.map(({ id }) => id)]);
    writeAtomically(path.join(folder, declinedName(jobFolder)), text, { replace: true, mode: PRIVATE_FILE });
  }
}

export function describeLostMarks(lost: LostMarks[]): string {
  const count = lost.reduce((sum, { events }) => sum + events.length, 0);
  return `lacks ${plural(count, 'mark')} that you saved there`;
}
