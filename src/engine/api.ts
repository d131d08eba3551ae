import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { inOneLook } from '../core/base/files/reads';
import { tryLocateTrial } from '../core/records/harbor/locate';
import type { Filter } from '../core/review/queue';
import * as bugRequests from './requests/bugs';
import * as compareRequests from './requests/compare';
import { find } from './requests/find';
import * as jobRequests from './requests/job';
import * as judgeRequests from './requests/judge';
import * as passRequests from './requests/passes';
import * as queueRequests from './requests/queue';
import * as regradeRequests from './requests/regrades';
import * as reviewRequests from './requests/review';
import * as sampleRequests from './requests/sample';
import * as searchRequests from './requests/search';
import * as taskRequests from './requests/task';
import * as taskTableRequests from './requests/taskTable';
import { document, image, mediaFile, steps, text } from './requests/trajectory';
import * as transferRequests from './requests/transfer';
import * as treeRequests from './requests/tree';
import { log, logBlock, mainFile, run, trialFile, verifiers } from './requests/verifier';
import type { Services } from './services';
import type { Settings } from './settings';

const requests = {
  ...bugRequests,
  ...compareRequests,
  ...jobRequests,
  ...judgeRequests,
  ...passRequests,
  ...taskTableRequests,
  ...queueRequests,
  ...regradeRequests,
  ...reviewRequests,
  ...sampleRequests,
  ...searchRequests,
  ...taskRequests,
  ...transferRequests,
  ...treeRequests,
  ...{ document, find, image, mediaFile, steps, text, log, logBlock, mainFile, run, trialFile, verifiers },

  configure: (services: Services, settings: Settings): void => services.configure(settings),

  /** Scans start with it. With `restartsQueues`, the reviewer's place in each queue is let go. */
  async list({ library, listener, queues, scans }: Services, roots: string[], restartsQueues: boolean): Promise<void> {
    await library.list(roots, (count) => listener.listed(count));
    if (restartsQueues) queues.setFilter(queues.filter);
    await breathe();
    await scans.checkEverything();
  },

  /** Resolves when all is as it is on disk, scans included. */
  async catchUp(services: Services): Promise<void> {
    await (
      await services.check()
    ).scanned;
  },

  cancelListing: ({ library }: Services): void => library.cancelListing(),
  forgetJob: ({ library }: Services, folder: string): void => library.forget(folder),
  setFilter: ({ queues }: Services, filter: Filter): void => queues.setFilter(filter),
  filter: ({ queues }: Services): Filter => queues.filter,
  /** It waits for a listing, and not for the check of its scans, during which a page can start. */
  jobFolders: ({ library }: Services): Promise<string[]> =>
    library.listed().then(() => library.sorted().map(({ folder }) => folder)),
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

/** The requests that the editor can make. */
export function createEngine(services: Services): Engine {
  const bound = Object.entries(requests).map(([name, handle]) => [
    name,
    (...args: unknown[]) => inOneLook(() => (handle as (...all: unknown[]) => unknown)(services, ...args)),
  ]);
  return Object.fromEntries(bound) as Engine;
}
