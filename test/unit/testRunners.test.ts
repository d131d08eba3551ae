import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readVerifiers } from '../../src/core/records/verifier/read';
import { load, pytestLog, writeTrial } from '../support/runs';

const FIXTURES = path.join(import.meta.dirname, '..', 'fixtures');
const fixture = (...parts: string[]) => fs.readFileSync(path.join(FIXTURES, ...parts), 'utf8');
const verifierOf = (files: Record<string, unknown>) => readVerifiers(load(writeTrial([], files)), [])[0];
const fromLog = (log: string) => verifierOf({ 'verifier/test-stdout.txt': log });
const caseLog = (name: string) => fixture('cases', name, 'verifier', 'test-stdout.txt');
const outcomes = (log: string) => fromLog(log).tests.map(({ name, status }) => `${name} ${status}`);

// Each log is a real runner's, on three tests: one passes, "carries" fails with 2 for 3, and one is skipped.
test.each(fs.readdirSync(path.join(FIXTURES, 'runner-logs')).filter((name) => name !== 'go-quiet.txt'))(
  '%s',
  (name) => {
    const log = fixture('runner-logs', name);
    for (const text of [log, log.replaceAll('\n', '\r\n'), log.replaceAll('\n', ' \n')]) {
      const { counts, tests } = fromLog(text);
      expect(counts).toEqual({ passed: 1, failed: 1, total: 3 });
      expect(tests.filter(({ status }) => status === 'failed')).toMatchObject([
        {
          name: expect.stringMatching(/carries$/i),
          assertion: expect.stringMatching(/2[^]*3|3[^]*2/),
          logLine: expect.any(Number),
        },
      ]);
    }
  },
);

test('a quiet Go log says that it counts no passes', () =>
  expect(fromLog(fixture('runner-logs', 'go-quiet.txt')).notes.join()).toContain('Without -v'));

test("a message between a Django test's name and its outcome", () =>
  expect(outcomes(caseLog('django-unittest-log')).map((text) => text.split('.').at(-1))).toEqual([
    'test_basic passed',
    'test_hours passed',
    'test_negative failed',
    'test_postgres skipped',
  ]));

test("a script's ticks are no tests", () => expect(outcomes('✓ file exists\n✗ wrong size\n')).toEqual([]));

test('two runners in one log add up', () =>
  expect(fromLog(pytestLog('test_a', 'no') + fixture('runner-logs', 'cargo.txt')).counts.total).toBe(5));

const nested = caseLog('nested-pytest');
const printing = (output: string) => nested.replace(/(?<=Captured stdout call -+\n)[^]*in 0\.06s =+\n/, output);

test.each([
  ['pytest', nested],
  [
    'a quiet pytest',
    printing('..F  [100%]\n=== short test summary info ===\nFAILED a.py::c - no\n1 failed, 2 passed in 0.1s\n'),
  ],
  ['a tally', printing('9 passed in 0.1s\n')],
  ['the start of a pytest run', printing('=== test session starts ===\ncollected 3 items\n')],
  ['cargo', printing(fixture('runner-logs', 'cargo.txt'))],
])('a test that prints %s is still one of two passes', (_, log) => {
  expect(fromLog(log)).toMatchObject({ counts: { passed: 2, failed: 0, total: 2 }, notes: [] });
  expect(outcomes(log)).toHaveLength(2);
});

test('a run after one that crashed is a run of its own', () =>
  expect(fromLog(`=== test session starts ===\nKilled\n${pytestLog('test_a', 'no')}`).counts.total).toBe(2));

test('passes that pytest does not name are counted', () =>
  expect(fromLog(caseLog('pytest-names-no-passes')).counts).toEqual({ passed: 2, failed: 1, total: 3 }));

test('grouped skips are tests', () =>
  expect(outcomes('=== short test summary info ===\nSKIPPED [2] a.py:3: no GPU\n=== 2 skipped in 0.1s ===\n')).toEqual([
    'a.py:3: no GPU (1 of 2) skipped',
    'a.py:3: no GPU (2 of 2) skipped',
  ]));

test("where CTRF has no message, JUnit's is taken", () => {
  const { tests } = verifierOf({
    'verifier/ctrf.json': { results: { tests: [{ name: '[f2p] a.ts > sums > carries', status: 'failed' }] } },
    'verifier/new.xml':
      '<testsuite><testcase classname="test" name="carries"><failure message="2 is not 3"/></testcase></testsuite>',
  });
  expect(tests).toMatchObject([{ assertion: '2 is not 3' }]);
});

test.each([
  ['[32m- Expected[39m a[1]', '- Expected a[1]'],
  [' [31m [1m-  2 [22m [39m', '-  2'],
  ['took [5m] of a[10m', 'took [5m] of a[10m'],
])('colour codes without their ESC: %j', (message, assertion) =>
  expect(
    verifierOf({ 'verifier/ctrf.json': { results: { tests: [{ status: 'failed', message }] } } }).tests,
  ).toMatchObject([{ assertion }]),
);

