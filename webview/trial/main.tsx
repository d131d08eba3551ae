import '../compare/compare.css';
import '../controls/controls.css';
import '../shared/base.css';
import '../summary/summary.css';
import '../text/text.css';
import './review/review.css';
import './side/side.css';
import './trajectory/trajectory.css';
import './trial.css';

import { render, type VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { plainText } from '../../src/core/base/text/terminal';
import type { TrialView } from '../../src/protocol/views/trial';
import { Empty } from '../controls/basics';
import { Toast } from '../controls/Toast';
import { messageOf, saved, trialHost } from '../shared/host';
import { listenForCommands } from './commands';
import { holdInput, releaseInput } from './heldInput';
import { TrialScreen } from './TrialScreen';
import { useQueue } from './useQueue';

function App(): VNode {
  const [{ view, visit }, setShown] = useState<{ view?: TrialView; visit: number }>({ visit: 0 });
  const [error, setError] = useState<string>();
  const show = (next: TrialView): void => setShown((shown) => ({ view: next, visit: shown.visit + 1 }));
  const showFirst = (first: TrialView): void => setShown((shown) => (shown.view ? shown : { view: first, visit: 1 }));
  useLayoutEffect(() => {
    const movedTo = saved.get('hasMoved', false) ? saved.get('address', undefined) : undefined;
    trialHost.open({ movedTo }).then(showFirst, (cause: unknown) => setError(messageOf(cause)));
  }, []);
  const hasView = view !== undefined;
  useLayoutEffect(() => {
    if (!hasView && error === undefined) return;
    void releaseInput(hasView);
  }, [hasView, error]);

  useQueue(view, show);

  return (
    <>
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
      <Toast />
    </>
  );
}

listenForCommands();
holdInput();
render(<App />, document.body.appendChild(Object.assign(document.createElement('div'), { className: 'app' })));
