import path from 'node:path';
import { tryLocateTrial } from '../core/records/harbor/locate';
import type { Job } from '../core/records/harbor/model';
import { describeLostMarks } from '../core/review/copies';
import type { Filter } from '../core/review/queue';
import * as bugRequests from './requests/bugs';
import * as compareRequests from './requests/compare';
import { find } from './requests/find';
import * as jobRequests from './requests/job';
import * as judgeRequests from './requests/judge';
import * as passRequests from './requests/passes';
import * as queueRequests from './requests/queue';
import * as reviewRequests from './requests/review';
import * as sampleRequests from './requests/sample';
import * as searchRequests from './requests/search';
import * as taskRequests from './requests/task';
import * as taskTableRequests from './requests/taskTable';
import { document, image, mediaFile, steps, text } from './requests/trajectory';
import * as transferRequests from './requests/transfer';
import * as treeRequests from './requests/tree';
import { log, logBlock, mainFile, run, trialFile, verifiers } from './requests/verifier';
import { createServices, type EngineListener, type Services } from './services';
import type { Settings } from './settings';

/** Polling works on network and container mounts, where file events often do not. */
const POLL_MS = 1500;

const requests = {
  ...bugRequests,
  ...compareRequests,
  ...jobRequests,
  ...judgeRequests,
  ...passRequests,
  ...taskTableRequests,
  ...queueRequests,
  ...reviewRequests,
  ...sampleRequests,
  ...searchRequests,
  ...taskRequests,
  ...transferRequests,
  ...treeRequests,
  ...{ document, find, image, mediaFile, steps, text, log, logBlock, mainFile, run, trialFile, verifiers },

  configure(services: Services, settings: Settings): void {
    services.configure(settings);
    services.listener.changed();
  },

  async list({ library, listener, queues }: Services, roots: string[], fresh: boolean): Promise<void> {
    if (!(await library.list(roots, fresh, (count) => listener.listed(count)))) return;
    if (fresh) queues.setFilter(queues.filter);
    listener.changed();
  },

  rescan({ scans }: Services, fresh: boolean): Promise<void> {
    if (fresh) scans.clear();
    return scans.catchUp();
  },

  cancelListing: ({ library }: Services): void => library.cancelListing(),
  forgetJob: ({ library }: Services, folder: string): void => library.forget(folder),
  setFilter: ({ queues }: Services, filter: Filter): void => queues.setFilter(filter),
  filter: ({ queues }: Services): Filter => queues.filter,
  jobFolders: ({ library }: Services): string[] => library.sorted().map(({ folder }) => folder),
  isTrial: (_services: Services, target: string): boolean => tryLocateTrial(path.resolve(target)) !== undefined,

  /** Returns why something is still not saved, if anything is. */
  saveAll({ writer }: Services): string | undefined {
    writer.flush();
    return writer.error();
  },
};

type Requests = typeof requests;

export type Engine = {
  [Name in keyof Requests]: Requests[Name] extends (services: Services, ...args: infer Args) => infer Result
    ? (...args: Args) => Result
    : never;
};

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

function watch(services: Services): void {
  const { library, trials, scans, listener } = services;
  const checkForLosses = lossWatcher(services);
  let outdated = '';
  setInterval(() => {
    const jobsChanged = library.poll();
    const journalsChanged = services.journalsChanged();
    checkForLosses();
    const before = outdated;
    outdated = trials
      .all()
      .filter((open) => open.isOutdated())
      .map(({ trial }) => trial.summary.address)
      .join();
    if (services.tasks.haveChanged(trials.all())) listener.taskChanged();
    if (jobsChanged) void scans.catchUp();
    if (jobsChanged || journalsChanged || outdated !== before) listener.changed();
  }, POLL_MS).unref();
}

/** The engine as the editor uses it: it watches for changes, and leaves a core free while it scans. */
export function createEngine(listener: EngineListener, workerFolder: string): Engine {
  const services = createServices(listener, workerFolder, 'background');
  watch(services);
  const bound = Object.entries(requests).map(([name, handle]) => [
    name,
    (handle as (services: Services) => unknown).bind(undefined, services),
  ]);
  return Object.fromEntries(bound) as Engine;
}
