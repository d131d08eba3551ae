import { useCallback, useReducer, useState } from 'preact/hooks';
import type { StepView } from '../../../src/protocol/views/steps';
import type { TrialView } from '../../../src/protocol/views/trial';
import { attempt } from '../../controls/Toast';
import { trialHost } from '../../shared/host';

const KEPT = 1500;

/** The steps that have arrived, and a way to ask for more. */
export function useStepPages({ address, firstSteps }: TrialView): {
  loaded: Map<number, StepView>;
  want: (needed: number[], nearby: number[]) => void;
} {
  const [{ loaded, asked }] = useState(() => ({
    loaded: new Map(firstSteps.map((step) => [step.index, step])),
    asked: new Set(firstSteps.map(({ index }) => index)),
  }));
  const [, rerender] = useReducer((renders: number) => renders + 1, 0);

  const want = useCallback(
    (needed: number[], nearby: number[]) => {
      // One request for a whole neighbourhood, and none until the reviewer nears its edge.
      if (needed.every((index) => asked.has(index))) return;
      const indices = [...new Set([...needed, ...nearby])].filter((index) => !asked.has(index)).slice(0, 500);
      for (const index of indices) asked.add(index);
      const receive = (steps: StepView[]): void => {
        for (const step of steps) loaded.set(step.index, step);
        for (const index of loaded.keys()) {
          if (loaded.size <= KEPT) break;
          if (!nearby.includes(index) && loaded.delete(index)) asked.delete(index);
        }
        rerender(undefined);
      };
      attempt(trialHost.steps({ trial: address, indices }).then(receive));
    },
    [address, loaded, asked],
  );

  return { loaded, want };
}
