import os from 'node:os';
import path from 'node:path';
import { entriesOf, Folder, isInside } from '../../base/files/folder';
import { Memo } from '../../base/files/reads';
import { TRIAL_SUBFOLDERS } from '../harbor/layout';
import { isInsideTrial } from '../harbor/locate';
import type { TrialSummary } from '../harbor/model';
import { cacheCandidates } from './cache';
import { declaredName, isTaskFolder, readTask, type Task } from './task';
import { checkVersion, recordedDigest, type TaskVersion } from './version';

export interface TaskPlaces {
  /** Folders that the reviewer chose, by task name. A choice wins over every search. */
  chosen?: Record<string, string>;
  workspace?: string[];
  taskFolders?: string[];
  cache?: string;
}

export interface FoundTask {
  task: Task;
  origin: string;
  version: TaskVersion;
}

interface Candidate {
  directory: string;
  origin: string;
  pinned?: boolean;
}

const SEARCH_DEPTH = 5;
const MOST_FOLDERS = 20_000;

/** A network path from a run would make Windows log in to its host. */
const isNetworkPath = (name: string | undefined): boolean => /^[\\/]{2}/.test(name ?? '');

function recordedPaths(trial: TrialSummary): string[] {
  const recorded = trial.taskSource?.path?.replaceAll('\\', '/');
  if (!recorded || isNetworkPath(recorded) || recorded.includes('\0')) return [];
  if (path.isAbsolute(recorded)) return [recorded];
  const paths: string[] = [];
  for (let base = trial.jobFolder; ; base = path.dirname(base)) {
    paths.push(path.resolve(base, recorded));
    if (base === path.dirname(base)) return paths;
  }
}

/** Finds the task of a trial. It walks a search folder again only when that has changed. */
export class TaskFinder {
  private readonly indexes = new Memo<string[]>();
  private readonly names = new Memo<[directory: string, name: string | undefined][]>();

  constructor(private readonly places: TaskPlaces = {}) {}

  tasksUnder(root: string): string[] {
    return this.indexes.get(root, () => this.walk(root));
  }

  private declaredUnder(root: string): [directory: string, name: string | undefined][] {
    return this.names.get(root, () => this.tasksUnder(root).map((directory) => [directory, declaredName(directory)]));
  }

  private walk(root: string): string[] {
    const tasks: string[] = [];
    const pending = [{ directory: root, depth: 0 }];
    for (const { directory, depth } of pending) {
      const entries = entriesOf(directory);
      const has = (...names: string[]): boolean => entries.some(({ name }) => names.includes(name));
      if (has('task.toml', 'task.yaml')) tasks.push(directory);
      else if (depth < SEARCH_DEPTH && pending.length < MOST_FOLDERS && !(has('result.json') && has('config.json'))) {
        const folders = entries.filter(
          (entry) =>
            entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name) && !TRIAL_SUBFOLDERS.has(entry.name),
        );
        pending.push(
          ...folders
            .slice(0, MOST_FOLDERS)
            .map(({ name }) => ({ directory: path.join(directory, name), depth: depth + 1 })),
        );
      }
    }
    return tasks;
  }

  private *candidates(trial: TrialSummary): Generator<Candidate> {
    const {
      chosen = {},
      workspace = [],
      taskFolders = [],
      cache = path.join(os.homedir(), '.cache', 'harbor', 'tasks'),
    } = this.places;
    const source = { ...trial.taskSource };
    if (isNetworkPath(source.downloadDir)) delete source.downloadDir;
    for (const found of cacheCandidates(source, recordedDigest(trial), trial.task, cache))
      yield { ...found, origin: "Harbor's cache" };
    for (const directory of recordedPaths(trial)) yield { directory, origin: 'the path that the run recorded' };
    const searches = [
      { roots: workspace, origin: 'the workspace' },
      { roots: taskFolders, origin: 'the task folders setting' },
    ];
    for (const { roots, origin } of searches) {
      const tasks = roots.flatMap((root) => this.tasksUnder(root));
      for (const directory of tasks) if (path.basename(directory) === trial.task) yield { directory, origin };
      for (const [directory, name] of roots.flatMap((root) => this.declaredUnder(root))) {
        const declared = name && (trial.taskName?.includes('/') ? name : name.split('/').at(-1));
        if (declared === (trial.taskName ?? trial.task)) yield { directory, origin };
      }
    }
    for (const other of Object.values(chosen)) {
      yield { directory: path.join(path.dirname(other), trial.task), origin: 'beside a task that you chose' };
    }
  }

  /** The first candidate whose version is confirmed, else the first that is a task. */
  find(trial: TrialSummary): FoundTask | undefined {
    const choice = Object.entries(this.places.chosen ?? {}).find(([task]) => task === trial.task)?.[1];
    if (choice && isTaskFolder(choice)) return openTask(trial, choice, 'the folder that you chose');
    let best: (Candidate & { version: TaskVersion }) | undefined;
    for (const candidate of this.candidates(trial)) {
      const { directory, pinned = false } = candidate;
      // The agent could have planted a task in its own folders.
      if (!isTaskFolder(directory) || isInside(trial.address, directory) || isInsideTrial(directory)) continue;
      const version = checkVersion(trial, new Folder(directory), pinned);
      if (!best || version.status === 'confirmed') best = { ...candidate, version };
      if (version.status !== 'differs') break;
    }
    return best && { task: readTask(best.directory), origin: best.origin, version: best.version };
  }
}

export function openTask(trial: TrialSummary, directory: string, origin: string): FoundTask {
  const task = readTask(path.resolve(directory));
  return { task, origin, version: checkVersion(trial, task.folder, false) };
}
