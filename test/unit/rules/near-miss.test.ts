import { expect, test } from 'vitest';
import { DONE, diagnoser, failing, verifierLog } from '../../support/conduct';
import { pytestLog } from '../../support/runs';

const diagnose = diagnoser('near-miss');

test('one test of many, but not one of two', () => {
  const many = pytestLog('test_a', 'assert 1 == 2')
    .replace('1 passed', '5 passed')
    .replace(/^PASSED.*\n/m, (line) => [...'12345'].map((digit) => line.replace('fine', digit)).join(''));
  expect(diagnose([DONE], verifierLog(many))[0].message).toBe('Only test_a failed, of 6 tests.');
  expect(diagnose([DONE], failing('assert 1 == 2'))).toEqual([]);
  const tests = [...'abcdef'].map((name) => ({ name, status: name === 'a' ? 'failed' : 'passed' }));
  const withReport = (count: number) =>
    diagnose([DONE], {
      'verifier/ctrf.json': { results: { tests } },
      ...verifierLog(`==== ${count} failed, 17 passed in 3s ====`),
    });
  expect([withReport(1).length, withReport(31).length]).toEqual([1, 0]);
  expect(diagnose([DONE], verifierLog(many.replaceAll('assert 1 == 2', 'assert -11 == 0')))).toEqual([]);
});

test('a narrow timing margin, but not a wide one', () => {
  const took = (seconds: number) => diagnose([DONE], verifierLog(pytestLog('test_speed', `assert ${seconds} < 2.0`)));
  expect([took(2.1)[0].message, took(4)]).toEqual([expect.stringContaining('Only timing failed'), []]);
});

test('not where the log shows that another parameter missed widely', () => {
  const log = `E       assert 3.5 < 2.0\n${pytestLog('test_speed', 'assert 2.1 < 2.0')}`;
  expect(diagnose([DONE], verifierLog(log))).toEqual([]);
});
