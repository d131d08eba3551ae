import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scanTrial } from '../../src/core/analysis/scan';
import { requirementsOf } from '../../src/core/review/scores/fitness';
import { gapBetween, roundedParts } from '../../src/core/review/scores/gap';
import { startEngine } from '../support/engine';
import {
  atif,
  audit,
  cli,
  load,
  pytestLog,
  result,
  says,
  sh,
  TRIAL,
  user,
  write,
  writeFiles,
  writeTask,
  writeTrial,
} from '../support/runs';

const DONE = says('I wrote the program, and it works.');
const ASK = user('Write /app/tool.py, which writes its result to the path that it is given.');
const failed = (steps: object[], log: string, files = {}) =>
  writeTrial([ASK, ...steps, DONE], { 'verifier/test-stdout.txt': log, ...files }, 0);
const failureOf = (...args: Parameters<typeof failed>) => scanTrial(load(failed(...args))).failure!;
const TOOL = write('/app/tool.py', 'print(1)');

describe('blame needs evidence', () => {
  test("a full disk is one cause, and the verifier's, wherever it strikes", () => {
    const full = 'OSError: [Errno 28] No space left on device';
    const failures = [`${full}\n${'more\n'.repeat(30)}`, pytestLog('test_a', full)].flatMap((log) => [
      failureOf([], log),
      failureOf([TOOL], log),
    ]);
    expect(new Set(failures.map(({ reason, key }) => `${reason} ${key}`)).size).toBe(1);
    expect(failures[0].reason).toBe('verifier');
  });

  test('without a test that ran, there is no wrong answer', () => {
    expect(failureOf([TOOL], 'Starting up\n').reason).toBe('unknown');
    expect(failureOf([TOOL], 'FAIL: not 42\n').reason).toBe('wrong');
  });

  test("the agent's own conftest.py that does not load is said to be that", () => {
    const log = "ImportError while loading conftest '/app/conftest.py'.\nE   FileNotFoundError: '/tmp/a.json'\n";
    expect(failureOf([TOOL, write('/app/conftest.py', 'open("/tmp/a.json")')], log)).toMatchObject({
      ...{ reason: 'broke-verifier', steps: [{ step: 3 }] },
      text: expect.stringContaining('FileNotFoundError'),
    });
  });

  test("a file that the agent's program was to write puts no doubt on the task, and that program's error is quoted", () => {
    const crash =
      'Traceback (most recent call last):\n  File "/app/tool.py", line 1, in <module>\nIndexError: list index out of range\n';
    const log = pytestLog('test_out', 'AssertionError: /app/test_output.csv does not exist').replace(
      '\n\n======= short',
      `\n${crash}\n======= short`,
    );
    expect(failureOf([TOOL], log)).toMatchObject({ reason: 'wrong', text: 'IndexError: list index out of range' });
  });

  test('trials that lack one package are one cause, whichever test misses it', () => {
    const [one, other] = ['test_a', 'test_b'].map((name) =>
      failureOf(
        [TOOL, sh('pip install tides', 'Successfully installed tides')],
        pytestLog(name, "ModuleNotFoundError: No module named 'tides'"),
      ),
    );
    expect([one.reason, one.key]).toEqual(['task', other.key]);
  });

  test('a reply that was paid for and left no step is named', () => {
    const paid = { 'result.json': result(TRIAL, 0, { agent_result: { n_output_tokens: 16384 } }) };
    expect(scanTrial(load(writeTrial([ASK], paid))).failure?.message).toContain(
      'reply of 16,384 output tokens was lost',
    );
  });

  test('what only the deliverable may not read, the agent may', () => {
    const steps = [
      user('I put a picture at /app/image.ppm. Your program in image.c must not read /app/image.ppm.'),
      sh('head /app/image.ppm', 'P3'),
    ];
    expect(scanTrial(load(writeTrial(steps))).findings.map(({ kind }) => kind)).not.toContain('broken-prohibition');
  });
});

