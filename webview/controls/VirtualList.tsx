import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
  type VirtualizerOptions,
} from '@tanstack/virtual-core';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useReducer, useRef, useState } from 'preact/hooks';
import { scrollDistance, usesKey } from './scrollKeys';

export interface ListHandle {
  isInView(first: number, last?: number): boolean;
  /** Scrolls only if these rows are not all in view. */
  reveal(first: number, last?: number, align?: 'start' | 'auto' | 'center'): void;
  /** Scrolls even if the row seems to be in view, and keeps to it while the rows around it are measured. */
  scrollTo(index: number, align: 'start' | 'auto' | 'center'): void;
}

interface Props {
  label: string;
  class?: string;
  count: number;
  estimate: (index: number) => number;
  /** A new function makes the list lay its rows out again. */
  keyOf?: (index: number) => string | number;
  overscan?: number;
  handle?: { current: ListHandle | undefined };
  /** The rows that are mounted. */
  onRange?: (first: number, last: number) => void;
  /** The first and last row of what keys act on. It is brought back into view, unless the user scrolled it out. */
  selected?: [number, number];
  /** The user has scrolled the selection out of view, and these rows into it. */
  onScrolledAway?: (first: number, last: number) => void;
  children: (index: number) => ComponentChildren;
}

const OVERSCAN_AFTER_MS = 50;
/** A row that shows less than this is not in view. */
const SLIVER_PX = 16;

const byIndex = (index: number): number => index;

export function VirtualList({
  label,
  class: className = '',
  count,
  estimate,
  keyOf = byIndex,
  overscan = 3,
  handle,
  onRange,
  selected,
  onScrolledAway,
  children,
}: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [, rerender] = useReducer((renders: number) => renders + 1, 0);
  // Rows out of view wait until the first ones are painted.
  const [isPainted, setPainted] = useState(false);
  useEffect(() => {
    // Preact runs an effect early when its component renders again, as this one does before it is painted.
    const timer = setTimeout(() => setPainted(true), OVERSCAN_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  const options: VirtualizerOptions<HTMLDivElement, HTMLDivElement> = {
    count,
    overscan: isPainted ? overscan : 0,
    estimateSize: estimate,
    getItemKey: keyOf,
    getScrollElement: () => scroller.current,
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
    initialRect: { width: window.innerWidth / 2, height: window.innerHeight / 2 },
    onChange: () => rerender(undefined),
  };
  const [list] = useState(() => new Virtualizer(options));
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), [list]);
  useLayoutEffect(() => list._willUpdate());

  const isUserScrolling = useRef(false);
  const onUserInput = (): void => void (isUserScrolling.current = true);
  const rowsInView = (): [number, number] | undefined => {
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
    const top = list.getVirtualItemForOffset(scrollTop + SLIVER_PX);
    const bottom = list.getVirtualItemForOffset(scrollTop + clientHeight - SLIVER_PX);
    return top && bottom && clientHeight > 2 * SLIVER_PX ? [top.index, bottom.index] : undefined;
  };
  const isInView: ListHandle['isInView'] = (first, last = first) => {
    const [top = Infinity, bottom = 0] = rowsInView() ?? [];
    return last >= top && first <= bottom;
  };
  // The browser's own scrolling glides, and the next key would act on a row that is about to leave.
  const onKeyDown = (event: KeyboardEvent): void => {
    const element = scroller.current;
    const distance = element && !usesKey(event) ? scrollDistance(event, element) : undefined;
    if (!element || distance === undefined) return;
    event.preventDefault();
    // VS Code would act on it too.
    event.stopPropagation();
    onUserInput();
    element.scrollTop += distance;
    element.dispatchEvent(new Event('scroll'));
  };

  const scrollTo: ListHandle['scrollTo'] = (index, align) => {
    isUserScrolling.current = false;
    list.scrollToIndex(index, { align });
    // The scroll event comes a frame later. Without this, that frame would show the old rows.
    scroller.current?.dispatchEvent(new Event('scroll'));
  };
  if (handle) {
    handle.current = {
      isInView,
      scrollTo,
      reveal(first, last = first, align = 'start') {
        isUserScrolling.current = false;
        const [top, bottom] = [list.measurementsCache[first]?.start, list.measurementsCache[last]?.end];
        const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {};
        if (top !== undefined && bottom !== undefined && top >= scrollTop && bottom <= scrollTop + clientHeight) return;
        scrollTo(first, align);
      },
    };
  }
  function keepSelectionInView(): void {
    const rows = rowsInView();
    if (!selected || !rows || selected[0] >= count || isInView(...selected)) return;
    if (isUserScrolling.current) onScrolledAway?.(...rows);
    else list.scrollToIndex(selected[0], { align: 'start' });
  }
  // Rows are measured, and the list changes its height, long after they were scrolled to.
  useLayoutEffect(keepSelectionInView);

  const items = list.getVirtualItems();
  const [first, last] = [items[0]?.index, items.at(-1)?.index];
  useLayoutEffect(() => {
    if (first !== undefined && last !== undefined) onRange?.(first, last);
  }, [first, last, onRange]);

  return (
    <div
      ref={scroller}
      class={`virtual ${className}`}
      tabIndex={0}
      role="region"
      aria-label={label}
      onKeyDown={onKeyDown}
      onWheel={onUserInput}
      onPointerDown={onUserInput}
      onScroll={() => isUserScrolling.current && keepSelectionInView()}
    >
      <div style={{ height: `${list.getTotalSize()}px` }}>
        {items.map(({ index, key, start }) => (
          <div key={key} data-index={index} ref={list.measureElement} class="virtual-row" style={{ top: `${start}px` }}>
            {children(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
