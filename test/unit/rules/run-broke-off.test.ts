import { expect, test } from 'vitest';
import { diagnoser } from '../../support/conduct';
import { result, sh, TRIAL } from '../../support/runs';

const diagnose = diagnoser('run-broke-off');

const ended = (type: string) => ({
  'result.json': result(TRIAL, 0, { exception_info: { exception_type: type, exception_message: 'it ended' } }),
});

test('a cancelled trial, but not one that timed out', () => {
  expect(diagnose([sh('ls')], ended('CancelledError'))[0].message).toBe('The trial was cancelled after step 2.');
  expect(diagnose([sh('ls')], ended('AgentTimeoutError'))).toEqual([]);
});

test("an agent's process that was killed, which is then no fault of the verifier's", () => {
  const files = (code: string) => ({ ...ended('RewardFileNotFoundError'), 'agent/command-0/return-code.txt': code });
  expect(diagnose([sh('ls')], files('137\n'))[0].message).toBe("The agent's process was killed after step 2.");
  expect(diagnoser('verifier-broke')([sh('ls')], files('137'))).toEqual([]);
  expect(diagnose([sh('ls')], files('0'))).toEqual([]);
});
