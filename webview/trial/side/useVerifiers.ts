import type { TrialView, VerifierView } from '../../../src/protocol/views/trial';
import { useLoad, type Loaded } from '../../shared/hooks';
import { trialHost } from '../../shared/host';
import { useTrial } from '../context';

const requests = new WeakMap<TrialView, Promise<VerifierView[]>>();

/** The header and the Verifier tab share one request. */
export function useVerifiers(): Loaded<VerifierView[]> {
  const { view, trial } = useTrial();
  if (!requests.has(view)) requests.set(view, trialHost.verifiers({ trial }));
  return useLoad(() => requests.get(view), view);
}
