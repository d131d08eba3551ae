import type { Job } from '../../core/records/harbor/model';
import type { Audit, AuditedTrial } from '../../core/review/audit';
import { wilsonInterval } from '../../core/review/scores/statistics';
import { isSuspect } from '../../core/review/vocabulary';
import type { JobView } from '../../protocol/views/job';
import type { ReviewerView } from '../view';

export function sampled(
  { trials }: Audit,
  { population, size }: { population: string[]; size: number },
): AuditedTrial[] {
  const names = new Set(population.slice(0, size));
  return trials.filter(({ trial }) => names.delete(trial.name));
}

/** The reviewer's last sample, else anybody's. */
export function sampleView(view: ReviewerView, job: Job): JobView['sample'] {
  const audit = view.audit(job);
  const { samples } = audit.review;
  const drawn = samples.findLast(({ reviewer }) => reviewer === view.reviewer) ?? samples.at(-1);
  if (!drawn) return undefined;
  const sample = sampled(audit, drawn);
  const verdicts = sample.flatMap(({ standing }) => standing.verdict ?? []);
  const missed = verdicts.filter(isSuspect).length;
  const interval = verdicts.length ? wilsonInterval(missed / verdicts.length, verdicts.length) : undefined;
  const { seed, population } = drawn;
  return { seed, size: sample.length, population: population.length, reviewed: verdicts.length, missed, interval };
}
