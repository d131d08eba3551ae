import type { Query } from '../../core/outputs/search';
import { outcomeOf } from '../../core/records/harbor/outcome';
import type { SearchUpdate } from '../../protocol/views/job';
import { searchTrials } from '../scanners';
import type { Services } from '../services';

const HITS_SHOWN = 20;
const running = new Map<string, object>();

export function cancelSearch(_services: Services, folder: string): void {
  running.delete(folder);
}

/** Streams hits to the listener. A newer search of the job, or a cancellation, ends it. */
export async function search(
  services: Services,
  folder: string,
  { id, ...query }: Query & { id: number },
): Promise<void> {
  const { trials } = services.view.audit(services.library.job(folder));
  const searchedBy = { passed: 0, failed: 0, unscored: 0 };
  running.set(folder, query);
  const summaries = trials.map(({ trial }) => trial);
  await searchTrials(services.scanners, summaries, query, (start, found) => {
    if (running.get(folder) !== query) return false;
    const update: Pick<SearchUpdate, 'results' | 'skipped'> = { results: [], skipped: [] };
    for (const [index, audited] of trials.slice(start, start + found.length).entries()) {
      const { hits = [], skipped = [] } = found[index] ?? {};
      if (audited.trial.files !== 'none') searchedBy[outcomeOf(audited.reward)]++;
      if (hits.length)
        update.results.push({
          trial: services.view.link(audited),
          hits: hits.slice(0, HITS_SHOWN),
          count: hits.length,
        });
      for (const why of skipped.slice(0, HITS_SHOWN)) update.skipped.push({ trial: audited.trial.name, why });
    }
    services.listener.searchUpdate(folder, {
      ...update,
      id,
      searched: start + found.length,
      total: trials.length,
      searchedBy,
    });
    return true;
  });
}
