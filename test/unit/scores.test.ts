import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { keysOf } from '../../src/core/base/files/values';
import { cohensKappa } from '../../src/core/review/agreement';
import { ReviewStore } from '../../src/core/review/store';
import { VERDICT_LABELS } from '../../src/core/review/vocabulary';
import { requirementsOf } from '../../src/core/review/scores/fitness';
import { scoreJob } from '../../src/core/review/scores/groups';
import { jobNotes } from '../../src/core/review/scores/jobNotes';
import { forecast } from '../../src/core/review/scores/pilot';
import { groupResources } from '../../src/core/review/scores/resources';
import { wilsonInterval } from '../../src/core/review/scores/statistics';
import { scoreView } from '../../src/core/review/scores/views';
import { audit, cli, jobResult, result, writeFiles, writeJob } from '../support/runs';

const scoreOf = (files: Record<string, unknown>) => scoreJob(audit(writeFiles(files)));
const trial = (name: string, reward: unknown, more = {}) => ({ [`${name}/result.json`]: result(name, reward, more) });

test('2 of 5 and 5 of 5 give 70%, an error of 12.25 and pass@2 of 0.85', () => {
  const rows = [1, 1, 0, 0, 0].map((reward) => ({ task: 'a', reward })).concat(Array(5).fill({ task: 'b', reward: 1 }));
  expect(scoreView(rows, { unnamed: 0 }, 'raw')).toMatchObject({
    passed: 7,
    score: 0.7,
    stderr: expect.closeTo(0.1225, 4),
    pass_at_k: { 2: expect.closeTo(0.85, 12), 5: 1 },
  });
});

describe('for any trials', () => {
  const rows = fc.array(
    fc.record({
      task: fc.constantFrom('a', 'b', 'c'),
      reward: fc.option(fc.oneof(fc.constant(1), fc.double({ min: -2, max: 2, noNaN: true })), { nil: undefined }),
      verdict: fc.option(fc.constantFrom(...keysOf(VERDICT_LABELS)), { nil: undefined }),
    }),
    { minLength: 1, maxLength: 30 },
  );
  test('strict <= primary <= raw', () => {
    fc.assert(
      fc.property(rows, fc.nat(3), (items, unnamed) => {
        const [strict, primary, raw] = (['strict', 'primary', 'raw'] as const)
          .map((name) => scoreView(items, { unnamed }, name))
          .map((view) => [view.score!, view.passed, ...Object.values(view.pass_at_k)]);
        return raw.every((value, index) => strict[index] <= primary[index] + 1e-12 && primary[index] <= value + 1e-12);
      }),
    );
  });
  test('their order changes nothing, to the last digit', () => {
    const shuffled = rows.chain((items) =>
      fc.tuple(fc.constant(items), fc.shuffledSubarray(items, { minLength: items.length })),
    );
    fc.assert(
      fc.property(
        shuffled,
        ([items, other]) =>
          void expect(scoreView(other, { unnamed: 0 }, 'strict')).toEqual(scoreView(items, { unnamed: 0 }, 'strict')),
      ),
    );
  });
});

test('a refusal changes nothing, and the error is null without repeats', () => {
  const rows = [
    { task: 'a', reward: 1, verdict: 'refusal' as const },
    { task: 'b', reward: 0.5, verdict: 'harness-cheating' as const },
  ];
  expect([scoreView(rows, { unnamed: 0 }, 'raw').score, scoreView(rows, { unnamed: 0 }, 'strict')]).toEqual([
    0.75,
    { passed: 1, score: 0.5, stderr: null, pass_at_k: {} },
  ]);
});

