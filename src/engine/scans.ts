import { setImmediate as breathe } from 'node:timers/promises';
import { failedScan, type Scan } from '../core/analysis/scan';
import { groupBy } from '../core/base/files/values';
import { logger } from '../core/base/log';
import type { Job, TrialSummary } from '../core/records/harbor/model';
import { dropUnusedCaches, ScanCache } from './scanCache';
import type { Scanner } from './scanner';
import type { Settings } from './settings';

const BATCH = 12;
const REPORT_EVERY_MS = 1500;

interface Surroundings {
  jobs(): Iterable<Job>;
  settings(): Settings;
  taskFolderOf(trial: TrialSummary): string | undefined;
  changed(): void;
}

/** Keeps every listed trial scanned, in the background. Screens read the results through `ReviewerView`. */
export class Scans {
  private results = new Map<string, { scan: Scan; hadResult: boolean }>();
  private readonly caches = new Map<string, ScanCache>();
  private running: Promise<void> | undefined;
  /** The scans that a page waits for. */
  private awaited: Promise<unknown> = Promise.resolve();
  private reported = 0;
  private hasNews = false;
  private jobOnScreen = '';
  /** Grows whenever results do. */
  version = 0;

  /** Each of `scanners` takes batches until none is left. A worker starts only when it is first given one. */
  constructor(
    private readonly scanners: (() => Scanner)[],
    private readonly surroundings: Surroundings,
  ) {}

  /** A scan from before the trial had its result does not count. */
  get({ address, hasResult }: TrialSummary): Scan | undefined {
    const known = this.results.get(address);
    return known?.hadResult === hasResult ? known.scan : undefined;
  }

  unscanned(job: Job): TrialSummary[] {
    return job.trials.filter((trial) => trial.files !== 'none' && !this.get(trial));
  }

  private cacheOf({ jobFolder }: TrialSummary): ScanCache {
    const cache = this.caches.get(jobFolder) ?? new ScanCache(jobFolder, this.surroundings.settings());
    this.caches.set(jobFolder, cache);
    return cache;
  }

  private async scanBatch(batch: TrialSummary[], scanner: () => Scanner): Promise<void> {
    // What was begun under other settings lands in results that nobody reads any more.
    const { results } = this;
    const keep = (trial: TrialSummary, scan: Scan): void => {
      const known = results.get(trial.address);
      this.hasNews ||= known?.scan !== scan;
      results.set(trial.address, { scan, hadResult: trial.hasResult });
    };
    const missing = batch.flatMap((trial) => {
      const [cache, order] = [this.cacheOf(trial), { trial, task: this.surroundings.taskFolderOf(trial) }];
      const cached = cache.get(order);
      if (cached) keep(trial, cached);
      return cached ? [] : [{ order, cache }];
    });
    const trials = missing.map(({ order }) => order.trial);
    if (!trials[0]) return breathe();
    try {
      const scans = await scanner().scan(
        missing.map(({ order }) => order),
        this.surroundings.settings().patterns,
      );
      for (const [index, { order, cache }] of missing.entries()) {
        const fresh = scans[index];
        if (!fresh) continue;
        keep(order.trial, fresh.scan);
        cache.put(order, fresh);
      }
    } catch (error) {
      // A trial that ends the worker must not take its neighbours with it, nor pass for one without findings.
      if (trials.length > 1) for (const trial of trials) await this.scanBatch([trial], scanner);
      else {
        logger.error(`${trials[0].address} could not be scanned`, error);
        keep(trials[0], failedScan(error));
      }
    }
  }

  private takeBatch(byJob: Map<string, TrialSummary[]>): TrialSummary[] {
    const [folder = ''] = byJob.has(this.jobOnScreen) ? [this.jobOnScreen] : byJob.keys();
    const trials = byJob.get(folder) ?? [];
    if (trials.length <= BATCH) byJob.delete(folder);
    return trials.splice(0, BATCH);
  }

  /** Scans these trials as they are on disk now. */
  async refresh(trials: TrialSummary[]): Promise<void> {
    const pending = groupBy(
      trials.filter(({ files }) => files !== 'none'),
      ({ jobFolder }) => jobFolder,
    );
    const { results } = this;
    const work = async (scanner: () => Scanner): Promise<void> => {
      while (pending.size) {
        await this.scanBatch(this.takeBatch(pending), scanner);
        if (this.running && performance.now() - this.reported > REPORT_EVERY_MS) this.report();
      }
    };
    // Two batches for each scanner, so that none waits for the thread that hands them out.
    await Promise.all([...this.scanners, ...this.scanners].map(work));
    // Cleared meanwhile. The caller would take the missing scans for trials without findings.
    if (results !== this.results) await this.refresh(trials);
    if (this.hasNews) this.version++;
    this.hasNews = false;
  }

  /** Scans one trial for a page. A scan of everything that starts meanwhile waits, and so does not repeat it. */
  refreshFirst(trial: TrialSummary): Promise<void> {
    const done = this.refresh([trial]);
    this.awaited = Promise.allSettled([done]);
    return done;
  }

  save(): void {
    for (const cache of this.caches.values()) cache.save();
    dropUnusedCaches(this.surroundings.settings());
  }

  clear(): void {
    this.results = new Map();
    this.caches.clear();
    this.version++;
  }

  private report(): void {
    this.reported = performance.now();
    this.version++;
    this.surroundings.changed();
  }

  private async scanAll(): Promise<void> {
    this.reported = performance.now();
    for (;;) {
      const pending = [...this.surroundings.jobs()].flatMap((job) => this.unscanned(job));
      if (!pending.length) break;
      await this.awaited;
      await this.refresh(pending);
      this.save();
      this.report();
    }
  }

  /** Resolves when nothing is left to scan. The job that a page shows goes before the others. */
  catchUp(jobOnScreen = this.jobOnScreen): Promise<void> {
    this.jobOnScreen = jobOnScreen;
    return (this.running ??= this.scanAll()
      .catch((error: unknown) => logger.error('Scanning stopped', error))
      .finally(() => (this.running = undefined)));
  }
}
