/** Harbor leaves three traces of a retry: a folder beside the trial's, a folder under `_retries`, or only a record. */
import type { Folder } from '../../base/files/folder';
import { asTime, groupBy } from '../../base/files/values';
import { RETRY_SUFFIX } from './bareTrial';
import type { TrialSummary } from './model';

/** The attempts of each trial that has several beside each other, the last one last. The plain name need not be the first. */
export function retryChains<T extends TrialSummary>(trials: T[]): T[][] {
  if (!trials.some(({ name }) => RETRY_SUFFIX.test(name))) return [];
  // One without a result is still running, and one without files is known only from the job's result.
  const startOf = ({ startedAt, hasResult, files }: T): number =>
    asTime(startedAt) ?? (!hasResult && files === 'folder' ? Number.MAX_VALUE : 0);
  return [...groupBy(trials, ({ name }) => name.replace(RETRY_SUFFIX, '')).values()]
    .filter((attempts) => new Set(attempts.map(({ name }) => name)).size > 1)
    .map((attempts) => attempts.toSorted((a, b) => startOf(a) - startOf(b)));
}

/** The attempts that a retry took out of the job. */
export function countReplacedAttempts(job: Folder): number {
  const kept = job.entries('_retries').flatMap(({ name }) => job.entries(`_retries/${name}`));
  const records = job.entries('').filter(({ name }) => /^retry-attempt-.+\.json$/.test(name));
  // A rebuilt job may have both for one attempt.
  return Math.max(kept.filter(({ name }) => /^retry-\d+$/.test(name)).length, records.length);
}