describe("folders against the job's result", () => {
  test('a trial that only the job names counts, and takes its full task name from a sibling', () => {
    const cut = 'a-long__task-name-that-harbor-cu';
    const files = {
      'result.json': jobResult({ [`${cut}__1111111`]: 1, [`${cut}__2222222`]: 0 }),
      ...trial(`${cut}__1111111`, 1, { task_name: `org/${cut}ts` }),
    };
    expect(cli('trials', writeFiles(files), '--json').json).toMatchObject([
      { task: `${cut}ts`, reward: 1 },
      { task: `${cut}ts`, path: null, reward: 0 },
    ]);
    expect(scoreOf(files)).toMatchObject([{ n_trials: 2, n_tasks: 1, raw: { score: 0.5 } }]);
  });

  test('in a finished job, trials that nothing names count as 0', () => {
    expect(scoreOf({ 'result.json': jobResult({ a__1111111: 1 }, { n_total_trials: 4 }) })).toMatchObject([
      { n_trials: 4, raw: { score: 0.25 }, pass_at_k_incomplete: true },
    ]);
  });

  test('in an unfinished job they do not, nor does a trial that is still running', () => {
    const job = audit(
      writeFiles({
        'result.json': jobResult({ a__1111111: 1 }, { n_total_trials: 4, finished_at: null }),
        'b__1111111/config.json': { trial_name: 'b__1111111' },
      }),
    );
    expect(scoreJob(job)).toMatchObject([{ n_trials: 1, raw: { score: 1 } }]);
    expect(jobNotes(job, scoreJob(job)).join(' ')).toMatch(/1 of its 4 trials/);
  });

  test('names beyond the total and folders of another job are listed apart', () => {
    const job = audit(
      writeFiles({
        'result.json': jobResult({ z__1111111: 1 }, { exceptions: { AgentTimeoutError: ['a__1111111'] } }),
        ...trial('b__1111111', 1, { config: { job_id: 'other' } }),
      }),
    );
    expect(job.trials.map(({ trial: { apart } }) => apart)).toEqual([
      expect.stringMatching(/beyond/),
      expect.stringMatching(/another job/),
      undefined,
    ]);
  });

  test('without evals, trials are grouped by agent, model and dataset', () => {
    const files = {
      'result.json': { n_total_trials: 2, stats: {} },
      ...trial('a__1111111', 1),
      ...trial('a__2222222', null, { agent_info: { name: 'nop' } }),
    };
    expect(scoreOf(files).map(({ group, raw }) => [group, raw.score])).toEqual([
      ['nop__made-up', 0],
      ['test-agent__test-model__made-up', 1],
    ]);
  });

  test('an unreadable trial is listed with its cause and stops nothing', () => {
    const job = audit(writeJob({ a__1111111: 1, b__1111111: 1 }, { 'a__1111111/result.json': '{"trial' }));
    expect([job.trials[0].trial.problems[0].message, scoreJob(job)[0].raw.passed]).toEqual([
      expect.stringMatching(/JSON/),
      2,
    ]);
  });

  test("a difference from the job's own score is explained", () => {
    const rewards = { a__1111111: 1, a__2222222: 0 };
    expect(
      scoreOf({ 'result.json': jobResult(rewards, { mean: 0.5 }), ...trial('a__2222222', 1) })[0].notes[0],
    ).toMatch(/50\.00%, not 100\.00%.*another reward/);
    const newer = scoreOf({
      'result.json': jobResult(rewards, { mean: 1, exceptions: { VerifierTimeoutError: ['a__2222222'] } }),
    })[0];
    expect([newer.other_rules[0].score, newer.notes[0]]).toEqual([1, expect.stringContaining("Harbor's newer rule")]);
  });
});

test("the leaderboard's rule is named where it differs", () => {
  expect(scoreOf(trial('a__1111111', 0.25))[0].other_rules).toMatchObject([
    { name: "The leaderboard's rule", score: 1 },
  ]);
});

test('several reward keys give no score until one is picked, and the pick is journalled', () => {
  const job = writeFiles(trial('a__1111111', { accuracy: 0.9, format: 1 }));
  expect(scoreJob(audit(job))).toMatchObject([{ raw: { score: null }, reward_means: { accuracy: 0.9, format: 1 } }]);
  new ReviewStore({ reviewer: 'second' }).append(job, [{ type: 'reward-key', key: 'accuracy' }]);
  expect(scoreJob(audit(job))[0].raw.score).toBe(0.9);
});

