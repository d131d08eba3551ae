import type { VNode } from 'preact';
import { plainText } from '../../../src/core/base/text/terminal';
import type { PassGroup } from '../../../src/protocol/views/passes';

export function TaskHead({ group: { task, attempts, passes } }: { group: PassGroup }): VNode {
  return (
    <div class="task-head">
      <h2 title={plainText(task)}>{plainText(task)}</h2>
      <span class="muted" title="Over every open job">
        {attempts.passed} of {attempts.total} passed
        {attempts.passed > passes && `, ${passes} in this job`}
      </span>
    </div>
  );
}
