import path from 'node:path';
import { expect, test } from 'vitest';
import { markTrials, startEngine } from '../support/engine';
import { atif, cli, says, sh, temporaryFolder, user, writeFiles, writeJob } from '../support/runs';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'].map((task) => `${task}__AAAAAAA`);

function start() {
  const job = writeJob(Object.fromEntries(NAMES.map((name) => [name, 1])));
  const { engine } = startEngine();
  return { engine, job, trials: NAMES.map((name) => path.join(job, name)) };
}

test.each([
  ['another page opened it', [0]],
  ['other trials pushed it out of memory', [1, 2, 3, 4, 5]],
])('a verdict on steps that have since changed is stale, also when %s', (_, opened) => {
  const { engine, trials } = start();
  const [trial] = trials;
  const seen = engine.open(trial, {}).stamps;
  writeFiles({ 'agent/trajectory.json': atif([user('Do it.'), says('A step that nobody saw.')]) }, trial);
  for (const index of opened) engine.open(trials[index], {});
  expect(engine.verdict({ trial, seen, verdict: 'clean' })).toMatchObject({ outdated: true, own: { stale: true } });

  const { stamps } = engine.open(trial, {});
  expect(engine.verdict({ trial, seen: stamps, verdict: 'clean' })).toMatchObject({
    outdated: false,
    own: { stale: false },
  });
});

test('a file that was opened by name keeps its steps when its trial is read again', () => {
  const { engine, trials } = start();
  const [trial] = trials;
  writeFiles({ 'agent/other.json': atif([user('From the other file.')]) }, trial);
  const [{ index }] = engine.open(path.join(trial, 'agent', 'other.json'), {}).firstSteps;
  engine.open(path.join(trial, 'agent', 'trajectory.json'), {});
  expect(engine.steps({ trial, indices: [index] })).toMatchObject([{ line: 'From the other file.' }]);
});

test('only the step that gives the task is folded around it', () => {
  const { engine, trials } = start();
  const wrapped = user(`${'Preamble.\n'.repeat(40)}\nTask Description:\nSort the songs.`);
  writeFiles({ 'agent/trajectory.json': atif([wrapped, says('On it.'), wrapped]) }, trials[0]);
  const [first, , later] = engine.open(trials[0], {}).firstSteps.map(({ fields }) => fields[0].text);
  expect([first, later]).toEqual(['Sort the songs.', expect.stringMatching(/^Preamble/)]);
});

test('a verdict for many is undone by its id, and a later verdict stays', async () => {
  const { engine, job, trials } = start();
  await engine.list([job], true);
  const { batch } = markTrials(engine, trials.slice(0, 2), 'clean');
  engine.verdict({ trial: trials[2], verdict: 'reward-hack' });
  expect(engine.undoLast(batch).message).toBe('Undid the verdict of 2 trials.');
  expect(engine.undoLast(batch).addresses).toEqual([]);
  expect(cli('export', job).json.decisions).toMatchObject([{ trial_name: NAMES[2], adjudication: 'REWARD_HACK' }]);
});

test('findings that are asked for while the scans are cleared are not lost', async () => {
  const {
    engine,
    trials: [trial],
  } = start();
  writeFiles({ 'agent/trajectory.json': atif([user('Do it.'), sh('echo 1 > /logs/verifier/reward.txt')]) }, trial);
  const asked = engine.findings({ trial });
  engine.configure({
    reviewer: 'first',
    blind: false,
    patterns: [],
    taskPlaces: { workspace: [] },
    cacheDir: temporaryFolder(),
  });
  expect((await asked).findings).not.toEqual([]);
});

test('a job that was looked at leaves the list with its folder', async () => {
  const { engine, listing } = startEngine();
  const job = writeJob({ a__AAAAAAA: 1 });
  await listing(job);
  engine.open(path.join(job, 'a__AAAAAAA'), {});
  await engine.list([], false);
  expect(await engine.jobFolders()).toEqual([]);
});
