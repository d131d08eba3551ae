import { failedScan, type Scan } from '../core/analysis/scan';
import type { UserPattern } from '../core/analysis/findings';
import type { Derived } from '../core/base/files/reads';
import { byCodePoint } from '../core/base/files/values';
import { logger } from '../core/base/log';
import { rewardOf } from '../core/records/harbor/rewards';
import type { Scanner } from './scanner';
import type { ScanOrder } from './scanWork';

/** What the reviewer has on screen. */
export interface Focus {
  jobFolder: string;
  /** The list of passes is at this task. */
  task?: string;
}

interface Waiting {
  order: ScanOrder;
  resolve: (scan: Derived<Scan>) => void;
}

/** Few, so that a trial which a page waits for is never far behind. */
const BATCH = 4;

/** Hands trials to whichever scanner is free: those on screen, then the passes task by task, then the rest. */
export class ScanQueue {
  /** The next to go is last. */
  private waiting: Waiting[] = [];
  private isSorted = true;
  private focus: Focus = { jobFolder: '' };
  private readonly idle: (() => Scanner)[];

  constructor(
    private readonly scanners: (() => Scanner)[],
    private readonly patterns: UserPattern[],
  ) {
    // Two batches for each scanner, so that none waits for the thread that hands them out.
    this.idle = [...scanners, ...scanners];
  }

  lookAt(focus: Focus): void {
    this.focus = focus;
    this.isSorted = false;
  }

  /** A trial on screen goes at once, and to the scanner that its page will ask for more. */
  scan(order: ScanOrder): Promise<Derived<Scan>> {
    return new Promise((resolve) => {
      if (order.isShown) return void this.run([{ order, resolve }], this.scanners[0] as () => Scanner);
      if (this.waiting.push({ order, resolve }) === 1) queueMicrotask(() => this.handOut());
      this.isSorted = false;
    });
  }

  private sort(): void {
    const { jobFolder, task: from = '' } = this.focus;
    const isPass = ({ trial }: ScanOrder): boolean => trial.rewards !== undefined && rewardOf(trial.rewards) !== 0;
    // What stands out in a task on screen depends on its passes in the other jobs too.
    const onScreen = new Set(
      this.waiting.flatMap(({ order }) =>
        order.trial.jobFolder === jobFolder && isPass(order) ? order.trial.task : [],
      ),
    );
    const rankOf = (order: ScanOrder): number => {
      const { task, jobFolder: own } = order.trial;
      if (!isPass(order)) return own === jobFolder ? 3 : 4;
      return onScreen.has(task) ? Number(byCodePoint(task, from) < 0) : 2;
    };
    this.waiting = this.waiting
      .map((item) => ({ item, rank: rankOf(item.order), task: item.order.trial.task }))
      .sort((a, b) => b.rank - a.rank || byCodePoint(b.task, a.task))
      .map(({ item }) => item);
    this.isSorted = true;
  }

  private handOut(): void {
    while (this.waiting.length && this.idle.length) {
      if (!this.isSorted) this.sort();
      const scanner = this.idle.shift() as () => Scanner;
      void this.run(this.waiting.splice(-BATCH).reverse(), scanner).then(() => {
        this.idle.push(scanner);
        this.handOut();
      });
    }
  }

  private async run(batch: Waiting[], scanner: () => Scanner): Promise<void> {
    try {
      const scans = await scanner().scan(
        batch.map(({ order }) => order),
        this.patterns,
      );
      for (const [index, scan] of scans.entries()) batch[index]?.resolve(scan);
    } catch (error) {
      // A trial that ends the worker must not take its neighbours with it, nor pass for one without findings.
      const [only] = batch.length === 1 ? batch : [];
      if (!only) for (const item of batch) await this.run([item], scanner);
      else {
        logger.error(`${only.order.trial.address} could not be scanned`, error);
        only.resolve({ value: failedScan(error), reads: { stamps: {}, isUnsure: true } });
      }
    }
  }
}
