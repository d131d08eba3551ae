import type { TestCounts, TestResult, TestStatus } from '../model';
import { addCounts, attachFailures, isShort, opening, sectionsIn, type Runner, type TestRun } from './runner';

const MARKS: [RegExp, TestStatus][] = [
  [/^(?:[✓✔√]|\(pass\)) /, 'passed'],
  [/^(?:[✕×✗✖✘]|\(fail\)) /, 'failed'],
  [/^(?:○ (?:skipped )?|✎ todo |[↓﹣□] |\(skip\) )/, 'skipped'],
];

/** Jest's and Vitest's one line, Mocha's and Bun's line for each outcome, and node:test's. */
const TALLY =
  /^(?:Tests:? +\d.*(?: total|\(\d+\))|\d+ (?:passing \(\w+\)|failing|pending|pass|fail|skip|todo)|ℹ (?:pass|fail|cancelled|skipped|todo) \d+)$/;
const DURATION = / (?:\([\d.]+ ?m?s\)|\[[\d.]+m?s\]|\d+ms)(?: # .*)?$/;
const BROKEN_SUITE = /^Test suite failed to run$| \[ .+ \]$/;
const FAILURE_TITLE = /^ *(?:● (?!Console$)(.+)|FAIL +(.+(?: > .+| \[ .+ \]))|✖ (?!failing tests:)(.+))$/;

function tallyOf(line: string): Partial<TestCounts> {
  const words = line.replace(/^ℹ (\w+) (\d+)$/, '$2 $1');
  let counts: TestCounts | undefined;
  for (const [, number, word = ''] of words.matchAll(/(\d+) (pass|fail|cancelled|skip|pending|todo)/g)) {
    const total = Number(number);
    counts = addCounts(counts, {
      total,
      passed: word === 'pass' ? total : 0,
      failed: /fail|cancel/.test(word) ? total : 0,
    });
  }
  return counts ?? {};
}

/** A test's own name, without its file, its suites and its duration. */
const ownName = (name: string): string =>
  name
    .replace(DURATION, '')
    .split(/ [›>] /)
    .at(-1) ?? name;

/** Leaves out what tests logged, which Jest ends with its place in the source, and Vitest with an empty line. */
function ownLines(lines: string[]): string[] {
  let end: RegExp | undefined;
  return lines.filter((line) => {
    if (end) {
      if (end.test(line) || TALLY.test(line)) end = undefined;
      return !end;
    }
    if (/^console\.\w+$/.test(line)) end = /^(?:at|PASS|FAIL) /;
    else if (/^std(?:out|err) \| /.test(line)) end = /^$/;
    return true;
  });
}

/** Mocha numbers a failure where it happens, and explains it under that number after its tally. */
function mochaFailures(lines: string[]): TestResult[] {
  const tests: TestResult[] = [];
  let explains = false;
  const explanations = lines.map((line) => {
    if (/^ *\d+ (?:failing|passing \(\w+\))$/.test(line)) explains = line.endsWith('failing');
    return explains ? line : 'passing';
  });
  for (const section of sectionsIn(explanations, /^ {2}\d+\) (.+)$/, /^passing$/)) {
    const all = [section.title, ...section.lines];
    const end =
      Math.max(
        0,
        all.findIndex((line) => line.endsWith(':')),
      ) + 1;
    const name = all
      .slice(0, end)
      .map((line) => line.trim())
      .join(' › ')
      .replace(/:$/, '');
    const trace = all.slice(end).join('\n');
    tests.push({ name, status: 'failed', trace, assertion: opening(trace), logLine: section.line });
  }
  return tests;
}

/** Jest, Vitest, Mocha, Bun and node:test. Scripts print ticks too, so the marks count only beside a runner's tally. */
export const jest: Runner = {
  name: 'the JavaScript runner',
  sign: /^ {0,9}(?:Tests:? +\d|\d+ pass(?:ing \(| *$)|ℹ pass \d)/m,
  read(lines) {
    const run: TestRun = { sessions: 1, tests: [], failures: [] };
    const suites = new Set<string>();
    let repeats = false;
    for (const line of ownLines(lines.filter(isShort).map((text) => text.trim()))) {
      if (TALLY.test(line)) run.counts = addCounts(run.counts, tallyOf(line));
      if (line.startsWith('▶ ')) suites.add(line.slice(2).replace(DURATION, ''));
      if (/^(?:✖ failing tests:|\d+ tests? failed:)$/.test(line)) repeats = true;
      const [mark, status] = MARKS.find(([pattern]) => pattern.test(line)) ?? [];
      if (!mark || !status || (repeats && status === 'failed')) continue;
      const name = line.replace(mark, '').replace(DURATION, '');
      if (suites.has(name) || / \(\d+ tests?[^)]*\)$/.test(name)) continue;
      run.tests.push({ name, status: status === 'passed' && /ms\) # /.test(line) ? 'skipped' : status });
    }
    if (!run.counts) return { ...run, tests: [] };
    const sections = sectionsIn(
      lines,
      FAILURE_TITLE,
      /^ *(?:Test Suites:|Test Files |⎯{5}|(?:PASS|FAIL) |[✔▶ℹ] |test at )/,
    );
    // node:test explains a failure last, and Jest does so a second time in its summary.
    run.failures = [...new Map(sections.map((section) => [section.title, section])).values()].filter(
      ({ title }) => !suites.has(title.replace(DURATION, '')),
    );
    const named = new Set(run.tests.filter(({ status }) => status === 'failed').map(({ name }) => ownName(name)));
    for (const { title } of run.failures)
      if (!named.has(ownName(title))) run.tests.push({ name: title, status: 'failed' });
    // The tally leaves out a file that could not be loaded, and would read as if all had passed.
    const broken = run.failures.filter(({ title }) => BROKEN_SUITE.test(title)).length;
    if (run.counts.total) run.counts = addCounts(run.counts, { failed: broken, total: broken });
    attachFailures(run.tests, run.failures, ownName, opening);
    return { ...run, tests: [...run.tests, ...mochaFailures(lines)] };
  },
};
