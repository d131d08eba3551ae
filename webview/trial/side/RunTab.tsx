import type { VNode } from 'preact';
import { describeProblem } from '../../../src/core/base/files/errors';
import { formatBytes, formatCost, formatCount, formatDuration, plural } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import type { RunView } from '../../../src/protocol/views/trial';
import { Await, Button, Disclosure, Facts, Icon, Table, useMore } from '../../controls/basics';
import { attempt } from '../../controls/Toast';
import { useLoad } from '../../shared/hooks';
import { trialHost } from '../../shared/host';
import { Output } from '../../text/Code';
import { useTrial } from '../context';

const known = (value: number | undefined, format: (value: number) => string): VNode | string =>
  value === undefined ? <span class="muted">unknown</span> : format(value);

function Exception({ exception }: { exception: NonNullable<RunView['exception']> }): VNode {
  return (
    <section>
      <h3>Exception</h3>
      <p>
        <Icon name="warning" colour="list.warningForeground" /> <strong>{plainText(exception.type)}</strong>
      </p>
      {exception.message && (
        <div class="box">
          <Output text={exception.message} />
        </div>
      )}
      {exception.traceback && (
        <Disclosure title="Traceback">
          {() => (
            <div class="box">
              <Output text={exception.traceback ?? ''} />
            </div>
          )}
        </Disclosure>
      )}
    </section>
  );
}

function Tokens({ usage }: Pick<RunView, 'usage'>): VNode {
  const rows = usage.map(({ label, stepsWithout, usage: { input, cached, output, cost } }) => [
    stepsWithout ? `${label} (${plural(stepsWithout, 'step')} without metrics)` : label,
    ...[input, cached, output].map((count) => known(count, formatCount)),
    known(cost, formatCost),
  ]);
  return (
    <section>
      <h3>Tokens</h3>
      {rows.length ? (
        <Table head={['According to', 'Input', 'Of it cached', 'Output', 'Cost']} rows={rows} />
      ) : (
        <p class="muted">None are reported.</p>
      )}
    </section>
  );
}

function Problems({ problems, breaches }: Pick<RunView, 'problems' | 'breaches'>): VNode {
  const lines = breaches.first.map(({ file, path, message }) => `${file}: ${path} ${message}`);
  const rest =
    breaches.total > lines.length
      ? [`…and ${breaches.total - lines.length} more; "trajectory-review validate" lists them all.`]
      : [];
  return (
    <section>
      <h3>Problems met while reading</h3>
      {!problems.length && !breaches.total && <p class="muted">None.</p>}
      <ul class="plain">
        {problems.map((problem, index) => (
          <li key={index}>
            <Icon name="warning" colour="list.warningForeground" /> {plainText(describeProblem(problem))}
          </li>
        ))}
      </ul>
      {breaches.total > 0 && (
        <Disclosure title={`${plural(breaches.total, 'departure')} from the ATIF spec`}>
          {() => (
            <div class="box">
              <Output text={[...lines, ...rest].join('\n')} />
            </div>
          )}
        </Disclosure>
      )}
    </section>
  );
}

function Files({ files, filesCut }: Pick<RunView, 'files' | 'filesCut'>): VNode {
  const { trial } = useTrial();
  const [shown, more] = useMore(files, 40);
  return (
    <section>
      <h3>Files</h3>
      <ul class="plain">
        {shown.map(({ name, bytes }) => (
          <li key={name} class="row">
            <Button kind="link" onClick={() => attempt(trialHost.openFile({ trial, file: name }))}>
              {plainText(name)}
            </Button>
            <span class="spacer" />
            <span class="muted unbroken">{formatBytes(bytes)}</span>
          </li>
        ))}
      </ul>
      {more}
      {!files.length && <p class="muted">None.</p>}
      {filesCut && <p class="muted">The trial has more files than these.</p>}
    </section>
  );
}

export function RunTab(): VNode {
  const { trial, review } = useTrial();
  const run = useLoad(() => trialHost.run({ trial }), trial, review.state.blind);
  return (
    <div class="document">
      <Await loaded={run}>
        {(data) => (
          <>
            <Facts facts={data.facts} />
            {data.exception && <Exception exception={data.exception} />}
            {data.phases.length > 0 && (
              <section>
                <h3>Phases</h3>
                <Facts facts={data.phases.map(({ name, seconds }) => [name, known(seconds, formatDuration)])} />
              </section>
            )}
            <Tokens usage={data.usage} />
            <Problems {...data} />
            <Files {...data} />
          </>
        )}
      </Await>
    </div>
  );
}
