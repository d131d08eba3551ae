/** The editor's reading, scoring and writing all happen in this thread, so that the extension host never waits. */
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createEngine, type Engine } from '../api';
import { createServices, type EngineListener, type Services } from '../services';
import { watch } from '../watch';
import { connectToParent } from './connection';

const services: Services = createServices(
  {
    changed: () => void host.changed(),
    taskChanged: () => void host.taskChanged(),
    listed: (count) => void host.listed(count),
    lostMarks: (folder, message) => void host.lostMarks(folder, message),
    judgeProgress: (now) => void host.judgeProgress(now),
    askModel: (messages) => host.askModel(messages),
    countTokens: (messages) => host.countTokens(messages),
    searchUpdate: (folder, update) => void host.searchUpdate(folder, update),
  },
  path.dirname(fileURLToPath(import.meta.url)),
  'background',
);
void watch(services);

const host = connectToParent<EngineListener, Engine>(createEngine(services));
