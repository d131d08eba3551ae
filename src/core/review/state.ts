import type { StepRef } from '../records/trajectory/model';
import { stepKey } from './evidence';
import { authorsOf, fieldsSetBy, importedMarks, verdictsOf } from './importedMarks';
import { standingJudgement } from './judgements';
import type { Annotation, BugFields, Evidence, ImportedDecision, JournalEvent, Judgement, Seen } from './stored';
import { IMPORTED, type Cause, type Confidence, type Verdict } from './vocabulary';

/** One reviewer's marks on one trial. */
export interface Marks {
  reviewer: string;
  verdict?: Verdict;
  /** Changes whenever the verdict does. A resolution holds while the ids that it settled stand. */
  verdictId?: string;
  documents?: Record<string, string>;
  logs?: string;
  seen?: Seen;
  confidence?: Confidence;
  reason: string;
  evidence: Evidence[];
  cause?: Cause;
  bugId?: string;
  notes: Map<string, { at: StepRef; note: string }>;
  annotations: Map<string, Annotation>;
  dismissed: Set<string>;
  /** They hold nothing but this reviewer's words from an import, for their next mark to build on. */
  isFromImport?: boolean;
}

export type EventOf<Type extends JournalEvent['type']> = Extract<JournalEvent, { type: Type }>;

/** For each field of a bug, the event that last set it. */
export type BugEdits = Map<keyof BugFields, EventOf<'bug'>>;

export interface TrialReview {
  marks: Map<string, Marks>;
  imported?: ImportedDecision;
  /** An import's summary says that its judge found this pass clean. */
  clearedByImport?: boolean;
  /** The one of `judgements` that stands. */
  judgement?: Judgement;
  /** Every answer of our own judge, oldest first. */
  judgements?: Judgement[];
  resolution?: EventOf<'resolution'>;
}

/** The fold of a job's journals. */
export interface JobReview {
  trials: Map<string, TrialReview>;
  bugs: Map<string, BugEdits>;
  rubrics: Map<string, string>;
  /** For each task and reviewer, the kinds of finding that they dismissed. */
  dismissedKinds: Map<string, Map<string, Set<string>>>;
  /** Oldest first. */
  samples: EventOf<'sample'>[];
  rewardKey?: string;
  import?: EventOf<'import'>;
  /** The events that stand, oldest first. */
  events: JournalEvent[];
}

export function emptyMarks(reviewer: string): Marks {
  return { reviewer, reason: '', evidence: [], notes: new Map(), annotations: new Map(), dismissed: new Set() };
}

function trialIn(review: JobReview, name: string): TrialReview {
  const trial = review.trials.get(name) ?? { marks: new Map<string, Marks>() };
  review.trials.set(name, trial);
  return trial;
}

function marksIn(review: JobReview, { trial, reviewer }: { trial: string; reviewer: string }): Marks {
  const { marks } = trialIn(review, trial);
  const own = marks.get(reviewer) ?? emptyMarks(reviewer);
  marks.set(reviewer, own);
  return own;
}

