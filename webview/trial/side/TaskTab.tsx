import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { describeProblem } from '../../../src/core/base/files/errors';
import { plainText } from '../../../src/core/base/text/terminal';
import type { TaskView } from '../../../src/protocol/views/trial';
import { Await, Button, Callout, Facts } from '../../controls/basics';
import { useLoad, useRevision } from '../../shared/hooks';
import { trialHost } from '../../shared/host';
import { Markdown } from '../../text/Markdown';
import { useTrial } from '../context';
import { TaskFiles } from './TaskFile';
import { TaskSource } from './TaskSource';
import { TestGrid } from './TestGrid';

function Instruction({ instruction }: Pick<TaskView, 'instruction'>): VNode {
  const [raw, setRaw] = useState(false);
  return (
    <section>
      <div class="row">
        <h3>Instruction</h3>
        {instruction && <span class="muted ellipsis">from {plainText(instruction.from)}</span>}
        <span class="spacer" />
        {instruction && <Button icon="code" label="Show as raw text" pressed={raw} onClick={() => setRaw(!raw)} />}
      </div>
      {instruction ? (
        <div data-source="instruction">
          <Markdown {...instruction} raw={raw} />
        </div>
      ) : (
        <p class="muted">Neither this trial nor another with the same task checksum records it.</p>
      )}
    </section>
  );
}

function Files({ found, showsOracle }: { found: NonNullable<TaskView['found']>; showsOracle: boolean }): VNode {
  const { showTab } = useTrial();
  const hidden = (
    <p class="muted">
      Hidden until you open{' '}
      <Button kind="link" onClick={() => showTab('compare')}>
        Compare
      </Button>
      , so that you can read the run first.
    </p>
  );
  return (
    <>
      {found.problems.map((problem) => (
        <Callout key={problem.file} kind="warning">
          {plainText(describeProblem(problem))}
        </Callout>
      ))}
      {found.limits.length > 0 && (
        <section>
          <h3>Limits</h3>
          <Facts facts={found.limits} />
        </section>
      )}
      <section>
        <h3>Tests</h3>
        <TaskFiles files={found.tests} source="test" />
      </section>
      <section>
        <h3>Solution</h3>
        {!found.solution.length ? (
          <p class="muted">The task ships none.</p>
        ) : showsOracle ? (
          <TaskFiles files={found.solution} source="oracle" />
        ) : (
          hidden
        )}
      </section>
    </>
  );
}

export function TaskTab({ showsOracle }: { showsOracle: boolean }): VNode {
  const { trial } = useTrial();
  const task = useLoad(() => trialHost.task({ trial }), trial, useRevision('taskChanged'));
  const attempts = useLoad(() => trialHost.attempts({ trial }), trial, useRevision('changed')).data;
  return (
    <div class="document">
      <Await loaded={task}>
        {(data) => (
          <>
            <Instruction instruction={data.instruction} />
            <TaskSource task={data} />
            {data.found && <Files found={data.found} showsOracle={showsOracle} />}
            {attempts && attempts.trials.length > 1 && (
              <section>
                <h3>Tests by attempt</h3>
                <TestGrid attempts={attempts} />
              </section>
            )}
          </>
        )}
      </Await>
    </div>
  );
}
