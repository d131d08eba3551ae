/** Gets what the editor tests need. Exits with 3, naming what is missing, when it cannot. */
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import which from 'which';
import { obtainCodeServer } from '../../src/cli/editor/codeServer';
import { findChromium } from './chromium';

const run = (command: string, ...args: string[]) =>
  spawnSync(command, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });

function obtainChromium() {
  if (!findChromium() && process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true })) {
    run('apt-get', 'update', '-qq');
    run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', 'chromium-headless-shell', 'fonts-dejavu-core');
  }
  if (!findChromium())
    run(process.execPath, createRequire(import.meta.url).resolve('@playwright/test/cli'), 'install', 'chromium');
  return findChromium();
}

const missing = [
  ...(obtainCodeServer() ? [] : ['code-server (put it, or micromamba, mamba or conda, on PATH)']),
  ...(obtainChromium() ? [] : ['Chromium (put chromium or google-chrome on PATH)']),
];
for (const tool of missing) console.error(`Missing: ${tool}`);
process.exit(missing.length ? 3 : 0);
