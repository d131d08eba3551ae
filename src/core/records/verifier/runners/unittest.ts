import type { TestResult, TestStatus } from '../model';
import { addCounts, attachFailures, isShort, sectionsIn, type Runner, type TestRun } from './runner';

const WORDS = '[\\p{L}\\p{M}\\p{N}_.]+';
const TITLE = `(${WORDS}) \\((${WORDS})\\)`;
const PARTS = new RegExp(`^${TITLE}`, 'u');
const NAME = new RegExp(`^(${TITLE})(?: \\.\\.\\.(?: |$)|$)`, 'u');
const FAILURE = new RegExp(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (${TITLE}.*)$`, 'u');
const OUTCOME = /(?:^| \.\.\. )(ok|OK|FAIL|ERROR|skipped(?: ['"].*)?|expected failure|unexpected success)$/;

const statusOf = (outcome: string): TestStatus =>
  /^ok$/i.test(outcome) ? 'passed' : /^(?:skipped|expected)/.test(outcome) ? 'skipped' : 'failed';

/** `test_a (pkg.Case.test_a)` and the older `test_a (pkg.Case)` both give `pkg.Case.test_a`. */
function dottedName(title: string): string {
  const [, method = title, owner = ''] = PARTS.exec(title) ?? [];
  return owner.endsWith(`.${method}`) ? owner : [owner, method].filter(Boolean).join('.');
}

/** What follows the last frame of a traceback. */
function raised(trace: string): string | undefined {
  const lines = trace.split('\n').filter((line) => !/^-{20,}$/.test(line));
  const frame = lines.findLastIndex((line) => line.startsWith('  File "'));
  const start = lines.findIndex((line, index) => index > frame && /^\S/.test(line));
  return lines.slice(Math.max(0, start)).slice(0, 12).join('\n').trim() || undefined;
}

/** The tally counts each failed subtest, and a class that could not be set up, though neither is a test that ran. */
function addTally(run: TestRun, ran: number, line: string, explained: string[]): void {
  const count = (word: string): number => Number(new RegExp(`[(,] ?${word}=(\\d+)`).exec(line)?.[1] ?? 0);
  const others = count('skipped') + count('expected failures');
  const names = new Set(explained);
  const fixtures = [...names].filter((name) => /(?:^|\.)(?:setUp|tearDown)(?:Class|Module)$/.test(name)).length;
  const repeats = explained.length - names.size;
  const failed = Math.max(0, count('failures') + count('errors') + count('unexpected successes') - repeats);
  const total = Math.max(ran + Math.min(fixtures, failed), failed + others);
  run.counts = addCounts(run.counts, { total, failed, passed: total - failed - others });
}

/** Python's unittest, and Django's runner, which is built on it. */
export const unittest: Runner = {
  name: 'unittest',
  sign: /^Ran \d+ tests? in |\) \.\.\. /m,
  read(lines) {
    const failures = sectionsIn(lines, FAILURE, /^={20,}$|^Ran \d+ tests? in /);
    const run: TestRun = { sessions: 0, tests: [], failures };
    const tests = new Map<string, TestResult>();
    // A docstring, or whatever the test prints, can come between its name and its outcome.
    let waiting: string | undefined;
    let ran: number | undefined;
    const explained: string[] = [];
    for (const line of lines.filter(isShort)) {
      const title = NAME.exec(line)?.[1];
      if (title) waiting = dottedName(title);
      const outcome = waiting && OUTCOME.exec(line)?.[1];
      if (waiting && outcome) tests.set(waiting, { name: waiting, status: statusOf(outcome) });
      // Output without a line break runs into the outcome. Any later word on this test replaces the guess.
      else if (waiting && line.endsWith('ok')) tests.set(waiting, { name: waiting, status: 'passed' });
      const failure = FAILURE.exec(line)?.[1];
      if (failure) explained.push(dottedName(failure));
      if (outcome || line.startsWith('=====')) waiting = undefined;
      const total = /^Ran (\d+) tests? in /.exec(line)?.[1];
      if (total) [ran, run.sessions] = [Number(total), run.sessions + 1];
      else if (ran !== undefined && /^(?:OK|FAILED)(?: \(.*\))?$/.test(line)) {
        addTally(run, ran, line, explained.splice(0));
        ran = undefined;
      }
    }
    for (const name of failures.map(({ title }) => dottedName(title))) tests.set(name, { name, status: 'failed' });
    run.tests = [...tests.values()];
    attachFailures(run.tests, failures, dottedName, raised);
    // The tally counts each skipped subtest, and so can leave too few passes.
    if (run.counts && run.tests.filter(({ status }) => status === 'passed').length > run.counts.passed)
      delete run.counts;
    return run;
  },
};
