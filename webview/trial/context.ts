import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Finding } from '../../src/core/analysis/findings';
import type { TrialView } from '../../src/protocol/views/trial';
import type { Review } from './review/useReview';
import type { StepIndex } from './stepIndex';
import type { Deeds } from './useDeeds';

export type TabId = 'verifier' | 'task' | 'compare' | 'run' | 'evidence' | 'bug';

/** What every part of the trial screen needs. The cursor is apart, so that stepping redraws only what shows it. */
export interface TrialState {
  view: TrialView;
  /** Names the trial in a request. */
  trial: string;
  steps: StepIndex;
  review: Review;
  /** Those that the reviewer has not dismissed. */
  findings: Finding[];
  evidenceSteps: Set<number>;
  deeds: Deeds;
  goTo: (index: number, part?: number) => void;
  showTab: (tab: TabId) => void;
}

export interface Cursor {
  step: number;
  /** Which of the step's actions, where one in particular is meant. */
  part?: number;
  /** A click selects what is already in view. */
  scroll: boolean;
}

export const TrialContext = createContext<TrialState | undefined>(undefined);

export function useTrial(): TrialState {
  const state = useContext(TrialContext);
  if (!state) throw new Error('There is no trial on screen.');
  return state;
}
