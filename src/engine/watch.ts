import { setTimeout as delay } from 'node:timers/promises';
import { logger } from '../core/base/log';
import type { Job } from '../core/records/harbor/model';
import { describeLostMarks } from '../core/review/copies';
import type { Services } from './services';

/** Polling works on network and container mounts, where file events often do not. */
const POLL_MS = 1500;
/** In a large workspace it is done less often, so that it takes no more than this share of the time. */
const POLL_SHARE = 0.1;
const LONGEST_PAUSE_MS = 60_000;

/** Tells of each loss once. A job is a new object whenever its folder has changed. */
function lossWatcher({ library, writer, listener }: Services): () => void {
  const checked = new WeakSet<Job>();
  const told = new Map<string, boolean>();
  return () => {
    for (const job of library.jobs.values()) {
      if (checked.has(job)) continue;
      checked.add(job);
      const lost = writer.lostMarks(job.folder);
      if (lost.length && !told.get(job.folder))
        listener.lostMarks(job.folder, `${library.labelOf(job.folder)} ${describeLostMarks(lost)}.`);
      told.set(job.folder, lost.length > 0);
    }
  };
}

/** Keeps the engine current for as long as its thread runs. */
export async function watch(services: Services): Promise<never> {
  const checkForLosses = lossWatcher(services);
  for (let pause = POLL_MS; ;) {
    await delay(pause, undefined, { ref: false });
    const start = performance.now();
    try {
      await services.check();
      checkForLosses();
    } catch (error) {
      logger.error('The disk could not be looked at', error);
    }
    pause = Math.max(POLL_MS, Math.min(LONGEST_PAUSE_MS, (performance.now() - start) / POLL_SHARE));
  }
}
