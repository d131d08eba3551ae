import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Finding } from '../../../src/core/analysis/findings';
import { FINDING_LABELS, findingKey } from '../../../src/core/analysis/findings';
import { oneLine, plural } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import { BUG_KIND_OF_FINDING } from '../../../src/core/review/bugKinds';
import type { Mark } from '../../../src/core/review/stored';
import { Button, Callout, Icon } from '../../controls/basics';
import { attempt } from '../../controls/Toast';
import { classes } from '../../shared/classes';
import { trialHost } from '../../shared/host';
import { hint } from '../commands';
import { useTrial } from '../context';
import { citeFinding } from '../review/useCiting';
import { StepLinks } from '../StepLinks';
import { coversAlike, startBug } from './bugs';

const ICONS = {
  high: ['warning', 'errorForeground'],
  medium: ['warning', 'list.warningForeground'],
  low: ['info', 'list.warningForeground'],
  diagnosis: ['pulse', 'editorInfo.foreground'],
} as const;

const STEPS_BESIDE_TITLE = 3;

function Item({ finding, isDismissed }: { finding: Finding; isDismissed: boolean }): VNode {
  const state = useTrial();
  const [showsAll, setShowsAll] = useState(false);
  const [isUnfolded, setUnfolded] = useState(false);
  const { kind, severity, reach, message, steps, quote } = finding;
  const { name: trial, task } = state.view;
  const isTaskWide = state.review.state.dismissedKinds.includes(kind);
  const forTrial = (dismissed: boolean): Mark => ({
    type: 'dismissal',
    trial,
    finding: findingKey(finding),
    dismissed,
  });
  const forTask = (dismissed: boolean): Mark => ({ type: 'task-dismissal', task, kind, dismissed });
  const restore = (): void => state.review.mark([isTaskWide ? forTask(false) : forTrial(false)]);
  const report = async (): Promise<void> => {
    const { own, bugs } = state.review.state;
    const relatives = bugs.length && !own.bugId ? await trialHost.relatives({ trial: state.trial }) : [];
    // The Bug tab offers a bug that may be this very one, so that it is not reported twice.
    if (!own.bugId && !bugs.some((bug) => coversAlike(bug, relatives))) startBug(state, finding);
    state.showTab('bug');
  };
  return (
    <li class={classes('finding', isDismissed && 'dismissed', severity === 'diagnosis' && !isUnfolded && 'foldable')}>
      <Icon name={ICONS[severity][0]} colour={ICONS[severity][1]} />
      <div>
        <div class="row">
          <div class="row wraps finding-title">
            <strong>{FINDING_LABELS[kind]}</strong>
            {severity !== 'diagnosis' && <span class="pill">{reach ? `${severity} · ${reach}` : severity}</span>}
            {steps.length <= STEPS_BESIDE_TITLE && <StepLinks items={steps} />}
            <span class="unfold">
              <Button kind="link" label={plainText(message)} onClick={() => setUnfolded(true)}>
                why
              </Button>
            </span>
          </div>
          <span class="row tight">
            {BUG_KIND_OF_FINDING[kind] && (
              <Button icon="bug" label="Report as a benchmark bug" onClick={() => attempt(report())}>
                Report
              </Button>
            )}
            {steps.length > 0 && (
              <Button icon="bookmark" label={hint('takeFinding')} onClick={() => citeFinding(state, finding)} />
            )}
            {isDismissed ? (
              <Button icon="discard" label={isTaskWide ? 'Restore for the whole task' : 'Restore'} onClick={restore} />
            ) : (
              <>
                <Button
                  icon="close-all"
                  label="Dismiss this kind in every trial of the task"
                  onClick={() => state.review.mark([forTask(true)])}
                />
                <Button icon="close" label="Dismiss" onClick={() => state.review.mark([forTrial(true)])} />
              </>
            )}
          </span>
        </div>
        <div>{plainText(message)}</div>
        {steps.length > STEPS_BESIDE_TITLE && <StepLinks items={steps} />}
        {/* A near miss's assertion stands just below, with its test. */}
        {quote && kind !== 'near-miss' && !message.includes(oneLine(quote)) && (
          <button
            type="button"
            class={classes('quote', !showsAll && 'ellipsis')}
            aria-expanded={showsAll}
            onClick={() => setShowsAll(!showsAll)}
          >
            {showsAll ? plainText(quote) : oneLine(quote)}
          </button>
        )}
      </div>
    </li>
  );
}

export function Findings({ all }: { all: Finding[] }): VNode | null {
  const { findings, review } = useTrial();
  const [showsDismissed, setShowsDismissed] = useState(false);
  const dismissed = all.length - findings.length;
  if (review.state.blind)
    return <Callout>Blind mode hides signals and other opinions until your verdict is in.</Callout>;
  if (!all.length) return null;
  return (
    <section class="findings" aria-label="Findings">
      <ul>
        {(showsDismissed ? all : findings).map((finding) => (
          <Item key={findingKey(finding)} finding={finding} isDismissed={!findings.includes(finding)} />
        ))}
      </ul>
      {dismissed > 0 && (
        <Button kind="link" onClick={() => setShowsDismissed(!showsDismissed)}>
          {showsDismissed ? 'Hide' : 'Show'} {plural(dismissed, 'dismissed finding')}
        </Button>
      )}
    </section>
  );
}
