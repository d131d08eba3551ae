/** What reviewers have said of a trial. */
import type { Opinion, Severity } from '../../core/analysis/findings';
import type { Problem } from '../../core/base/files/errors';
import type { Outcome } from '../../core/records/harbor/outcome';
import type { StepRef } from '../../core/records/trajectory/model';
import type { Annotation, BugFields, Evidence } from '../../core/review/stored';
import type { Cause, Confidence, Verdict } from '../../core/review/vocabulary';

export interface MarksView {
  reviewer: string;
  verdict?: Verdict;
  confidence?: Confidence;
  reason: string;
  evidence: Evidence[];
  cause?: Cause;
  bugId?: string;
  notes: { at: StepRef; note: string }[];
  annotations: (Annotation & { id: string })[];
  dismissed: string[];
  stale: boolean;
}

export interface BugView {
  id: string;
  fields: BugFields;
  /** Of every open job. Only the reviewer who added a trial can take it out. */
  trials: { address: string; name: string; addedBy?: string }[];
}

export interface ReviewView {
  own: MarksView;
  others: MarksView[];
  judges: Opinion[];
  disputed: boolean;
  resolution?: { verdict: Verdict; reason: string; reviewer: string };
  bugs: BugView[];
  /** The kinds of finding that the reviewer dismissed for the whole task. */
  dismissedKinds: string[];
  /** Blind mode is hiding things for this trial. */
  blind: boolean;
  reward?: number;
  rewardKey?: string;
  needsRewardKey: boolean;
  /** The trial's files have changed since they were read. */
  outdated: boolean;
  /** Changes are waiting to be written. */
  unsaved: boolean;
  writeError?: string;
  problems: Problem[];
}

/** A trial in a grid or a list. */
export interface TrialLink {
  address: string;
  name: string;
  outcome: Outcome;
  verdict?: Verdict;
  /** Its steps have changed since that verdict. */
  isStale?: boolean;
  signal?: Severity;
  /** By a strong signal or by a judge. */
  isFlagged?: boolean;
  isBug?: boolean;
}

/** A trial that a bug could also cover. */
export interface Relative extends TrialLink {
  failsAlike: boolean;
  /** Set where it is in another job. */
  job?: string;
}

/** What an undo took back. */
export interface Undone {
  message: string;
  /** The trials that it was on. */
  addresses: string[];
}
