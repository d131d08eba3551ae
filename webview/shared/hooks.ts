import type { RefObject } from 'preact';
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Notice } from '../../src/protocol/messages';
import { messageOf, onNotice, saved } from './host';

/** For a listener that is added once and must see the latest render. */
export function useLatest<T>(value: T): { current: T } {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

export function useNotice<Type extends Notice['type']>(
  type: Type,
  handle: (notice: Extract<Notice, { type: Type }>) => void,
): void {
  const latest = useLatest(handle);
  useLayoutEffect(
    () => onNotice((notice) => notice.type === type && latest.current(notice as Extract<Notice, { type: Type }>)),
    [type, latest],
  );
}

/** Counts the notices of a type, to be used as a dependency. */
export function useRevision(type: Notice['type']): number {
  const [revision, setRevision] = useState(0);
  useNotice(type, () => setRevision((count) => count + 1));
  return revision;
}

export interface Loaded<T> {
  data?: T;
  error?: string;
}

/**
 * Loads when `key` changes. A new `revision` loads again, and keeps the old answer on screen meanwhile. Revisions that
 * come during a load are served by one more.
 */
export function useLoad<T>(load: () => Promise<T> | undefined, key: unknown, revision: unknown = 0): Loaded<T> {
  const [state, setState] = useState<Loaded<T> & { key?: unknown }>({});
  const latest = useLatest(load);
  const underWay = useRef<{ key: unknown; done: Promise<void> }>(undefined);
  useEffect(() => {
    let isCurrent = true;
    const start = (): void => {
      const done =
        isCurrent &&
        latest
          .current()
          ?.then(
            (data): Loaded<T> => ({ data }),
            (error: unknown): Loaded<T> => ({ error: messageOf(error) }),
          )
          .then((loaded) => {
            if (underWay.current?.done === done) underWay.current = undefined;
            if (isCurrent) setState({ ...loaded, key });
          });
      if (done) underWay.current = { key, done };
    };
    if (underWay.current && underWay.current.key === key) void underWay.current.done.then(start);
    else start();
    return () => void (isCurrent = false);
  }, [key, revision, latest]);
  return state.key === key ? state : {};
}

/** State that survives a reload of the window and a change of trial. */
export function useSaved<T>(key: string, fallback: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => saved.get(key, fallback));
  const save = useCallback(
    (next: T) => {
      saved.set(key, next);
      setValue(next);
    },
    [key],
  );
  return [value, save];
}

export function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(window.innerWidth);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && setWidth(entry.contentRect.width));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

/** Focuses an element as it appears, before the next key can arrive. */
export function useFocusOnMount<T extends HTMLElement>(): RefObject<T | null> {
  const element = useRef<T>(null);
  useLayoutEffect(() => element.current?.focus(), []);
  return element;
}
