import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { plural } from '../../../src/core/base/text/format';
import type { LogView } from '../../../src/protocol/views/trial';
import { Button } from '../../controls/basics';
import { attempt } from '../../controls/Toast';
import { VirtualList, type ListHandle } from '../../controls/VirtualList';
import { classes } from '../../shared/classes';
import { useLoad } from '../../shared/hooks';
import { trialHost } from '../../shared/host';
import { Output } from '../../text/Code';
import { CurrentMatch } from '../../text/CurrentMatch';
import { useTrial } from '../context';
import type { Match } from '../pointing';

const LINE_HEIGHT = 18;

export function OpenFileButton({ file, line }: { file: string; line?: number }): VNode {
  const { trial } = useTrial();
  return (
    <Button
      icon="go-to-file"
      label="Open in an editor"
      onClick={() => attempt(trialHost.openFile({ trial, file, line }))}
    />
  );
}

/** A line to land on, or an occurrence of a text from that line on. */
export type LogTarget = { line: number } | Match<{ line: number }>;

function BlockText({ log, index, target }: { log: LogView; index: number; target?: LogTarget }): VNode {
  const element = useRef<HTMLDivElement>(null);
  const { trial } = useTrial();
  const { text, lines = 1, firstLine = 0 } = log.blocks[index] ?? {};
  const loaded = useLoad(
    () => (text === undefined ? trialHost.logBlock({ trial, file: log.file, block: index }) : undefined),
    index,
  );
  const shown = text ?? loaded.data ?? loaded.error;
  if (shown === undefined) return <div style={{ height: `${lines * LINE_HEIGHT}px` }} />;
  return (
    <div ref={element}>
      <Output text={`${shown}\n`} />
      {target && 'query' in target && (
        <CurrentMatch
          within={element}
          match={target}
          occurrence={target.occurrence}
          fromLine={target.line - firstLine}
        />
      )}
    </div>
  );
}

/** A log of any length, with set-up output folded. It lands on `target`, or else on the first failure. */
export function Log({
  log,
  label,
  target,
  isVerifier,
}: {
  log: LogView;
  label: string;
  target?: LogTarget;
  isVerifier?: boolean;
}): VNode {
  const list = useRef<ListHandle>(undefined);
  const box = useRef<HTMLDivElement>(null);
  const [unfolded, setUnfolded] = useState(new Set<number>());
  const wasAsked = useRef(false);
  wasAsked.current ||= target !== undefined;
  // Closing Find leaves the log where it is.
  const line = target?.line ?? (wasAsked.current ? undefined : log.landing);
  const landing = line === undefined ? -1 : log.blocks.findLastIndex(({ firstLine }) => firstLine <= line);
  useLayoutEffect(() => {
    if (landing > 0 || target) list.current?.reveal(landing);
    if (target) box.current?.scrollIntoView({ block: 'nearest' });
  }, [landing, target]);
  const toggle = (index: number): void =>
    setUnfolded(new Set(unfolded.has(index) ? [...unfolded].filter((other) => other !== index) : [...unfolded, index]));
  if (!log.blocks.length) return <p class="muted padded">The log is empty.</p>;
  return (
    <div ref={box} class="fills" data-source={isVerifier ? 'verifier' : undefined} data-file={log.file}>
      <VirtualList
        label={label}
        class="log"
        count={log.blocks.length}
        estimate={(index) => (log.blocks[index]?.noise ? 24 : (log.blocks[index]?.lines ?? 1) * LINE_HEIGHT)}
        overscan={1}
        handle={list}
      >
        {(index) => {
          const { noise, lines = 0 } = log.blocks[index] ?? {};
          const isOpen = !noise || unfolded.has(index) || (index === landing && target !== undefined);
          return (
            <div class={classes('log-block', index === landing && !(target && 'query' in target) && 'landing')}>
              {noise && (
                <Button kind="link" icon={isOpen ? 'chevron-down' : 'chevron-right'} onClick={() => toggle(index)}>
                  Set-up output ({plural(lines, 'line')})
                </Button>
              )}
              {isOpen && <BlockText log={log} index={index} target={index === landing ? target : undefined} />}
            </div>
          );
        }}
      </VirtualList>
    </div>
  );
}
