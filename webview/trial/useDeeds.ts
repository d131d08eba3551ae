import { useMemo } from 'preact/hooks';
import type { Deed } from '../../src/core/analysis/deeds';
import { useLoad } from '../shared/hooks';
import { trialHost } from '../shared/host';
import type { StepIndex } from './stepIndex';

/** What each action did. */
export type Deeds = (step: number, part: number) => Deed | undefined;

/** They are asked for once the summary is there, because the same thread works out both. */
export function useDeeds(trial: string, steps: StepIndex, isScanned: boolean): Deeds {
  const { data } = useLoad(
    () => (isScanned && steps.length ? trialHost.deeds({ trial }) : undefined),
    trial,
    isScanned,
  );
  return useMemo(() => {
    const byPlace = new Map(data?.map((deed) => [`${steps.indexOf(deed.step) ?? ''} ${deed.part}`, deed]));
    return (step, part) => byPlace.get(`${step} ${part}`);
  }, [data, steps]);
}
