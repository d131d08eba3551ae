import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { node, root, scriptOf, together } from './tools.mjs';

/** Gets code-server and Chromium. False when either cannot be had. */
async function obtainTools() {
  const { build } = await import('esbuild');
  const outfile = path.join(root, 'node_modules', '.cache', 'obtainTools.mjs');
  const entryPoints = [path.join(root, 'test', 'support', 'obtainTools.ts')];
  await build({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
  return spawnSync(process.execPath, [outfile], { stdio: 'inherit' }).status === 0;
}

/** Packages the extension and runs a folder's specs against it in real VS Code, with other scripts `alongside`. */
export async function runInEditor(folder, { args = [], env = {}, alongside = [] } = {}) {
  node(['scripts/package.mjs']);
  if (!process.env.SKIP_EDITOR_TESTS && (await obtainTools()))
    return together([[scriptOf('@playwright/test', 'playwright'), 'test', ...args], ...alongside], {
      E2E_DIR: folder,
      ...env,
    });
  await together(alongside);
  if (process.env.SKIP_EDITOR_TESTS) return console.error(`Skipped, as SKIP_EDITOR_TESTS asks: ${folder} in VS Code.`);
  console.error(`${folder} could not run in VS Code: see "Missing" above. To go without, set SKIP_EDITOR_TESTS=1.`);
  process.exit(1);
}
