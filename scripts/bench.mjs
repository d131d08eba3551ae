import fs from 'node:fs';
import path from 'node:path';
import { runInEditor } from './editor.mjs';

const args = process.argv.slice(2);
const parts = args.filter((arg) => fs.existsSync(path.join(import.meta.dirname, `../test/bench/${arg}.spec.ts`)));
const [folder, ...unknown] = args
  .filter((arg) => !parts.includes(arg))
  .map((arg) => path.resolve(process.env.INIT_CWD ?? '.', arg));
if (unknown.length || (folder && !['runs', 'three-jobs'].every((name) => fs.existsSync(path.join(folder, name))))) {
  console.error('Usage: npm run bench -- [DIR] [editor] [engine] [growth]\nDIR holds runs and three-jobs.');
  process.exit(2);
}
await runInEditor('test/bench', {
  args: [...parts.map((part) => `${part}.spec.ts`), '--reporter=list,./test/bench/table.ts'],
  // The product reports real paths.
  env: { CORPUS: folder ? fs.realpathSync(folder) : '' },
});
