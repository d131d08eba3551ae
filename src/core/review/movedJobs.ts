import { Folder } from '../base/files/folder';
import { TRIAL_SUFFIX } from '../records/harbor/bareTrial';
import { finish, scanFolder } from '../records/harbor/discover';
import { folderOf } from '../records/harbor/trial';
import { hashFile } from './staleness';
import type { JournalEvent } from './stored';

function trialsNamedBy(event: JournalEvent): string[] {
  if (event.type === 'import') return [...event.decisions.map(({ trial }) => trial), ...event.cleared];
  return 'trial' in event ? [event.trial] : [];
}

/**
 * Knows a job's journals by what they say, for a job without an id that has moved. Most of the trials that they name
 * must be here, and one of them beyond doubt: by the hash of a file that was judged or, where no file was, by Harbor's
 * random suffix.
 */
export function recogniserFor(jobFolder: string): (events: JournalEvent[]) => boolean {
  const job = new Folder(jobFolder);
  const trials = new Map(finish(scanFolder(jobFolder, [])).job?.trials.map((trial) => [trial.name, trial]));
  const judgedAFileHere = (event: JournalEvent): boolean => {
    if (event.type !== 'verdict') return false;
    const trial = trials.get(event.trial);
    return Object.entries(event.documents).some(
      ([file, hash]) => hash !== 'unreadable' && hashFile(trial ? folderOf(trial) : job, file) === hash,
    );
  };
  return (events) => {
    const named = [...new Set(events.flatMap(trialsNamedBy))];
    const here = named.filter((name) => trials.has(name) || job.has(name));
    const hasHashes = events.some((event) => event.type === 'verdict' && Object.keys(event.documents).length);
    return (
      here.length * 2 >= named.length &&
      (hasHashes ? events.some(judgedAFileHere) : here.some((name) => TRIAL_SUFFIX.test(name)))
    );
  };
}
