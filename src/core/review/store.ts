import path from 'node:path';
import type { Problem } from '../base/files/errors';
import { stampOf } from '../base/files/folder';
import { oneLine } from '../base/text/format';
import { appendEvents, eventsFor } from './append';
import { findLostMarks, journalNameOf, keepCopy, type LostMarks } from './copies';
import { readJournal, type Journal } from './journal';
import { recogniserFor } from './movedJobs';
import { authorOf, orderEvents, type Heads } from './order';
import { foldersIn, jobIdOf, journalFileName, journalsIn, subfoldersFor, whyNoReviewDir, whyUnlisted } from './places';
import { reviewerName } from './reviewer';
import { foldEvents, type JobReview } from './state';
import type { Change, JournalEvent } from './stored';

export interface ReviewOptions {
  reviewer?: string;
  reviewDir?: string;
}

export interface LoadedReview extends JobReview {
  problems: Problem[];
  /** The problems that hide a whole journal. While there is one, no score can be trusted. */
  unreadable: Problem[];
  /** The lines that may have held a mark, and cannot be read. */
  damaged: Problem[];
  /** Set where this is only the part that a blind reviewer may see. */
  blindReviewer?: string;
}

/** Reads and writes the journals of any job. It reads a file again only when the file has changed. */
export class ReviewStore {
  private readonly journals = new Map<string, { stamp: string; journal: Journal }>();
  private readonly folds = new Map<string, { stamp: string; review: LoadedReview }>();
  /** Kept apart from the folds, so that a run of appends need not read the journals between them. */
  private readonly heads = new Map<string, { stamp: string; heads: Heads }>();
  private readonly moved = new Map<string, { stamp: string; folders: string[] }>();
  /** The journals whose second copy has all that they held. */
  private readonly copied = new Set<string>();
  private name: string | undefined;

  constructor(private readonly options: ReviewOptions = {}) {}

  get reviewer(): string {
    return (this.name ??= reviewerName(this.options.reviewer));
  }

  /** Every folder that holds journals of a job. New events go to the first. */
  folders(jobFolder: string): [string, ...string[]] {
    const { reviewDir } = this.options;
    if (!reviewDir) return [jobFolder];
    const { found, fresh } = subfoldersFor(jobFolder, reviewDir);
    const [first = fresh, ...rest] = new Set([...found, ...this.fromBeforeAMove(jobFolder, reviewDir)]);
    return [first, ...rest, jobFolder];
  }

  private fromBeforeAMove(jobFolder: string, reviewDir: string): string[] {
    const stamp = stampOf(reviewDir) + stampOf(jobFolder);
    const known = this.moved.get(jobFolder);
    if (known?.stamp === stamp) return known.folders;
    const candidates = jobIdOf(jobFolder) ? [] : foldersIn(reviewDir);
    const isOfThisJob = candidates.length ? recogniserFor(jobFolder) : undefined;
    const folders = candidates.filter((folder) => isOfThisJob?.(this.eventsIn([folder])));
    this.moved.set(jobFolder, { stamp, folders });
    return folders;
  }

  private stamps(jobFolder: string): { files: string[]; closed: Problem[]; stamp: string } {
    const { reviewDir } = this.options;
    const folders = this.folders(jobFolder);
    const files = folders.flatMap(journalsIn);
    const closed = [...folders.flatMap(whyUnlisted), ...(reviewDir ? whyNoReviewDir(reviewDir) : [])];
    return { files, closed, stamp: JSON.stringify([files, files.map(stampOf), closed]) };
  }

  private journal(file: string): Journal {
    const [known, stamp] = [this.journals.get(file), stampOf(file)];
    const journal = known?.stamp === stamp ? known.journal : readJournal(file);
    this.journals.set(file, { stamp, journal });
    return journal;
  }

  private eventsIn(folders: string[]): JournalEvent[] {
    return folders.flatMap(journalsIn).flatMap((file) => this.journal(file).events);
  }

  read(jobFolder: string): LoadedReview {
    const { files, closed, stamp } = this.stamps(jobFolder);
    const known = this.folds.get(jobFolder);
    if (known?.stamp === stamp) return known.review;

    const journals = files.map((file) => ({ file, ...this.journal(file) }));
    const { events, heads, cutShort, inDoubt } = orderEvents(journals.flatMap((journal) => journal.events));
    const fileOf = (event: JournalEvent): string => journals.find((each) => each.events.includes(event))?.file ?? '';
    const review = {
      ...foldEvents(events),
      problems: [
        ...closed,
        ...journals.flatMap(({ problems }) => problems),
        ...[...new Set(cutShort.map(fileOf))].map((file) => ({
          file,
          message: 'holds a change that was not written to its end; none of it counts',
        })),
        ...inDoubt.map((event) => ({
          file: fileOf(event),
          message: `the order of the verdicts on ${oneLine(event.trial, 80)} is in doubt: their lines are not in order of time, and nothing links them. The latest by the clock counts; give the right one again`,
        })),
      ],
      unreadable: [...closed, ...journals.flatMap(({ unreadable }) => unreadable ?? [])],
      damaged: journals.flatMap(({ damaged }) => damaged),
    };
    this.folds.set(jobFolder, { stamp, review });
    this.heads.set(jobFolder, { stamp, heads });
    return review;
  }

  /** Throws what an append to this journal would. */
  checkWritable(jobFolder: string, journal: string): void {
    appendEvents(path.join(this.folders(jobFolder)[0], journal), []);
  }

  /** Appends to the reviewer's own journal, or to the named one. Returns the ids of the new events. */
  append(jobFolder: string, changes: Change[], options: { batch?: string; journal?: string } = {}): string[] {
    if (!changes[0]) return [];
    const { reviewer } = this;
    const file = path.join(this.folders(jobFolder)[0], options.journal ?? journalFileName(reviewer));
    if (this.heads.get(jobFolder)?.stamp !== this.stamps(jobFolder).stamp) this.read(jobFolder);
    const { all = [], byAuthor = new Map<string, string[]>() } = this.heads.get(jobFolder)?.heads ?? {};
    const author = authorOf({ reviewer, type: changes[0].type });
    const events = eventsFor(changes, {
      reviewer,
      batch: options.batch,
      after: all,
      afterOwn: byAuthor.get(author) ?? [],
    });
    this.secure(jobFolder, path.basename(file));
    appendEvents(file, events);
    if (!this.options.reviewDir) keepCopy(file, events, false);
    const ids = events.map(({ id }) => id);
    const heads = { all: ids.slice(-1), byAuthor: byAuthor.set(author, ids.slice(-1)) };
    this.heads.set(jobFolder, { stamp: this.stamps(jobFolder).stamp, heads });
    return ids;
  }

  /** Brings a journal's second copy up to what it holds from other machines and earlier releases. */
  secure(jobFolder: string, journal = journalFileName(this.reviewer)): void {
    const file = path.join(jobFolder, journal);
    if (!this.copied.has(file)) keepCopy(file, this.journal(file).events, true);
    this.copied.add(file);
  }

  /** What the second copies hold and the job's journals do not. */
  lostMarks(jobFolder: string): LostMarks[] {
    let present: Set<string> | undefined;
    return findLostMarks(jobFolder, (id) =>
      (present ??= new Set(this.eventsIn(this.folders(jobFolder)).map((event) => event.id))).has(id),
    );
  }

  restore(jobFolder: string): void {
    for (const { copy, events } of this.lostMarks(jobFolder))
      appendEvents(path.join(this.folders(jobFolder)[0], journalNameOf(copy)), events);
  }
}
