import { withoutColours } from '../../../base/text/terminal';
import { countTests, type TestCounts } from '../model';
import { cargo } from './cargo';
import { go } from './go';
import { jest } from './jest';
import { pytest } from './pytest';
import type { Runner, TestRun } from './runner';
import { tap } from './tap';
import { unittest } from './unittest';

/** A new test runner is one reader here. */
const RUNNERS: Runner[] = [pytest, unittest, cargo, go, jest, tap];

export interface LoggedRun extends TestRun {
  runner: string;
  counts: TestCounts;
}

/** What each runner that wrote to a log says. */
export function readTestLog(log: string): LoggedRun[] {
  // Rust's runner resets a colour as terminfo says, which also selects the usual character set.
  const text = withoutColours(log).replaceAll('\x1b(B', '').replaceAll('\x0f', '').replaceAll('\xa0', ' ');
  let lines: string[] | undefined;
  return RUNNERS.filter(({ sign }) => sign.test(text)).flatMap((runner) => {
    lines ??= text.split(text.includes('\n') ? '\n' : '\r').map((line) => line.trimEnd());
    const run = runner.read(lines);
    for (const [from, to] of run.spans ?? []) lines.fill('', from, to + 1);
    const counts = run.counts ?? countTests(run.tests);
    return counts.total || run.spans?.length ? [{ ...run, runner: runner.name, counts }] : [];
  });
}
