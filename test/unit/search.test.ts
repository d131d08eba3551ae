import path from 'node:path';
import { expect, test } from 'vitest';
import { Folder } from '../../src/core/base/files/folder';
import { compileSieve } from '../../src/core/outputs/searchSieve';
import { locateTrial } from '../../src/core/records/harbor/locate';
import { atif, cli, sh, writeJob, writeTrial } from '../support/runs';

test("a subagent's file that Harbor skips is found, once", () =>
  expect(
    cli(
      'search',
      path.join(import.meta.dirname, '..', 'fixtures', 'cases', 'subagent-only-in-native-log'),
      'solve.sh',
      '--json',
    ).json,
  ).toMatchObject([{ step: 'agent/sessions/projects/-app/s/subagents/agent-1.jsonl#1' }]));

test("hits keep the trials' order, and reach the agent's other files", () => {
  const names = Array.from({ length: 100 }, (_, index) => `a__${1_000_000 + index}`);
  const job = writeJob(
    Object.fromEntries(names.map((name) => [name, 1])),
    Object.fromEntries(names.map((name) => [`${name}/agent/notes/x.md`, 'one\na needle'])),
  );
  expect(cli('search', job, 'NEEDLE', '--json').json).toMatchObject(
    names.map((name) => ({ trial_name: name, step: null, place: 'log', file: 'agent/notes/x.md', line: 2 })),
  );
});

test('what was skipped is named', () => {
  const job = writeJob(
    { cut__1111111: 1, long__1111111: 1, none__1111111: 1, fine__1111111: 1 },
    {
      'cut__1111111/agent/trajectory.json': JSON.stringify(atif([sh('a'), sh('b')])).slice(0, -20),
      'long__1111111/verifier/test-stdout.txt': 'x\n'.repeat(9 << 20),
      'none__1111111/agent/trajectory.json': undefined,
    },
  );
  const { status, stderr } = cli('search', job, 'needle');
  expect([status, ...stderr.trim().split('\n')]).toEqual([
    0,
    'Not searched in 1 trial (agent/trajectory.json: the file is cut off): cut__1111111',
    'Not searched in 1 trial (verifier/test-stdout.txt: the part between its first and last 8 MB): long__1111111',
    'Not searched in 1 trial (there is no trajectory): none__1111111',
  ]);
});

test.each([
  ['a colour code', JSON.stringify(atif([sh('ls', 'nee\x1b[0mdle.txt')]))],
  ['an escaped letter', JSON.stringify(atif([sh('cat needle.txt')])).replace('needle', 'n\\u0065edle')],
])('%s within a word does not hide it', (_, text) => {
  const job = writeJob({ a__1111111: 1 }, { 'a__1111111/agent/trajectory.json': text });
  expect(cli('search', job, 'needle.txt', '--json').json).toMatchObject([{ step: 1 }]);
});

test('the steps of a trial that lacks a word are not read', () => {
  const { trial } = locateTrial(writeTrial([sh('git status')]));
  expect(['git stash', 'git status'].map((text) => compileSieve(text)(trial, new Folder(trial.address)))).toEqual([
    true,
    false,
  ]);
});
