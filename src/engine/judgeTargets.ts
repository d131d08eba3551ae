import { groupBy } from '../core/base/files/values';
import { Contrast } from '../core/outputs/judge/contrast';
import type { JudgeTarget } from '../core/outputs/judge/run';
import { isBaseline } from '../core/records/harbor/outcome';
import { isScoredPass, type AuditedTrial } from '../core/review/audit';
import type { Services } from './services';

/** The chosen trials, each with a line on what the other passes of its task did, over every open job. */
export async function judgeTargets({ library, view, scans }: Services, chosen: AuditedTrial[]): Promise<JudgeTarget[]> {
  const tasks = new Set(chosen.map(({ trial }) => trial.task));
  const passes = library
    .sorted()
    .flatMap((job) => view.audit(job).trials)
    .filter((audited) => tasks.has(audited.trial.task) && isScoredPass(audited) && !isBaseline(audited.trial));
  await scans.refresh(passes.filter((audited) => !view.scan(audited)).map(({ trial }) => trial));
  const contrasts = new Map<string, Contrast>();
  for (const [task, own] of groupBy(passes, ({ trial }) => trial.task)) {
    const summaries = own.flatMap((audited) => {
      const scan = view.scan(audited);
      return scan?.hasSteps && scan.summary ? [[audited.trial.address, scan.summary] as const] : [];
    });
    contrasts.set(task, new Contrast(new Map(summaries)));
  }
  return chosen.map(({ trial }) => ({ trial, otherPasses: contrasts.get(trial.task)?.lineFor(trial.address) }));
}
