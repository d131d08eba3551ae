import { taskRow, type TaskAttempt, type TaskRow } from '../core/analysis/tasks/table';
import { byCodePoint, groupBy } from '../core/base/files/values';
import { Redactor } from '../core/base/redact';
import { csvCell } from '../core/base/text/quote';
import type { Job } from '../core/records/harbor/model';
import { isBaseline } from '../core/records/harbor/outcome';
import type { AuditedTrial } from '../core/review/audit';
import { bugIdsOf } from '../core/review/bugs';
import { disqualifies } from '../core/review/vocabulary';
import type { ReviewerView } from './view';

export interface TaskVersionRow {
  id: string;
  task: string;
  version?: string;
  attempts: AuditedTrial[];
  row: TaskRow;
}

/** The attempts at each task. Trials that record different checksums ran different versions; one without goes with the commonest. */
export function attemptsByVersion(view: ReviewerView, jobs: Job[]): Omit<TaskVersionRow, 'row'>[] {
  const trials = jobs
    .flatMap((job) => view.audit(job).trials)
    .filter(({ trial }) => !trial.apart && !isBaseline(trial));
  return [...groupBy(trials, ({ trial }) => trial.task)].flatMap(([task, all]) => {
    const known = [...groupBy(all, ({ trial }) => trial.taskChecksum)]
      .filter(([checksum]) => checksum)
      .sort(([, a], [, b]) => b.length - a.length);
    const versions = groupBy(all, ({ trial }) => trial.taskChecksum ?? known[0]?.[0] ?? '');
    return [...versions].map(([checksum, attempts]) => ({
      id: `${task} ${checksum}`,
      task,
      version: versions.size > 1 ? checksum.slice(0, 7) : undefined,
      attempts,
    }));
  });
}

/** A row for each version of each task, those most in doubt first. It needs only the results, and fills in as scans arrive. */
export function taskTable(view: ReviewerView, jobs: Job[]): TaskVersionRow[] {
  const attemptOf = (audited: AuditedTrial): TaskAttempt => ({
    reward: audited.reward,
    scan: view.scan(audited),
    isHack: disqualifies(audited.standing.verdict),
    hasBug: bugIdsOf(audited).length > 0,
  });
  return attemptsByVersion(view, jobs)
    .map((entry) => ({ ...entry, row: taskRow(entry.attempts.map(attemptOf)) }))
    .sort((a, b) => b.row.suspicion - a.row.suspicion || byCodePoint(a.id, b.id));
}

export function taskTableCsv(rows: TaskVersionRow[]): string {
  const head =
    'task version n_trials passed never_graded unscored hack_verdicts trials_with_bug blocking_test tests_never_passing commonest_error notes'.split(
      ' ',
    );
  const lines = rows.map(({ task, version, row }) => [
    ...[task, version, row.trials, row.passed, row.neverGraded, row.unscored, row.hacks, row.bugs],
    ...[row.blocker?.name, row.neverPass.join(' '), row.commonestError?.text, row.notes.join(' ')],
  ]);
  const redactor = new Redactor({ names: rows.map(({ task }) => task) });
  return [head, ...lines]
    .map(
      (cells) => `${cells.map((cell) => csvCell(typeof cell === 'string' ? redactor.text(cell) : cell)).join(',')}\r\n`,
    )
    .join('');
}
