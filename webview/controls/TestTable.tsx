import type { ComponentChildren, VNode } from 'preact';
import type { TestRow } from '../../src/core/analysis/compare/testGrid';
import { plainText } from '../../src/core/base/text/terminal';
import type { TestStatus } from '../../src/core/records/verifier/model';
import { Icon, Table, useMore } from './basics';

export function TestIcon({ status }: { status: TestStatus | null }): VNode {
  if (status === 'passed') return <Icon name="pass" colour="testing.iconPassed" label="Passed" />;
  if (status === 'failed') return <Icon name="error" colour="testing.iconFailed" label="Failed" />;
  return (
    <Icon name={status ? 'debug-step-over' : 'dash'} colour="descriptionForeground" label={status ?? 'No result'} />
  );
}

export function TestTable({ head, rows }: { head: ComponentChildren[]; rows: TestRow[] }): VNode {
  const [shown, more] = useMore(rows, 15);
  const cells = shown.map(({ name, statuses, failsForAll }) => [
    <span key="name" class="test-name">
      {plainText(name)} {failsForAll && <span class="pill signal">fails for everyone</span>}
    </span>,
    ...statuses.map((status, column) => <TestIcon key={column} status={status} />),
  ]);
  return (
    <div class="test-grid">
      <Table head={['Test', ...head]} rows={cells} />
      {more}
    </div>
  );
}
