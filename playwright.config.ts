import { defineConfig } from '@playwright/test';

const testDir = process.env.E2E_DIR ?? 'test/e2e';

export default defineConfig<object, { sharesWindow: boolean }>({
  testDir,
  projects:
    testDir === 'test/e2e'
      ? [
          { name: 'shared', grepInvert: /@ownWindow/, use: { sharesWindow: true } },
          { name: 'own', grep: /@ownWindow/ },
        ]
      : undefined,
  testMatch: '*.spec.ts',
  // Two editors on two cores save little, and make keys race.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
  },
});
