import type { Problem } from '../../base/files/errors';
import { reporting, type Folder } from '../../base/files/folder';
import { LIMITS } from '../../base/files/limits';
import { groupBy } from '../../base/files/values';
import type { TestResult, Verifier } from './model';
import { readCtrf, readJunit } from './reports';

const lastWords = (name: string): string => /[\p{L}\d]{1,200}(?=[^\p{L}\d]{0,20}$)/u.exec(name.slice(-220))?.[0] ?? '';
const plain = (name: string): string => ` ${name.replace(/[^\p{L}\d]+/gu, ' ').trim()}`;

/** A merged report can drop messages, and puts files and suites before a name. Only one sure match lends its own. */
function borrowMessages(bare: TestResult[], others: TestResult[]): void {
  const lenders = groupBy(
    others.filter(({ assertion }) => assertion),
    ({ name }) => lastWords(name),
  );
  for (const test of bare) {
    const candidates = (lenders.get(lastWords(test.name)) ?? []).slice(0, 1000);
    const endsWith = (end: string): boolean => plain(test.name).endsWith(plain(end));
    const whole = candidates.filter(({ name }) => endsWith(name));
    const [lender, ...rivals] = whole.length
      ? whole
      : candidates.filter(({ name }) => endsWith(name.slice(name.indexOf('::') + 1)));
    if (lender && rivals.every(({ assertion }) => assertion === lender.assertion))
      Object.assign(test, { assertion: lender.assertion, trace: lender.trace });
  }
}

/** The tests of a verifier's CTRF and JUnit files. */
export function readTestReports(
  folder: Folder,
  directory: string,
  files: string[],
  problems: Problem[],
): Pick<Verifier, 'tests' | 'testsFrom'> {
  const ctrf = (file: string): TestResult[] =>
    reporting(file, problems, () => readCtrf(folder.json(file, problems))) ?? [];
  const junit = (file: string): TestResult[] =>
    reporting(file, problems, () => readJunit(folder.text(file, LIMITS.recordBytes, problems) ?? '')) ?? [];
  const main = `${directory}/ctrf.json`;
  // The main report often merges the others, so a later kind is read only for what the earlier ones lack.
  const kinds: [string[], (file: string) => TestResult[]][] = [
    [[main], ctrf],
    [files.filter((file) => file !== main && /ctrf[^/]*\.json$/i.test(file.slice(-200))), ctrf],
    [files.filter((file) => /\.xml$/i.test(file)), junit],
  ];
  let found: Pick<Verifier, 'tests' | 'testsFrom'> = { tests: [], testsFrom: [] };
  for (const [names, read] of kinds) {
    const bare = found.tests.filter(({ status, assertion }) => status === 'failed' && !assertion);
    if (found.tests.length && !bare.length) break;
    const reports = names.map((file) => ({ file, tests: read(file) })).filter(({ tests }) => tests.length);
    const tests = reports.flatMap((report) => report.tests);
    if (bare.length) borrowMessages(bare, tests);
    else found = { tests, testsFrom: reports.map(({ file }) => file) };
  }
  return found;
}
