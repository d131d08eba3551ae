import type { VNode } from 'preact';
import { useCallback, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Verdict } from '../../../src/core/review/vocabulary';
import type { GroupView } from '../../../src/protocol/views/job';
import type { AuditStage, PassesView, PassGroup, PassRow } from '../../../src/protocol/views/passes';
import type { Target } from '../../../src/protocol/views/trial';
import { ColourAhead } from '../../brief/Quoted';
import { Callout } from '../../controls/basics';
import { focusMainList, useKeys } from '../../controls/keys';
import { Split } from '../../controls/Split';
import { attempt, CASE_COPIED, toast } from '../../controls/Toast';
import { VirtualList, type ListHandle } from '../../controls/VirtualList';
import { useLatest } from '../../shared/hooks';
import { jobHost } from '../../shared/host';
import { PassesBar } from './PassesBar';
import { PassRowView } from './PassRowView';
import { Reading, VERDICT_KEYS } from './Reading';
import { TaskHead } from './TaskHead';
import { useBriefs } from './useBriefs';
import { useHeldOrder } from './useHeldOrder';
import { usePassMarks } from './usePassMarks';

/** A task's heading has no `row`. */
interface Line {
  group: PassGroup;
  row?: PassRow;
}

const NONE_LEFT = 'No ordinary pass of this task is left whose brief you have seen, or that is the same as one.';

export interface PassListProps {
  group: GroupView;
  selected: string;
  onSelect: (address: string) => void;
  /** Shows the trial over the list. */
  onOpen: (address: string, target?: Target) => void;
  isCovered: boolean;
  /** The passes whose whole trial has been shown. */
  opened: ReadonlySet<string>;
  /** Only the passes of this stage of the audit are listed. */
  stage: AuditStage | '';
  onStage: (stage: AuditStage | '') => void;
  /** Leads on to the next stage. */
  onDone: () => void;
}

