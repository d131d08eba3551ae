import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatCount } from '../../../src/core/base/text/format';
import { Button } from '../../controls/basics';
import { QueryField } from '../../controls/QueryField';
import { focusMainList } from '../../controls/keys';
import { hint, runCommand, useCommands } from '../commands';
import type { Find } from './useFind';

export function FindButton(): VNode {
  return <Button icon="search" label={hint('find')} onClick={() => runCommand('find')} />;
}

export interface FindProps {
  /** Undefined while Find is closed. */
  query: string | undefined;
  onQuery: (query: string | undefined) => void;
  find: Find;
}

export function FindBox({ query, onQuery, find }: FindProps): VNode | null {
  const [focusCount, setFocusCount] = useState(0);
  useCommands({
    find: () => {
      onQuery(query ?? '');
      setFocusCount(focusCount + 1);
    },
  });
  const onClose = (): void => {
    onQuery(undefined);
    focusMainList();
  };
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (!focusCount) return;
    input.current?.focus();
    input.current?.select();
  }, [focusCount]);
  if (query === undefined) return null;
  return (
    <div class="bar find" role="search">
      <QueryField
        inputRef={input}
        label="Find in trajectory"
        placeholder="Find in steps, tests and logs"
        value={query}
        onInput={onQuery}
        onEnter={(isBackwards) => find.move(isBackwards ? -1 : 1)}
        onEscape={onClose}
      />
      <span class="find-count" role="status">
        {find.total === undefined
          ? ''
          : find.total
            ? `${formatCount(find.position + 1)} of ${formatCount(find.total)}`
            : 'No results'}
      </span>
      <Button
        icon="arrow-up"
        label="Previous match (Shift+Enter)"
        disabled={!find.total}
        onClick={() => find.move(-1)}
      />
      <Button icon="arrow-down" label="Next match (Enter)" disabled={!find.total} onClick={() => find.move(1)} />
      <Button icon="close" label="Close (Escape)" onClick={onClose} />
    </div>
  );
}
