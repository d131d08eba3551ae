import { byCodePoint, groupBy } from '../base/files/values';
import type { Change, JournalEvent } from './stored';

/** The events that no other follows. The next change names them. */
export interface Heads {
  all: string[];
  byAuthor: Map<string, string[]>;
}

export interface History {
  events: JournalEvent[];
  heads: Heads;
  /** Events whose change was not written to its end. */
  cutShort: JournalEvent[];
  /** Verdicts that count by the clock alone, against the order of their lines, because a link is missing. */
  inDoubt: Extract<JournalEvent, { type: 'verdict' }>[];
}

type Links = (event: JournalEvent) => JournalEvent[];

const AUTHOR_OF_TYPE: Partial<Record<Change['type'], string>> = {
  import: '@import',
  judgement: '@judge',
  rubric: '@judge',
};

/** Imports and a judge's answers bear the name of whoever started them, but lie in journals of their own. */
export const authorOf = ({ type, reviewer }: Pick<JournalEvent, 'type' | 'reviewer'>): string =>
  AUTHOR_OF_TYPE[type] ?? `by ${reviewer}`;

const byTime = (a: JournalEvent, b: JournalEvent): number => byCodePoint(a.time, b.time);

/**
 * Each event after those that it links to, and otherwise as early as `wanted` has it. Where links go in a circle,
 * `unblock` says which event goes first all the same.
 */
function inOrder(wanted: JournalEvent[], linksOf: Links, unblock = wanted): JournalEvent[] {
  const nodes = new Map(wanted.map((event, rank) => [event, { rank, waitsFor: 0, next: [] as JournalEvent[] }]));
  const nodeOf = (event: JournalEvent): { rank: number; waitsFor: number; next: JournalEvent[] } =>
    nodes.get(event) ?? { rank: 0, waitsFor: 0, next: [] };
  for (const event of wanted)
    for (const earlier of linksOf(event)) if (nodes.get(earlier)?.next.push(event)) nodeOf(event).waitsFor++;

  const placed = new Set<JournalEvent>();
  // The earliest is last, where it is cheap to take.
  const ready = wanted.filter((event) => !nodeOf(event).waitsFor).reverse();
  const blocked = unblock.toReversed();
  for (let event = ready.pop() ?? blocked.pop(); event; event = ready.pop() ?? blocked.pop()) {
    if (placed.has(event)) continue;
    placed.add(event);
    for (const later of nodeOf(event).next) {
      const node = nodeOf(later);
      if (!--node.waitsFor) ready.splice(ready.findLastIndex((other) => nodeOf(other).rank > node.rank) + 1, 0, later);
    }
  }
  return [...placed];
}

function withAncestors(events: JournalEvent[], linksOf: Links): Set<JournalEvent> {
  const found = new Set(events);
  for (const event of found) for (const earlier of linksOf(event)) found.add(earlier);
  return found;
}

function lastOf(events: JournalEvent[], linksOf: Links): string[] {
  const followed = new Set(events.flatMap(linksOf));
  return events.filter((event) => !followed.has(event)).map(({ id }) => id);
}

const toPrevious = (runs: Iterable<JournalEvent[]>): Map<JournalEvent, JournalEvent[]> =>
  new Map([...runs].flatMap((run) => run.slice(1).map((event, index) => [event, run.slice(index, index + 1)])));

function linksAmong(byId: Map<string, JournalEvent>, sorted: JournalEvent[]): { seen: Links; own: Links } {
  // Events of 0.1 name none, and follow each other by time.
  const dated = sorted.filter(({ after }) => !after);
  const [anyDated, ownDated] = [toPrevious([dated]), toPrevious(groupBy(dated, authorOf).values())];
  const named = (ids: string[] = []): JournalEvent[] => ids.flatMap((id) => byId.get(id) ?? []);
  return {
    seen: (event) => anyDated.get(event) ?? [...named(event.after), ...named(event.afterOwn)],
    own: (event) => ownDated.get(event) ?? named(event.afterOwn ?? event.after),
  };
}

/** One author's events. Where their links lead through others' events, those pass the link on, and their times are ignored. */
function inOwnOrder(events: JournalEvent[], linksOf: Links): JournalEvent[] {
  const own = new Set(events);
  const between = [...withAncestors(events, linksOf)].filter((event) => !own.has(event));
  return inOrder([...between, ...events], linksOf).filter((event) => own.has(event));
}

function verdictsInDoubt(byId: Map<string, JournalEvent>, ordered: JournalEvent[], linksOf: Links): History['inDoubt'] {
  const lacksLink = ({ after, afterOwn = after }: JournalEvent): boolean => !afterOwn?.every((id) => byId.has(id));
  const authors = new Set(ordered.filter(lacksLink).map(authorOf));
  const lastVerdicts = (events: JournalEvent[]): Map<string, History['inDoubt'][number]> =>
    new Map(
      events
        .filter((event) => event.type === 'verdict')
        .filter((event) => authors.has(authorOf(event)))
        .map((event) => [`${event.reviewer}\n${event.trial}`, event]),
    );
  const byLine = lastVerdicts([...byId.values()]);
  return [...lastVerdicts(ordered)].flatMap(([key, counted]) => {
    const lastLine = byLine.get(key) ?? counted;
    const isSettled =
      lastLine.verdict === counted.verdict || (counted.after && withAncestors([counted], linksOf).has(lastLine));
    return isSettled ? [] : [counted];
  });
}

/**
 * Puts events in the order in which they happened, whatever the order of their lines. Each comes after all that its
 * writer had seen. Between one author's events that knew nothing of each other, as on two git branches, that author's
 * clock decides and nobody else's.
 */
export function orderEvents(all: JournalEvent[]): History {
  const ids = new Set(all.map(({ id }) => id));
  const cutShort: JournalEvent[] = [];
  const byId = new Map<string, JournalEvent>();
  for (const event of all) {
    if (event.needs !== undefined && !ids.has(event.needs)) cutShort.push(event);
    else if (!byId.has(event.id)) byId.set(event.id, event);
  }
  const sorted = [...byId.values()].sort((a, b) => byTime(a, b) || (a.after && b.after ? byCodePoint(a.id, b.id) : 0));
  const { seen, own } = linksAmong(byId, sorted);
  const byAuthor = groupBy(sorted, authorOf);
  const causal = inOrder(sorted, seen);
  // Where links and the clock agree, which is nearly always, there is nothing to decide.
  const runs = [...groupBy(causal, authorOf)].map(([author, run]) => {
    const byClock = byAuthor.get(author) ?? [];
    return run.every((event, index) => event === byClock[index]) ? run : inOwnOrder(byClock, own);
  });
  const previous = toPrevious(runs);
  const events = inOrder(causal, (event) => [...seen(event), ...(previous.get(event) ?? [])], runs.flat());
  return {
    events,
    heads: {
      all: lastOf(events, seen),
      byAuthor: new Map([...byAuthor].map(([author, run]) => [author, lastOf(run, own)])),
    },
    cutShort,
    inDoubt: verdictsInDoubt(byId, events, seen),
  };
}
