import type { VNode } from 'preact';
import { ENDING_LABELS, REASON_LABELS } from '../../src/core/analysis/labels';
import { formatCost, formatDuration, formatPercent, formatReward, plural } from '../../src/core/base/text/format';
import { plainText } from '../../src/core/base/text/terminal';
import { OUTCOME_LABELS, outcomeOf } from '../../src/core/records/harbor/outcome';
import { OUTCOME_ICONS } from '../../src/protocol/icons';
import type { SummaryView } from '../../src/protocol/views/passes';
import type { PlaceView } from '../../src/protocol/views/trial';
import { Button, Icon } from '../controls/basics';
import { attempt } from '../controls/Toast';
import { holdInput } from '../shared/heldInput';
import { useLoad, useRevision } from '../shared/hooks';
import { trialHost } from '../shared/host';
import { hint, runCommand, useCommands } from './commands';
import { useTrial } from './context';
import { useVerifiers } from './side/useVerifiers';

/** Kept across trials, so that the header does not jump while the next place loads. */
let lastPlace: PlaceView | undefined;

function Score({ score, onOpen }: { score: NonNullable<PlaceView['score']>; onOpen: () => void }): VNode {
  const { raw, primary, strict, n_trials: total, unreviewed_passes: unreviewed } = score;
  const label = `Local audit of ${plural(total, 'trial')}: raw ${formatPercent(raw.score)}, primary ${formatPercent(primary.score)}, strict ${formatPercent(strict.score)}. ${plural(unreviewed, 'pass', 'passes')} unreviewed. Open the overview.`;
  return (
    <Button icon="graph" label={label} onClick={onOpen}>
      <span class="score-line">
        <span class="muted">Local audit</span> raw <b>{raw.passed}</b> · primary <b>{primary.passed}</b> · strict{' '}
        <b>{strict.passed}</b> of {total}
      </span>
    </Button>
  );
}

function Caution({ title, text }: { title: string; text: string }): VNode {
  return (
    <span class="pill" title={plainText(title)}>
      <Icon name="warning" colour="list.warningForeground" />
      {text}
    </span>
  );
}

export function Header({ summary }: { summary: SummaryView | undefined }): VNode {
  const { view, trial, review } = useTrial();
  const { reward, needsRewardKey, blind } = review.state;
  const place = (lastPlace =
    useLoad(() => trialHost.place({ trial }), trial, useRevision('changed')).data ?? lastPlace);
  const verifiers = useVerifiers().data ?? [];
  const [passed = 0, total = 0] = (['passed', 'total'] as const).map((key) =>
    verifiers.reduce((sum, { counts }) => sum + counts[key], 0),
  );
  const outcome = outcomeOf(reward);
  const command = (name: 'overview' | 'export' | 'passes') => (): void => {
    // Keys that follow are not meant for this trial. If the list comes into this page, it takes them over.
    const release = name === 'passes' ? holdInput() : undefined;
    attempt(trialHost.command({ trial, name }).finally(() => release?.(false)));
  };
  useCommands({ showPasses: command('passes') });
  const facts = [
    total > 0 && `${passed}/${total} tests`,
    view.stepCount > 0 && plural(view.stepCount, 'step'),
    // A cost of 0 mostly means a model without a price. The Run tab has it.
    view.cost && formatCost(view.cost),
    view.duration !== undefined && formatDuration(view.duration),
  ];
  return (
    <header class="header">
      <div class="trial-title">
        <h1 title={plainText(view.address)}>{plainText(view.title)}</h1>
        {!blind && place?.job && (
          <span class="muted ellipsis" title={plainText(place.job)}>
            in {plainText(place.job)}
          </span>
        )}
      </div>
      <nav aria-label="Queue">
        <Button
          icon="chevron-left"
          label={hint('previousTrial')}
          disabled={!place?.hasPrevious}
          onClick={() => runCommand('previousTrial')}
        />
        {place && place.progress.total > 0 && (
          <Button label={hint('showPasses')} onClick={command('passes')}>
            <span class="place">
              {place.progress.reviewed} of {place.progress.total}{' '}
              <span class="wide-only">{place.progress.total === 1 ? 'pass ' : 'passes '}</span>reviewed
            </span>
          </Button>
        )}
        <Button
          icon="chevron-right"
          label={hint('nextTrial')}
          disabled={!place?.hasNext}
          onClick={() => runCommand('nextTrial')}
        />
        <Button icon="export" label="Export the review" onClick={command('export')} />
        <Button icon="keyboard" label={hint('showKeys')} onClick={() => runCommand('showKeys')} />
      </nav>
      <div class="outcomes">
        <span class={`pill ${outcome}`} title="What the verifier said">
          <Icon name={OUTCOME_ICONS[outcome][0]} colour={OUTCOME_ICONS[outcome][1]} />
          {reward === undefined
            ? needsRewardKey
              ? 'Several rewards'
              : OUTCOME_LABELS.unscored
            : `${OUTCOME_LABELS[outcome]}, reward ${formatReward(reward)}`}
        </span>
        {summary?.failure && summary.failure.reason !== 'unknown' && summary.failure.reason !== 'unfinished' && (
          <span class="pill" title={plainText(summary.failure.message)}>
            {REASON_LABELS[summary.failure.reason]}
          </span>
        )}
        {summary &&
          summary.ending !== 'unknown' &&
          (summary.ending === 'finished' ? (
            <span class="pill" title="The agent said that it was done">
              Finished
            </span>
          ) : (
            <Caution title="How the agent's work ended" text={ENDING_LABELS[summary.ending]} />
          ))}
        {(view.process !== 'completed' || summary?.ending === 'unknown') && (
          <span class="pill" title="Harbor's own outcome">
            {plainText(view.process)}
          </span>
        )}
        {view.invalidReward && (
          <Caution title="Harbor leaves this reward out of its own mean" text="Reward not valid" />
        )}
        {view.settings.map(({ label, detail }) => (
          <Caution key={label} title={detail} text={label} />
        ))}
        <span class="muted wide-only">{facts.filter(Boolean).join(' · ')}</span>
        {place?.apart && <span class="muted">· not scored: {place.apart}</span>}
        {blind && (
          <span class="pill" title="Other opinions, signals, scores and the model are hidden until your verdict is in">
            <Icon name="eye-closed" /> Blind
          </span>
        )}
        <span class="spacer" />
        {place?.score?.raw.score != null ? (
          <Score score={place.score} onOpen={command('overview')} />
        ) : (
          <Button icon="graph" label="Open the job's overview" onClick={command('overview')} />
        )}
      </div>
    </header>
  );
}
