import type { Finding } from '../../../src/core/analysis/findings';
import { BUG_KIND_OF_FINDING } from '../../../src/core/review/bugKinds';
import type { Mark } from '../../../src/core/review/stored';
import type { BugView, Relative } from '../../../src/protocol/views/review';
import type { TrialState } from '../context';

export const linkToBug = (trial: string, bugId: string | null): Mark => ({ type: 'bug-link', trial, bugId });

/** Starts a bug that covers this trial. Its kind comes from `finding`, else from the first diagnosis that suggests one. */
export function startBug({ review, view, findings }: TrialState, finding?: Finding): void {
  const source =
    finding ?? findings.find(({ kind, severity }) => severity === 'diagnosis' && BUG_KIND_OF_FINDING[kind]);
  const kind = source && BUG_KIND_OF_FINDING[source.kind];
  const bugId = crypto.randomUUID();

  review.mark([{ type: 'bug', bugId, fields: { kind } }, linkToBug(view.name, bugId)]);
}

/** Whether a bug already covers a trial that fails like this one. */
export function coversAlike(bug: BugView, relatives: Relative[]): boolean {
  return relatives.some(({ name, failsAlike }) => failsAlike && bug.trials.includes(name));
}