const session = (body: string, tally: string) => `=== test session starts ===\n${body}\n=== ${tally} in 0.1s ===\n`;
const banner = (title: string) => `${'='.repeat(70)}\n${title}\n`;

test.each<[string, string, string[], number[]]>([
  [
    'pytest-xdist',
    session('a.py::b \n[gw0] [ 50%] PASSED a.py::b \n[gw1] [100%] FAILED a.py::c[x y] ', '1 failed, 1 passed'),
    ['a.py::b passed', 'a.py::c[x y] failed'],
    [1, 1, 2],
  ],
  [
    'pytest -s',
    session('a.py::b hello\nERROR in my code\nPASSED\na.py::c[x y] hi\nFAILED   [100%]', '1 failed, 1 passed'),
    ['a.py::b passed', 'a.py::c[x y] failed'],
    [1, 1, 2],
  ],
  ["pytest's subtests", '..  [100%]\n2 passed, 3 subtests passed in 0.03s\n', [], [2, 0, 2]],
  [
    'unittest with other letters, and output before an outcome',
    'test_größe (a.B) ... ok\ntest_c (a.B) ... workingok\nRan 2 tests in 0.1s\nOK\n',
    ['a.B.test_größe passed', 'a.B.test_c passed'],
    [2, 0, 2],
  ],
  [
    'unittest with failed subtests and a class that is not set up',
    [
      'ERROR: setUpClass (a.C)',
      'FAIL: test_s (a.B) (i=1)',
      'FAIL: test_s (a.B) (i=2)',
      'UNEXPECTED SUCCESS: test_x (a.B)',
    ]
      .map(banner)
      .join('') + 'Ran 4 tests in 0.1s\n\nFAILED (failures=2, errors=1, unexpected successes=1)\n',
    ['a.C.setUpClass failed', 'a.B.test_s failed', 'a.B.test_x failed'],
    [2, 3, 5],
  ],
  [
    'cargo in colour',
    'running 1 test\ntest a ... \x1b[32mok\x1b(B\x1b[m\n\ntest result: \x1b[32mok\x1b(B\x1b[m. 1 passed; 0 failed; 0 ignored\n',
    ['a passed'],
    [1, 0, 1],
  ],
  [
    'cargo --nocapture',
    'running 2 tests\ntest a ... so far ok\n\npanicked\nFAILED\ntest b ... hiok\n\nfailures:\n',
    ['a failed', 'b passed'],
    [1, 1, 2],
  ],
  [
    'go with output before an outcome, a build that fails and a timeout',
    '=== RUN   TestA\nhi--- PASS: TestA (0.00s)\nFAIL\tm/b [build failed]\n=== RUN   TestC\npanic: test timed out after 1s\nFAIL\tm/c\t1.0s\n',
    ['TestA passed', 'TestC failed', 'm/b failed'],
    [1, 2, 3],
  ],
  [
    'go that fails after its tests',
    '--- PASS: TestA (0.00s)\nFAIL\tm\t0.1s\n',
    ['TestA passed', 'm failed'],
    [1, 1, 2],
  ],
  [
    'Jest with a logged tick and a file that does not load',
    '  console.log\n    ✓ printed\n\n      at Object.log (a.js:1:1)\n\n  ✓ waits 5s\n  ● Test suite failed to run\n\nTests: 1 passed, 1 total\n',
    ['waits 5s passed', 'Test suite failed to run failed'],
    [1, 1, 2],
  ],
  [
    'Vitest with a logged tick and a to-do',
    'stdout | a.js > b\n✓ printed\n\n  ✓ b 6ms\n  □ later\n  Tests  1 passed | 1 todo (2)\n',
    ['b passed', 'later skipped'],
    [1, 0, 2],
  ],
  ["node:test's to-do", '✔ later (0.1ms) # TODO\nℹ pass 0\nℹ todo 1\n', ['later skipped'], [0, 0, 1]],
])('%s', (_, log, expected, [passed, failed, total]) =>
  expect([outcomes(log), fromLog(log).counts]).toEqual([expected, { passed, failed, total }]),
);

test("a failed subtest gives its test's reason", () => {
  const failures =
    '=== FAILURES ===\n___ test_s (i=1) ___\nE   assert 1 != 1\n___ test_s ___\ncontains 1 failed subtest';
  const log = session(`a.py::test_s FAILED\n${failures}`, '2 failed');
  expect(fromLog(log).tests).toMatchObject([{ assertion: 'assert 1 != 1' }]);
});

test('pytest -qq says that it counts no passes', () =>
  expect(fromLog('.F\n=== short test summary info ===\nFAILED a.py::b - no\n').notes.join()).toContain('counts'));
