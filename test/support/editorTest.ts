import fs from 'node:fs';
import path from 'node:path';
import { test as base } from '@playwright/test';
import { Editor } from './editor';
import { removeTemporaryFolders } from './runs';
import { startServer, type Server } from './server';

/** Tests share one server. Each has a browser profile, and so a window state, of its own. */
export const test = base.extend<
  { editor: Editor },
  { server: Server; serverOptions: Parameters<typeof startServer>[0] }
>({
  serverOptions: [{}, { scope: 'worker', option: true }],
  server: [
    async ({ serverOptions }, use) => {
      const server = await startServer(serverOptions);
      await use(server);
      server.stop();
      removeTemporaryFolders();
    },
    { scope: 'worker', timeout: 120_000 },
  ],
  editor: async ({ page, server }, use) => {
    server.configure();
    // Every copy of the sample has the same id, and would be offered the marks of the test before.
    fs.rmSync(path.join(server.home, '.local'), { recursive: true, force: true });
    await use(new Editor(page, server));
  },
});

export { expect } from '@playwright/test';
