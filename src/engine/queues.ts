import type { Job } from '../core/records/harbor/model';
import type { Audit } from '../core/review/audit';
import { filterItems, NO_FILTER, Queue, sortItems, type Filter, type QueueItem } from '../core/review/queue';
import type { ReviewerView } from './view';

/** The filter, and each job's order of review. */
export class Queues {
  filter: Filter = NO_FILTER;
  private readonly sorted = new WeakMap<Audit, { revision: number; items: QueueItem[] }>();
  private readonly queues = new Map<string, { queue: Queue; items?: QueueItem[] }>();

  constructor(
    private readonly view: ReviewerView,
    private readonly onChange: () => void,
  ) {}

  setFilter(filter: Filter): void {
    this.filter = filter;
    this.queues.clear();
    this.onChange();
  }

  /** The job's trials that the filter lets through, in order of priority. */
  items(job: Job): QueueItem[] {
    const { view } = this;
    const audit = view.audit(job);
    const known = this.sorted.get(audit);
    if (known?.revision === view.revision) return known.items;
    const all = audit.trials.map((audited) => view.item(audited));
    const items = sortItems(filterItems(all, this.filter));
    this.sorted.set(audit, { revision: view.revision, items });
    return items;
  }

  of(job: Job): Queue {
    const entry = this.queues.get(job.folder) ?? { queue: new Queue() };
    const items = this.items(job);
    if (entry.items !== items) {
      const listed = this.view.byAddressIn(job);
      entry.queue.update(
        items.map(({ trial }) => trial.address),
        (address) => listed.has(address),
      );
    }
    this.queues.set(job.folder, { queue: entry.queue, items });
    return entry.queue;
  }

  /** Lets go of the order that the reviewer has held, so that the queue is again what the Trials view shows. */
  restart(jobFolder: string): void {
    this.queues.delete(jobFolder);
  }
}
