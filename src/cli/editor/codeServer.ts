import spawn from 'cross-spawn';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import which from 'which';
import { CACHE_FOLDER, privateFolder } from '../../core/base/files/home';

export interface CodeServer {
  command: string;
  env: NodeJS.ProcessEnv;
}

/** Settings that keep a fresh editor from opening anything but the review. */
export const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'chat.disableAIFeatures': true,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  // Folders then open in Restricted Mode, which suits runs and is enough for the extension.
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'telemetry.telemetryLevel': 'off',
};

/** The code-server on PATH, else the one from conda-forge, installed now if a conda client is at hand. */
export function obtainCodeServer(): CodeServer | undefined {
  // Inside VS Code's terminal these would make code-server hand the request to the running editor.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(?:VSCODE_|PASSWORD$|HASHED_PASSWORD$|PORT$)/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), EXTENSIONS_GALLERY: '{}' };
  const onPath = which.sync('code-server', { nothrow: true });
  if (onPath) return { command: onPath, env };

  const prefix = path.join(privateFolder(CACHE_FOLDER), 'code-server');
  const command = path.join(prefix, 'bin', 'code-server');
  const conda = ['micromamba', 'mamba', 'conda'].find((name) => which.sync(name, { nothrow: true }));
  if (!fs.existsSync(command) && conda && process.platform !== 'win32') {
    process.stderr.write(`Installing code-server from conda-forge into ${prefix}\n`);
    spawn.sync(
      conda,
      ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'code-server=4.114.0'],
      { stdio: ['ignore', 2, 2] },
    );
  }
  // It brings its own Node, which only its own process should see.
  return fs.existsSync(command)
    ? { command, env: { ...env, PATH: path.dirname(command) + path.delimiter + (process.env.PATH ?? '') } }
    : undefined;
}

export function freePort(): Promise<number> {
  return new Promise((resolve, reject) => {
    const server = net.createServer().once('error', reject);
    server.listen(0, '127.0.0.1', () => {
      const { port } = server.address() as net.AddressInfo;
      server.close(() => resolve(port));
    });
  });
}

/** Flags that keep a code-server's state in `home`, away from the user's own. */
export function profileFlags(home: string): string[] {
  return [
    '--user-data-dir',
    path.join(home, 'data'),
    '--extensions-dir',
    path.join(home, 'extensions'),
    '--config',
    path.join(home, 'config.yaml'),
  ];
}

export function serveFlags(port: number): string[] {
  return [
    '--bind-addr',
    `127.0.0.1:${port}`,
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
    '--disable-getting-started-override',
  ];
}
