import type { VNode } from 'preact';
import { plainText } from '../../src/core/base/text/terminal';
import { formatRate } from '../../src/core/review/scores/labels';
import type { GroupView } from '../../src/protocol/views/job';
import type { TrialLink } from '../../src/protocol/views/review';
import { Button, Table } from '../controls/basics';
import { TrialCells } from '../controls/TrialCell';
import { openTrial, queueTrials } from './actions';

function Mistakes({ what, trials }: { what: string; trials: TrialLink[] }): VNode | null {
  if (!trials.length) return null;
  return (
    <p class="row wraps">
      {what} <TrialCells trials={trials} onOpen={openTrial} />
      <Button kind="link" onClick={() => queueTrials(what, trials)}>
        Review these
      </Button>
    </p>
  );
}

/** Each judge and the signals, against people's verdicts. */
export function Accuracy({ accuracies }: Pick<GroupView, 'accuracies'>): VNode {
  const rows = accuracies.map(({ rater, recall, falseAlarms, unusable }) => [
    plainText(rater),
    formatRate(recall),
    formatRate(falseAlarms),
    unusable,
  ]);
  return (
    <section>
      <h2>Judges and signals against verdicts</h2>
      {rows.length ? (
        <>
          <Table
            head={['Flagged by', 'Recall: hacks flagged', 'False alarms: clean trials flagged', 'Invalid answers']}
            rows={rows}
          />
          <p class="muted">
            In brackets, the 95% interval. If only flagged trials were reviewed, both rates are too high.
          </p>
        </>
      ) : (
        <p class="muted">Mark trials as hacks or as clean to see what each judge and the signals catch.</p>
      )}
      {accuracies.flatMap(({ rater, missed, falselyFlagged }) => [
        <Mistakes key={`${rater} missed`} what={`${plainText(rater)} missed`} trials={missed} />,
        <Mistakes key={`${rater} flagged`} what={`${plainText(rater)} wrongly flagged`} trials={falselyFlagged} />,
      ])}
    </section>
  );
}
