import type { JobReview } from './state';
import type { JournalEvent } from './stored';

const NOT_MARKS: JournalEvent['type'][] = ['import', 'judgement', 'rubric', 'sample'];

/** The reviewer's last change that still stands, with the rest of its batch. */
export function lastChange(review: JobReview, reviewer: string): JournalEvent[] {
  const own = review.events.filter((event) => event.reviewer === reviewer && !NOT_MARKS.includes(event.type));
  const last = own.at(-1);
  if (!last) return [];
  return last.batch === undefined ? [last] : own.filter(({ batch }) => batch === last.batch);
}
