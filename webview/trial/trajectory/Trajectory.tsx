import type { VNode } from 'preact';
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { plainText } from '../../../src/core/base/text/terminal';
import { Callout, Empty } from '../../controls/basics';
import { VirtualList, type ListHandle } from '../../controls/VirtualList';
import { useSaved } from '../../shared/hooks';
import { useCommands } from '../commands';
import { useTrial, type Cursor } from '../context';
import type { Folds } from './Field';
import { NoTrajectory } from './NoTrajectory';
import { buildRows, rowAt, type RowKind } from './rows';
import { estimateRow, StepRow } from './StepRow';
import { Toolbar } from './Toolbar';
import { useFind } from './useFind';
import { useStepPages } from './useStepPages';

interface Props {
  cursor: Cursor;
  onCursor: (cursor: Cursor) => void;
}

function useSwitches(): { isOn: (name: string) => boolean; flip: (name: string) => void } {
  const [on, setOn] = useState(new Set<string>());
  return {
    isOn: (name) => on.has(name),
    flip: (name) => setOn(new Set(on.has(name) ? [...on].filter((other) => other !== name) : [...on, name])),
  };
}

function useFolds(): Omit<Folds, 'match'> & { toggleStep(step: number): void } {
  const { isOn, flip } = useSwitches();
  return {
    // A step's own switch turns each of its fields the other way.
    isOpen: (step, field) => isOn(`${step} ${field}`) !== isOn(String(step)),
    toggle: (step, field) => flip(`${step} ${field}`),
    toggleStep: (step) => flip(String(step)),
  };
}

