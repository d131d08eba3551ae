import type { VNode } from 'preact';
import type { AttemptsView } from '../../../src/protocol/views/compare';
import { TestTable } from '../../controls/TestTable';
import { attempt } from '../../controls/Toast';
import { TrialCell } from '../../controls/TrialCell';
import { trialHost } from '../../shared/host';
import { useTrial } from '../context';

/** Which tests fail in which attempts at the task. */
export function TestGrid({ attempts: { trials, rows } }: { attempts: AttemptsView }): VNode {
  const { trial } = useTrial();
  const columns = trials.flatMap(({ hasTests }, index) => (hasTests ? [index] : []));
  const head = trials
    .filter(({ hasTests }) => hasTests)
    .map((link) => (
      <span key={link.address} class="grid-head">
        {link.agent}
        <TrialCell
          trial={link}
          origin={link.origin}
          isCurrent={link.address === trial}
          onOpen={({ address }) => attempt(trialHost.show({ trial, other: address }))}
        />
      </span>
    ));
  return (
    <>
      {rows.length > 0 && (
        <TestTable
          head={head}
          rows={rows.map((row) => ({ ...row, statuses: columns.map((column) => row.statuses[column] ?? null) }))}
        />
      )}
      {columns.length < trials.length && (
        <p class="muted">
          No test results for {trials.length - columns.length} of {trials.length} attempts.
        </p>
      )}
    </>
  );
}
