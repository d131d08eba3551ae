/** What the Tasks tab shows and does. */
import { randomUUID } from 'node:crypto';
import { testGrid } from '../../core/analysis/compare/testGrid';
import type { Failure } from '../../core/analysis/diagnoses/failure';
import { InputError } from '../../core/base/files/errors';
import { groupBy } from '../../core/base/files/values';
import { writeAtomically } from '../../core/base/files/write';
import { refuseEvidence } from '../../core/outputs/exports/exports';
import type { Job } from '../../core/records/harbor/model';
import { isBaseline } from '../../core/records/harbor/outcome';
import { passes } from '../../core/records/harbor/rewards';
import type { AuditedTrial } from '../../core/review/audit';
import { bugIdsOf } from '../../core/review/bugs';
import { BUG_KIND_OF_FINDING } from '../../core/review/bugKinds';
import { allMarks } from '../../core/review/standing';
import type { TaskDetailView, TaskRowView, TaskTableView } from '../../protocol/views/tasks';
import { changeBug } from '../bugs';
import type { Services } from '../services';
import { attemptsByVersion, taskTable, taskTableCsv } from '../taskTable';
import type { ReviewerView } from '../view';

/** The folders of the jobs that the reviewer has left out. */
interface Choice {
  without: string[];
}

/** One row of the table, as the page of `jobFolder` shows it. */
type OfTask = Choice & { id: string; jobFolder?: string };

/** A run of the oracle is no attempt. */
const jobsWithAttempts = ({ library }: Services): Job[] =>
  library.sorted().filter(({ trials }) => !trials.every(isBaseline));

const chosenJobs = (services: Services, { without }: Choice): Job[] =>
  jobsWithAttempts(services).filter(({ folder }) => !without.includes(folder));

export function tasksView(services: Services, choice: Choice): TaskTableView {
  const { view, library, scans } = services;
  const jobs = chosenJobs(services, choice);
  return {
    jobs: jobsWithAttempts(services).map(({ folder }) => ({
      folder,
      label: library.labelOf(folder),
      isChosen: !choice.without.includes(folder),
    })),
    unread: jobs.reduce((count, job) => count + scans.unscanned(job).length, 0),
    rows: taskTable(view, jobs).map(({ id, task, version, attempts, row }) => {
      const { trials, passed, neverGraded, unscored, hacks, bugs, blocker, neverPass, commonestError, notes } = row;
      const byJob = groupBy(attempts, ({ job }) => job);
      const tally = (own: AuditedTrial[] = []): TaskRowView['byJob'][number] => ({
        passed: own.filter(({ reward }) => passes(reward)).length,
        total: own.length,
      });
      return {
        ...{ id, task, version, trials, passed, neverGraded, unscored, hacks, bugs, blocker, commonestError, notes },
        neverPass: neverPass.slice(0, 20),
        byJob: jobs.map((job) => tally(byJob.get(job))),
      };
    }),
  };
}

function attemptsOf(services: Services, choice: OfTask): AuditedTrial[] {
  const found = attemptsByVersion(services.view, chosenJobs(services, choice)).find(({ id }) => id === choice.id);
  if (!found) throw new InputError('No open job has that task any more');
  return found.attempts;
}

/** A failure of the model's own making is grouped by its kind, and any other by its error too. */
function causesOf(
  view: ReviewerView,
  attempts: AuditedTrial[],
  { jobFolder }: OfTask,
): { failure: Failure; members: AuditedTrial[] }[] {
  const failed = attempts.flatMap((audited) => {
    const failure = view.scan(audited)?.failure;
    return failure ? [{ audited, failure }] : [];
  });
  // A report leads with the clearest case of the page's own job: work that was finished, and that passed most tests.
  const clarity = ({ audited }: (typeof failed)[number]): number => {
    const { summary, tests } = view.scan(audited) ?? {};
    return (
      2 * Number(audited.job.folder === jobFolder) +
      Number(summary?.ending === 'finished') +
      1 -
      1 / (1 + (tests?.passed.length ?? 0))
    );
  };
  failed.sort((a, b) => clarity(b) - clarity(a));
  const causeKey = ({ failure: { reason, key } }: (typeof failed)[number]): string =>
    /^(?:unfinished|no-deliverable|sandbox|provider)$/.test(reason) ? reason : `${reason} ${key ?? ''}`;
  return [...groupBy(failed, causeKey).values()]
    .map((group) => ({
      failure: (group[0] as (typeof failed)[number]).failure,
      members: group.map(({ audited }) => audited),
    }))
    .sort(
      (a, b) =>
        Number(a.failure.reason === 'unfinished') - Number(b.failure.reason === 'unfinished') ||
        b.members.length - a.members.length,
    );
}