/** The rows, the selected pass's brief, and the keys that act on it. */
export function PassList({
  view,
  stage,
  onStage,
  onDone,
  selected,
  onSelect,
  onOpen,
  isCovered,
  opened,
  tasksInView,
}: PassListProps & { view: PassesView; tasksInView: { current: string[] } }): VNode {
  const { isBlind } = view;
  const [groups, reach] = useHeldOrder(view.groups);
  const lines = useMemo(
    () => groups.flatMap((group): Line[] => [{ group }, ...group.rows.map((row) => ({ group, row }))]),
    [groups],
  );
  const marks = usePassMarks(groups);
  const list = useRef<ListHandle>(undefined);
  const indexOf = (address: string): number => lines.findIndex(({ row }) => row?.trial.address === address);
  const isOpen = (row: PassRow | undefined): boolean =>
    row !== undefined && (!row.trial.verdict || row.trial.isStale === true) && !marks.isPending(row.trial.address);
  const nextOpen = (from: number): number => lines.findIndex(({ row }, index) => index >= from && isOpen(row));
  // Coming back from a trial that is not in the list, the selection stays where it was.
  const before = useRef('');
  const at = [indexOf(selected), indexOf(before.current), nextOpen(0)].find((index) => index !== -1) ?? 1;
  const address = (before.current = lines[at]?.row?.trial.address ?? '');
  const near = [...new Set([at, at + 1, at + 2, at + 3, nextOpen(at + 1), at - 1, at - 2])].flatMap((index) => {
    const { group, row } = lines[index] ?? {};
    return group && row ? [{ group, row }] : [];
  });
  const briefs = useBriefs(near, view);
  const shown = useRef(new Set<string>()).current;
  const brief = briefs.get(address);
  useLayoutEffect(() => void (brief && !isCovered && shown.add(address)));
  const wasRead = ({ trial, sameAs }: PassRow, { rows }: PassGroup): boolean =>
    shown.has(trial.address) ||
    (sameAs !== undefined && rows.some((other) => other.sameAs === sameAs && shown.has(other.trial.address)));

  const isInViewAlready = useRef(false);
  const select = (index: number, isInView = false): void => {
    const row = lines[index]?.row;
    if (!row || index === at) return;
    isInViewAlready.current = isInView;
    onSelect(row.trial.address);
  };
  const move = (by: 1 | -1): void => select(lines[at + by]?.row ? at + by : at + 2 * by);
  const followScroll = (first: number, last: number): void => {
    const inView = lines.slice(first, last + 1).flatMap(({ row }, index) => (row ? first + index : []));
    // The row at the edge may be cut.
    select((at < first ? (inView[1] ?? inView[0]) : (inView.at(-2) ?? inView[0])) ?? at, true);
  };
  // A task's first pass brings the heading with it, and the next line stays in view as what is coming.
  const reveal = useLatest(() =>
    list.current?.reveal(lines[at - 1]?.row ? at : at - 1, Math.min(at + 1, lines.length - 1)),
  );
  useLayoutEffect(() => {
    if (!isInViewAlready.current) reveal.current();
    isInViewAlready.current = false;
  }, [address, reveal]);
  useLayoutEffect(() => void (isCovered || !document.hasFocus() || focusMainList()), [isCovered]);

  const decide = (rows: PassRow[], verdict: Verdict, from: number, isBulk = false): void => {
    const addresses = rows.map(({ trial }) => trial.address);
    void marks
      .mark(
        addresses,
        verdict,
        isBulk,
        !isBulk && opened.has(address) ? 'trial' : isBulk || shown.has(address) ? 'brief' : 'summary',
      )
      .then((count) => count === 0 && toast(NONE_LEFT));
    select(nextOpen(from) === -1 ? from : nextOpen(from));
  };
  const clearTheRest = (_: PassRow, group: PassGroup): void => {
    const ordinary = group.rows.filter((row) => row.isOrdinary && wasRead(row, group));
    if (isBlind || !ordinary.length) toast(isBlind ? 'Blind mode hides which passes are ordinary.' : NONE_LEFT);
    else decide(ordinary, 'clean', lines.findIndex((line) => line.group === group) + 1, true);
  };
  // A key acts on no row that is out of view. It brings the row back.
  const withRow = (act: (row: PassRow, group: PassGroup) => void) => (): void => {
    const { row, group } = lines[at] ?? {};
    if (row && group && list.current?.isInView(at)) return act(row, group);
    reveal.current();
    toast('The selected pass was out of view, so nothing was done.');
  };
  useKeys(
    {
      ...Object.fromEntries(
        Object.entries(VERDICT_KEYS).map(([key, verdict]) => [key, withRow((row) => decide([row], verdict, at))]),
      ),
      ...{ j: () => move(1), ArrowDown: () => move(1), k: () => move(-1), ArrowUp: () => move(-1) },
      C: withRow(clearTheRest),
      y: withRow(({ trial }) => attempt(jobHost.copyCase({ trial: trial.address }).then(() => toast(CASE_COPIED)))),
      z: () => marks.undo((addresses) => onSelect(addresses.find((each) => indexOf(each) !== -1) ?? address)),
      Enter: withRow(({ trial }) => onOpen(trial.address)),
    },
    !isCovered,
  );

  const keyOf = useCallback(
    (index: number) => lines[index]?.row?.trial.address ?? lines[index]?.group.task ?? '',
    [lines],
  );

  const rows = (
    <VirtualList
      label="Passes"
      class="passes"
      count={lines.length}
      keyOf={keyOf}
      estimate={(index) => (lines[index]?.row ? 24 : 32)}
      overscan={12}
      handle={list}
      selected={[at, at]}
      onScrolledAway={followScroll}
      onRange={(top, bottom) => {
        tasksInView.current = [...new Set(lines.slice(top, bottom + 1).map(({ group }) => group.task))];
        if (lines[bottom]) reach(lines[bottom].group);
      }}
    >
      {(index) => {
        const { group, row } = lines[index] as Line;
        if (!row) return <TaskHead group={group} />;
        const first = group.rows.find(({ sameAs }) => sameAs !== undefined && sameAs === row.sameAs);
        return (
          <PassRowView
            row={row}
            twin={first === row ? undefined : first}
            isSelected={index === at}
            onSelect={() => select(index, true)}
            onOpen={() => onOpen(row.trial.address)}
          />
        );
      }}
    </VirtualList>
  );
  const [current] = near;
  const reading = current && (
    <Reading
      {...current}
      {...{ brief, shown, marks }}
      isActive={!isCovered}
      onOpen={(target) => onOpen(address, target)}
      onVerdict={(verdict) => decide([current.row], verdict, at)}
    />
  );

  return (
    <>
      <PassesBar
        rows={groups.flatMap((group) => group.rows)}
        status={isCovered ? undefined : marks.status}
        {...{ stage, onStage, onDone }}
      />
      {isBlind && (
        <Callout>
          Blind mode hides signals, other verdicts and which passes stand out, until your verdict on each is in.
        </Callout>
      )}
      <Split name="passesSplit" usual={30} first={rows} second={reading} />
      {near
        .slice(1)
        .flatMap(({ row: { trial } }) =>
          briefs
            .get(trial.address)
            ?.excerpts.map((excerpt, index) => <ColourAhead key={`${trial.address} ${index}`} excerpt={excerpt} />),
        )}
    </>
  );
}
