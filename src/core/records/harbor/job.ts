import path from 'node:path';
import type { Problem } from '../../base/files/errors';
import { Folder } from '../../base/files/folder';
import { byCodePoint, groupBy, isFields, lookUp } from '../../base/files/values';
import { bareTrial, RETRY_SUFFIX, taskPartOf, TRIAL_SUFFIX } from './bareTrial';
import { readJobResult } from './jobResult';
import type { Job, JobResult, JobTrial, NamedTrial, TrialSummary } from './model';
import { countReplacedAttempts, retryChains } from './retries';

export const UNFINISHED = 'it has not finished';

/** A trial that only a list of names knows. The name is untrusted, so it is encoded into one path segment. */
export function trialWithoutFiles(jobFolder: string, name: string): TrialSummary {
  const segment = /^\.*$/.test(name) ? `%2E${name}` : name.replace(/[\\/\0]/g, encodeURIComponent);
  return bareTrial(name, path.join(jobFolder, segment), 'none');
}

/** Where the trial has no result of its own, the job's word on it stands. */
export function applyJobEntry(trial: TrialSummary, entry: NamedTrial | undefined): TrialSummary {
  if (!entry || trial.hasResult) return trial;
  const [agent, ...rest] = entry.group.split('__');
  const dataset = rest.pop();
  return {
    ...trial,
    rewards: entry.rewards,
    exception: entry.exception === undefined ? undefined : { type: entry.exception },
    agent: trial.agent ?? agent,
    model: trial.model ?? (rest.join('__') || undefined),
    dataset: trial.dataset ?? (dataset === 'adhoc' ? undefined : dataset),
  };
}

function groupOf(trial: TrialSummary): string {
  return [trial.agent ?? 'unknown', ...(trial.model ? [trial.model] : []), trial.dataset ?? 'adhoc'].join('__');
}

/** Two organisations can each have a task of one name. Those keep their prefix. */
function separateNamesakes(trials: JobTrial[]): void {
  for (const namesakes of groupBy(
    trials.filter(({ taskName }) => taskName?.includes('/')),
    ({ task }) => task,
  ).values()) {
    if (namesakes.some(({ taskName }) => taskName !== namesakes[0]?.taskName))
      for (const trial of namesakes) trial.task = trial.taskName ?? trial.task;
  }
}

/** Harbor cuts the task's name to 32 characters in a trial's name; a sibling's result has it whole. */
function restoreTaskNames(trials: JobTrial[]): void {
  if (trials.every((trial) => trial.taskName)) return;
  const known = groupBy(
    trials.filter((trial) => trial.taskName),
    (trial) => taskPartOf(trial.name),
  );
  for (const trial of trials) {
    const siblings = trial.taskName ? [] : (known.get(trial.task) ?? []);
    if (siblings[0] && siblings.every(({ task }) => task === siblings[0]?.task)) trial.task = siblings[0].task;
  }
}

/** `harbor analyze` runs as a job of its own, with a task for each trial that it reads. */
const isAnalysis = ({ task }: TrialSummary): boolean =>
  task.startsWith('analyze-') && TRIAL_SUFFIX.test(task.replace(RETRY_SUFFIX, ''));

/** Without the job's result, a trial is known to be under way by Harbor's config, or by the results of the others. */
function isUnfinished(trial: JobTrial, result: JobResult | undefined, othersHaveResults: boolean): boolean {
  if (trial.hasResult) return false;
  if (result) return !result.finished && !result.named.has(trial.name);
  const isHarbors = trial.config !== undefined || othersHaveResults;
  return trial.files === 'folder' && isHarbors && !trial.rewards && !trial.problems.length;
}

