import { asFields, asList, asString } from '../base/files/values';
import { parseEvidenceItem } from './evidence';
import { seen, type Evidence, type ImportedDecision, type JournalEvent, type Seen } from './stored';
import { parseVerdict, type Confidence, type Verdict } from './vocabulary';

interface ImportedMarks {
  verdict?: Verdict;
  verdictId: string;
  seen?: Seen;
  confidence?: Confidence;
  reason: string;
  evidence: Evidence[];
}

export function importedMarks(decision: ImportedDecision): ImportedMarks {
  const { verdict, confidence, reason = '', evidenceSteps, original } = decision;
  const evidence = evidenceSteps.flatMap((text) => parseEvidenceItem(text) ?? []);
  // Importing the same decision again is no change of verdict.
  return { verdict, verdictId: verdict, seen: seen.safeParse(original.seen).data, confidence, reason, evidence };
}

/** The reviewers whom a decision names, each with what it says for them. */
export function authorsOf(decision: ImportedDecision): (ImportedMarks & { reviewer: string })[] {
  const marks = importedMarks(decision);
  const only = asString(decision.original.reviewer);
  if (only !== undefined) return [{ ...marks, reviewer: only }];
  return asList(decision.original.reviews)
    .map(asFields)
    .map(({ reviewer, adjudication, reason }) => ({
      ...marks,
      reviewer: asString(reviewer) ?? '',
      verdict: parseVerdict(adjudication),
      reason: asString(reason) ?? '',
    }));
}

/** Tells whether one of these events set a field, also to nothing. */
export function fieldsSetBy(events: JournalEvent[]): (type: string, trial: string, reviewer: string) => boolean {
  const keys = new Set(events.map((event) => 'trial' in event && `${event.type}\n${event.trial}\n${event.reviewer}`));
  return (type, trial, reviewer) => keys.has(`${type}\n${trial}\n${reviewer}`);
}

/** Gives a reviewer's verdict on a trial as these events leave it. */
export function verdictsOf(events: JournalEvent[]): (trial: string, reviewer: string) => Verdict | undefined {
  const verdicts = new Map(
    events
      .filter((event) => event.type === 'verdict')
      .map((event) => [`${event.trial}\n${event.reviewer}`, event.verdict]),
  );
  return (trial, reviewer) => verdicts.get(`${trial}\n${reviewer}`) ?? undefined;
}