function apply(review: JobReview, event: JournalEvent): void {
  switch (event.type) {
    case 'verdict': {
      const marks = marksIn(review, event);
      if (marks.verdict !== event.verdict) marks.verdictId = event.id;
      marks.verdict = event.verdict ?? undefined;
      marks.documents = event.documents;
      marks.logs = event.logs;
      marks.seen = event.seen;
      break;
    }
    case 'confidence':
      marksIn(review, event).confidence = event.confidence ?? undefined;
      break;
    case 'reason':
      marksIn(review, event).reason = event.reason;
      break;
    case 'evidence':
      marksIn(review, event).evidence = event.evidence;
      break;
    case 'cause':
      marksIn(review, event).cause = event.cause ?? undefined;
      break;
    case 'bug-link':
      marksIn(review, event).bugId = event.bugId ?? undefined;
      break;
    case 'note':
      if (event.note) marksIn(review, event).notes.set(stepKey(event.at), { at: event.at, note: event.note });
      else marksIn(review, event).notes.delete(stepKey(event.at));
      break;
    case 'annotation':
      if (event.annotation) marksIn(review, event).annotations.set(event.annotationId, event.annotation);
      else marksIn(review, event).annotations.delete(event.annotationId);
      break;
    case 'dismissal':
      marksIn(review, event).dismissed[event.dismissed ? 'add' : 'delete'](event.finding);
      break;
    case 'task-dismissal': {
      const byReviewer = review.dismissedKinds.get(event.task) ?? new Map<string, Set<string>>();
      const kinds = byReviewer.get(event.reviewer) ?? new Set();
      kinds[event.dismissed ? 'add' : 'delete'](event.kind);
      review.dismissedKinds.set(event.task, byReviewer.set(event.reviewer, kinds));
      break;
    }
    case 'sample':
      review.samples.push(event);
      break;
    case 'bug': {
      const edits = review.bugs.get(event.bugId) ?? new Map<keyof BugFields, EventOf<'bug'>>();
      for (const field of Object.keys(event.fields)) edits.set(field as keyof BugFields, event);
      review.bugs.set(event.bugId, edits);
      break;
    }
    case 'reward-key':
      review.rewardKey = event.key ?? undefined;
      break;
    case 'resolution':
      trialIn(review, event.trial).resolution = event;
      break;
    case 'judgement':
      (trialIn(review, event.trial).judgements ??= []).push(event.judgement);
      break;
    case 'rubric':
      review.rubrics.set(event.sha256, event.rubric);
      break;
    case 'import':
      review.import = event;
      break;
    case 'undo':
      break;
  }
}

function applyImport(review: JobReview, event: EventOf<'import'>): void {
  for (const name of event.cleared) trialIn(review, name).clearedByImport = true;
  const at = review.events.indexOf(event);
  const [setEver, setSince] = [fieldsSetBy(review.events), fieldsSetBy(review.events.slice(at))];
  const verdictBefore = verdictsOf(review.events.slice(0, at));
  for (const decision of event.decisions) {
    const trial = trialIn(review, decision.trial);
    trial.imported = decision;
    const authors = authorsOf(decision);
    const hasSpoken = ({ reviewer }: { reviewer: string }): boolean =>
      trial.marks.get(reviewer)?.verdict !== undefined || setSince('verdict', decision.trial, reviewer);
    if (!authors.length || !authors.every(hasSpoken))
      Object.assign(marksIn(review, { trial: decision.trial, reviewer: IMPORTED }), importedMarks(decision));
    // An export that comes back to its authors gives them their words again, unless they had come to think otherwise.
    for (const { reviewer, verdict, reason, evidence, confidence } of authors) {
      const known = trial.marks.get(reviewer);
      const hadAnother = (verdictBefore(decision.trial, reviewer) ?? verdict) !== verdict;
      if (!reviewer || reviewer === IMPORTED || (hadAnother && known?.verdict !== verdict)) continue;
      const own = Object.assign(marksIn(review, { trial: decision.trial, reviewer }), { isFromImport: !known });
      if (!setEver('reason', decision.trial, reviewer)) own.reason = reason;
      if (!setEver('evidence', decision.trial, reviewer)) own.evidence = evidence;
      if (!setEver('confidence', decision.trial, reviewer)) own.confidence = confidence;
    }
  }
}

export function foldEvents(all: JournalEvent[]): JobReview {
  const undone = new Set(
    all.flatMap((event) => (event.type === 'undo' ? event.events.map((id) => `${id} ${event.reviewer}`) : [])),
  );
  const events = all.filter((event) => event.type !== 'undo' && !undone.has(`${event.id} ${event.reviewer}`));
  const review: JobReview = {
    trials: new Map(),
    bugs: new Map(),
    rubrics: new Map(),
    dismissedKinds: new Map(),
    samples: [],
    events,
  };
  for (const event of events) apply(review, event);
  for (const trial of review.trials.values())
    if (trial.judgements) trial.judgement = standingJudgement(trial.judgements);
  if (review.import) applyImport(review, review.import);
  return review;
}
