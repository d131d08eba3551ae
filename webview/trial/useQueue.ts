import { useEffect, useRef } from 'preact/hooks';
import type { TrialView } from '../../src/protocol/views/trial';
import { toast } from '../controls/Toast';
import { forgetHeldInput, holdInput } from '../shared/heldInput';
import { useNotice, useRevision } from '../shared/hooks';
import { messageOf, saved, trialHost } from '../shared/host';
import { useCommands } from './commands';

/** The trial on screen gets its own data first. */
const PEEK_AFTER_MS = 80;

/** Moves through the queue. The next trial is painted from a copy read ahead, and keys wait until it is confirmed. */
export function useQueue(view: TrialView | undefined, show: (view: TrialView) => void): void {
  const ahead = useRef<{ of: TrialView; next: TrialView | null }>(undefined);
  const changes = useRevision('changed');
  useEffect(() => {
    if (!view) return undefined;
    const keep = (next: TrialView | null): unknown => (ahead.current = { of: view, next });
    // Opening it for real will say what is wrong.
    const timer = setTimeout(
      () => void trialHost.peek({ trial: view.address }).then(keep, () => keep(null)),
      PEEK_AFTER_MS,
    );
    return () => clearTimeout(timer);
  }, [view, changes]);

  // New settings can hide what the copy shows.
  useNotice('taskChanged', () => (ahead.current = undefined));

  // A trial that the reviewer clicks overtakes a move, and the keys that were meant for that move's trial.
  const moves = useRef(0);
  useNotice('leaving', () => {
    moves.current++;
    forgetHeldInput();
    holdInput();
  });
  useNotice('show', (notice) => {
    if (notice.view) show(notice.view);
    if (notice.view) saved.set('hasMoved', true);
    holdInput()(notice.view !== undefined);
  });

  const go = async (direction: 1 | -1): Promise<void> => {
    if (!view) return;
    const release = holdInput();
    const move = ++moves.current;
    const request = trialHost.go({ trial: view.address, direction });
    const expected = direction === 1 && ahead.current?.of === view ? ahead.current.next : null;
    if (expected) show(expected);
    const next = await request.then(
      (found) => found ?? toast(`This is the ${direction === 1 ? 'last' : 'first'} trial in the queue.`),
      (cause: unknown) => toast(messageOf(cause)),
    );
    if (move !== moves.current) return;
    if (next) saved.set('hasMoved', true);
    if (next)
      toast(
        next.jobFolder === view.jobFolder ? '' : `This trial is in the ${direction === 1 ? 'next' : 'previous'} job.`,
      );
    if (next ? JSON.stringify(next) !== JSON.stringify(expected) : expected) show(next ?? view);
    release(Boolean(next));
  };
  useCommands({ nextTrial: () => void go(1), previousTrial: () => void go(-1) });
}
