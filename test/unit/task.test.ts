import path from 'node:path';
import { expect, test } from 'vitest';
import { testGrid } from '../../src/core/analysis/compare/testGrid';
import { Folder } from '../../src/core/base/files/folder';
import { sha256 } from '../../src/core/base/files/hash';
import { gitCacheId } from '../../src/core/records/task/cache';
import { taskCommands } from '../../src/core/records/task/commands';
import { TaskFinder } from '../../src/core/records/task/find';
import { instructionOf } from '../../src/core/records/task/instruction';
import { readTask, testSources } from '../../src/core/records/task/task';
import { taskHashes } from '../../src/core/records/task/version';
import {
  load,
  result,
  SAMPLE,
  says,
  temporaryFolder,
  TRIAL,
  user,
  writeFiles,
  writeTask,
  writeTrial,
} from '../support/runs';

const trialWith = (more: object, steps: object[] = []) =>
  load(writeTrial(steps, { 'result.json': result(TRIAL, 0, more) }));
const find = (more: object, places = {}) =>
  new TaskFinder({ cache: temporaryFolder(), ...places }).find(trialWith(more).summary);
const git = { git_url: 'https://github.com/example/bench.git', git_commit_id: 'abc1234', path: 'tasks/sort-songs' };

test("the cache's folder name matches Harbor's", () => {
  const source = {
    gitUrl: 'https://github.com/laude-institute/terminal-bench-2.git',
    commit: '69671fbaac6d67a7ef0dfec016cc38a64ef7a77c',
    path: 'fix-git',
  };
  expect(gitCacheId(source)).toBe('kzqjKVWxvHZxV5xyLNLqJi');
});

test('a git task and a package task are found in the cache, confirmed', () => {
  const [cache, digest] = [temporaryFolder(), 'a'.repeat(64)];
  writeTask(
    {},
    path.join(cache, gitCacheId({ gitUrl: git.git_url, commit: git.git_commit_id, path: git.path }), 'sort-songs'),
  );
  writeTask({}, path.join(cache, 'packages', 'org', 'songs', digest));
  for (const id of [git, { org: 'org', name: 'songs', ref: `sha256:${digest}` }]) {
    expect(find({ task_id: id }, { cache })).toMatchObject({
      origin: "Harbor's cache",
      version: { status: 'confirmed' },
    });
  }
  expect(find({ task_id: { ...git, git_commit_id: 'fff0000' } }, { cache })?.version.status).toBe('unconfirmed');
});

test("a relative path is tried against the job's ancestors, and the checksum confirms it", () => {
  const { summary } = load(path.join(SAMPLE, 'jobs', 'made-up-job', 'tide-table__Hq4mZ2a'));
  expect(new TaskFinder({ cache: temporaryFolder() }).find(summary)).toMatchObject({
    origin: 'the path that the run recorded',
    version: { status: 'confirmed' },
  });
});

test('the workspace and the setting are searched, and another version only warns', () => {
  const root = temporaryFolder();
  writeTask({}, path.join(root, 'a', 'b', 'sort-songs'));
  expect(find({ task_checksum: 'other' }, { workspace: [root] })).toMatchObject({
    origin: 'the workspace',
    version: { status: 'differs' },
  });
  expect(find({ task_id: { path: 'C:\\tasks\\sort-songs' } }, { taskFolders: [root] })?.origin).toBe(
    'the task folders setting',
  );
});

test('a recorded folder that is no task is not read', () => {
  expect(
    find({ task_id: { path: writeFiles({ 'instruction.md': 'private', 'solution/solve.sh': 'x' }) } }),
  ).toBeUndefined();
});

test("the digest is of the task's own files, without the ignored ones", () => {
  const folder = new Folder(
    writeFiles({ 'task.toml': 'a', 'tests/t.py': 'b', 'tests/__pycache__/t.pyc': 'c', 'notes.txt': 'd' }),
  );
  expect(taskHashes(folder)?.digest).toBe(sha256(`task.toml\0${sha256('a')}\ntests/t.py\0${sha256('b')}\n`));
});

test("both layouts are read, without Harbor's hidden canary", () => {
  const old = readTask(
    writeFiles({
      'task.yaml': 'instruction: Sort.\nmax_agent_timeout_sec: 5',
      'solution.sh': 'ls',
      'tests/test_a.py': '\ndef test_a():',
    }),
  );
  expect([old.instruction, old.limits, old.solveScripts, testSources(old).get('test_a')]).toEqual([
    'Sort.',
    [['Agent timeout', '5 s']],
    ['solution.sh'],
    { file: 'tests/test_a.py', line: 2 },
  ]);
  expect(readTask(writeTask({ 'instruction.md': '<!-- a canary GUID 1 -->\n\n# Sort' })).instruction).toBe('# Sort');
});

test('the instruction is borrowed only from a trial with the same checksum', () => {
  const others = [
    trialWith({ task_checksum: 'b' }, [user('Wrong.')]),
    trialWith({ task_checksum: 'a' }, [user('Right.')]),
  ].map(({ summary }) => summary);
  expect(instructionOf(trialWith({ task_checksum: 'a' }, [says('hi')]), undefined, () => others)?.text).toBe('Right.');
});

test('commands pin the task, and take nothing dangerous from a run', () => {
  expect(taskCommands(trialWith({ task_id: git }).summary)).toMatchObject({
    link: 'https://github.com/example/bench/tree/abc1234/tasks/sort-songs',
    checkout: 'git clone https://github.com/example/bench.git\ngit -C bench checkout abc1234',
    oracle: 'harbor run --path bench/tasks/sort-songs --agent oracle',
  });
  for (const id of [
    { ...git, git_url: 'ext::sh -c EVIL' },
    { ...git, git_commit_id: '--EVIL' },
    { ...git, path: '$(EVIL)' },
    { path: 'a\nEVIL' },
    { org: '-EVIL', name: 'x' },
  ]) {
    expect(JSON.stringify(taskCommands(trialWith({ task_id: id }).summary))).not.toContain('EVIL');
  }
});

test('the grid shows which tests fail for everyone who was graded', () => {
  const run = (folder: string, b: any) => [
    { name: `${folder}t.py::a`, status: 'failed' as const },
    { name: `${folder}t.py::b`, status: b },
  ];
  expect(testGrid([run('', 'passed'), run('../tests/', 'failed'), []])).toEqual([
    { name: 't.py::a', statuses: ['failed', 'failed', null], failsForAll: true },
    { name: 't.py::b', statuses: ['passed', 'failed', null], failsForAll: false },
  ]);
});

test.each(['task.toml', 'instruction.md'])('a %s that is not UTF-8 is reported', (file) =>
  expect(readTask(writeTask({ [file]: Buffer.from('# café', 'latin1') })).problems).toMatchObject([{ file }]),
);

test.each([
  ['<!-- canary -->\rSort.\rNow.', 'Sort.\nNow.'],
  ['Sort.\0', 'Sort.\0'],
])('the instruction %j is kept', (text, instruction) =>
  expect(readTask(writeTask({ 'instruction.md': text }))).toMatchObject({ instruction }),
);
