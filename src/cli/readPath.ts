import path from 'node:path';
import type { Problem } from '../core/base/files/errors';
import { select, type Selection } from '../core/records/harbor/locate';
import type { JobTrial } from '../core/records/harbor/model';
import { warnOf } from './output';

const within = (folder: string, problems: Problem[]): Problem[] =>
  problems.map(({ file, message }) => ({ file: path.resolve(folder, file), message }));

/** Reads what PATH stands for, and says what could not be read. `trials` leaves out a single trial's siblings. */
export function readPath(target: string): Selection & { trials: JobTrial[]; unlisted: Problem[] } {
  const problems: Problem[] = [];
  const selection = select(target, problems);
  const { jobs, only } = selection;
  const trials = jobs.flatMap((job) => job.trials).filter(({ address }) => !only || address === only.trial.address);
  warnOf([
    ...problems,
    ...jobs.flatMap((job) => within(job.folder, job.problems)),
    ...trials.flatMap((trial) => within(trial.address, trial.problems)),
  ]);
  return { ...selection, trials, unlisted: problems };
}
