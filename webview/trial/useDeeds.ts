import { useMemo } from 'preact/hooks';
import type { Deed } from '../../src/core/analysis/deeds';
import { useLoad } from '../shared/hooks';
import { trialHost } from '../shared/host';
import type { StepIndex } from './stepIndex';

/** What each action did. It is asked for after the first paint. */
export type Deeds = (step: number, part: number) => Deed | undefined;

export function useDeeds(trial: string, steps: StepIndex): Deeds {
  const { data } = useLoad(() => (steps.length ? trialHost.deeds({ trial }) : undefined), trial);
  return useMemo(() => {
    const byPlace = new Map(data?.map((deed) => [`${steps.indexOf(deed.step) ?? ''} ${deed.part}`, deed]));
    return (step, part) => byPlace.get(`${step} ${part}`);
  }, [data, steps]);
}
