import type { Finding } from '../../../src/core/analysis/findings';
import { BUG_KIND_OF_FINDING } from '../../../src/core/review/bugKinds';
import type { TrialApi } from '../../../src/protocol/messages';
import type { BugView, Relative } from '../../../src/protocol/views/review';
import { trialHost } from '../../shared/host';
import type { TrialState } from '../context';

export function changeBug({ review, trial }: TrialState, change: Omit<Parameters<TrialApi['bug']>[0], 'trial'>): void {
  void review.send(trialHost.bug({ trial, ...change }));
}

/** Starts a bug that covers this trial. Its kind comes from `finding`, else from the first diagnosis that suggests one. */
export function startBug(state: TrialState, finding?: Finding): void {
  const source =
    finding ?? state.findings.find(({ kind, severity }) => severity === 'diagnosis' && BUG_KIND_OF_FINDING[kind]);
  const kind = source && BUG_KIND_OF_FINDING[source.kind];
  changeBug(state, { bugId: crypto.randomUUID(), fields: { kind }, joins: [state.trial] });
}

export const covers = (bug: BugView, address: string): boolean => bug.trials.some((each) => each.address === address);

/** Whether a bug already covers a trial that fails like this one. */
export function coversAlike(bug: BugView, relatives: Relative[]): boolean {
  return relatives.some(({ address, failsAlike }) => failsAlike && covers(bug, address));
}
