import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

// Scans and copies of journals are kept in the home folder, which the product looks up as soon as it is imported.
const home = (process.env.TEST_HOME ??= fs.realpathSync(
  fs.mkdtempSync(path.join(os.tmpdir(), 'trajectory-review-home-')),
));
fs.mkdirSync(home, { recursive: true });
process.env.HOME = process.env.USERPROFILE = home;
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 20260101), numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
afterAll(async () => {
  (await import('./runs')).removeTemporaryFolders();
  fs.rmSync(home, { recursive: true, force: true });
});
