import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ISSUE_LIMIT } from '../../src/core/outputs/reports/bugReport';
import { ReviewStore } from '../../src/core/review/store';
import { startEngine } from '../support/engine';
import {
  atif,
  cli,
  pytestLog,
  result,
  sh,
  temporaryFolder,
  TRIAL,
  user,
  writeFiles,
  writeJob,
  writeTask,
  writeTrial,
} from '../support/runs';

const OTHER = 'sort-songs__BBBBBBB';
const say = (job: string, reviewer: string, ...changes: object[]) =>
  new ReviewStore({ reviewer }).append(job, changes as any);
const bug = (bugId: string, why: string, ...trials: string[]) => [
  { type: 'bug', bugId, fields: { why } },
  ...trials.map((trial) => ({ type: 'bug-link', trial, bugId })),
];
const report = (trial: string, ...flags: string[]) => cli('report', trial, '--reviewer=first', ...flags);

test.each([40, 900])("a reviewer's words are all kept when %i steps are cited", (count) => {
  const steps = atif([
    user('Sort.'),
    ...Array.from({ length: count - 1 }, (_, at) => sh(`make part-${at + 2}`, 'x'.repeat(300))),
  ]);
  const job = writeJob({ [TRIAL]: 0, [OTHER]: 0 }, { [`${TRIAL}/agent/trajectory.json`]: steps });
  say(
    job,
    'first',
    ...bug('b', 'Why.', TRIAL, OTHER),
    { type: 'evidence', trial: TRIAL, evidence: [{ step: 1, through: count }] },
    { type: 'note', trial: TRIAL, at: { step: count }, note: 'The last step matters.' },
    { type: 'reason', trial: TRIAL, reason: 'The work is right.' },
    { type: 'note', trial: OTHER, at: { step: 3 }, note: 'The same here.' },
  );
  const { stdout } = report(path.join(job, TRIAL));
  expect(stdout).toMatch(
    new RegExp(
      `The work is right[^]*${OTHER}[^]*The same here[^]*## Observed[^]*part-${count}\\n[^]*last step matters`,
    ),
  );
  expect([stdout.length <= ISSUE_LIMIT, stdout.includes('more steps')]).toEqual([true, count === 900]);
});

test("each reviewer's report has their own bug, and another's is named as theirs", () => {
  const trial = writeTrial([user('Sort.')], {}, 0);
  for (const who of ['first', 'second'])
    say(path.dirname(trial), who, ...bug(who, `By ${who}.`, TRIAL), {
      type: 'reason',
      trial: TRIAL,
      reason: `By ${who} too.`,
    });
  expect(report(trial, '--reviewer=second').stdout.match(/By \w+/g)).toEqual(['By second', 'By second']);
  expect(report(trial, '--reviewer=third').stdout).toContain('This bug was marked by `first`.');
});

test('how far it reaches counts every open job and model, and names them', async () => {
  const root = temporaryFolder();
  const runs = [
    ['one', 'small', 0],
    ['one', 'large', 1],
    ['two', 'small', 0],
  ] as const;
  for (const [index, [job, model, reward]] of runs.entries()) {
    const name = `sort-songs__${String(index).repeat(7)}`;
    const files = {
      'result.json': result(name, reward, { agent_info: { name: 'agent', model_info: { name: model } } }),
      'verifier/test-stdout.txt': reward ? '' : pytestLog('test_order', 'KeyError: title'),
    };
    writeFiles(files, path.join(root, job, name));
  }
  say(path.join(root, 'one'), 'first', ...bug('b', 'Why.', 'sort-songs__0000000'));
  say(path.join(root, 'two'), 'first', ...bug('b', 'Why.', 'sort-songs__2222222'));
  const { engine } = await startEngine().listing(root);
  const { markdown } = await engine.report({ trial: path.join(root, 'one', 'sort-songs__0000000') });
  for (const line of [
    'puts 2 trials of 1 task down to this bug',
    '3 attempts at this task in 2 jobs, of which 1 passed',
    '`one`, `agent`, `large`: 1 of 1 passed',
    '`two`, `agent`, `small`: 0 of 1 passed',
    'fails alike, by the same diagnosis, or the same tests and error but for its numbers: `sort-songs__2222222`',
  ])
    expect(markdown).toContain(line);
});

test("a quoted test brings its file's canary, and an agent given by import path can be run again", () => {
  const config = {
    task: { path: 'tasks/sort-songs' },
    agent: { name: null, import_path: 'mine.agent:Mine', model_name: 'm' },
  };
  const files = {
    'result.json': result(TRIAL, 0, { config }),
    'verifier/test-stdout.txt': pytestLog('test_order', 'no'),
  };
  const task = writeTask({ 'tests/test_outputs.py': '# canary GUID 1234\n\ndef test_order():\n    assert ok\n' });
  expect(report(writeTrial([user('Sort.')], files), '--task', task).stdout).toMatch(
    /canary GUID 1234[^]*def test_order[^]*--agent-import-path mine\.agent:Mine --model m/,
  );
});

test('a written bug stays on offer when its last trial leaves it, also in blind mode', () => {
  const trial = writeTrial([user('Sort.')], {}, 0);
  say(path.dirname(trial), 'first', ...bug('empty', '', TRIAL), ...bug('b', 'Why.', TRIAL), {
    type: 'bug-link',
    trial: TRIAL,
    bugId: null,
  });
  expect(startEngine({ blind: true }).engine.review({ trial }).bugs).toEqual([
    { id: 'b', fields: { why: 'Why.' }, trials: [] },
  ]);
});

test("a clone's root stands for the task in it, and another task is called one", () => {
  const [trial, clone] = [writeTrial([user('Sort.')]), temporaryFolder()];
  const [right, other] = ['sort-songs', 'count-words'].map((name) => writeTask({}, path.join(clone, 'tasks', name)));
  const choose = (folder: string) => startEngine().engine.checkTaskChoice({ trial, folder });
  expect(choose(clone)).toMatchObject({ folder: right, isOtherTask: false });
  expect(choose(other).isOtherTask).toBe(true);
  expect(() => choose(temporaryFolder())).toThrow('holds none named sort-songs');
  expect(report(trial, '--task', other).stderr).toContain('probably another task');
});

test('a task that is cloned, edited or moved is seen without a refresh', async () => {
  const [trial, workspace] = [writeTrial([user('Sort.')]), temporaryFolder()];
  const { engine } = startEngine({ taskPlaces: { workspace: [workspace] } });
  const found = () => engine.task({ trial }).found;
  expect(found()).toBeUndefined();
  const task = writeTask({}, path.join(workspace, 'clone', 'sort-songs'));
  await expect.poll(() => found()?.folder, { timeout: 30_000 }).toBe(task);
  writeFiles({ 'solution/solve.sh': 'echo a > /app/a' }, task);
  expect(found()?.solution).toEqual(['solution/solve.sh']);
  fs.renameSync(path.dirname(task), path.join(workspace, 'moved'));
  expect(found()?.folder).toBe(path.join(workspace, 'moved', 'sort-songs'));
});
