import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { LogPlace, StepPlace, TestPlace } from '../../src/protocol/views/trial';
import { useTrial } from './context';

/** One occurrence of a text, counted from the start of its place. */
export type Match<Place = StepPlace> = Place & { query: string; occurrence: number };
export type SideMatch = Match<LogPlace> | Match<TestPlace>;

let current: { trial: string; match: SideMatch } | undefined;
const listeners = new Set<() => void>();

/** Tells the tests and the logs where Find is. It is apart from the trial's state, so that only they redraw. */
export function pointAt(trial: string, match: SideMatch | undefined): void {
  if (!match && !current) return;
  current = match && { trial, match };
  for (const listener of listeners) listener();
}

export function usePointed(): SideMatch | undefined {
  const { trial } = useTrial();
  const [seen, setSeen] = useState(current);
  useEffect(() => {
    const update = (): void => setSeen(current);
    update();
    listeners.add(update);
    return () => void listeners.delete(update);
  }, []);
  return seen?.trial === trial ? seen.match : undefined;
}

/** The place in a log that Find is on. Until Find goes to one, it is the search hit that the trial was opened at. */
export function useLogMatch(): Match<LogPlace> | undefined {
  const { target } = useTrial().view;
  const pointed = usePointed();
  const opened = useMemo(() => target?.log && { ...target.log, query: target.find ?? '', occurrence: 0 }, [target]);
  const wasUsed = useRef(false);
  wasUsed.current ||= pointed !== undefined;
  if (pointed) return 'file' in pointed ? pointed : undefined;
  return wasUsed.current ? undefined : opened;
}
