import type { VNode } from 'preact';
import { useCallback, useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { findingKey, firstFindingStep } from '../../src/core/analysis/findings';
import type { TrialView } from '../../src/protocol/views/trial';
import { Button, Callout } from '../controls/basics';
import { Split } from '../controls/Split';
import { attempt } from '../controls/Toast';
import { useLoad, useRevision, useSaved } from '../shared/hooks';
import { saved, trialHost } from '../shared/host';
import { focusMainList } from '../controls/keys';
import { TrialContext, type Cursor, type TabId, type TrialState } from './context';
import { Header } from './Header';
import { KeysHelp } from './KeysHelp';
import { Annotator } from './review/Annotator';
import { Opinions } from './review/Opinions';
import { useCiting } from './review/useCiting';
import { useReview } from './review/useReview';
import { VerdictBar } from './review/VerdictBar';
import { Side } from './side/Side';
import { StepIndex } from './stepIndex';
import { JudgeAnswers } from './summary/JudgeAnswers';
import { SummaryBand } from './summary/SummaryBand';
import { Timeline } from './Timeline';
import { Trajectory } from './trajectory/Trajectory';
import { useDeeds } from './useDeeds';

/** Half of it is too little for a comparison. */
const SMALL_EDITOR = '(width < 720px) and (height < 720px)';

function firstCursor({ address, target, start }: TrialView, steps: StepIndex): Cursor {
  const isRestored = !target?.step && saved.get('address', '') === address;
  return { step: isRestored ? Math.min(saved.get('step', 0), Math.max(0, steps.length - 1)) : start, scroll: true };
}

/** The oracle of another task stays hidden until the reviewer asks for it. */
function useFirstTab({ task, target }: TrialView): [TabId, (tab: TabId) => void] {
  useState(() => {
    const leavesCompare = saved.get('task', task) !== task && saved.get<TabId>('tab', 'verifier') === 'compare';
    if (target?.tab ?? target?.log ?? leavesCompare) saved.set('tab', target?.tab ?? 'verifier');
    saved.set('task', task);
  });
  return useSaved<TabId>('tab', 'verifier');
}

function Citing({ cursor }: { cursor: Cursor }): null {
  useCiting(cursor.step);
  return null;
}

export function TrialScreen({ view, onReplace }: { view: TrialView; onReplace: (view: TrialView) => void }): VNode {
  const trial = view.address;
  const steps = useMemo(() => new StepIndex(view.skeleton), [view]);
  const [start] = useState(() => firstCursor(view, steps));
  const [cursor, setCursor] = useState(start);
  const [tab, showTab] = useFirstTab(view);
  const [wantsSideWide, setSideWide] = useState<boolean>();
  const isSideWide = wantsSideWide ?? (tab === 'compare' && matchMedia(SMALL_EDITOR).matches);
  const review = useReview(view);
  const { own, dismissedKinds, blind, outdated } = review.state;
  const scan =
    useLoad(() => trialHost.findings({ trial }), blind, useRevision('changed')).data ??
    (blind === view.review.blind ? view.scan : undefined);
  const deeds = useDeeds(trial, steps, scan !== undefined);

  useLayoutEffect(() => {
    saved.set('address', trial);
    saved.set('step', start.step);
    if (document.hasFocus()) focusMainList();
  }, [trial, start]);
  useEffect(() => {
    const timer = setTimeout(() => saved.set('step', cursor.step), 100);
    return () => clearTimeout(timer);
  }, [cursor.step]);

  const goTo = useCallback((step: number, part?: number) => {
    setSideWide(false);
    setCursor({ step, part, scroll: true });
  }, []);
  const state = useMemo((): TrialState => {
    const findings =
      scan?.findings.filter(
        (finding) => !own.dismissed.includes(findingKey(finding)) && !dismissedKinds.includes(finding.kind),
      ) ?? [];
    const evidenceSteps = steps.covered([...own.evidence, ...own.annotations.flatMap(({ at }) => at ?? [])]);
    return { view, trial, steps, review, findings, evidenceSteps, deeds, goTo, showTab };
  }, [view, trial, steps, review, own, dismissedKinds, scan, deeds, goTo, showTab]);

  // A trial that was not scanned when it opened goes to its first finding now, unless the reviewer has moved.
  const late = view.scan || view.target || start.step !== view.start ? undefined : firstFindingStep(state.findings);
  const lateStep = late && steps.indexOf(late);
  useLayoutEffect(() => {
    if (lateStep !== undefined) setCursor((now) => (now === start ? { step: lateStep, scroll: true } : now));
  }, [lateStep, start]);

  // The same elements each time, so that a step does not redraw them.
  const header = useMemo(
    () => (
      <>
        <Header summary={scan?.summary} />
        <div class="summary-row">
          {view.hasFiles && <SummaryBand summary={scan?.summary} isScanned={scan !== undefined} />}
          <JudgeAnswers recorded={scan?.opinions ?? []} />
        </div>
      </>
    ),
    [scan, view],
  );
  const side = useMemo(
    () => <Side tab={tab} allFindings={scan?.findings ?? []} isWide={isSideWide} onWide={setSideWide} />,
    [tab, scan, isSideWide],
  );
  const footer = useMemo(
    () => (
      <footer>
        <Opinions />
        <VerdictBar />
        <Annotator />
        <KeysHelp />
      </footer>
    ),
    [],
  );

  return (
    <TrialContext.Provider value={state}>
      <div class="screen">
        {header}
        {outdated && (
          <Callout kind="warning">
            This trial's files have changed on disk.{' '}
            <Button kind="link" onClick={() => attempt(trialHost.reload({ trial }).then(onReplace))}>
              Read them again
            </Button>
          </Callout>
        )}
        {steps.length > 1 && <Timeline current={cursor.step} />}
        <Split first={<Trajectory cursor={cursor} onCursor={setCursor} />} second={side} onlySecond={isSideWide} />
        {footer}
        <Citing cursor={cursor} />
      </div>
    </TrialContext.Provider>
  );
}
