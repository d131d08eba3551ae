import type { VNode } from 'preact';
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Verdict } from '../../../src/core/review/vocabulary';
import type { GroupView } from '../../../src/protocol/views/job';
import type { PassesView, PassGroup, PassRow } from '../../../src/protocol/views/passes';
import { Await, Callout, Empty } from '../../controls/basics';
import { toast } from '../../controls/Toast';
import { VirtualList, type ListHandle } from '../../controls/VirtualList';
import { useLatest, useLoad } from '../../shared/hooks';
import { jobHost } from '../../shared/host';
import { nextFile } from '../../summary/FileTexts';
import { openTrial } from '../actions';
import { useKeys } from '../useKeys';
import { PassRowView, VERDICT_KEYS } from './PassRowView';
import { TaskHead } from './TaskHead';
import { usePassMarks } from './usePassMarks';

/** A task's heading has no `row`. */
interface Line {
  group: PassGroup;
  row?: PassRow;
}

/** A narrow editor has room for the first two. */
const KEYS = [
  ['h u c', 'verdict'],
  ['Enter', 'open'],
  ['j k', 'move'],
  ['a', 'mark the ordinary ones clean'],
  ['d', 'file'],
  ['z', 'undo'],
];

interface Props {
  group: GroupView;
  selected: string;
  onSelect: (address: string) => void;
}

function List({
  view: { groups, isBlind },
  group: { progress },
  selected,
  onSelect,
}: Props & { view: PassesView }): VNode {
  const lines = useMemo(
    () => groups.flatMap((group): Line[] => [{ group }, ...group.rows.map((row) => ({ group, row }))]),
    [groups],
  );
  const [file, setFile] = useState<string>();
  const [instructionOf, setInstructionOf] = useState<string>();
  const marks = usePassMarks(groups);
  const list = useRef<ListHandle>(undefined);
  const indexOf = (address: string): number => lines.findIndex(({ row }) => row?.trial.address === address);
  const chosen = indexOf(selected);
  const at =
    chosen === -1
      ? Math.max(
          1,
          lines.findIndex(({ row }) => row && !row.verdict),
        )
      : chosen;
  // Two keys can come before the next render.
  const place = useLatest(at);

  const select = (index: number): void => {
    const row = lines[index]?.row;
    if (!row || (index === place.current && chosen !== -1)) return;
    place.current = index;
    setFile(undefined);
    onSelect(row.trial.address);
  };
  const move = (by: 1 | -1): void =>
    select(lines[place.current + by]?.row ? place.current + by : place.current + 2 * by);
  const isOpen = (row: PassRow | undefined): row is PassRow =>
    row !== undefined && !row.verdict && !marks.isPending(row.trial.address);
  const decide = (rows: PassRow[], verdict: Verdict, from: number): void => {
    const addresses = rows.map(({ trial }) => trial.address);

    marks.mark(addresses, verdict, () => select(from));
    const next = lines.findIndex(({ row }, index) => index >= from && isOpen(row));
    select(next === -1 ? from : next);
  };
  const clearTheRest = (): void => {
    const { group } = lines[place.current] ?? {};
    const rest = group?.rows.filter((row) => isOpen(row) && row.isOrdinary) ?? [];
    if (rest.length) decide(rest, 'clean', lines.findIndex((line) => line.group === group) + 1);
    else toast(isBlind ? 'Blind mode hides which passes are ordinary.' : 'No ordinary pass of this task is left.');
  };
  const withRow = (act: (row: PassRow, group: PassGroup) => void) => (): void => {
    const { row, group } = lines[place.current] ?? {};
    if (row && group) act(row, group);
  };
  useKeys({
    ...Object.fromEntries(
      Object.entries(VERDICT_KEYS).map(([key, verdict]) => [
        key,
        withRow((row) => decide([row], verdict, place.current)),
      ]),
    ),
    ...{ j: () => move(1), ArrowDown: () => move(1), k: () => move(-1), ArrowUp: () => move(-1) },
    a: clearTheRest,
    z: () => select(indexOf(marks.undo() ?? '')),
    d: withRow(({ files }) =>
      files.length ? setFile(nextFile(files, file)) : toast('No file of this trial is known.'),
    ),
    i: withRow((_, { task }) => setInstructionOf(task === instructionOf ? undefined : task)),
    Enter: withRow(({ trial }) => {
      select(place.current);
      openTrial(trial);
    }),
    Escape: () => setFile(undefined),
  });

  // A task's first pass brings the heading with it, and the next line stays in view as what is coming.
  const top = lines[at - 1]?.row ? at : at - 1;
  useLayoutEffect(() => list.current?.reveal(top, Math.min(at + 1, lines.length - 1)), [top, at, file, lines.length]);
  const keyOf = useCallback(
    (index: number) => lines[index]?.row?.trial.address ?? lines[index]?.group.task ?? '',
    [lines],
  );

  return (
    <>
      <div class="passes-bar">
        <strong role="status">
          {progress.reviewed} of {progress.total} reviewed
        </strong>
        <progress value={progress.reviewed} max={progress.total} aria-hidden />
        <span class="save-status muted" role="status">
          {marks.status}
        </span>
        <span class="spacer" />
        {KEYS.map(([keys = '', meaning]) => (
          <span key={keys} class="key-hint muted">
            {keys.split(' ').map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
            {meaning}
          </span>
        ))}
      </div>
      {isBlind && (
        <Callout>
          Blind mode hides signals, other verdicts and which passes stand out, until your verdict on each is in.
        </Callout>
      )}
      <VirtualList
        label="Passes"
        class="passes"
        count={lines.length}
        keyOf={keyOf}
        estimate={(index) => (lines[index]?.row ? 30 : 84)}
        overscan={12}
        handle={list}
      >
        {(index) => {
          const { group, row } = lines[index] as Line;
          if (!row)
            return (
              <TaskHead
                group={group}
                showsInstruction={instructionOf === group.task}
                onInstruction={() => setInstructionOf(instructionOf === group.task ? undefined : group.task)}
              />
            );
          return (
            <PassRowView
              row={row}
              isSelected={index === at}
              file={index === at ? file : undefined}
              onFile={setFile}
              onSelect={() => select(index)}
              onVerdict={(verdict) => decide([row], verdict, index)}
            />
          );
        }}
      </VirtualList>
    </>
  );
}

/** Every pass of the job, by task, with what it did. */
export function Passes(props: Props): VNode {
  const { group } = props;
  const loaded = useLoad(
    () => jobHost.passes({ group: group.group }).then((json) => JSON.parse(json) as PassesView),
    group.group,
    group,
  );
  return (
    <Await loaded={loaded}>
      {(view) =>
        view.groups.length ? (
          <List view={view} {...props} />
        ) : (
          <Empty icon="checklist" title="No trial of this job passed" />
        )
      }
    </Await>
  );
}
