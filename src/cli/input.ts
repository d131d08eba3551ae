import path from 'node:path';
import type { TrialSummary } from '../core/records/harbor/model';
import { taskIn } from '../core/records/task/choose';
import { TaskFinder, type FoundTask } from '../core/records/task/find';
import { auditJob, type Audit } from '../core/review/audit';
import { describeLostMarks } from '../core/review/copies';
import { ReviewStore } from '../core/review/store';
import { warn, warnOf } from './output';
import { readPath } from './readPath';

export interface CommonOptions {
  json?: boolean;
  reviewDir?: string;
  reviewer?: string;
}

export function openStore({ reviewer, reviewDir }: CommonOptions): ReviewStore {
  return new ReviewStore({ reviewer, reviewDir: reviewDir && path.resolve(reviewDir) });
}

export function warnOfJournals(audits: Audit[], store: ReviewStore): void {
  for (const { job, review } of audits) {
    warnOf(review.problems);
    const lost = store.lostMarks(job.folder);
    if (lost.length)
      warn(
        `${job.folder}: ${describeLostMarks(lost)}. To bring them back, copy into it:`,
        ...lost.map(({ copy }) => `    ${copy}`),
      );
  }
}

export function readAudits(target: string, store: ReviewStore): ReturnType<typeof readPath> & { audits: Audit[] } {
  const selection = readPath(target);
  const audits = selection.jobs.map((job) => auditJob(job, store.read(job.folder)));
  warnOfJournals(audits, store);
  return { ...selection, audits };
}

/** The current folder stands in for the editor's workspace. */
export function taskFinder(): TaskFinder {
  return new TaskFinder({ workspace: [process.cwd()] });
}

export function findTask(trial: TrialSummary, given: string | undefined): FoundTask | undefined {
  return given ? taskIn(trial, path.resolve(given), 'the folder that was given') : taskFinder().find(trial);
}
