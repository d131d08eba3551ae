/** What the Bug tab shows and opens. */
import { failAlike } from '../../core/analysis/failAlike';
import { gatherBugFacts } from '../../core/outputs/reports/bugFacts';
import { bugReport, type BugReport } from '../../core/outputs/reports/bugReport';
import { bugIdsOf } from '../../core/review/bugs';
import type { TrialApi } from '../../protocol/messages';
import type { Relative, ReviewView } from '../../protocol/views/review';
import type { Stamps } from '../../protocol/views/trial';
import { changeBug, openBugs } from '../bugs';
import type { Services } from '../services';
import { reviewView } from '../views/review';

/** The open jobs' trials that fail like this one, are of its task, or share its bug. It comes first itself. */
export async function relatives(services: Services, params: { trial: string }): Promise<Relative[]> {
  const { view, library, scans, trials } = services;
  const open = trials.get(params.trial);
  const own = view.audited(open.trial.summary);
  await scans.refresh([...scans.unscanned(own.job), ...view.attemptsAt(open.trial.summary).map(({ trial }) => trial)]);

  const bugIds = bugIdsOf(own);
  return [own.job, ...library.sorted().filter(({ folder }) => folder !== own.job.folder)]
    .flatMap((job) => view.audit(job).trials)
    .sort((a, b) => Number(b.trial.task === own.trial.task) - Number(a.trial.task === own.trial.task))
    .flatMap((audited) => {
      const failsAlike = failAlike(view.scan(own), view.scan(audited));
      const sharesBug = bugIdsOf(audited).some((id) => bugIds.includes(id));
      if (!failsAlike && !sharesBug && audited.trial.task !== own.trial.task) return [];
      const job = audited.job.folder === own.job.folder ? undefined : (view.originOf(audited)?.job ?? 'another job');
      return [{ ...view.link(audited), failsAlike, job }];
    })
    .sort((a, b) => Number(b.address === params.trial) - Number(a.address === params.trial));
}

/** Starts a bug, edits it, or has trials of any open job join or leave it. */
export function bug(services: Services, params: Parameters<TrialApi['bug']>[0] & { seen?: Stamps }): ReviewView {
  const { bugId, fields, joins = [], leaves = [], typing } = params;
  const open = services.trials.get(params.trial);
  const links = [...joins, ...leaves].map((address) => ({
    trial: address === params.trial ? open.trial.summary : services.view.listed(address).trial,
    joins: joins.includes(address),
  }));
  changeBug(services, { bugId, fields, links }, typing);
  return reviewView(services, open, params.seen);
}

export async function report(services: Services, params: { trial: string }): Promise<BugReport & { name: string }> {
  const { writer, view, tasks, scans } = services;
  // A write that fails counts as a change, and an open report would ask again without end.
  if (!writer.error()) writer.flush();
  const open = services.trials.get(params.trial);
  await scans.refresh(view.attemptsAt(open.trial.summary).map(({ trial }) => trial));
  const audited = view.audited(open.trial.summary);
  const facts = gatherBugFacts(open.trial, audited, {
    author: view.reviewer,
    bugs: openBugs(services),
    found: tasks.filesOf(open),
    attempts: view.attemptsAt(open.trial.summary),
    scanOf: (entry) => view.scan(entry),
    originOf: (entry) => view.originOf(entry),
  });
  return { ...bugReport(facts), name: audited.trial.name };
}
