import path from 'node:path';
import { reporting, type Folder } from '../base/files/folder';
import { sha256 } from '../base/files/hash';
import { LIMITS } from '../base/files/limits';
import { Memo, stampsHold, type Stamps } from '../base/files/reads';
import type { TrialSummary } from '../records/harbor/model';
import { agentLogOf, folderOf, trajectoryEntries, type Trial } from '../records/harbor/trial';
import { standingJudgement } from './judgements';
import type { TrialReview } from './state';
import type { Judgement } from './stored';

export function hashFile(folder: Folder | undefined, file: string): string {
  const bytes = reporting(file, [], () => folder?.bytes(file, LIMITS.trajectoryBytes));
  return bytes ? sha256(bytes) : 'unreadable';
}

/** The files that a verdict on this trial rests on. */
function judgedFiles(trial: Trial): string[] {
  const log = agentLogOf(trial);
  const files = [...trajectoryEntries(trial.summary), ...trial.trajectory.documents].map(({ file }) => file);
  return [...new Set([...files, ...(log ? [log] : [])])];
}

/**
 * Their hashes. `seen` are the stamps of the reading that was judged: a file that has changed or come since then is
 * not what was judged, so the verdict is stale at once.
 */
export function hashDocuments(trial: Trial, seen: Stamps): Record<string, string> {
  return Object.fromEntries(
    judgedFiles(trial).flatMap((file) => {
      const hash = hashFile(trial.folder, file);
      const key = path.resolve(trial.folder?.root ?? '', file);
      const stamp = seen[key];
      return stamp === undefined ? [] : [[file, stampsHold({ [key]: stamp }) ? hash : 'changed while open']];
    }),
  );
}

/** Tells whether what was judged is still there. It looks at each trial once, until `dropOutdated` finds it changed. */
export class Staleness {
  private readonly entries = new Memo<string[]>();
  private readonly hashes = new Memo<string>();

  /** A judged file has changed or gone, or a trajectory has appeared. */
  isStale(trial: TrialSummary, documents: Record<string, string> | undefined): boolean {
    if (!documents) return false;
    const key = `${trial.files} ${trial.address}`;
    const entries = this.entries.recall(key, () => trajectoryEntries(trial).map(({ file }) => file));
    return (
      entries.some((file) => !Object.hasOwn(documents, file)) ||
      Object.entries(documents).some(
        ([file, hash]) => this.hashes.recall(`${key}\0${file}`, () => hashFile(folderOf(trial), file)) !== hash,
      )
    );
  }

  /** The review in which a judge's answer on steps that have since changed is one on part of the run, and clears nothing. */
  discountJudges(trial: TrialSummary, review: TrialReview | undefined): TrialReview | undefined {
    const isOutdated = ({ status, documents }: Judgement): boolean =>
      status !== 'invalid' && this.isStale(trial, documents);
    if (!review?.judgements?.some(isOutdated)) return review;
    const sent = { room: 0, tokens: 0, leftOut: 'the run as it is now, which has changed since this answer' };
    const judgements = review.judgements.map((each): Judgement =>
      isOutdated(each) ? { ...each, status: 'partial', sent } : each,
    );
    return { ...review, judgements, judgement: standingJudgement(judgements) };
  }

  /** Returns whether anything had changed. */
  dropOutdated(): boolean {
    return [this.entries.dropOutdated(), this.hashes.dropOutdated()].includes(true);
  }
}
