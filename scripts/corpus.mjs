import fs from 'node:fs';
import path from 'node:path';
import { runInEditor } from './editor.mjs';
import { build, tool } from './tools.mjs';

const corpus = process.argv[2] && path.resolve(process.env.INIT_CWD ?? '.', process.argv[2]);
if (!corpus || !fs.existsSync(path.join(corpus, 'runs'))) {
  console.error(
    'Usage: npm run test:corpus -- DIR\nDIR holds runs, three-jobs, natural, labelled, ygg-campaign and atif-conformance.',
  );
  process.exit(2);
}
// The product reports real paths.
const env = { CORPUS: fs.realpathSync(corpus) };
build();
tool('vitest', 'vitest', ['run'], env);
await runInEditor('test/corpus', { env });