function setApart(trials: JobTrial[], result: JobResult | undefined): void {
  const seen = new Set<string>();
  const finished = trials.filter(({ hasResult }) => hasResult);
  const isAnalysisJob = finished.length > 0 && finished.every(isAnalysis);
  const replaced = new Set(retryChains(trials).flatMap((attempts) => attempts.slice(0, -1)));
  const countsOnlyScored = result?.reducer && trials.some(({ rewards }) => rewards);
  for (const trial of trials) {
    if (seen.has(trial.name)) trial.apart = 'another folder has the same trial name';
    else if (result?.id && trial.jobId && trial.jobId !== result.id) trial.apart = 'it belongs to another job';
    else if (isAnalysisJob)
      trial.apart = "it is Harbor's analysis of another trial, whose reward says only that it is well formed";
    else if (replaced.has(trial)) trial.apart = 'a later attempt of the same trial replaced it';
    else if (isUnfinished(trial, result, finished.length > 0)) trial.apart = UNFINISHED;
    else if (countsOnlyScored && trial.hasResult && !trial.rewards)
      trial.apart = 'it has no score, so Inspect leaves it out';
    seen.add(trial.name);
  }
  const counted = trials.filter((trial) => !trial.apart);
  if (result?.declaredTrials === undefined || counted.length <= result.declaredTrials) return;
  // A resumed job keeps the exception names of attempts that it replaced, so those are the first to go.
  const claim = (trial: JobTrial): number => {
    const entry = result.named.get(trial.name);
    return (entry?.rewards ? 4 : 0) + (entry ? 2 : 0) + (trial.files === 'none' ? 0 : 1);
  };
  for (const trial of counted.sort((a, b) => claim(b) - claim(a)).slice(Math.max(0, result.declaredTrials))) {
    trial.apart = `it is beyond the job's declared total of ${result.declaredTrials}`;
  }
}

function isDisputed(trial: TrialSummary, entry: NamedTrial | undefined): boolean {
  if (!entry || !trial.hasResult) return false;
  // Newer Harbor leaves a reward that is not valid out of the job's result.
  if (!entry.rewards && trial.rewardValid === false) return false;
  if (!entry.rewards || !trial.rewards) return entry.rewards !== trial.rewards;
  const own = trial.rewards;
  return Object.entries(entry.rewards).some(([key, value]) => lookUp(own, key) !== value);
}

/** Reconciles the trials found in a folder with the job's own result. */
export function assembleJob(directory: string, found: TrialSummary[]): Job {
  const folder = new Folder(directory);
  const problems: Problem[] = [];
  const result = readJobResult(folder, problems);
  const config = result ? folder.json('config.json', problems) : undefined;
  const names = new Set(found.map((trial) => trial.name));
  const missing = [...(result?.named.keys() ?? [])].filter((name) => !names.has(name));

  const groups = new Set(
    result?.means.size ? result.means.keys() : found.filter(({ hasResult }) => hasResult).map(groupOf),
  );

  const trials = [...found, ...missing.map((name) => trialWithoutFiles(directory, name))]
    .map((summary): JobTrial => {
      const entry = result?.named.get(summary.name);
      const trial = applyJobEntry(summary, entry);
      // Harbor makes a trial's folder before the result that says which agent ran.
      const onlyGroup = !trial.hasResult && groups.size === 1 ? [...groups][0] : undefined;
      return {
        ...trial,
        group: entry?.group ?? onlyGroup ?? groupOf(trial),
        disputed: isDisputed(trial, entry),
        apart: undefined,
      };
    })
    .sort((a, b) => byCodePoint(a.name, b.name) || a.address.length - b.address.length);
  separateNamesakes(trials);
  restoreTaskNames(trials);
  setApart(trials, result);

  const counted = trials.filter((trial) => !trial.apart || result?.reducer).length;
  return {
    folder: directory,
    name: path.basename(directory),
    result,
    config: isFields(config) ? config : undefined,
    trials,
    replacedAttempts: countReplacedAttempts(folder),
    unnamedTrials:
      result?.finished && (counted || !trials.some(isAnalysis))
        ? Math.max(0, Math.floor(result.declaredTrials ?? 0) - counted)
        : 0,
    problems,
  };
}
