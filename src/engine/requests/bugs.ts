/** What the Bug tab shows and opens. */
import { failAlike } from '../../core/analysis/failAlike';
import { gatherBugFacts } from '../../core/outputs/reports/bugFacts';
import { bugReport, type BugReport } from '../../core/outputs/reports/bugReport';
import { allMarks } from '../../core/review/standing';
import type { Relative } from '../../protocol/views/review';
import type { Services } from '../services';

/** The job's trials that fail like this one, are of its task, or share its bug. It comes first itself. */
export async function relatives(services: Services, params: { trial: string }): Promise<Relative[]> {
  const own = services.view.audited(services.trials.get(params.trial).trial.summary);
  await services.scans.refresh(services.scans.unscanned(own.job));

  const bugIds = allMarks(own.review).flatMap(({ bugId }) => bugId ?? []);
  return services.view
    .audit(own.job)
    .trials.flatMap((audited) => {
      const failsAlike = failAlike(services.view.scan(own), services.view.scan(audited));
      const sharesBug = allMarks(audited.review).some(({ bugId = '' }) => bugIds.includes(bugId));
      const isRelated = failsAlike || sharesBug || audited.trial.task === own.trial.task;
      return isRelated ? [{ ...services.view.link(audited), failsAlike }] : [];
    })
    .sort((a, b) => Number(b.address === params.trial) - Number(a.address === params.trial));
}

export async function report(services: Services, params: { trial: string }): Promise<BugReport & { name: string }> {
  const { writer, view, tasks, scans } = services;
  // A write that fails counts as a change, and an open report would ask again without end.
  if (!writer.error()) writer.flush();
  const open = services.trials.get(params.trial);
  await scans.refresh(tasks.attemptsAt(open).map(({ trial }) => trial));
  const audited = view.audited(open.trial.summary);
  const facts = gatherBugFacts(open.trial, audited, {
    author: view.reviewer,
    audit: view.audit(audited.job),
    found: tasks.filesOf(open),
    attempts: tasks.attemptsAt(open),
    scanOf: (entry) => view.scan(entry),
    originOf: (entry) => view.originOf(entry),
  });
  return { ...bugReport(facts), name: audited.trial.name };
}