function Steps({ cursor, onCursor }: Props): VNode {
  const { view, steps, goTo, deeds } = useTrial();
  const [outline, setOutline] = useSaved('outline', false);
  const [kinds, setKinds] = useSaved<RowKind[]>('deedKinds', []);
  const [unfoldedCopies, setUnfoldedCopies] = useState(false);
  const [query, setQuery] = useState(view.target?.log ? undefined : view.target?.find);
  const [noteAt, setNoteAt] = useState<number>();
  const list = useRef<ListHandle>(undefined);
  const { loaded, want } = useStepPages(view);
  const find = useFind(query ?? '', cursor.step, ({ step, field }) => {
    setOutline(false);
    if (steps.skeleton.special[step]?.copied) setUnfoldedCopies(true);
    goTo(step, /^\d/.test(field) ? parseInt(field) : -1);
  });
  const folds = { ...useFolds(), match: find.current };
  const openedLines = useSwitches();
  const layout = useMemo(() => ({ outline, kinds, showsCopied: unfoldedCopies }), [outline, kinds, unfoldedCopies]);
  // Without a filter, the rows stay as they are when the deeds arrive.
  const filterBy = outline && kinds.length ? deeds : undefined;
  const rows = useMemo(() => buildRows(steps.skeleton, layout, filterBy), [steps, layout, filterBy]);
  const keyOf = useCallback(
    (index: number) => `${rows[index]?.step ?? ''} ${rows[index]?.part ?? ''} ${rows[index]?.folded ?? ''}`,
    [rows],
  );
  const current = rowAt(rows, cursor.step, cursor.part);

  const endOfStep = outline ? current : Math.max(current, rowAt(rows, cursor.step + 1) - 1);

  const shownRows = useRef(rows);
  useLayoutEffect(() => {
    const last = cursor.part === undefined ? endOfStep : current;
    const isNewLayout = shownRows.current !== rows;
    shownRows.current = rows;
    if ((cursor.scroll || isNewLayout) && rows[current])
      list.current?.reveal(current, last, outline ? (isNewLayout ? 'center' : 'auto') : 'start');
  }, [cursor, current, endOfStep, rows, outline]);

  // A far jump lands among placeholders. Their steps are of other heights, and would push this one out of view.
  const awaited = useRef<Cursor>(undefined);
  const hasArrived = loaded.has(cursor.step);
  useLayoutEffect(() => {
    if (hasArrived && awaited.current === cursor && cursor.scroll && !outline) list.current?.scrollTo(current, 'start');
    awaited.current = hasArrived ? undefined : cursor;
  }, [hasArrived, cursor, current, outline]);

  const onRange = useCallback(
    (first: number, last: number) => {
      const around = (reach: number): number[] =>
        rows.slice(Math.max(0, first - reach), last + 1 + reach).map(({ step }) => step);
      want(around(outline ? 20 : 12), around(outline ? 60 : 40));
    },
    [rows, outline, want],
  );

  const startOfStep = outline ? current : rowAt(rows, cursor.step);
  const followScroll = (first: number, last: number): void => {
    const row = rows[endOfStep < first ? first : last];
    if (row) onCursor({ step: row.step, part: outline ? row.part : undefined, scroll: false });
  };

  const move = (by: 1 | -1): void => {
    const here = rows[current];
    const isOnRow = here !== undefined && here.step <= cursor.step;
    const nextIndex = outline
      ? current + (by === 1 && !isOnRow ? 0 : by)
      : by === 1
        ? rowAt(rows, (here?.step ?? 0) + (here?.folded ?? 1))
        : rowAt(rows, here?.step ?? 0) - 1;
    const next = rows[nextIndex];
    if (next) goTo(next.step, outline ? next.part : undefined);
  };
  const openStep = (): void => {
    if (rows[current]?.folded) setUnfoldedCopies(true);
    else if (outline) {
      openedLines.flip(keyOf(current));
      // The row's new height is known a frame later.
      requestAnimationFrame(() => setTimeout(() => list.current?.reveal(current)));
    } else folds.toggleStep(cursor.step);
  };
  useCommands({
    nextStep: () => move(1),
    previousStep: () => move(-1),
    toggleOutline: () => setOutline(!outline),
    expandStep: openStep,
    addNote: () => {
      setOutline(false);
      if (rows[current]?.folded) setUnfoldedCopies(true);
      goTo(cursor.step, -1);
      setNoteAt(cursor.step);
    },
  });

  const position = `step ${plainText(steps.label(steps.ref(cursor.step)))}`;
  return (
    <>
      <Toolbar layout={layout} onKinds={setKinds} query={query} onQuery={setQuery} find={find} position={position} />
      <span
        class="only-read-out"
        role="status"
      >{`${position}: ${loaded.get(cursor.step)?.parts[Math.max(0, cursor.part ?? 0)]?.line ?? loaded.get(cursor.step)?.line ?? ''}`}</span>
      {view.gaps.length > 0 && (
        <Callout kind="warning">
          Part of the run is missing. {plainText(view.gaps[0] ?? '')}
          {view.gaps.length > 1 && ' The Run tab lists the rest.'}
        </Callout>
      )}
      {!rows.length && <Empty icon="filter" title="No action of these kinds" />}
      <VirtualList
        key={String(outline)}
        label="Steps"
        class="steps"
        count={rows.length}
        keyOf={keyOf}
        estimate={(index) => estimateRow(rows[index], outline)}
        overscan={outline ? 10 : 3}
        handle={list}
        onRange={onRange}
        selected={[startOfStep, endOfStep]}
        onScrolledAway={followScroll}
      >
        {(index) => {
          const row = rows[index];
          if (!row) return null;
          const isSelected =
            outline || row.folded ? index === current && row.step <= cursor.step : row.step === cursor.step;
          const select = (): void => {
            if (!isSelected) onCursor({ step: row.step, part: outline ? row.part : undefined, scroll: false });
          };
          const open = (): void => (row.folded ? setUnfoldedCopies(true) : setOutline(false));
          const isFirst = rows[index - 1]?.step !== row.step;
          return (
            <StepRow
              row={row}
              step={loaded.get(row.step)}
              outline={outline && !openedLines.isOn(keyOf(index))}
              isFirst={isFirst}
              isSelected={isSelected}
              isWritingNote={noteAt === row.step}
              folds={folds}
              onSelect={select}
              onOpen={open}
              onNoteDone={() => setNoteAt(undefined)}
            />
          );
        }}
      </VirtualList>
    </>
  );
}

export function Trajectory(props: Props): VNode {
  return useTrial().steps.length ? <Steps {...props} /> : <NoTrajectory />;
}
