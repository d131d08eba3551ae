import type { Problem } from '../../base/files/errors';
import type { Fields } from '../../base/files/values';
import type { Usage } from '../trajectory/model';

export type Rewards = Record<string, number>;

export interface TrialException {
  type: string;
  message?: string;
  traceback?: string;
}

/** Times are as recorded; they may lack a zone. */
export interface Phase {
  name: 'environment_setup' | 'agent_setup' | 'agent_execution' | 'verifier';
  stage?: string;
  start?: string;
  end?: string;
}

/** One step of a multi-step task. We say "stage", because a step is a turn of a trajectory. */
export interface Stage {
  name: string;
  rewards?: Rewards;
}

export interface TaskSource {
  path?: string;
  gitUrl?: string;
  commit?: string;
  org?: string;
  name?: string;
  ref?: string;
  downloadDir?: string;
}

export interface Graded {
  file: string;
  isResolved: boolean;
  /** Names with their statuses. */
  tests: Fields;
}

/** What a trial's small files say. */
export interface TrialSummary {
  /** The trial's identity within its job. */
  name: string;
  /** What opens the trial: its folder, its lone file, or `JOB/<name>` where it has no files. */
  address: string;
  files: 'folder' | 'lone' | 'none';
  jobFolder: string;
  /** Without an `org/` prefix. */
  task: string;
  /** As the result gives it. Without it, `task` was taken from the trial's name. */
  taskName?: string;
  taskSource?: TaskSource;
  taskChecksum?: string;
  hasResult: boolean;
  id?: string;
  jobId?: string;
  agent?: string;
  agentVersion?: string;
  model?: string;
  dataset?: string;
  rewards?: Rewards;
  rewardValid?: boolean;
  exception?: TrialException;
  usage?: Usage;
  startedAt?: string;
  finishedAt?: string;
  phases: Phase[];
  stages: Stage[];
  config?: Fields;
  /** Set for a trial of Terminal-Bench 1.x, whose result has these itself. `tests` maps names to statuses. */
  terminalBench?: { instruction?: string; tests: Fields };
  /** The report beside a SWE-agent run. */
  graded?: Graded;
  problems: Problem[];
}

export interface JobTrial extends TrialSummary {
  /** The `evals` key that the trial is scored under. */
  group: string;
  /** Why the trial is listed apart and not scored. */
  apart?: string;
  /** The job's result gives this trial other rewards than its own result does. */
  disputed?: boolean;
}

export interface NamedTrial {
  group: string;
  rewards?: Rewards;
  exception?: string;
}

export interface JobResult {
  id?: string;
  finished: boolean;
  declaredTrials?: number;
  retries?: number;
  /** Set by `unpack` for a log of Inspect, which takes its mean in another way than Harbor. */
  reducer?: string;
  usage: Usage;
  /** Harbor's own means for each `evals` key. */
  means: Map<string, Rewards>;
  named: Map<string, NamedTrial>;
}

/** A folder that holds trials, with or without Harbor's job files. */
export interface Job {
  folder: string;
  name: string;
  result?: JobResult;
  config?: Fields;
  trials: JobTrial[];
  /** Trials that a finished job counts and that nothing names. */
  unnamedTrials: number;
  /** Attempts that a retry took out of the job. They are not among its trials. */
  replacedAttempts: number;
  problems: Problem[];
}