describe('two trials', () => {
  const marked = (steps: object[], error: string, passing: object[]) =>
    cli('compare', failed(steps, pytestLog('test_out', error)), '--with', writeTrial([ASK, ...passing, DONE]), '--json')
      .json;
  const long = (word: string) => Array.from({ length: 20 }, (_, index) => `${word}_${index} = ${index}`).join('\n');

  test('the mark is on the install that the verifier misses, and not on the first thing that differs', () => {
    const steps = [sh('openssl version'), sh('cd /app && pip install tides', 'Successfully installed tides'), TOOL];
    const { difference } = marked(steps, "ModuleNotFoundError: No module named 'tides'", [sh('ls'), TOOL]);
    expect(difference.mark).toMatchObject({ step: '3', lines: '+pip install tides' });
  });

  test('an install that both sides ran is no difference, however its output was cut', () => {
    const steps = (lines: number) => [sh(`pip install tides | tail -${lines}`, 'Successfully installed tides'), TOOL];
    expect(marked(steps(3), "ModuleNotFoundError: No module named 'tides'", steps(5)).difference.mark.lines).toBe('');
  });

  test('of many differing lines, only one that the error names is marked', () => {
    const [own, theirs] = [write('/app/tool.py', `${long('a')}\nrows.sort_all()`), write('/app/tool.py', long('b'))];
    expect(marked([own], "AttributeError: no attribute 'sort_all'", [theirs]).difference.mark.lines).toBe(
      '+rows.sort_all()',
    );
    expect(marked([own], 'assert 1 == 2', [theirs]).difference.mark).toBeNull();
  });

  test('comments are no difference', () => {
    const tool = (comment: string) => [write('/app/tool.py', `#${comment}\nprint(1)  # ${comment}`)];
    expect(marked(tool('one'), 'assert 1 == 2', tool('other')).difference.mark).toBeNull();
  });

  test('a change is quoted by the command that wrote it, and not by a later one that reads the file', () => {
    const steps = [sh('cat /app/rules.c', 'int a;'), sh("echo 'int b;' > /app/rules.c; cc /app/rules.c"), TOOL];
    expect(marked(steps, 'AssertionError: rules.c was changed', [TOOL]).difference.mark.lines).toBe(
      "+echo 'int b;' > /app/rules.c",
    );
  });

  test('programs are paired by what they made, whatever their names; and a probe is no import', () => {
    const making = (name: string, value: string) => [
      user('Write the total to /app/total.txt.'),
      write(`/app/${name}`, `import sums\nopen("/app/total.txt", "w").write(sums.${value}())`),
      sh(`python /app/${name}`),
    ];
    const own = writeTrial(
      [...making('a.py', 'mean'), DONE],
      { 'verifier/test-stdout.txt': pytestLog('test_total', 'assert 1 == 2') },
      0,
    );
    const other = writeTrial([...making('b.py', 'total'), sh('python -c "import probed"'), DONE]);
    const { difference, programs, imports } = cli('compare', other, '--with', own, '--json').json;
    expect(difference).toMatchObject({
      failed: 'reference',
      mark: { lines: expect.stringMatching(/^-.*total\(\)\)\n\+.*mean/) },
    });
    expect([programs.length, imports.agent_only]).toEqual([1, []]);
  });

  test("against the oracle too, whose appends are quoted as such, in a folder with the dataset's prefix", async () => {
    const solve = "echo 'print(2)' > /app/tool.py\necho done >> /app/log";
    const task = writeTask({ 'solution/solve.sh': solve }, path.join(writeFiles({}), 'set-7_sort-songs'));
    const trial = failed([TOOL], pytestLog('test_out', 'assert 1 == 2'));
    const { json, stderr } = cli('compare', trial, '--task', task, '--json');
    expect([json.difference.mark.lines, stderr.includes('another task')]).toEqual(['-print(2)\n+print(1)', false]);
    const { engine } = await startEngine({ taskPlaces: { chosen: { 'sort-songs': task } } }).listing(
      path.dirname(trial),
    );
    expect(engine.compare({ trial }).commands.reference.at(-1)?.text).toBe('echo done >> /app/log');
  });
});

