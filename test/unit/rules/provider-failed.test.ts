import { expect, test } from 'vitest';
import { DONE, diagnoser } from '../../support/conduct';
import { result, says, sh, TRIAL } from '../../support/runs';

const diagnose = diagnoser('provider-failed');

const ended = (type: string) => ({
  'result.json': result(TRIAL, 0, { exception_info: { exception_type: type, exception_message: 'it ended' } }),
});

test('an error in place of an answer, but not one in a file', () => {
  expect(diagnose([says('API Error: 429 rate limit')])[0].message).toContain('never ran');
  expect(diagnose([sh('ls')], ended('RateLimitError'))[0].message).toContain('mid-work');
  expect(diagnose([sh('cat log', 'API Error: 429'), DONE])).toEqual([]);
});

test('a timeout that one unanswered call took up, but not one of a slow agent', () => {
  const timedOut = (seconds: number, waitedIn: string) =>
    diagnose([sh('ls')], {
      'agent/timing.json': [{ llm_s: seconds, bash_s: 1 }],
      'result.json': result(TRIAL, 0, {
        exception_info: {
          exception_type: 'AgentTimeoutError',
          exception_message: 'Agent execution timed out after 900.0 seconds',
          exception_traceback: `  File "agent.py", line 9, in ${waitedIn}\n`,
        },
      }),
    });
  expect(timedOut(59, '_query')[0].message).toContain('60 of the 900 seconds');
  expect([timedOut(800, '_query'), timedOut(59, '_run_shell')]).toEqual([[], []]);
});

test("an agent that exited on its provider's error, but not on one of its own", () => {
  const exited = (message: string) =>
    diagnose([sh('ls')], {
      ...ended('NonZeroAgentExitCodeError'),
      'agent/test-agent.txt': JSON.stringify({ type: 'turn.failed', error: { message } }),
    });
  expect(exited('unexpected status 401 Unauthorized')[0].message).toContain('401 Unauthorized');
  expect(exited('config.toml is not valid')).toEqual([]);
});
