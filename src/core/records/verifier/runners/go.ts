import { tryParseJson } from '../../../base/files/json';
import { asFields, asString } from '../../../base/files/values';
import type { TestResult, TestStatus } from '../model';
import { isShort, opening, type Runner } from './runner';

const STATUS: Record<string, TestStatus> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };

const MARKER = /^\s*(?:===|---) (RUN|CONT|NAME|PASS|FAIL|SKIP):? +(\S+)/;
/** Output without a line break runs into the outcome. */
const JOINED_OUTCOME = /\S--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;

/** `go test -json` wraps each line of the plain output. */
function plainLine(line: string): string {
  return line.startsWith('{"') ? (asString(asFields(tryParseJson(line)).Output)?.trimEnd() ?? '') : line;
}

/** With `-v` a test's output comes before its outcome, and without it after. */
export const go: Runner = {
  name: 'go test',
  sign: /--- (?:PASS|FAIL|SKIP): |=== RUN /,
  read(lines) {
    const outputs = new Map<string, { line: number; lines: string[] }>();
    const ended: { test: TestResult; output?: { line: number; lines: string[] } }[] = [];
    const failedPackages: { text: string; line: number }[] = [];
    let current: string[] | undefined;
    lines.map(plainLine).forEach((text, line) => {
      const [, word, name] = (isShort(text) && (MARKER.exec(text) ?? JOINED_OUTCOME.exec(text))) || [];
      if (!word || !name) {
        if (isShort(text) && text.startsWith('FAIL\t')) failedPackages.push({ text, line });
        if (/^(?:FAIL|PASS|ok|exit status)\b/.test(text)) current = undefined;
        else if (!text.startsWith('=== ')) current?.push(text);
        return;
      }
      const output = (word === 'RUN' ? undefined : outputs.get(name)) ?? { line, lines: [] };
      const status = STATUS[word];
      current = output.lines;
      if (status) {
        ended.push({ test: { name, status }, output });
        outputs.delete(name);
      } else outputs.set(name, output);
    });
    // A timeout or an exit ends a package without a word on the tests that were running.
    for (const [name, output] of outputs)
      if (output.line < (failedPackages.at(-1)?.line ?? 0)) ended.push({ test: { name, status: 'failed' }, output });
    const isExplained = ended.some(({ test }) => test.status === 'failed');
    for (const { text, line } of failedPackages) {
      const [, name = '', cause] = /^FAIL\t(\S+)(?: \[(.+)\])?/.exec(text) ?? [];
      if (cause || !isExplained)
        ended.push({ test: { name, status: 'failed' }, output: { line, lines: [cause ?? 'failed outside any test'] } });
    }
    const tests = ended.map(({ test, output }): TestResult => {
      const trace = test.status === 'failed' ? output?.lines.join('\n') : undefined;
      return trace === undefined ? test : { ...test, trace, assertion: opening(trace), logLine: output?.line };
    });
    const isVerbose = lines.some((line) => line.includes('=== RUN'));
    const note = isVerbose ? undefined : 'Without -v, go test neither names nor counts the tests that passed.';
    return { sessions: 1, tests, failures: [], note };
  },
};
