import { randomUUID } from 'node:crypto';
import { InputError } from '../../core/base/files/errors';
import { groupBy } from '../../core/base/files/values';
import { plural } from '../../core/base/text/format';
import type { Change, JournalEvent, Mark, Seen } from '../../core/review/stored';
import { lastChange } from '../../core/review/undo';
import { readTypedEvidence, resolution } from '../../core/review/verdicts';
import type { Verdict } from '../../core/review/vocabulary';
import type { ReviewView } from '../../protocol/views/review';
import type { ScanView, Stamps } from '../../protocol/views/trial';
import type { OpenTrial } from '../openTrials';
import type { Services } from '../services';
import { reviewView } from '../views/review';
import { scanView } from '../views/summary';

interface OfTrial {
  trial: string;
  /** The reading of the trial that the page was given. */
  seen?: Stamps;
}

export function review(services: Services, { trial, seen }: OfTrial): ReviewView {
  return reviewView(services, services.trials.get(trial), seen);
}

function save(services: Services, { trial, seen }: OfTrial, changesFor: (open: OpenTrial) => Change[]): ReviewView {
  const open = services.trials.get(trial);
  const { summary } = open.trial;
  const changes = changesFor(open);
  // Before the write, which may move the trial in the order of priority.
  services.queues.of(services.library.jobOf(summary)).visit(summary.address);
  services.writer.write(summary.jobFolder, changes);
  return reviewView(services, open, seen);
}

/** A task's attempts lie in several jobs, and each job has journals of its own. */
function dismissForTask(services: Services, params: OfTrial, dismissal: Mark & { task: string }): ReviewView {
  const batch = randomUUID();
  for (const { folder, trials } of services.library.sorted())
    if (trials.some(({ task }) => task === dismissal.task)) services.writer.write(folder, [dismissal], batch);
  return review(services, params);
}

export function mark(
  services: Services,
  { marks, typing, ...params }: OfTrial & { marks: Mark[]; typing?: string },
): ReviewView {
  const { summary } = services.trials.get(params.trial).trial;
  // Only a bug reaches past the trial on screen, and only to trials of its job.
  const isAllowed = (item: Mark): boolean =>
    !('trial' in item) ||
    item.trial === summary.name ||
    (item.type === 'bug-link' && services.library.jobOf(summary).trials.some(({ name }) => name === item.trial));
  if (!marks.every(isAllowed)) throw new InputError('A mark names another trial than the one on screen');
  const [first] = marks;
  // Only the job knows the task's whole name.
  if (first?.type === 'task-dismissal' && marks.length === 1)
    return dismissForTask(services, params, { ...first, task: services.view.audited(summary).trial.task });
  if (typing === undefined) return save(services, params, () => marks);
  services.writer.type(summary.jobFolder, marks, typing);
  return review(services, params);
}

const verdictChange = (open: OpenTrial, verdict: Verdict | null, seen?: Seen, stamps?: Stamps): Change => ({
  type: 'verdict',
  trial: open.trial.summary.name,
  verdict,
  documents: open.judgedDocuments(stamps),
  seen,
});

export function verdict(services: Services, params: OfTrial & { verdict: Verdict | null }): ReviewView {
  return save(services, params, (open) => [verdictChange(open, params.verdict, 'trial', params.seen)]);
}

export function typeEvidence(services: Services, params: OfTrial & { text: string }): ReviewView {
  return save(services, params, ({ trial }) => [
    { type: 'evidence', trial: trial.summary.name, evidence: readTypedEvidence(params.text, trial) },
  ]);
}

export function resolve(services: Services, params: OfTrial & { verdict: Verdict; reason: string }): ReviewView {
  const { resolution: standing, own } = flush(services, params);
  const { verdict: settled, reason, reviewer } = standing ?? {};
  // A double click asks twice.
  if (settled === params.verdict && reason === params.reason && reviewer === own.reviewer)
    return review(services, params);
  return save(services, params, ({ trial: { summary } }) => [
    resolution(
      summary.name,
      services.view.review(summary.jobFolder).trials.get(summary.name),
      params.verdict,
      params.reason,
    ),
  ]);
}

export function flush(services: Services, params: OfTrial): ReviewView {
  services.writer.flush();
  return review(services, params);
}

function throwIfUnsaved({ writer }: Services): void {
  const error = writer.error();
  if (error) throw new InputError(error);
}

/** Gives one verdict to many trials, as one change. Returns the id of that batch. */
export function markMany(services: Services, addresses: string[], value: Verdict, seen?: Seen): string {
  const batch = randomUUID();
  const changes = addresses.map((address) => {
    const open = services.trials.open(address);
    return { jobFolder: open.trial.summary.jobFolder, change: verdictChange(open, value, seen) };
  });
  for (const [folder, items] of groupBy(changes, ({ jobFolder }) => jobFolder))
    services.writer.write(
      folder,
      items.map(({ change }) => change),
      batch,
    );
  throwIfUnsaved(services);
  return batch;
}

/** Takes back the events, and the rest of their batch in other jobs. Returns what was undone, in words. */
function takeBack(services: Services, jobFolder: string, events: JournalEvent[]): string | undefined {
  const [first] = events;
  if (!first) return undefined;
  const others =
    first.batch === undefined ? [] : [...services.library.jobs.keys()].filter((folder) => folder !== jobFolder);
  const batches = others.map((folder) => ({
    folder,
    events: services.view.review(folder).events.filter(({ batch }) => batch === first.batch),
  }));
  const all = [{ folder: jobFolder, events }, ...batches].filter((entry) => entry.events.length);
  for (const entry of all)
    services.writer.write(entry.folder, [{ type: 'undo', events: entry.events.map(({ id }) => id) }]);
  const trials = new Set(
    all.flatMap((entry) => entry.events.flatMap((event) => ('trial' in event ? [event.trial] : []))),
  );
  return `the ${first.type.replace('-', ' ')}${trials.size > 1 ? ` of ${plural(trials.size, 'trial')}` : ''}`;
}

export function undo(services: Services, params: OfTrial): ReviewView & { undone?: string } {
  const { trial } = services.view.audited(services.trials.get(params.trial).trial.summary);
  const { jobFolder } = trial;
  services.writer.flush();
  throwIfUnsaved(services);
  const undone = takeBack(
    services,
    jobFolder,
    lastChange(services.view.review(jobFolder), services.view.reviewer, trial),
  );
  return { ...review(services, params), undone };
}

/** The reviewer's last change in any job, or the given batch whatever came after it. */
export function undoInAnyJob(services: Services, batch?: string): string | undefined {
  services.writer.flush();
  throwIfUnsaved(services);
  const [latest] = [...services.library.jobs.keys()]
    .map((folder) => {
      const job = services.view.review(folder);
      const events = batch
        ? job.events.filter((event) => event.batch === batch)
        : lastChange(job, services.view.reviewer);
      return { folder, events };
    })
    .sort((a, b) => (b.events.at(-1)?.time ?? '').localeCompare(a.events.at(-1)?.time ?? ''));
  return latest && takeBack(services, latest.folder, latest.events);
}

export async function findings(services: Services, params: OfTrial): Promise<ScanView> {
  const open = services.trials.get(params.trial);
  const { summary } = open.trial;
  await open.memo('scan', () => services.scans.refreshFirst(summary));
  if (!services.view.scan(services.view.audited(summary))) await services.scans.refresh([summary]);
  return scanView(services.view, services.view.audited(summary)) ?? { findings: [], opinions: [] };
}
