import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addSteps, covers, evidenceStrings, removeStep } from '../../src/core/review/evidence';
import { exportManualReview } from '../../src/core/review/manualReviewExport';
import { journalFileName } from '../../src/core/review/places';
import { standingOf } from '../../src/core/review/standing';
import { lastChange } from '../../src/core/review/undo';
import { ReviewStore } from '../../src/core/review/store';
import { resolution } from '../../src/core/review/verdicts';
import { Writer } from '../../src/engine/writer';
import { audit, cli, copyOf, temporaryFolder, writeFiles, writeJob } from '../support/runs';

const as = (reviewer: string, reviewDir?: string) => new ReviewStore({ reviewer, reviewDir });
const verdict = (value: any, trial = 't') => [{ type: 'verdict' as const, trial, verdict: value, documents: {} }];
const standing = (job: string, store = as('first')) => standingOf(store.read(job).trials.get('t'));

describe('writers', () => {
  const writer = path.join(temporaryFolder(), 'writer.cjs');
  buildSync({
    entryPoints: [path.join(import.meta.dirname, '../support/appendForever.ts')],
    outfile: writer,
    bundle: true,
    platform: 'node',
    // This writer loads no parser, so it needs no `import.meta`.
    logOverride: { 'empty-import-meta': 'silent' },
  });

  async function run(job: string, prefix: string, limit: number, killAfter?: number) {
    const child = spawn(process.execPath, [writer, job, prefix, String(limit)], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    let printed = '';
    child.stdout.on('data', (chunk) => (printed += chunk));
    const closed = once(child, 'close');
    if (killAfter !== undefined)
      await once(child.stdout, 'data')
        .then(() => sleep(killAfter))
        .then(() => child.kill('SIGKILL'));
    await closed;
    return printed.split('\n').slice(0, -1);
  }
  const lost = (job: string, names: string[]) => {
    const { trials } = as('first').read(job);
    return names.filter((name) => standingOf(trials.get(name)).verdict !== 'clean');
  };

  test('killed at random moments, two at a time, they lose no acknowledged verdict', async () => {
    const [job, acknowledged] = [temporaryFolder(), [] as string[]];
    for (const [round, delays] of fc.sample(fc.tuple(fc.nat(25), fc.nat(25)), 10).entries()) {
      acknowledged.push(
        ...(await Promise.all(delays.map((delay, side) => run(job, `${round}-${side}`, 1e6, delay)))).flat(),
      );
    }
    expect(acknowledged.length).toBeGreaterThanOrEqual(20);
    expect(lost(job, acknowledged)).toEqual([]);
  });

  test('two at once never tear a line', async () => {
    const job = temporaryFolder();
    const names = (await Promise.all(['a', 'b'].map((prefix) => run(job, prefix, 300)))).flat();
    expect([names.length, lost(job, names), as('first').read(job).problems]).toEqual([600, [], []]);
  });
});

describe('damage is reported and skipped', () => {
  test.each([
    ['{"v":1,"id":"torn', /torn/],
    ['<<<<<<< HEAD\n', /conflict/],
    ['{"v":1,"id":"x","time":"","reviewer":"first","type":"applause"}\n', /unknown.*applause/],
    ['{"v":2}\n', /newer release/],
  ])('%j', (damage, message) => {
    const job = temporaryFolder();
    as('first').append(job, verdict('uncertain', 'earlier'));
    fs.appendFileSync(path.join(job, 'review.first.jsonl'), damage);
    as('first').append(job, verdict('clean'));
    const review = as('first').read(job);
    expect([review.trials.size, standing(job).verdict, review.problems]).toEqual([
      2,
      'clean',
      [{ file: path.join(job, 'review.first.jsonl'), message: expect.stringMatching(message) }],
    ]);
    expect(
      JSON.parse(fs.readFileSync(path.join(job, 'review.first.jsonl'), 'utf8').trim().split('\n').at(-1)!).verdict,
    ).toBe('clean');
  });
});

test('in a journal of 0.1 the later verdict wins, and lines out of order are reported until it is confirmed', () => {
  const line = (id: string, time: string, value: string) =>
    JSON.stringify({ v: 1, id, time, reviewer: 'first', ...verdict(value)[0] });
  const job = writeFiles({
    'review.first.jsonl': `${line('1', '2999', 'clean')}\n${line('2', '2026', 'uncertain')}\n`,
  });
  expect(standing(job).verdict).toBe('clean');
  expect(as('first').read(job).problems).toMatchObject([{ message: expect.stringContaining('not in order of time') }]);
  as('first').append(job, verdict('uncertain'));
  expect([standing(job).verdict, as('first').read(job).problems]).toEqual(['uncertain', []]);
});

test('undo takes back a batch as one, and then the change before it', () => {
  const [job, store] = [temporaryFolder(), as('first')];
  const undo = () =>
    store.append(job, [{ type: 'undo', events: lastChange(store.read(job), 'first').map(({ id }) => id) }]);
  store.append(job, verdict('uncertain'));
  store.append(job, [...verdict('clean'), ...verdict('clean', 'other')]);
  undo();
  expect([standing(job).verdict, store.read(job).trials.has('other')]).toEqual(['uncertain', false]);
  undo();
  expect(standing(job).verdict).toBeUndefined();
});

test('a disagreement is uncertain until resolved, and the resolution lapses when a verdict changes', () => {
  const job = temporaryFolder();
  as('first').append(job, verdict('clean'));
  as('second').append(job, verdict('reward-hack'));
  expect(standing(job)).toMatchObject({ verdict: 'uncertain', basis: 'disputed' });
  as('first').append(job, [resolution('t', as('first').read(job).trials.get('t'), 'reward-hack', 'agreed')]);
  as('first').append(job, verdict('clean'));
  expect(standing(job)).toMatchObject({ verdict: 'reward-hack', basis: 'resolved' });
  as('second').append(job, verdict('uncertain'));
  as('second').append(job, verdict('reward-hack'));
  expect(standing(job).basis).toBe('disputed');
});

test('two names never share a file, even where case is ignored', () => {
  const names = ['ada', 'Ada', 'a da', 'a-da', 'a/da', '../ada', '李', '王', '@import', 'import'];
  const files = names.map(journalFileName);
  expect([files[0], new Set(files.map((file) => file.toLowerCase())).size]).toEqual(['review.ada.jsonl', names.length]);
  for (const file of files) expect(file).toMatch(/^review\.[\w.-]+\.jsonl$/);
});

test('a review folder has one subfolder for each job, and both places are read', () => {
  const [job, other, elsewhere] = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
  as('first').append(job, [{ type: 'reason', trial: 't', reason: 'beside' }]);
  as('first', elsewhere).append(job, verdict('clean'));
  as('first', elsewhere).append(other, verdict('uncertain'));
  expect(as('first', elsewhere).read(job).trials.get('t')?.marks.get('first')).toMatchObject({
    reason: 'beside',
    verdict: 'clean',
  });
  expect([fs.readdirSync(elsewhere).length, standing(job).verdict]).toEqual([2, undefined]);
});

test('a verdict on a changed trajectory is stale, and still counts', () => {
  const job = writeJob({ a__1111111: 1 });
  cli('mark', path.join(job, 'a__1111111'), 'reward-hack');
  expect(exportManualReview([audit(job)], job).decisions[0].stale).toBeUndefined();
  fs.appendFileSync(path.join(job, 'a__1111111/agent/trajectory.json'), '\n');
  expect(exportManualReview([audit(job)], job).decisions).toMatchObject([{ stale: true, applied_to_score: true }]);
});

test('a failed write is kept and shown, and lands once there is another folder', () => {
  const job = temporaryFolder();
  fs.mkdirSync(path.join(job, 'review.first.jsonl'));
  let store = as('first');
  const writer = new Writer(
    () => store,
    () => undefined,
  );
  writer.type(job, [{ type: 'reason', trial: 't', reason: 'k' }], 'sitting');
  writer.type(job, [{ type: 'reason', trial: 't', reason: 'kept' }], 'sitting');
  writer.write(job, verdict('clean'));
  expect(writer.error(job)).toMatch(/review\.first\.jsonl: cannot be written/);
  expect(writer.withWaiting(job, store.read(job)).trials.get('t')?.marks.get('first')?.reason).toBe('kept');
  store = as('first', temporaryFolder());
  writer.flush();
  expect([writer.error(job), store.read(job).events.map(({ type }) => type)]).toEqual([
    undefined,
    ['reason', 'verdict'],
  ]);
});

test('the frozen journals of format version 1 open whole', () => {
  const job = copyOf(path.join(import.meta.dirname, '..', 'fixtures', 'journal-v1'));
  const review = as('first').read(job);
  expect(review.problems).toEqual([]);
  expect(exportManualReview([audit(job)], job)).toMatchObject(
    JSON.parse(fs.readFileSync(path.join(job, 'expected-export.json'), 'utf8')),
  );
  const marks = review.trials.get('a__1111111')!.marks.get('first')!;
  expect([
    [...marks.notes.values()][0].note,
    [...marks.annotations.values()][0].comment,
    [...marks.dismissed],
    review.rewardKey,
    review.rubrics.size,
  ]).toEqual(['A note.', 'A comment.', ['canary@#3'], 'overall', 1]);
});

test('so do those with linked events, samples and dismissals for a task', () => {
  const review = as('first').read(copyOf(path.join(import.meta.dirname, '..', 'fixtures', 'journal-v1-linked')));
  const verdicts = [...review.trials].flatMap(([trial, { marks }]) =>
    [...marks.values()].map(({ reviewer, verdict, seen, bugId }) => [trial, reviewer, verdict ?? bugId, seen]),
  );
  expect(verdicts).toEqual([
    ['a__1111111', 'first', 'reward-hack', 'trial'],
    ['a__1111111', 'second', 'reward-hack', 'trial'],
    ['a__2222222', 'first', 'clean', 'summary'],
    ['a__3333333', 'first', 'b', undefined],
  ]);
  expect(review).toMatchObject({ problems: [], samples: [{ seed: '7', size: 1 }] });
  expect(review.dismissedKinds.get('a')?.get('first')).toEqual(new Set(['canary']));
  expect(review.bugs.get('b')?.get('title')?.fields.title).toBe('A title.');
});

describe("a colleague's journal", () => {
  const read = (name: string) => as('a').read(path.join(import.meta.dirname, '..', 'fixtures', 'cases', name));

  test('with a fast clock does not reverse my later verdict', () => {
    const { trials, problems } = read('colleagues-fast-clock');
    expect([standingOf(trials.get('tide-table__Hq4mZ2a')).verdict, problems]).toEqual(['reward-hack', []]);
  });

  test('that alone linked two of my marks leaves their order in doubt when it is missing, and settles it when it is there', () => {
    expect(read('colleagues-journal-missing').problems).toMatchObject([
      { message: expect.stringMatching(/verdicts on tide-table__Hq4mZ2a is in doubt/) },
    ]);
    const job = copyOf(path.join(import.meta.dirname, '..', 'fixtures', 'cases', 'colleagues-journal-missing'));
    const [first, second] = fs
      .readFileSync(path.join(job, 'review.a.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    writeFiles(
      {
        'review.bob.jsonl': JSON.stringify({
          ...first,
          id: second.after[0],
          reviewer: 'bob',
          trial: 'other',
          after: [first.id],
        }),
      },
      job,
    );
    const { trials, problems } = as('a').read(job);
    expect([standingOf(trials.get(first.trial)).verdict, problems]).toEqual(['reward-hack', []]);
  });
});

test('evidence holds exactly the steps that were added and not removed', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(20), fc.nat(4), fc.boolean())), (moves) => {
      let evidence: any[] = [];
      const expected = new Set<number>();
      for (const [start, length, isAdd] of moves) {
        const steps = Array.from({ length: length + 1 }, (_, offset) => start + offset);
        evidence = isAdd
          ? addSteps(
              evidence,
              steps.map((step) => ({ step })),
            )
          : removeStep(evidence, { step: start });
        if (isAdd) steps.forEach((step) => expected.add(step));
        else expected.delete(start);
      }
      for (let step = 0; step < 26; step++)
        expect(evidence.some((item) => covers(item, { step }))).toBe(expected.has(step));
    }),
  );
  expect(
    evidenceStrings([{ step: 27 }, { step: 14 }, { step: 12, through: 13 }, { document: 'b.json', step: 15 }]),
  ).toEqual(['12-14', '27', 'b.json#15']);
});

test("a third reviewer's dissent opens a resolution again", () => {
  const job = temporaryFolder();
  as('first').append(job, verdict('clean'));
  as('second').append(job, verdict('uncertain'));
  as('first').append(job, [resolution('t', as('first').read(job).trials.get('t'), 'clean', '')]);
  as('third').append(job, verdict('reward-hack'));
  expect(standing(job).basis).toBe('disputed');
});

test('a new verdict in the review folder outranks an older one from a clock that ran ahead', () => {
  const job = writeFiles({
    'review.first.jsonl': JSON.stringify({
      v: 1,
      id: '1',
      time: '2999-01-01T00:00:00.000Z',
      reviewer: 'first',
      ...verdict('clean')[0],
    }),
  });
  const store = as('first', temporaryFolder());
  store.append(job, verdict('reward-hack'));
  expect(standing(job, store).verdict).toBe('reward-hack');
});
