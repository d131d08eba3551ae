import path from 'node:path';
import type { SearchUpdate } from '../protocol/views/job';
import { Journals } from './journals';
import { Library } from './library';
import { OpenTrials } from './openTrials';
import { Queues } from './queues';
import type { Scanner } from './scanner';
import { createScanners } from './scanners';
import { Scans } from './scans';
import { DEFAULT_SETTINGS, type Settings } from './settings';
import { Tasks } from './tasks';
import { ReviewerView } from './view';
import { WorkerConnection } from './workers/connection';
import type { Judge, JudgeListener } from './workers/judge';
import type { Writer } from './writer';

export interface EngineListener extends JudgeListener {
  changed(): void;
  taskChanged(): void;
  /** How many trials a listing has found so far. */
  listed(count: number): void;
  /** A job's folder lacks marks of which there is a second copy. */
  lostMarks(jobFolder: string, message: string): void;
  searchUpdate(jobFolder: string, update: SearchUpdate): void;
}

/** What a request may use. It has no way to marks or findings but `view`. */
export interface Services {
  settings: Settings;
  listener: EngineListener;
  library: Library;
  view: ReviewerView;
  writer: Writer;
  scans: Pick<Scans, 'unscanned' | 'refresh' | 'refreshFirst' | 'catchUp' | 'save' | 'clear'>;
  scanners: (() => Scanner)[];
  judge: WorkerConnection<Judge, JudgeListener>;
  queues: Queues;
  trials: OpenTrials;
  tasks: Tasks;
  configure(settings: Settings): void;
  /** Whether any job's journals have changed on disk since they were last read. */
  journalsChanged(): boolean;
}

/** Scans in the `background` leave a core free for opening trials. Those in the `foreground` also use this thread. */
export function createServices(
  listener: EngineListener,
  workerFolder: string,
  scanning: 'background' | 'foreground',
): Services {
  const scanners = createScanners(workerFolder, scanning);
  const judge = new WorkerConnection<Judge, JudgeListener>(path.join(workerFolder, 'judge.mjs'), listener);
  const changed = (): void => listener.changed();
  const library = new Library();
  const journals = new Journals(changed);
  const scans: Scans = new Scans(scanning === 'foreground' ? scanners : scanners.slice(0, 1), {
    jobs: () => library.jobs.values(),
    settings: () => services.settings,
    taskFolderOf: (trial) => services.tasks.folderOf(trial),
    changed,
  });
  const view = new ReviewerView(library, journals, scans, () => services.settings.blind);
  const queues = new Queues(view, changed);
  const tasks = new Tasks(library, view);
  const trials = new OpenTrials((address) => {
    const job = library.jobs.get(path.dirname(address));
    const trial = job && view.find(job, address)?.trial;
    // A trial without a result may have gained one since the job was listed.
    return trial && (trial.hasResult || trial.files !== 'folder') ? { trial } : undefined;
  });
  const services: Services = {
    ...{ listener, library, view, scans, scanners, judge, queues, trials, tasks },
    settings: DEFAULT_SETTINGS,
    writer: journals.writer,
    configure(settings) {
      const before = services.settings;
      services.settings = settings;
      const scanInputs = ({ patterns, taskPlaces }: Settings): string => JSON.stringify([patterns, taskPlaces]);
      if (scanInputs(settings) !== scanInputs(before)) scans.clear();
      // A subset, such as the disagreements, may have been chosen by what is now hidden.
      if (settings.blind !== before.blind)
        queues.setFilter(settings.blind ? { ...queues.filter, subset: undefined } : queues.filter);
      tasks.configure(settings.taskPlaces);
      for (const open of trials.all()) open.forgetMemos();
      journals.configure(settings);
    },
    journalsChanged: () => [...library.jobs.values()].filter((job) => journals.haveChanged(job)).length > 0,
  };
  return services;
}
