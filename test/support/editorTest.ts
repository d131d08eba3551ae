import fs from 'node:fs';
import path from 'node:path';
import { test as base, chromium, type BrowserContext } from '@playwright/test';
import { launchOptions } from './chromium';
import { Editor } from './editor';
import { removeTemporaryFolders } from './runs';
import { SharedWindow, TIDYING_KEYS } from './sharedWindow';
import { startServer, type Server } from './server';

/** For a test of a window's start, or one that leaves behind more than `SharedWindow` tidies. */
export const OWN_WINDOW = { tag: '@ownWindow' };

/** A worker's tests share one server and one browser profile, whose caches make VS Code load in half the time. */
export const test = base.extend<
  { editor: Editor },
  {
    server: Server;
    profile: BrowserContext;
    serverOptions: Parameters<typeof startServer>[0];
    sharesWindow: boolean;
    shared: SharedWindow | undefined;
  }
>({
  serverOptions: [{}, { scope: 'worker', option: true }],
  sharesWindow: [false, { scope: 'worker', option: true }],
  server: [
    async ({ serverOptions }, use) => {
      const server = await startServer({ ...serverOptions, keybindings: TIDYING_KEYS });
      await use(server);
      server.stop();
      removeTemporaryFolders();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  profile: [
    async ({ server }, use) => {
      const profile = await chromium.launchPersistentContext(path.join(server.home, 'browser'), launchOptions());
      await use(profile);
      await profile.close();
    },
    { scope: 'worker' },
  ],
  shared: [
    async ({ sharesWindow, profile, server }, use) =>
      use(sharesWindow ? new SharedWindow(await profile.newPage(), server) : undefined),
    { scope: 'worker' },
  ],
  context: ({ profile }, use) => use(profile),
  page: async ({ profile, shared, server, viewport }, use) => {
    const page = shared?.page ?? (await profile.newPage());
    await page.setViewportSize(viewport!);
    if (shared) return use(page);
    const browser = await profile.newCDPSession(page);
    const { origin } = new URL(server.url(''));
    await browser.send('Storage.clearDataForOrigin', { origin, storageTypes: 'indexeddb,local_storage,cookies' });
    await use(page);
    await page.close();
  },
  editor: async ({ page, shared, server }, use) => {
    server.configure();
    // Every copy of the sample has the same id, and would be offered the marks of the test before.
    fs.rmSync(path.join(server.home, '.local'), { recursive: true, force: true });
    await use(shared ?? new Editor(page, server));
    if (test.info().status === 'passed') await shared?.tidy();
  },
});

export { expect } from '@playwright/test';
