import type { VNode } from 'preact';
import { REASON_LABELS } from '../../../src/core/analysis/labels';
import { groupBy } from '../../../src/core/base/files/values';
import { plural, shortTrialName } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import type { CauseView, TaskRowView } from '../../../src/protocol/views/tasks';
import { Await, Button, useMore } from '../../controls/basics';
import { TestTable } from '../../controls/TestTable';
import { attempt } from '../../controls/Toast';
import { TrialCell, TrialCells } from '../../controls/TrialCell';
import { useFocusOnMount, useLoad, useSaved } from '../../shared/hooks';
import { jobHost } from '../../shared/host';
import { openTrial } from '../actions';

interface Props {
  row: TaskRowView;
  without: string[];
}

interface Draft {
  title: string;
  why: string;
}

/** Only a title is asked for. The rest starts from what the runs show, and can be changed here or in the Bug tab. */
function firstDraft({ trials, jobs, message }: CauseView, row: TaskRowView): Draft {
  const reach = `${trials.length} of ${row.trials} attempts${jobs > 1 ? `, in ${jobs} jobs,` : ''} fail this way.`;
  return { title: '', why: plainText(`${reach} In ${trials[0]?.name ?? ''}: ${message}`) };
}

function ReportForm({
  row,
  without,
  cause,
  draft,
  onDraft,
}: Props & { cause: CauseView; draft: Draft; onDraft: (draft?: Draft) => void }): VNode {
  const title = useFocusOnMount<HTMLInputElement>();
  const file = async (): Promise<void> => {
    const trial = await jobHost.fileBug({ id: row.id, without, trial: cause.trials[0]?.address ?? '', words: draft });
    onDraft(undefined);
    await jobHost.showReport({ trial });
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    attempt(file());
  };
  return (
    <form class="report-form" onSubmit={submit}>
      <input
        ref={title}
        class="field"
        aria-label="The bug's title"
        placeholder="The bug's title"
        required
        value={draft.title}
        onInput={({ currentTarget }) => onDraft({ ...draft, title: currentTarget.value })}
      />
      <textarea
        class="field"
        aria-label="Why the fault is the task's"
        rows={2}
        value={draft.why}
        onInput={({ currentTarget }) => onDraft({ ...draft, why: currentTarget.value })}
      />
      <div class="row">
        <button type="submit" class="button primary">
          File for {plural(cause.trials.length, 'trial')} and open the report
        </button>
        <Button onClick={() => onDraft(undefined)}>Cancel</Button>
      </div>
    </form>
  );
}

function Cause({ cause, ...props }: Props & { cause: CauseView }): VNode {
  const { reason, message, error, trials, bug } = cause;
  const [draft, setDraft] = useSaved<Draft | undefined>(`bugDraft ${trials[0]?.address ?? ''}`, undefined);
  const isOwnFault = /^(?:unfinished|no-deliverable|sandbox|provider|unknown)$/.test(reason);
  const addTheRest = (trial: string): void =>
    attempt(jobHost.fileBug({ id: props.row.id, without: props.without, trial }));
  return (
    <div class="cause">
      <div class="row wraps">
        <b>
          {REASON_LABELS[reason]}: {trials.length}
        </b>
        <TrialCells trials={trials} onOpen={openTrial} />
        {bug && (
          <Button kind="link" icon="bug" onClick={() => attempt(jobHost.showReport({ trial: bug.trial }))}>
            Open the report
          </Button>
        )}
        {bug && bug.lacking > 0 && !isOwnFault && (
          <Button kind="link" icon="add" onClick={() => addTheRest(bug.trial)}>
            Add the other {bug.lacking} to it
          </Button>
        )}
        {!bug && !isOwnFault && !draft && (
          <Button kind="link" icon="bug" onClick={() => setDraft(firstDraft(cause, props.row))}>
            Report as a bug…
          </Button>
        )}
      </div>
      {new Set(trials.map(({ origin }) => origin)).size > 1 && (
        <div class="muted">
          {plainText(
            [...groupBy(trials, ({ origin }) => origin)]
              .map(([origin, { length }]) => `${origin || 'hidden'}: ${length}`)
              .join(' · '),
          )}
        </div>
      )}
      {trials.length > 1 && !isOwnFault && (
        <div class="muted">In {plainText(shortTrialName(trials[0]?.name ?? ''))}, for one:</div>
      )}
      {reason !== 'wrong' && (!isOwnFault || trials.length === 1) && <div>{plainText(message)}</div>}
      {error && !isOwnFault && (reason === 'wrong' || !message.includes(error.slice(0, 60))) && (
        <code>{plainText(error)}</code>
      )}
      {draft && <ReportForm {...props} cause={cause} draft={draft} onDraft={setDraft} />}
    </div>
  );
}

function Causes({ causes, ...props }: Props & { causes: CauseView[] }): VNode {
  const [shown, more] = useMore(causes, 6);
  return (
    <>
      {shown.map((cause) => (
        <Cause key={cause.trials[0]?.address} cause={cause} {...props} />
      ))}
      {more}
    </>
  );
}

/** One task: its failures by cause, and its tests against all attempts. */
export function TaskDetail({ row, without }: Props): VNode {
  const loaded = useLoad(() => jobHost.taskDetail({ id: row.id, without }), row.id, row);
  return (
    <div class="task-detail">
      {row.notes.slice(1).map((note) => (
        <p key={note}>{plainText(note)}</p>
      ))}
      <Await loaded={loaded}>
        {({ causes, attempts, tests }) => (
          <>
            <Causes causes={causes} row={row} without={without} />
            {/* Beside failures that no test saw, a grid of passed tests says nothing. */}
            {tests.some(({ statuses }) => !causes.length || statuses.includes('failed')) && (
              <TestTable
                rows={tests}
                head={attempts.map((link) => (
                  <TrialCell key={link.address} trial={link} origin={link.origin} onOpen={openTrial} />
                ))}
              />
            )}
          </>
        )}
      </Await>
    </div>
  );
}
