import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: [process.env.CORPUS ? 'test/corpus/*.test.ts' : 'test/unit/**/*.test.ts'],
    maxWorkers: '100%',
    setupFiles: ['test/support/setup.ts'],
    testTimeout: process.env.FUZZ_RUNS ? 3_600_000 : 120_000,
  },
});
