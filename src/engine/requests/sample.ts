import { InputError } from '../../core/base/files/errors';
import type { Job } from '../../core/records/harbor/model';
import { shuffleUnflaggedPasses } from '../../core/review/agreement';
import type { AuditedTrial } from '../../core/review/audit';
import { hasStrongSignal, NO_FILTER } from '../../core/review/queue';
import type { Services } from '../services';
import { sampled } from '../views/sample';

/** Dismissed signals still count as flags here, so that every reviewer draws from the same passes. */
async function draw({ scans, view }: Services, job: Job, seed: string): Promise<string[]> {
  if (!view.scores(job))
    throw new InputError(
      'Blind mode hides which passes are flagged. Turn it off to draw a sample, and on to review it.',
    );
  await (
    await scans.checkEverything()
  ).scanned;
  const isFlagged = (audited: AuditedTrial): boolean => {
    const { findings = [], opinions = [] } = view.scan(audited) ?? {};
    return hasStrongSignal({ signal: findings[0]?.severity }) || opinions.some(({ flagged }) => flagged);
  };
  return shuffleUnflaggedPasses(view.audit(job).trials, isFlagged, seed);
}

/** A seed is drawn once and kept in the journal, so that later flags cannot take a trial out of its sample. */
export async function queueSample(
  services: Services,
  folder: string,
  { size, seed }: { size: number; seed: string },
): Promise<void> {
  const { library, view, writer, queues } = services;
  const job = library.job(folder);
  const { samples } = view.review(folder);
  const population = samples.findLast((other) => other.seed === seed)?.population ?? (await draw(services, job, seed));
  const last = samples.findLast(({ reviewer }) => reviewer === view.reviewer);
  if (last?.seed !== seed || last.size !== size) writer.write(folder, [{ type: 'sample', seed, size, population }]);
  const error = writer.error(folder);
  if (error) throw new InputError(error);
  const addresses = sampled(view.audit(job), { population, size }).map(({ trial }) => trial.address);
  queues.setFilter({ ...NO_FILTER, subset: { label: `random sample, seed ${seed}`, addresses } });
}
