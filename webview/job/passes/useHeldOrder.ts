import { useMemo, useRef } from 'preact/hooks';
import type { PassGroup } from '../../../src/protocol/views/passes';

/** Those of `held` in its order, and then the others in theirs. */
function inOrderOf<T>(held: T[], items: T[], keyOf: (item: T) => string): T[] {
  const places = new Map(held.map((item, place) => [keyOf(item), place]));
  const placeOf = (item: T): number => places.get(keyOf(item)) ?? held.length;
  return items.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** The tasks that the reviewer has reached keep their places and the order of their rows. Scans sort only those below. */
export function useHeldOrder(wanted: PassGroup[]): [PassGroup[], (reached: PassGroup) => void] {
  const held = useRef<PassGroup[]>([]);
  const groups = useMemo(
    () =>
      inOrderOf(held.current, wanted, ({ task }) => task).map((group, place) => {
        const before = place < held.current.length ? held.current.find(({ task }) => task === group.task) : undefined;
        return before ? { ...group, rows: inOrderOf(before.rows, group.rows, ({ trial }) => trial.address) } : group;
      }),
    [wanted],
  );
  const reach = (group: PassGroup): void => {
    held.current = groups.slice(0, Math.max(held.current.length, groups.indexOf(group) + 1));
  };
  return [groups, reach];
}
