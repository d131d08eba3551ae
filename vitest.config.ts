import { defineConfig } from 'vitest/config';

/** These mock modules and globals. All others share their worker's modules, which are loaded and warmed up once. */
const PAGES = ['test/unit/{webview,passList}.test.ts'];

export default defineConfig({
  test: {
    maxWorkers: '100%',
    setupFiles: ['test/support/setup.ts'],
    testTimeout: process.env.FUZZ_RUNS ? 3_600_000 : 120_000,
    restoreMocks: true,
    projects: (process.env.CORPUS
      ? [{ name: 'corpus', include: ['test/corpus/*.test.ts'], isolate: false }]
      : [
          { name: 'unit', include: ['test/unit/**/*.test.ts'], exclude: PAGES, isolate: false },
          { name: 'pages', include: PAGES },
        ]
    ).map((test) => ({ extends: true, test })),
  },
});