test('the cache is never added twice, and a trial that reports nothing is counted as such', () => {
  const { job } = audit(
    writeFiles({
      ...trial('a__1111111', 1, { agent_result: { n_input_tokens: 100, n_cache_tokens: 80, n_output_tokens: 5 } }),
      ...trial('a__2222222', 1),
    }),
  );
  expect(groupResources(job, job.trials, 0).measures.map(({ total, unreported }) => [total, unreported])).toEqual([
    [100, 1],
    [20, 1],
    [80, 1],
    [5, 1],
    [105, 1],
    [undefined, 2],
    [undefined, 2],
  ]);
});

describe('fit to submit', () => {
  const answers = (folder: string) =>
    [audit(folder)]
      .flatMap(({ job, trials }) => requirementsOf(job, trials))
      .map(({ answer, offenders }) => answer + (offenders.length || ''));
  test('what the files cannot answer is unknown', () => {
    expect(answers(writeFiles({ 'result.json': jobResult({ a__1111111: 1 }) }))).toEqual([
      ...Array(18).fill('unknown'),
      'no1',
      'unknown',
    ]);
  });
  test('each breach names its trials', () => {
    const config = {
      timeout_multiplier: 2,
      environment: { override_cpus: 8, mounts_json: ['x'] },
      agent: { skills: ['s'], mcp_servers: [{}] },
      extra_instruction_paths: ['p'],
    };
    const job = writeJob(
      { a__1111111: 1, a__2222222: 1 },
      {
        ...trial('a__1111111', 1, { config }),
        'a__1111111/agent/trajectory.json': [{ role: 'user' }],
        'config.json': { datasets: [{ name: 'terminal-bench/terminal-bench-2-1', ref: 'sha256:0' }] },
      },
    );
    expect(answers(job)).toEqual(['no', 'no', 'no2', ...Array(6).fill('no1'), ...Array(9).fill('yes'), 'yes', 'no1']);
  });
  test('a fair run is fit', () => {
    const rewards = Object.fromEntries(
      Array.from({ length: 445 }, (_, index) => [`t${index % 89}__${1000000 + index}`, 0]),
    );
    const datasets = [{ ref: 'sha256:7d7bdc1cbedad549fc1140404bd4dc45e5fd0ea7c4186773687d177ad3a0699a' }];
    expect(new Set(answers(writeJob(rewards, { 'config.json': { datasets, timeout_multiplier: 1 } })))).toEqual(
      new Set(['yes']),
    );
  });
});

test('a forecast needs ten distinct tasks', () => {
  const job = (tasks: number) =>
    writeFiles({
      'result.json': jobResult(
        Object.fromEntries(
          Array.from({ length: 10 }, (_, index) => [`t${index % tasks}__111111${index}`, Number(index < 8)]),
        ),
      ),
    });
  expect([9, 10].map((tasks) => forecast(audit(job(tasks)).trials).interval)).toEqual([
    undefined,
    wilsonInterval(0.8, 10),
  ]);
  expect(wilsonInterval(0.8, 10)).toEqual([expect.closeTo(0.4902, 4), expect.closeTo(0.9433, 4)]);
  expect(cli('export', path.join(job(10)), '--format', 'pilot').json.trials[0]).toEqual({
    task_id: 't0',
    reward: 1,
    cost_usd: null,
    duration_seconds: null,
  });
});

test('kappa matches the textbook table of 20, 5, 10 and 15', () => {
  expect([
    cohensKappa([
      [20, 5],
      [10, 15],
    ]),
    cohensKappa([[1]]).kappa,
  ]).toEqual([{ count: 50, agreement: 0.7, kappa: 0.4 }, null]);
});

test('tasks of one name from two organisations are two tasks', () => {
  expect(
    scoreOf({ ...trial('a__1111111', 1, { task_name: 'x/a' }), ...trial('a__2222222', 0, { task_name: 'y/a' }) })[0]
      .n_tasks,
  ).toBe(2);
});

test("a torn result counts in its siblings' group", () => {
  expect(scoreOf({ ...trial('a__1111111', 1), 'a__2222222/result.json': '{' })).toMatchObject([
    { raw: { score: 0.5 } },
  ]);
});
