/** A trial's summary, and the list of passes. */
import type { Excerpt } from '../../core/analysis/brief/model';
import type { Failure } from '../../core/analysis/diagnoses/failure';
import type { Finding, Opinion } from '../../core/analysis/findings';
import type { Fact, Summary } from '../../core/analysis/summary/model';
import type { Evidence } from '../../core/review/stored';
import type { Verdict } from '../../core/review/vocabulary';
import type { TrialLink } from './review';

export interface SummaryView extends Pick<Summary, 'facts' | 'ending'> {
  brief: Excerpt[];
  failure?: Pick<Failure, 'reason' | 'message'>;
  /** Over every open job. */
  attempts: { passed: number; total: number; notes: string[] };
  /** Apart from its signals and from what its facts say themselves. */
  standsOut: string[];
}

export type AuditStage = 'flagged' | 'sample';

export interface PassRow {
  trial: TrialLink;
  /** The reviewer's own. The link has everybody's. */
  verdict?: Verdict;
  /** Absent until the trial is scanned. */
  facts?: Fact[];
  signals: Pick<Finding, 'kind' | 'reach' | 'severity' | 'message' | 'steps'>[];
  standsOut: string[];
  /** Nothing calls for a closer look, and nothing is unseen. */
  isOrdinary: boolean;
  /** Passes with the same left the same, and came by it in the same way. */
  sameAs?: string;
  /** The stages of the audit that it is read in. */
  stages: AuditStage[];
}

/** What the list shows beside the selected pass. */
export interface BriefView {
  address: string;
  excerpts: Excerpt[];
  /** The same, for a reader who has read the brief of a pass above it. */
  against?: { address: string; name: string; excerpts: Excerpt[] };
  request: string;
  /** A system prompt that is the task's own. */
  system?: string;
  tests: string[];
  judges: Opinion[];
  own: { reason: string; evidence: Evidence[] };
}

export interface PassGroup {
  task: string;
  attempts: SummaryView['attempts'];
  /** In this job, whichever of them `rows` shows. */
  passes: number;
  rows: PassRow[];
}

export interface PassesView {
  groups: PassGroup[];
  /** Blind mode hides which passes stand out. */
  isBlind: boolean;
}