const MOST_COLUMNS = 60;
const isFree = (audited: AuditedTrial): boolean => !bugIdsOf(audited).length;

/** The reviewer's own bug among these trials, else another reviewer's. */
function bugAmong(view: ReviewerView, members: AuditedTrial[]): { id: string; trial: string } | undefined {
  const links = members.flatMap(({ trial, review }) =>
    allMarks(review).flatMap(({ bugId, reviewer }) => (bugId ? [{ id: bugId, trial: trial.address, reviewer }] : [])),
  );
  return links.find(({ reviewer }) => reviewer === view.reviewer) ?? links[0];
}

export function taskDetail(services: Services, choice: OfTask): TaskDetailView {
  const { view } = services;
  const attempts = attemptsOf(services, choice);
  const graded = attempts.filter((audited) => view.scan(audited)?.tests).slice(0, MOST_COLUMNS);
  const results = graded.map((audited) => {
    const { passed = [], failed = [] } = view.scan(audited)?.tests ?? {};
    return [
      ...passed.map((name) => ({ name, status: 'passed' as const })),
      ...failed.map((name) => ({ name, status: 'failed' as const })),
    ];
  });
  return {
    attempts: graded.map((audited) => ({ ...view.link(audited), origin: view.describeOrigin(audited) })),
    tests: testGrid(results).slice(0, 500),
    causes: causesOf(view, attempts, choice).map(({ failure, members }) => {
      const bug = bugAmong(view, members);
      return {
        reason: failure.reason,
        message: failure.message,
        error: failure.text,
        trials: members.map((audited) => ({ ...view.link(audited), origin: view.describeOrigin(audited) })),
        jobs: new Set(members.map(({ job }) => job)).size,
        bug: bug && { trial: bug.trial, lacking: members.filter(isFree).length },
      };
    }),
  };
}

/** Puts the trials that share a cause with `trial` under the bug that some of them have, or a new one. Returns a trial of it. */
export function fileBug(
  services: Services,
  choice: OfTask & { trial: string; words?: { title: string; why: string } },
): string {
  const { view, writer } = services;
  const members =
    causesOf(view, attemptsOf(services, choice), choice).find((cause) =>
      cause.members.some(({ trial }) => trial.address === choice.trial),
    )?.members ?? [];
  const [first] = members;
  if (!first) throw new InputError('That trial is not one of this task');
  const known = bugAmong(view, members);
  if (!known && !choice.words) throw new InputError('No bug covers these trials any more');
  const kind =
    view
      .findings(first)
      .flatMap(({ kind: found, severity }) =>
        severity === 'diagnosis' ? (BUG_KIND_OF_FINDING[found] ?? []) : [],
      )[0] ?? 'other';
  changeBug(services, {
    bugId: known?.id ?? randomUUID(),
    fields: known ? {} : { kind, ...choice.words },
    links: members.filter(isFree).map(({ trial }) => ({ trial, joins: true })),
  });
  const error = writer.error();
  if (error) throw new InputError(error);
  return known?.trial ?? first.trial.address;
}

export function exportTasks(services: Services, choice: Choice, file: string): void {
  refuseEvidence(file);
  writeAtomically(file, taskTableCsv(taskTable(services.view, chosenJobs(services, choice))), { replace: true });
}
