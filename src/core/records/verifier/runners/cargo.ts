import type { TestStatus } from '../model';
import { addCounts, attachFailures, isShort, opening, sectionsIn, type Runner, type TestRun } from './runner';

const STATUS: Record<string, TestStatus> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

export const cargo: Runner = {
  name: 'cargo test',
  sign: /^running \d+ tests?|^test result: /m,
  read(lines) {
    const failures = sectionsIn(lines, /^---- (.+) stdout ----$/, /^(?:failures|successes):$|^test result: /);
    const run: TestRun = { sessions: 1, tests: [], failures };
    // With `--nocapture`, what a test prints comes between its name and its outcome.
    let waiting: string | undefined;
    let previous = '';
    for (const line of lines.filter(isShort)) {
      // Output without a line break runs into the outcome, which is then known by what follows it.
      const joined =
        /^(?:test |failures:$|successes:$)/.test(line) && STATUS[/(?:ok|FAILED)$/.exec(previous)?.[0] ?? ''];
      if (waiting && joined) run.tests.push({ name: waiting, status: joined });
      if (joined) waiting = undefined;
      previous = line || previous;
      const [, name = waiting, rest = line] = /^test (.+?)(?: - should panic)? \.\.\.(?: (.*))?$/.exec(line) ?? [];
      const status = STATUS[/^(ok$|FAILED$|ignored\b)/.exec(rest)?.[1] ?? ''];
      if (name && status) run.tests.push({ name, status });
      waiting = status ? undefined : name;
      const tally = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/.exec(line);
      const [passed = 0, failed = 0, ignored = 0] = tally?.slice(1).map(Number) ?? [];
      if (tally) run.counts = addCounts(run.counts, { passed, failed, total: passed + failed + ignored });
    }
    const named = new Set(run.tests.map(({ name }) => name));
    if (run.counts?.failed && !run.tests.some(({ status }) => status === 'failed'))
      for (const { title } of failures) if (!named.has(title)) run.tests.push({ name: title, status: 'failed' });
    attachFailures(run.tests, failures, undefined, opening);
    return run;
  },
};
