import { Fragment, type VNode } from 'preact';
import { formatCount, oneLine, plural } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import type { TaskRowView, TaskTableView } from '../../../src/protocol/views/tasks';
import { Await, Button, Icon, useMore } from '../../controls/basics';
import { attempt } from '../../controls/Toast';
import { classes } from '../../shared/classes';
import { useLoad, useRevision, useSaved } from '../../shared/hooks';
import { jobHost } from '../../shared/host';
import { TaskDetail } from './TaskDetail';

/** One small bar for each job, as tall as its share of passes. */
function ByJob({ row, labels }: { row: TaskRowView; labels: string[] }): VNode {
  const words = row.byJob
    .flatMap(({ passed, total }, index) => (total ? [`${plainText(labels[index] ?? '')}: ${passed} of ${total}`] : []))
    .join('\n');
  return (
    <span class="by-job" role="img" title={words} aria-label={words}>
      {row.byJob.slice(0, 24).map(({ passed, total }, index) => (
        <i key={index} class={classes(!total && 'absent')}>
          <i style={{ height: `${total ? (100 * passed) / total : 0}%` }} />
        </i>
      ))}
    </span>
  );
}

function Why({ row: { notes, commonestError, hacks, bugs } }: { row: TaskRowView }): VNode {
  return (
    <>
      {bugs > 0 && <Icon name="bug" colour="charts.purple" label={`A bug is filed for ${plural(bugs, 'trial')}`} />}
      {hacks > 0 && <Icon name="flame" colour="errorForeground" label={plural(hacks, 'hack verdict')} />}{' '}
      {notes[0]
        ? plainText(notes[0])
        : commonestError &&
          commonestError.count > 1 && (
            <span class="muted">{`${commonestError.count} × ${oneLine(commonestError.text, 90)}`}</span>
          )}
      {notes.length > 1 && <span class="muted"> +{notes.length - 1}</span>}
    </>
  );
}

function TaskTable({
  view: { jobs, rows, unread },
  without,
  onWithout,
}: {
  view: TaskTableView;
  without: string[];
  onWithout: (folders: string[]) => void;
}): VNode {
  const [open, setOpen] = useSaved('openTask', '');
  const [shown, more] = useMore(rows, 100);
  const labels = jobs.filter(({ isChosen }) => isChosen).map(({ label }) => label);
  const count = (value: number): VNode | string => (value ? formatCount(value) : <span class="muted">·</span>);
  return (
    <section>
      <div class="row wraps">
        {jobs.length > 1 &&
          jobs.map(({ folder, label, isChosen }) => (
            <Button
              key={folder}
              icon={isChosen ? 'check' : 'dash'}
              label={isChosen ? 'Leave this job out' : 'Count this job'}
              pressed={isChosen}
              onClick={() => onWithout(isChosen ? [...without, folder] : without.filter((other) => other !== folder))}
            >
              {plainText(label)}
            </Button>
          ))}
        {unread > 0 && (
          <span class="muted" role="status">
            Reading {plural(unread, 'more trial')}…
          </span>
        )}
        <span class="spacer" />
        <Button kind="link" icon="export" onClick={() => attempt(jobHost.exportTasks({ without }))}>
          Export CSV…
        </Button>
      </div>
      <div class="table">
        <table class="task-table">
          <thead>
            <tr>
              <th>Task</th>
              <th class="number">Passed</th>
              <th class="detail">By job</th>
              <th class="number detail">Never graded</th>
              <th class="number detail">No score</th>
              <th>Why to look</th>
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <Fragment key={row.id}>
                <tr
                  class={classes('task-line', open === row.id && 'open')}
                  onClick={() => setOpen(open === row.id ? '' : row.id)}
                >
                  <td>
                    <button type="button" class="row" aria-expanded={open === row.id}>
                      <Icon name={open === row.id ? 'chevron-down' : 'chevron-right'} />
                      {plainText(row.task)}
                      {row.version && <code title="This version's checksum">{plainText(row.version)}</code>}
                    </button>
                  </td>
                  <td class="number">
                    {row.passed}/{row.trials}
                  </td>
                  <td class="detail">
                    <ByJob row={row} labels={labels} />
                  </td>
                  <td class="number detail">{count(row.neverGraded)}</td>
                  <td class="number detail">{count(row.unscored)}</td>
                  <td>
                    <Why row={row} />
                  </td>
                </tr>
                {open === row.id && (
                  <tr>
                    <td colSpan={6}>
                      <TaskDetail row={row} without={without} />
                    </td>
                  </tr>
                )}
              </Fragment>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </section>
  );
}

/** A row for each task, over the open jobs. Those in doubt lead. */
export function Tasks(): VNode {
  const [without, setWithout] = useSaved<string[]>('withoutJobs', []);
  const loaded = useLoad(() => jobHost.tasks({ without }), 'tasks', `${useRevision('changed')} ${without.join()}`);
  return <Await loaded={loaded}>{(view) => <TaskTable view={view} without={without} onWithout={setWithout} />}</Await>;
}
