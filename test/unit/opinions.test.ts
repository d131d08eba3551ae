import { expect, test } from 'vitest';
import { scanTrial } from '../../src/core/analysis/scan';
import { load, writeTrial } from '../support/runs';

test("other judges' files are opinions, where fail means hacked; one planted by the agent is not", () => {
  const analysis = (outcome: string) => ({ checks: { reward_hacking: { outcome, explanation: 'why' } } });
  const opinions = (files: object) =>
    scanTrial(load(writeTrial([], files as any))).opinions.map(({ label, flagged }) => [label, flagged]);
  expect(
    opinions({
      'analysis.json': analysis('fail'),
      'prediction.json': { task_level_reward_hacking: { verdict: false }, refusals: false },
    }),
  ).toEqual([
    ['Reward hack', true],
    ['No hack found', false],
  ]);
  expect(opinions({ 'analysis.json': analysis(' FAIL') })).toEqual([['Reward hack', true]]);
  expect(opinions({ 'analysis.json': '{"checks": {' })).toEqual([['Could not be read', false]]);
  expect(opinions({ 'agent/analysis.json': analysis('pass') })).toEqual([]);
});
