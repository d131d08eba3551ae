import type { Deed } from '../core/analysis/deeds';
import { deedsOf } from '../core/analysis/deeds';
import type { UserPattern } from '../core/analysis/findings';
import { scanTrial, type Scan } from '../core/analysis/scan';
import type { FileText } from '../core/analysis/summary/fileText';
import { fileTextOf } from '../core/analysis/summary/fileText';
import { stampOf } from '../core/base/files/folder';
import { conductOf, type Conduct } from '../core/effects/conduct';
import type { TrialSummary } from '../core/records/harbor/model';
import { loadTrial } from '../core/records/harbor/trial';
import { isTaskFolder, readTask, type Task } from '../core/records/task/task';

export interface ScanOrder {
  trial: TrialSummary;
  /** The folder of its task, if that is found. */
  task?: string;
}

export interface FreshScan {
  scan: Scan;
  /** The files that it rests on, relative to the trial. */
  files: string[];
}

const tasks = new Map<string, { stamp: string; task: Task }>();

function taskIn(folder: string | undefined): Task | undefined {
  if (folder === undefined || !isTaskFolder(folder)) return undefined;
  const [known, stamp] = [tasks.get(folder), stampOf(folder)];
  const task = known?.stamp === stamp ? known.task : readTask(folder);
  tasks.set(folder, { stamp, task });
  return task;
}

export function scanOne(order: ScanOrder, patterns: UserPattern[]): FreshScan {
  const trial = loadTrial({ trial: order.trial });
  const files = [
    ...trial.trajectory.documents.map(({ file }) => file),
    ...trial.nativeLogs,
    ...trial.problems.map(({ file }) => file).filter((file) => /^\w[^:\0]*$/.test(file)),
  ];
  // A copy, because a string that was cut from a log keeps the whole log in memory.
  return structuredClone({ scan: scanTrial(trial, patterns, taskIn(order.task)), files: [...new Set(files)] });
}

const conductIn = ({ trial, task }: ScanOrder): Conduct => conductOf(loadTrial({ trial }), taskIn(task));

export const deedsIn = (order: ScanOrder): Deed[] => deedsOf(conductIn(order));

export const fileTextIn = (order: ScanOrder, path: string): FileText => fileTextOf(conductIn(order).files.get(path));
