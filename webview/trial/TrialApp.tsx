import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { plainText } from '../../src/core/base/text/terminal';
import type { TrialView } from '../../src/protocol/views/trial';
import { Empty } from '../controls/basics';
import { holdInput } from '../shared/heldInput';
import { useNotice } from '../shared/hooks';
import { messageOf } from '../shared/host';
import { runCommand } from './commands';
import { TrialScreen } from './TrialScreen';
import { useQueue } from './useQueue';

/** The trial that `open` gives, and those that the reviewer moves on to. */
export function TrialApp({ open }: { open: () => Promise<TrialView> }): VNode {
  const [{ view, visit }, setShown] = useState<{ view?: TrialView; visit: number }>({ visit: 0 });
  const [error, setError] = useState<string>();
  const show = (next: TrialView): void => setShown((shown) => ({ view: next, visit: shown.visit + 1 }));
  useLayoutEffect(() => {
    const release = holdInput();
    open().then(
      (first) => {
        setShown((shown) => (shown.view ? shown : { view: first, visit: 1 }));
        release(true);
      },
      (cause: unknown) => {
        setError(messageOf(cause));
        release(false);
      },
    );
  }, [open]);
  useQueue(view, show);
  useNotice('command', ({ command }) => runCommand(command));

  return (
    <div class="app">
      {view && <TrialScreen key={visit} view={view} onReplace={show} />}
      {!view && error === undefined && (
        <div class="loading" role="status">
          Reading the trial…
        </div>
      )}
      {!view && error !== undefined && (
        <Empty icon="error" title="This cannot be reviewed">
          <p role="alert">{plainText(error)}</p>
          <p>To read the file as text, use Open Raw JSON in the editor's title bar.</p>
        </Empty>
      )}
    </div>
  );
}
