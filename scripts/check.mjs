/** Every check that needs no editor. It takes the time that the editor's tests leave, since those depend on timing. */
import os from 'node:os';
import { scriptOf, together } from './tools.mjs';

os.setPriority(os.constants.priority.PRIORITY_LOW);
await together([
  [scriptOf('prettier'), '--check', '--log-level', 'warn', '.'],
  [scriptOf('eslint'), '--max-warnings', '0', '.'],
  [scriptOf('typescript', 'tsc'), '-p', '.'],
  [scriptOf('typescript', 'tsc'), '-p', 'webview'],
  [scriptOf('dependency-cruiser', 'depcruise'), 'src', 'webview'],
  [scriptOf('knip'), '--no-progress'],
]);
await together([[scriptOf('vitest'), 'run']]);
