import type { TrialLink } from '../../src/protocol/views/review';
import type { Target } from '../../src/protocol/views/trial';
import { attempt } from '../controls/Toast';
import { jobHost } from '../shared/host';

export function openTrial({ address }: TrialLink, target?: Target): void {
  attempt(jobHost.openTrial({ address, target }));
}

/** Makes these trials the queue, and opens the first. */
export function queueTrials(label: string, trials: TrialLink[], targets?: Target[]): void {
  attempt(jobHost.queueTrials({ label, addresses: trials.map(({ address }) => address), targets }));
}

export function command(name: Parameters<typeof jobHost.command>[0]['name']): () => void {
  return () => attempt(jobHost.command({ name }));
}
