import path from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../support/engine';
import { cli, readJson, result, writeFiles, writeJob, copyOf } from '../support/runs';

const caseOf = (name: string) => path.join(import.meta.dirname, '..', 'fixtures', 'cases', name);
const A = 'a__AAAAAAA';

test("a regrade is one job, and Harbor's copies of its source count nowhere unless they are asked for", () => {
  const root = caseOf('regrade-sources');
  expect(cli('score', root, '--json').json).toMatchObject([{ job: path.join(root, 'new'), n_trials: 3 }]);
  expect(cli('tasks', root, '--json').json.find(({ task }: any) => task === 'sum')).toMatchObject({
    n_trials: 1,
    passed: 0,
  });
  expect(cli('score', path.join(root, '.sources'), '--json').json).toHaveLength(1);
});

test('of two attempts of one trial the later counts, whichever has the plain name, and both are named', () => {
  const job = copyOf(caseOf('retry-suffix'));
  expect(cli('score', job, '--json').json).toMatchObject([{ n_trials: 2, n_tasks: 2, raw: { passed: 2 } }]);
  expect(cli('score', job).stdout).toContain('sum__AAAAAAA (reward 0), then sum__AAAAAAA__retry_ab12cd34 (reward 1)');
  const file = 'sum__AAAAAAA/result.json';
  writeFiles({ [file]: { ...readJson(path.join(job, file)), started_at: '2026-12-01T10:45:00Z' } }, job);
  expect(cli('score', job, '--json').json).toMatchObject([{ n_trials: 2, raw: { passed: 1 } }]);
});

test.each([`_retries/${A}/retry-1/result.json`, 'retry-attempt-0a1b.json'])('%s is said, and is no trial', (file) => {
  const job = writeJob(
    { [A]: 1 },
    { [file]: result(A, 0), '.harbor-upload/b__BBBBBBB/result.json': result('b__BBBBBBB', 0) },
  );
  expect(cli('trials', job, '--json').json).toHaveLength(1);
  expect(cli('score', job).stdout).toContain('Retries replaced 1 earlier attempt');
});

test.each([
  ['error-policy', /AgentTimeoutError is retried and is dropped from Harbor's mean/],
  ['diff-job', /--diff.*only the tasks that had changed/],
])('%s is said by the score and the checklist', (name, said) => {
  const job = caseOf(name);
  expect(cli('score', job).stdout).toMatch(said);
  const checks = startEngine().engine.checks(job, 'demo__m__demo/set');
  expect(checks).toContainEqual(expect.objectContaining({ answer: 'no', detail: expect.stringMatching(said) }));
  expect(checks).toContainEqual(expect.objectContaining({ name: 'No regrade', answer: 'yes' }));
});

test("Harbor's analysis of a job has no score and no tasks, and a task that only starts like it has", () => {
  const analysis = writeJob({ [`analyze-${A}__BBBBBBB`]: 1 });
  expect([cli('score', analysis, '--json').json, cli('tasks', analysis, '--json').json]).toEqual([[], []]);
  expect(cli('score', analysis).stdout).toContain("Harbor's analysis of another trial");
  expect(cli('score', writeJob({ 'analyze-logs__BBBBBBB': 1 }), '--json').json).toMatchObject([{ n_trials: 1 }]);
});
