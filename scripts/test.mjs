import { runInEditor } from './editor.mjs';

await runInEditor('test/e2e', { alongside: [['scripts/check.mjs']] });
