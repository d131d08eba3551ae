/** The trial screen and its tabs. */
import type { Stamps } from '../../core/base/files/reads';
import type { Finding, Opinion } from '../../core/analysis/findings';
import type { Problem } from '../../core/base/files/errors';
import type { ListedFile } from '../../core/base/files/folder';
import type { Rewards, TrialException } from '../../core/records/harbor/model';
import type { Setting } from '../../core/records/harbor/settings';
import type { UsageSource } from '../../core/records/harbor/usage';
import type { TaskCommands } from '../../core/records/task/commands';
import type { Instruction } from '../../core/records/task/instruction';
import type { TestSource } from '../../core/records/task/task';
import type { TaskVersion } from '../../core/records/task/version';
import type { StepRef } from '../../core/records/trajectory/model';
import type { Criterion, TestCounts, TestResult } from '../../core/records/verifier/model';
import type { GroupScore } from '../../core/review/scores/groups';
import type { SummaryView } from './passes';
import type { ReviewView } from './review';
import type { Prose, Skeleton, StepView } from './steps';

export interface StepPlace {
  step: number;
  field: string;
}

export interface TestPlace {
  verifier: number;
  test: number;
}

export interface LogPlace {
  file: string;
  /** Counted from 0. */
  line: number;
}

export interface FindHit {
  place: StepPlace | TestPlace | LogPlace;
  count: number;
}

/** For each file of a trial, a value that changes whenever the file does. */
export type { Stamps };

export interface TrialView {
  /** Names this trial in every request. */
  address: string;
  stamps: Stamps;
  jobFolder: string;
  name: string;
  title: string;
  task: string;
  hasFiles: boolean;
  isRegrade: boolean;
  process: string;
  /** Harbor says that the reward must not count. */
  invalidReward: boolean;
  /** Those that change the task. */
  settings: Setting[];
  stepCount: number;
  cost?: number;
  duration?: number;
  skeleton: Skeleton;
  /** The index of the step that it opens at, and the steps from there. */
  start: number;
  firstSteps: StepView[];
  /** Why steps are missing. */
  gaps: string[];
  agentLog?: string;
  target?: Target;
  review: ReviewView;
  /** Present where the trial is scanned already, so that the first key can go to a signal. */
  scan?: ScanView;
}

export interface ScanView {
  findings: Finding[];
  opinions: Opinion[];
  summary?: SummaryView;
}

/** Where in a trial to land. */
export interface Target {
  step?: StepRef;
  find?: string;
  log?: LogPlace;
  tab?: 'bug';
}

export interface PlaceView {
  /** Absent in blind mode, since jobs are often named after the model. */
  job?: string;
  /** Of the job's passes. */
  progress: { reviewed: number; total: number };
  hasPrevious: boolean;
  hasNext: boolean;
  score?: Pick<GroupScore, 'raw' | 'primary' | 'strict' | 'n_trials' | 'unreviewed_passes'>;
  apart?: string;
}

export interface LogView {
  file: string;
  blocks: { firstLine: number; lines: number; noise: boolean; text?: string }[];
  /** The first failure, or the first error. */
  landing?: number;
}

export interface VerifierView {
  stage?: string;
  rewards?: Rewards;
  counts: TestCounts;
  tests: Omit<TestResult, 'trace'>[];
  testsFrom: string[];
  logFiles: string[];
  log?: LogView;
  criteria: Criterion[];
  notes: string[];
}

export interface TaskView {
  instruction?: Instruction & Prose;
  commands: TaskCommands;
  found?: {
    folder: string;
    origin: string;
    version: TaskVersion;
    limits: [string, string][];
    tests: string[];
    solution: string[];
    problems: Problem[];
    /** By the name of a failed test. */
    sources: [string, TestSource][];
  };
}

export interface RunView {
  facts: [string, string][];
  phases: { name: string; seconds?: number }[];
  exception?: TrialException;
  usage: UsageSource[];
  problems: Problem[];
  breaches: { total: number; first: { file: string; path: string; message: string }[] };
  files: ListedFile[];
  filesCut: boolean;
}
