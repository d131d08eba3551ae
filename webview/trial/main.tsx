import './styles.css';

import { render } from 'preact';
import type { TrialView } from '../../src/protocol/views/trial';
import { listenForKeys } from '../controls/keys';
import { Toast } from '../controls/Toast';
import { saved, trialHost } from '../shared/host';
import { TrialApp } from './TrialApp';

function open(): Promise<TrialView> {
  return trialHost.open({ movedTo: saved.get('hasMoved', false) ? saved.get('address', undefined) : undefined });
}

listenForKeys();
render(
  <>
    <TrialApp open={open} />
    <Toast />
  </>,
  document.body,
);
