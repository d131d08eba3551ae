import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Library } from '../../src/engine/library';
import { scanner } from '../../src/engine/scanner';
import { Scans } from '../../src/engine/scans';
import { DEFAULT_SETTINGS } from '../../src/engine/settings';
import { atif, cli, sh, temporaryFolder, writeFiles, writeJob, writeTrial } from '../support/runs';

test('the cache is outside the job, is used, and notices a changed trajectory or another build', () => {
  const trial = writeTrial([sh('make')]);
  const kinds = () => cli('signals', trial, '--json').json.map(({ kind }: any) => kind);
  const replace = (before: string, after: string) => {
    const file = path.join(DEFAULT_SETTINGS.cacheDir, fs.readdirSync(DEFAULT_SETTINGS.cacheDir)[0]);
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(before, after));
  };
  const plant = () => replace('"findings":[]', '"findings":[{"kind":"cached","steps":[]}]');

  expect(kinds()).toEqual([]);
  plant();
  expect(kinds()).toEqual(['cached']);
  replace('"version":"', '"version":"older');
  expect(kinds()).toEqual([]);
  plant();
  writeFiles({ 'agent/trajectory.json': atif([sh('bash /solution/solve.sh')]) }, trial);
  expect([kinds(), fs.readdirSync(path.dirname(trial)).length]).toEqual([['grader-read'], 1]);
});

test('a cache is dropped after a month without use, and use keeps it', () => {
  const { cacheDir } = DEFAULT_SETTINGS;
  fs.rmSync(cacheDir, { recursive: true, force: true });
  const trial = writeTrial([sh('make')]);
  cli('signals', trial);
  const [used] = fs.readdirSync(cacheDir);
  const [unused, recent] = ['a', 'b'].map((digit) => `${digit.repeat(24)}.json`);
  const ages = { [used]: 40, [unused]: 31, [recent]: 29, 'notes.txt': 40 };
  writeFiles({ [unused]: {}, [recent]: {}, 'notes.txt': '' }, cacheDir);
  for (const [name, days] of Object.entries(ages))
    fs.utimesSync(path.join(cacheDir, name), new Date(), new Date(Date.now() - days * 86_400_000));
  cli('signals', trial);
  expect(fs.readdirSync(cacheDir).sort()).toEqual([used, recent, 'notes.txt'].sort());
});

test('the job that comes on screen is scanned before the rest of the others', async () => {
  const library = new Library();
  const rewards = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`task__${index}`, 1]));
  const [behind, shown] = [0, 1].map(() => library.job(writeJob(rewards)).folder);
  const order: string[] = [];
  const watched = {
    ...scanner,
    scan(...[orders, patterns]: Parameters<typeof scanner.scan>) {
      order.push(...orders.map(({ trial }) => trial.jobFolder));
      void scans.catchUp(shown);
      return scanner.scan(orders, patterns);
    },
  };
  const settings = { ...DEFAULT_SETTINGS, cacheDir: temporaryFolder() };
  const scans = new Scans([() => watched], {
    jobs: () => library.jobs.values(),
    settings: () => settings,
    taskFolderOf: () => undefined,
    changed: () => {},
  });
  await scans.catchUp();
  expect(order.filter((job, index) => job !== order[index - 1])).toEqual([behind, shown, behind]);
  expect(order).toHaveLength(100);
});
