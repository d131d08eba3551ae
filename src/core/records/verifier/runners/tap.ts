import type { Result } from 'tap-parser';
import { asFields, asName } from '../../../base/files/values';
import { library } from '../../../base/libraries';
import type { TestResult } from '../model';
import { isShort, type Runner } from './runner';

const isPoint = (line: string): boolean => /^(?: {4})*(?:not )?ok \d+/.test(line);

/** The Test Anything Protocol: node:test without a terminal, tape, Bats and Perl. */
export const tap: Runner = {
  name: 'TAP',
  sign: /^(?:TAP version \d+|1\.\.\d+) *$/m,
  read(lines) {
    const { Parser } = library('tap-parser');
    const tests: TestResult[] = [];
    const failedAt = new Map<string, number>();
    const record = ({ ok, skip, todo, name, id, diag }: Result): void => {
      const status = skip || todo ? 'skipped' : ok ? 'passed' : 'failed';
      const { error, message, type } = asFields(diag);
      if (type === 'suite') return;
      const failure = { assertion: asName(error ?? message), logLine: failedAt.get(name) };
      tests.push({ name: name || `test ${id}`, status, ...(status === 'failed' && failure) });
    };
    let parser = new Parser().on('result', record);
    let [sessions, planned] = [1, false];
    lines.forEach((line, index) => {
      if (!isShort(line)) return;
      const isPlan = /^1\.\.\d+$/.test(line);
      // The parser reads one stream, and a log may hold several.
      if (planned && (isPlan || line.startsWith('TAP version'))) {
        parser.end();
        [parser, sessions, planned] = [new Parser().on('result', record), sessions + 1, false];
      }
      planned ||= isPlan;
      if (isPoint(line) && line.includes('not ok')) failedAt.set(line.replace(/^ *not ok \d+ (?:- )?/, ''), index);
      parser.write(`${line}\n`);
    });
    parser.end();
    return { sessions, tests, failures: [] };
  },
};
