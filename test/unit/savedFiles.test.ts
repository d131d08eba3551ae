import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readNamedFile } from '../../src/core/base/files/folder';
import { asTime } from '../../src/core/base/files/values';
import { select } from '../../src/core/records/harbor/locate';
import { readVerifiers } from '../../src/core/records/verifier/read';
import { exportManualReview } from '../../src/core/review/manualReviewExport';
import { applyImport, planImport } from '../../src/core/review/manualReviewImport';
import { ReviewStore } from '../../src/core/review/store';
import {
  atif,
  audit,
  call,
  cli,
  load,
  pytestLog,
  result,
  says,
  sh,
  TRIAL,
  user,
  writeFiles,
  writeJob,
  writeTrial,
} from '../support/runs';

const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const ENCODINGS: [string, (text: string) => string | Buffer][] = [
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['UTF-16', (text) => utf16(`\ufeff${text}`)],
  ['big-endian UTF-16', (text) => utf16(`\ufeff${text}`).swap16()],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
];
const JSON_VARIANTS: typeof ENCODINGS = [
  ...ENCODINGS,
  ['numbers as strings', (text) => text.replace(/: (\d+(?:\.\d+)?)(,?)$/gm, ': "$1"$2')],
  ['trailing commas', (text) => text.replace(/(["\d\]}])(\n *[\]}])/g, '$1,$2')],
];
const pretty = (value: unknown) => JSON.stringify(value, null, 2);

describe.each(JSON_VARIANTS)('with %s', (_, vary) => {
  test('a trajectory reads the same', () => {
    const text = pretty(
      atif([user('Grüße, 世界 NaN,]'), { ...sh('ls', 'a'), metrics: { prompt_tokens: 5, cost_usd: 0.5 } }]),
    );
    const read = (content: unknown) => load(writeTrial(undefined, { 'agent/trajectory.json': content })).trajectory;
    expect(read(vary(text))).toEqual(read(text));
  });

  test('a result reads the same', () => {
    const text = pretty(result(TRIAL, 0.5, { agent_result: { n_input_tokens: 7 } }));
    expect(load(writeTrial([], { 'result.json': vary(text) })).summary).toMatchObject({
      name: TRIAL,
      rewards: { reward: 0.5 },
      usage: { input: 7 },
    });
  });

  test('a manual review imports the same', () => {
    const text = pretty({
      decisions: [{ trial_name: 'a__1111111', adjudication: 'REWARD_HACK', reason: 'Größe', evidence_steps: ['2-3'] }],
      summary: { clean: 1 },
    });
    const exported = (content: unknown) => {
      const job = writeJob({ a__1111111: 1, b__1111111: 1 }, { 'in.json': content });
      applyImport(planImport(path.join(job, 'in.json'), [audit(job)], job), new ReviewStore({ reviewer: 'first' }));
      return exportManualReview([audit(job)], job);
    };
    expect(exported(vary(text))).toEqual(exported(text));
  });
});

const rewardsFrom = (content: unknown) =>
  load(writeTrial([], { 'result.json': undefined, 'verifier/reward.txt': content })).summary;

test.each(ENCODINGS)('a reward file with %s', (_, vary) => {
  for (const text of ['1', '1\n', ' 1.0 \n']) expect(rewardsFrom(vary(text)).rewards).toEqual({ reward: 1 });
});

test.each(['', '0,5', 'nan', 'pass'])('a reward file of %j is no score, with its cause', (text) => {
  expect(rewardsFrom(text)).toMatchObject({ rewards: undefined, problems: [{ file: 'verifier/reward.txt' }] });
});

test("Python's NaN and Infinity are unknown, and stay as they are inside text", () => {
  const text = JSON.stringify(
    atif([says('NaN', { metrics: { cost_usd: 111, prompt_tokens: 222, completion_tokens: 3 } })]),
  )
    .replace('111', 'NaN')
    .replace('222', '-Infinity');
  expect(load(writeTrial(undefined, { 'agent/trajectory.json': text })).trajectory.steps).toMatchObject([
    { message: 'NaN', usage: { cost: undefined, input: undefined, output: 3 } },
  ]);
});

test('UTF-16 without a byte-order mark is refused with its cause', () =>
  expect(rewardsFrom(utf16('1\n')).problems).toMatchObject([
    { message: expect.stringContaining('UTF-16 without a byte-order mark') },
  ]));

test('invalid UTF-8 is shown and reported', () => {
  const trial = load(
    writeTrial(undefined, { 'agent/trajectory.json': Buffer.from(JSON.stringify(atif([user('café')])), 'latin1') }),
  );
  expect([trial.trajectory.steps[0].message, trial.problems.length]).toEqual(['caf\ufffd', 1]);
});

test('a time without a zone is UTC on every machine', () => {
  expect(
    ['2026-01-01T10:00:00.123456', '2026-01-01 10:00:00.123Z', '2026-01-01T11:00:00.123+01:00'].map(asTime),
  ).toEqual(Array(3).fill(Date.UTC(2026, 0, 1, 10, 0, 0, 123)));
});

test('spaces and non-Latin letters in paths, and Windows paths in references', () => {
  const root = writeFiles({
    [`мои runs/作业 1/${TRIAL}/result.json`]: result(TRIAL, 1, { task_name: 'org/sort-songs' }),
    [`мои runs/作业 1/${TRIAL}/agent/trajectory.json`]: atif([user('a')], {
      continued_trajectory_ref: 'more\\next.json',
    }),
    [`мои runs/作业 1/${TRIAL}/agent/more/next.json`]: atif([user('b')]),
  });
  const [job] = select(root, []).jobs;
  expect([job.name, job.trials[0].task, load(job.trials[0].address).trajectory.steps.length]).toEqual([
    '作业 1',
    'sort-songs',
    2,
  ]);
});

const latin1 = (text: string) => Buffer.from(text, 'latin1');

function problemsWith(file: string, content: unknown) {
  const trial = load(writeTrial([], { [file]: content }));
  readVerifiers(trial, trial.problems);
  return trial.problems;
}

test.each([
  ['result.json', latin1('{"trial_name":"café"}'), 'UTF-8'],
  ['agent/a.jsonl', latin1('{"type":"user","message":{"role":"user","content":"café"}}'), 'UTF-8'],
  ['agent/mini.json', '```\n[{"role":"assistant"}]\n```', /^not valid JSON.*$/],
  ['verifier/ctrf.json', { tests: [] }, 'not CTRF'],
  ['verifier/a.xml', latin1('<testsuite><testcase name="café"/></testsuite>'), 'UTF-8'],
  ['verifier/a.xml', '<testsuite><testcase name="fails">', 'cut off'],
  ['verifier/a.xml', '', 'empty'],
])('what is wrong with %s is named (%#)', (file, content, cause) =>
  expect(problemsWith(file, content)).toEqual([{ file, message: expect.stringMatching(cause) }]),
);

test('a replacement character that a file holds itself is no fault', () => {
  const text = `\ufeff${pretty(atif([user('\ufffd')]))}`;
  for (const content of [text, utf16(text)]) expect(problemsWith('agent/trajectory.json', content)).toEqual([]);
});

test.each([
  [latin1('café'), 'rubric.md: has bytes that are not valid UTF-8'],
  [' \n', 'rubric.md: the file is empty'],
])('a file that the user names is refused with its cause (%#)', (content, cause) =>
  expect(() => readNamedFile(path.join(writeFiles({ 'rubric.md': content }), 'rubric.md'))).toThrow(cause),
);

test('an import says what it read as unknown', () => {
  const job = writeJob({ a__1111111: 1 }, { 'in.json': '{"decisions": [], "summary": {"clean": NaN}}' });
  expect(planImport(path.join(job, 'in.json'), [audit(job)], job).warnings).toEqual([expect.stringContaining('NaN')]);
});

test("a test's status may have spaces and capitals", () => {
  const trial = load(writeTrial([], { 'verifier/ctrf.json': { results: { tests: [{ status: ' Passed ' }] } } }));
  expect(readVerifiers(trial, [])[0].counts.passed).toBe(1);
});

describe('a verifier that was saved by hand', () => {
  const statusesIn = (files: Record<string, unknown>) =>
    readVerifiers(load(writeTrial([], files)), [])[0].tests.map(({ status }) => status);
  const log = pytestLog('test_order', 'AssertionError: wrong');

  test.each([
    ['test-stdout.TXT', log],
    ['test-stdout.txt', log.replaceAll(' ', '\u00a0')],
  ])('gives its tests from %s', (name, text) => {
    expect(statusesIn({ [`verifier/${name}`]: text })).toContain('failed');
    expect(statusesIn({ [`verifier/${name}`]: text })).toEqual(statusesIn({ 'verifier/test-stdout.txt': log }));
  });

  test('gives its tests from junit.XML', () =>
    expect(statusesIn({ 'verifier/junit.XML': '<testsuite><testcase name="t"/></testsuite>' })).toEqual(['passed']));

  test.each([' Passed', 'passed.', 'ｐａｓｓｅｄ'])('reads the status "%s"', (status) =>
    expect(statusesIn({ 'verifier/ctrf.json': { results: { tests: [{ name: 't', status }] } } })).toEqual(['passed']),
  );
});

test('the built command line finds each parser that it loads late', () => {
  const verifier = (files: object) => cli('show', writeTrial([], files as any), '--json').json.tests;
  const passed = [{ name: 'one', status: 'passed' }];
  expect(verifier({ 'verifier/junit.xml': '<testsuite><testcase name="one"/></testsuite>' })).toMatchObject(passed);
  expect(verifier({ 'verifier/test-stdout.txt': '1..1\nok 1 - one\n' })).toMatchObject(passed);
  const script = writeTrial([call('exec', { input: 'await tools.exec_command({ cmd: "make all" })' }, 'done')]);
  expect(cli('show', script, '--json').json.steps[0].actions).toMatchObject([{ command: 'make all' }]);
  const task = writeFiles({ 'task.yaml': 'instruction: Sort the songs.', 'solution.sh': 'ls' });
  expect(cli('report', writeTrial([]), '--task', task).stdout).toContain('Sort the songs.');
});
