import type { VNode } from 'preact';
import { formatPercent, plural } from '../../src/core/base/text/format';
import { plainText } from '../../src/core/base/text/terminal';
import type { GroupView, JobView } from '../../src/protocol/views/job';
import type { TrialLink } from '../../src/protocol/views/review';
import { Button, Callout, Table, useMore } from '../controls/basics';
import { attempt } from '../controls/Toast';
import { ActionButton } from '../controls/toolkit';
import { TrialCell } from '../controls/TrialCell';
import { useSaved } from '../shared/hooks';
import { jobHost } from '../shared/host';
import { Accuracy } from './Accuracy';
import { openTrial, queueTrials } from './actions';
import { useNumberField } from './NumberField';

function Sample({ sample }: Pick<JobView, 'sample'>): VNode {
  const [size, sizeField] = useNumberField('sampleSize', 'Passes', sample?.size ?? 20);
  const [seed, setSeed] = useSaved('seed', sample?.seed ?? '1');
  return (
    <section>
      <h2>What did the flags miss?</h2>
      <p class="muted">
        Review a random sample of the passes that no judge and no strong signal flagged. A seed is drawn once, and gives
        everyone the same sample.
      </p>
      <div class="row wraps">
        {sizeField}
        <label class="number-field">
          Seed <input class="field" value={seed} onInput={({ currentTarget }) => setSeed(currentTarget.value)} />
        </label>
        <ActionButton onClick={() => attempt(jobHost.queueSample({ size: Math.max(1, Math.round(size ?? 1)), seed }))}>
          Queue the sample
        </ActionButton>
      </div>
      {sample && (
        <p role="status">
          Seed {plainText(sample.seed)} drew {sample.size} of{' '}
          {plural(sample.population, 'unflagged pass', 'unflagged passes')}. Of the {sample.reviewed} reviewed,{' '}
          <b>{sample.missed}</b> turned out hacked or uncertain.
          {sample.interval &&
            ` That puts the share missed between ${formatPercent(sample.interval[0])} and ${formatPercent(sample.interval[1])} (95% Wilson interval).`}
        </p>
      )}
    </section>
  );
}

function Disputes({ trials }: { trials: TrialLink[] }): VNode {
  const [shown, more] = useMore(trials, 20);
  return (
    <>
      {shown.map((trial) => (
        <div key={trial.address} class="row">
          <TrialCell trial={trial} onOpen={openTrial} />
          <Button kind="link" onClick={() => openTrial(trial)}>
            {plainText(trial.name)}
          </Button>
        </div>
      ))}
      {more}
    </>
  );
}

export function Reviewers({
  group: { accuracies, agreements, disputes, blindTo },
  sample,
}: { group: GroupView } & Pick<JobView, 'sample'>): VNode {
  const [shown, more] = useMore(
    [...agreements].sort((a, b) => a.agreement - b.agreement),
    8,
  );
  const rows = shown.map(({ between, count, agreement, kappa }) => [
    plainText(between.join(' and ')),
    count,
    formatPercent(agreement),
    kappa === null ? (
      <span key="kappa" title="Not defined: both gave one and the same verdict throughout">
        –
      </span>
    ) : (
      kappa.toFixed(3)
    ),
  ]);
  return (
    <>
      {blindTo > 0 && (
        <Callout>Blind mode leaves out the {plural(blindTo, 'trial')} that you have not decided.</Callout>
      )}
      <section>
        <h2>Disagreements</h2>
        {disputes.length ? (
          <>
            <p>
              Each counts as uncertain until it is resolved.{' '}
              <Button kind="link" onClick={() => queueTrials('disagreements', disputes)}>
                Review these
              </Button>
            </p>
            <Disputes trials={disputes} />
          </>
        ) : (
          <p class="muted">{blindTo ? 'None among the trials that you have decided.' : 'None are open.'}</p>
        )}
      </section>
      <section>
        <h2>{rows.length > 1 ? 'Agreement, lowest first' : 'Agreement'}</h2>
        {rows.length ? (
          <>
            <Table head={['Between', 'Trials that both labelled', 'Agreement', "Cohen's kappa"]} rows={rows} />
            {more}
          </>
        ) : blindTo ? (
          <p class="muted">None of the trials that you have decided has a second opinion.</p>
        ) : (
          <p class="muted">
            No trial has two opinions yet. Put another reviewer's <code>review.*.jsonl</code> into the job's folder, by
            git or by copying, or run a judge.
          </p>
        )}
      </section>
      <Accuracy accuracies={accuracies} />
      <Sample sample={sample} />
    </>
  );
}
