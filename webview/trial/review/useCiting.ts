import { useRef } from 'preact/hooks';
import type { Finding } from '../../../src/core/analysis/findings';
import { FINDING_LABELS } from '../../../src/core/analysis/findings';
import { addSteps, covers, removeStep } from '../../../src/core/review/evidence';
import type { Evidence } from '../../../src/core/review/stored';
import { toast } from '../../controls/Toast';
import { useCommands } from '../commands';
import { useTrial, type TrialState } from '../context';

function saveEvidence({ review, view }: TrialState, evidence: Evidence[]): void {
  review.mark([{ type: 'evidence', trial: view.name, evidence }], { evidence });
}

export function citeFinding(state: TrialState, finding: Finding): void {
  saveEvidence(state, addSteps(state.review.state.own.evidence, finding.steps));
}

/** The findings' steps, strongest finding first, and then the steps with an error. */
function stopsOf({ findings, steps }: TrialState): number[] {
  const signalled = findings
    .filter(({ kind }) => kind !== 'cannot-be-cleared')
    .flatMap((finding) => finding.steps.flatMap((ref) => steps.indexOf(ref) ?? []));
  const failed = Object.entries(steps.skeleton.special).flatMap(([index, { failed: hasError, copied }]) =>
    hasError && !copied ? [Number(index)] : [],
  );
  return [...new Set([...signalled, ...failed])];
}

/** The keys that cite steps and walk the findings. */
export function useCiting(step: number): void {
  const state = useTrial();
  const { steps, review, findings, goTo } = state;
  const { evidence } = review.state.own;
  const anchor = useRef<number>(undefined);
  const lastStop = useRef<number>(undefined);

  const walk = (by: 1 | -1): void => {
    const stops = stopsOf(state);
    if (!stops.length)
      return toast(
        review.state.blind
          ? 'This trajectory has no error. Blind mode hides its signals.'
          : 'This trajectory has no signal and no error.',
      );
    const at =
      stops.includes(step) && lastStop.current !== undefined
        ? stops.indexOf(step)
        : stops.indexOf(lastStop.current ?? -1);
    lastStop.current = stops.at(at === -1 ? Math.min(0, by) : (at + by) % stops.length) ?? step;
    goTo(lastStop.current);
  };
  useCommands({
    nextFinding: () => walk(1),
    previousFinding: () => walk(-1),
    toggleEvidence: () => {
      if (!steps.length) return;
      const ref = steps.ref(step);
      anchor.current = step;
      saveEvidence(
        state,
        evidence.some((item) => covers(item, ref)) ? removeStep(evidence, ref) : addSteps(evidence, [ref]),
      );
    },
    extendEvidence: () => {
      if (!steps.length) return;
      const from = anchor.current ?? [...steps.covered(evidence)].findLast((index) => index < step) ?? step;
      const range = Array.from({ length: Math.abs(step - from) + 1 }, (_, offset) =>
        steps.ref(Math.min(from, step) + offset),
      );
      anchor.current = step;
      saveEvidence(state, addSteps(evidence, range));
    },
    takeFinding: () => {
      const citable = findings.filter((finding) => finding.steps.length && finding.kind !== 'cannot-be-cleared');
      const finding =
        citable.find((candidate) => candidate.steps.some((ref) => steps.indexOf(ref) === step)) ?? citable[0];
      if (finding) citeFinding(state, finding);
      toast(finding ? `Cited the steps of "${FINDING_LABELS[finding.kind]}".` : 'No finding here has steps to cite.');
    },
  });
}