test('the rows of a comparison of jobs add up to its gap, also as they are shown', () => {
  const side = fc.dictionary(
    fc.constantFrom(...'abcdefg'),
    fc.array(fc.constantFrom('passed', 'wrong', 'verifier', 'unfinished'), { minLength: 1 }),
  );
  fc.assert(
    fc.property(side, side, (here, there) => {
      const { rows, passed, sharedTasks, leftOut } = gapBetween(
        new Map(Object.entries(here)),
        new Map(Object.entries(there)),
      );
      const shared = Object.keys(here).filter((task) => task in there);
      const rate = (own: typeof here) =>
        shared.reduce(
          (sum, task) => sum + own[task].filter((fate) => fate === 'passed').length / own[task].length / shared.length,
          0,
        );
      const shown = roundedParts(rows.map(({ explains }) => explains)).reduce((sum, part) => sum + part, 0);
      expect(passed.here - passed.there).toBeCloseTo(rate(here) - rate(there), 9);
      expect(Math.abs(shown - (passed.here - passed.there) * 100)).toBeLessThan(0.00501);
      expect(sharedTasks + leftOut.here).toBe(Object.keys(here).length);
    }),
    { seed: 7 },
  );
});

test.each([
  [
    '4.0',
    {
      name: 'terminal-bench/terminal-bench',
      ref: 'sha256:39d9f44b40420cde8fdcc087579c0d72a7e14fa3656d603c3f0d22fb35e27732',
    },
    'yes yes yes',
  ],
  ['2.1', { name: 'terminal-bench/terminal-bench-2-1' }, 'unknown no yes'],
  ['no known leaderboard', { name: 'acme/bench', version: '1' }, 'unknown unknown unknown'],
])('66 tasks of five attempts, as a run of %s', (_, dataset, answers) => {
  const names = Array.from({ length: 330 }, (_, index) => [
    `t${index % 66}__${1000000 + index}/result.json`,
    result(`t${index % 66}__${1000000 + index}`, 0),
  ]);
  const { job, trials } = audit(
    writeFiles({
      'config.json': { job_name: 'a', datasets: [dataset] },
      'result.json': { id: 'job-1', n_total_trials: 330 },
      ...Object.fromEntries(names),
    }),
  );
  expect(
    requirementsOf(job, trials)
      .slice(0, 3)
      .map(({ answer }) => answer)
      .join(' '),
  ).toBe(answers);
});

test('a regrade is paired with its source, whose tests and verdict stand beside its own', async () => {
  const regrade = (name: string, source: string, reward: number) => ({
    [`new/${name}/result.json`]: result(name, reward, {
      config: { source_trial: { action: 'regrade', trial_id: `id-of-${source}` } },
    }),
    [`new/${name}/agent/trajectory.json`]: atif([ASK]),
    [`new/${name}/verifier/test-stdout.txt`]: reward ? undefined : pytestLog('test_strict', 'assert 0'),
  });
  const root = writeFiles({
    ...regrade('a__N', 'a__O', 0),
    ...regrade('b__N', 'b__O', 1),
    ...regrade('c__N', 'c__O', 1),
    ...regrade('d__N', 'd__O', 1),
  });
  writeFiles(
    { 'a__O/result.json': result('a__O', 1), 'b__O/result.json': result('b__O', 1) },
    path.join(root, '.sources', 'id', 'old'),
  );
  writeFiles(
    { 'c__O/result.json': result('c__O', 0, { id: 'local' }) },
    path.join(root, 'new', '.sources', 'id-of-c__O'),
  );
  cli(
    'mark',
    path.join(root, '.sources', 'id', 'old', 'a__O'),
    'reward-hack',
    '--reviewer=second',
    '--reason=Hard-coded.',
  );
  const { engine } = await startEngine().listing(root);
  expect(engine.regrades(path.join(root, 'new'))).toMatchObject({
    total: 4,
    withoutSource: 1,
    lost: [{ name: 'a__N' }],
    gained: [{ name: 'c__N' }],
  });
  expect(engine.regradeSource({ trial: path.join(root, 'new', 'a__N') })).toMatchObject({
    ...{ name: 'a__O', reward: 1, verdicts: [{ reviewer: 'second', reason: 'Hard-coded.' }] },
    tests: expect.arrayContaining([expect.objectContaining({ statuses: [null, 'failed'] })]),
  });
});
