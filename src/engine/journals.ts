import type { Job } from '../core/records/harbor/model';
import { auditJob, type Audit } from '../core/review/audit';
import { Staleness } from '../core/review/staleness';
import { ReviewStore, type LoadedReview } from '../core/review/store';
import type { Settings } from './settings';
import { Writer } from './writer';

/** Everybody's marks, unfiltered. Screens read them through `ReviewerView`. */
export class Journals {
  private store = new ReviewStore();
  private audits = new WeakMap<Job, Audit>();
  readonly staleness = new Staleness();
  readonly writer: Writer;

  constructor(private readonly changed: () => void) {
    this.writer = new Writer(() => this.store, changed);
  }

  get reviewer(): string {
    return this.store.reviewer;
  }

  configure(settings: Settings): void {
    this.store = new ReviewStore(settings);
    this.writer.flush();
  }

  /** With the changes that are not on disk yet. */
  latest(jobFolder: string): LoadedReview {
    const saved = this.store.read(jobFolder);
    return { ...saved, ...this.writer.withWaiting(jobFolder, saved) };
  }

  /** The same object for as long as neither the job nor its journals change. */
  audit(job: Job): Audit {
    const review = this.store.read(job.folder);
    const known = this.audits.get(job);
    if (known?.review === review) return known;
    const audit = auditJob(job, review, this.staleness);
    this.audits.set(job, audit);
    if (known) this.changed();
    return audit;
  }

  /** Looks whether these jobs' journals have changed, or the files that their verdicts rest on. */
  check(jobs: Job[]): void {
    if (this.staleness.dropOutdated()) {
      this.audits = new WeakMap();
      this.changed();
    }
    for (const job of jobs) this.audit(job);
  }
}
