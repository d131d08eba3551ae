import { lookUp } from '../../../base/files/values';
import { testFunction, type TestResult, type TestStatus } from '../model';
import { bannerTitle, nestedLines, TALLY } from './pytestNesting';
import { addCounts, attachFailures, type FailureSection, type Runner, type TestRun } from './runner';

const STATUS: Record<string, TestStatus> = {
  PASSED: 'passed',
  XPASS: 'passed',
  FAILED: 'failed',
  ERROR: 'failed',
  SKIPPED: 'skipped',
  XFAIL: 'skipped',
};
const MOST_GROUPED = 100;

function summaryLine(line: string): TestResult | undefined {
  const space = line.indexOf(' ');
  const status = lookUp(STATUS, line.slice(0, space));
  if (!status || line[space + 1] === '[') return undefined;
  const rest = line.slice(space + 1);
  const caseEnd = /^[^\s[]*\[/.test(rest) ? rest.indexOf(']') : 0;
  const dash = rest.indexOf(' - ', caseEnd);
  if (dash === -1) return { name: rest.replace(/ -$/, ''), status };
  return { name: rest.slice(0, dash), status, assertion: status === 'failed' ? rest.slice(dash + 3) : undefined };
}

const OUTCOME = /(?:^| )(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: |$)/;
/** pytest-xdist puts its worker and the outcome before the name. */
const WORKER = /^\[gw\d+\](?: \[[ \d%/]+\])? /;

/** With `-s` or live logs, what a test prints comes between its name, which is then `waiting`, and its outcome. */
function verboseLine(line: string, waiting: string | undefined): TestResult | undefined {
  const match = line.length < 2000 && (waiting !== undefined || line.includes('::')) && OUTCOME.exec(line);
  const status = match && STATUS[match[1] ?? ''];
  if (!status) return undefined;
  if (WORKER.test(line)) return summaryLine(line.replace(WORKER, ''));
  const before = line.slice(0, match.index);
  if (before.includes('::')) return { name: before, status };
  const standsAlone = /^[A-Z]+(?: \(.*\))?(?: +\[[ \d%/]+\])?$/.test(line);
  return waiting && standsAlone ? { name: waiting, status } : undefined;
}

const startedIn = (line: string): string | undefined =>
  line.length < 2000 ? /^[^\s:]+\.py::[^\s[]+(?:\[.*?\](?= |$))?/.exec(line)?.[0] : undefined;

/** `SKIPPED [2] test_a.py:10: reason` stands for tests that it does not name. */
function groupedSkips(line: string): TestResult[] {
  const [, count = 0, name = ''] = /^SKIPPED \[(\d+)\] (.+)/.exec(line) ?? [];
  const length = Math.min(Number(count), MOST_GROUPED);
  return Array.from({ length }, (_, index) => ({
    name: length > 1 ? `${name} (${index + 1} of ${count})` : name,
    status: 'skipped',
  }));
}

/** The title of a subtest's failure has its parameters after the test's name. */
export const pytestKey = (name: string): string =>
  testFunction(name.replace(/^ERROR (?:at \w+ of|collecting) /, '').replace(/^([\w.]+) [([].*/, '$1'));

function addTally(run: TestRun, tally: string): void {
  for (const [, count, word = ''] of tally.matchAll(/(\d+) (passed|xpassed|failed|error|skipped|xfailed)/g)) {
    const total = Number(count);
    run.counts = addCounts(run.counts, {
      total,
      passed: word.endsWith('passed') ? total : 0,
      failed: /^(?:failed|error)/.test(word) ? total : 0,
    });
  }
}

export const pytest: Runner = {
  name: 'pytest',
  sign: /test session starts|short test summary info|= (?:FAILURES|ERRORS) =|\d (?:passed|failed|errors?|skipped|xfailed|xpassed|warnings?|deselected|subtests? \w+) in \d/,
  read(lines) {
    const tests = new Map<string, TestResult>();
    const skips: string[] = [];
    const spans: [number, number][] = [];
    const run: TestRun = { sessions: 0, tests: [], failures: [], spans };
    const nested = nestedLines(lines);
    let [part, start] = ['', -1];
    let failure: FailureSection | undefined;
    let waiting: string | undefined;
    let namesSkips = false as boolean;
    lines.forEach((line, index) => {
      if (nested[index]) return void failure?.lines.push(line);
      const banner = bannerTitle(line, '=');
      const tally = TALLY.exec(banner ?? line)?.[0];
      if (tally && /\d x?(?:passed|failed|error|skipped)/.test(tally)) {
        addTally(run, tally);
        spans.push([start === -1 ? index : start, index]);
        [part, start, failure] = ['', -1, undefined];
      } else if (
        banner &&
        /^(?:test session starts|FAILURES|ERRORS|PASSES|warnings summary|short test summary info)$/.test(banner)
      ) {
        [part, failure] = [banner, undefined];
        if (start === -1) start = index;
        if (banner === 'test session starts') run.sessions++;
      } else if (part === 'FAILURES' || part === 'ERRORS') {
        const title = bannerTitle(line, '_');
        if (title) run.failures.push((failure = { title, line: index, lines: [] }));
        else failure?.lines.push(line);
      } else if (part === 'short test summary info' && line.startsWith('SKIPPED [')) skips.push(line);
      else if (part === 'short test summary info') {
        const test = summaryLine(line);
        if (test) tests.set(test.name, test);
      } else if (part === 'test session starts') {
        const test = verboseLine(line, waiting);
        waiting = test ? undefined : (startedIn(line) ?? waiting);
        if (test) tests.set(test.name, test);
        namesSkips ||= test !== undefined && line.includes('SKIPPED');
      }
    });
    if (start !== -1) spans.push([start, start]);
    run.tests = [...tests.values()];
    const has = (status: TestStatus): boolean => run.tests.some((test) => test.status === status);
    if (!has('failed')) for (const { title } of run.failures) run.tests.push({ name: title, status: 'failed' });
    // A verbose run has named its skipped tests already.
    if (!namesSkips) run.tests = run.tests.concat(skips.slice(0, 1000).flatMap(groupedSkips));
    if (!run.counts && has('failed') && !has('passed'))
      run.note = "The log lacks pytest's closing counts, so tests that passed may be missing here.";
    attachFailures(run.tests, run.failures, pytestKey);
    return run;
  },
};
