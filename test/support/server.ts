import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { freePort, obtainCodeServer, profileFlags, QUIET_SETTINGS, serveFlags } from '../../src/cli/editor/codeServer';

export const ROOT = path.join(import.meta.dirname, '..', '..');

export const THEMES = ['Dark Modern', 'Light Modern', 'Default High Contrast', 'Default High Contrast Light'];

/** Real VS Code with the packaged extension installed, in a profile of its own. */
export async function startServer({
  trust = true,
  extraExtensions = [] as string[],
  keybindings = [] as object[],
} = {}) {
  const server = obtainCodeServer();
  if (!server) throw new Error('code-server is not installed');
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'trajectory-review-e2e-')));
  const write = (file: string, value: unknown) => {
    fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
    fs.writeFileSync(path.join(home, file), JSON.stringify(value, null, 2));
  };
  let version = 0;
  const title = () => `Settings ${version}`;
  /** An open window takes in the machine's settings, and shows by its title that it has. It reads `atLoad` only then. */
  const configure = (settings = {}, atLoad = {}) => {
    version++;
    write('data/Machine/settings.json', { 'trajectoryReview.reviewer': 'first', 'window.title': title(), ...settings });
    write('data/User/settings.json', {
      ...QUIET_SETTINGS,
      'window.dialogStyle': 'custom',
      'workbench.reduceMotion': 'on',
      'git.enabled': false,
      // The pointer rests where it last clicked, and a tooltip there would cover the next target.
      'workbench.hover.delay': 600_000,
      ...atLoad,
    });
  };
  configure();
  write('data/User/keybindings.json', keybindings);
  fs.writeFileSync(path.join(home, 'config.yaml'), 'auth: none\n');
  const installs = [path.join(ROOT, 'trajectory-review.vsix'), ...extraExtensions].flatMap((file) => [
    '--install-extension',
    file,
  ]);
  execFileSync(server.command, [...profileFlags(home), ...installs], { env: server.env, stdio: 'pipe' });

  const port = await freePort();
  const flags = [...profileFlags(home), ...serveFlags(port), ...(trust ? ['--disable-workspace-trust'] : [])];
  const child = spawn(server.command, flags, {
    env: { ...server.env, HOME: home, VSCODE_RECONNECTION_GRACE_TIME: '5000' },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  await new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => String(chunk).includes('listening on') && resolve(undefined));
    child.on('exit', () => reject(new Error('code-server ended before it listened')));
  });
  return {
    home,
    configure,
    title,
    url: (target: string, kind = 'folder') => `http://127.0.0.1:${port}/?${kind}=${encodeURIComponent(target)}`,
    stop() {
      process.kill(-child.pid!, 'SIGKILL');
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
