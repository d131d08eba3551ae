/** Helpers for the other scripts. They use only Node itself, so that they run before anything is installed. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';

export const root = path.join(import.meta.dirname, '..');

/** Runs a Node script from the project's root, and ends this process if it fails. */
export function node(args, env = {}) {
  const { status } = spawnSync(process.execPath, args, {
    cwd: root,
    stdio: 'inherit',
    env: { ...process.env, ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

export function scriptOf(packageName, command = packageName) {
  const folder = path.join(root, 'node_modules', packageName);
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  return path.join(folder, typeof bin === 'string' ? bin : bin[command]);
}

/** Runs a package's command without a shell. */
export const tool = (packageName, command, args, env) => node([scriptOf(packageName, command), ...args], env);

/** Runs several scripts at once, and ends this process after them if one has failed. */
export async function together(scripts, env = {}) {
  const run = (args) =>
    once(spawn(process.execPath, args, { cwd: root, stdio: 'inherit', env: { ...process.env, ...env } }), 'exit');
  if ((await Promise.all(scripts.map(run))).some(([status]) => status !== 0)) process.exit(1);
}

function installDependencies() {
  const modified = (file) => fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (modified('node_modules/.package-lock.json') + 2000 >= modified('package-lock.json')) return;
  if (!process.env.npm_execpath) throw new Error('Run this through npm, or run "npm ci" first.');
  node([process.env.npm_execpath, 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}

export function build() {
  installDependencies();
  node(['scripts/build.mjs']);
}
