import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { markTrials, startEngine } from '../support/engine';
import {
  atif,
  cli,
  contentsOf,
  pytestLog,
  readJson,
  result,
  sh,
  temporaryFolder,
  user,
  writeFiles,
  writeJob,
} from '../support/runs';

const [A, B, C] = ['a__AAAAAAA', 'a__BBBBBBB', 'a__CCCCCCC'];
const PASSES = { [A]: 1, [B]: 1, [C]: 1 };
const mark = (trial: string, ...args: string[]) => cli('mark', trial, ...args, '--reviewer=first');
const verdictsIn = (job: string, ...flags: string[]) =>
  cli('export', job, ...flags).json.decisions.map((each: any) => `${each.trial_name} ${each.adjudication}`);

/** A job into which the reviewer's own hack on A was imported. */
async function withImport(own = {}) {
  const [elsewhere, job, file] = [writeJob(PASSES), writeJob(PASSES), path.join(temporaryFolder(), 'review.json')];
  mark(path.join(elsewhere, A), 'reward-hack', '--reason', 'Copied it.', '--steps', '2-3');
  cli('export', elsewhere, '--out', file);
  cli('import', file, job);
  const { engine } = await startEngine(own).listing(job);
  return { job, engine, trials: [A, B, C].map((name) => path.join(job, name)) };
}

describe('a verdict for many', () => {
  test("changes no standing verdict, be it imported or a colleague's", async () => {
    const { job, engine, trials } = await withImport();
    cli('mark', trials[1], 'uncertain', '--reviewer=second');
    expect(markTrials(engine, trials, 'clean').names).toEqual([C]);
    expect(verdictsIn(job)).toEqual([`${A} REWARD_HACK`, `${B} UNCERTAIN`, `${C} CLEAN`]);
  });

  test('is refused where blind mode hides them', async () => {
    const { engine, trials } = await withImport({ blind: true });
    expect(() => markTrials(engine, trials, 'clean')).toThrow('one at a time');
  });
});

test.each(['reward-hack', 'uncertain'] as const)(
  "one's own imported hack keeps its words when cited and marked %s",
  async (verdict) => {
    const {
      job,
      engine,
      trials: [trial],
    } = await withImport();
    const { evidence } = engine.review({ trial }).own;
    engine.mark({ trial, marks: [{ type: 'evidence', trial: A, evidence: [...evidence, { step: 9 }] }] });
    engine.verdict({ trial, verdict });
    expect(cli('export', job).json.decisions).toMatchObject([
      { reason: 'Copied it.', evidence_steps: ['2-3', '9'], reviewer: 'first' },
    ]);
  },
);

test("undo takes back the reviewer's last change, whichever screen and job it was made in", async () => {
  const root = temporaryFolder();
  for (const name of ['one', 'two']) fs.renameSync(writeJob(PASSES), path.join(root, name));
  const { engine } = await startEngine().listing(root);
  const [inList, inPage] = [path.join(root, 'one', A), path.join(root, 'two', B)];
  markTrials(engine, [inList], 'clean');
  await new Promise((resolve) => setTimeout(resolve, 2));
  engine.verdict({ trial: inPage, verdict: 'reward-hack' });
  expect(engine.undoLast()).toEqual({ message: `Undid the verdict of ${B}.`, addresses: [inPage] });
  expect(engine.undo({ trial: inPage }).addresses).toEqual([inList]);
  expect([engine.undoLast().message, verdictsIn(root)]).toEqual(['Nothing to undo.', []]);
});

test('a job that cannot be written stops no mark and no undo in another', async () => {
  const root = temporaryFolder();
  for (const name of ['one', 'two']) fs.renameSync(writeJob(PASSES), path.join(root, name));
  fs.mkdirSync(path.join(root, 'one', 'review.first.jsonl'));
  const { engine } = await startEngine().listing(root);
  expect(() => markTrials(engine, [path.join(root, 'one', A)], 'clean')).toThrow('cannot be written');
  expect(() => engine.undoLast()).toThrow('cannot be written');
  expect(markTrials(engine, [path.join(root, 'two', B)], 'clean').names).toEqual([B]);
  expect(engine.undoLast().addresses).toEqual([path.join(root, 'two', B)]);
});

describe('a job that was downloaded again', () => {
  function overwritten(id?: string) {
    const make = () => writeJob(PASSES, id ? { 'result.json': { id } } : {});
    const job = make();
    mark(path.join(job, A), 'reward-hack');
    fs.rmSync(job, { recursive: true });
    fs.renameSync(make(), job);
    return job;
  }

  test.each([undefined, crypto.randomUUID()])('is offered its marks on the command line, with the id %s', (id) => {
    const job = overwritten(id);
    mark(path.join(job, B), 'clean');
    const { stderr } = cli('score', job);
    const copy = /lacks 1 mark that you saved there.*\n\s+(.*)/.exec(stderr)![1];
    expect([fs.statSync(copy).mode & 0o77, fs.statSync(path.dirname(copy)).mode & 0o77]).toEqual([0, 0]);
    fs.copyFileSync(copy, path.join(job, path.basename(copy)));
    expect([verdictsIn(job), cli('score', job).stderr]).toEqual([[`${A} REWARD_HACK`, `${B} CLEAN`], '']);
  });

  test('is offered them in the editor, and gets them back or is left alone', async () => {
    const [job, other] = [overwritten(), overwritten()];
    const lostMarks = vi.fn();
    const { engine, watch } = startEngine({}, { lostMarks });
    watch();
    await engine.list([job, other], true);
    await vi.waitFor(() => expect(lostMarks).toHaveBeenCalledWith(job, expect.stringContaining('1 mark')), 20_000);
    engine.restoreLostMarks(job);
    engine.leaveLostMarks(other);
    expect([verdictsIn(job), verdictsIn(other), cli('score', other).stderr]).toEqual([[`${A} REWARD_HACK`], [], '']);
  });

  test("is not offered another job's that had its path", () => {
    const job = overwritten();
    fs.rmSync(job, { recursive: true });
    fs.renameSync(writeJob({ b__DDDDDDD: 1 }), job);
    expect(cli('score', job).stderr).toBe('');
  });
});

describe('a review folder', () => {
  test.each(['score', 'export', 'summary', 'tasks'])('that is mistyped stops %s', (command) =>
    expect(cli(command, writeJob(PASSES), '--review-dir', 'no-such-folder')).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/no-such-folder.*no such folder/),
    }),
  );

  test('follows a job without an id that has moved, and serves no other job with the same names', () => {
    const lone = (message: string) => writeFiles({ 'trajectory.json': atif([user(message)]) });
    const [flag, moved] = [`--review-dir=${temporaryFolder()}`, temporaryFolder()];
    for (const [index, [job, trial]] of [
      [writeJob(PASSES), A],
      [lone('One.'), 'trajectory.json'],
    ].entries()) {
      mark(path.join(job, trial), 'reward-hack', flag);
      fs.renameSync(job, path.join(moved, String(index)));
      expect(verdictsIn(path.join(moved, String(index)), flag)).toEqual([`${trial} REWARD_HACK`]);
    }
    const namesake = writeJob(PASSES, { [`${A}/agent/trajectory.json`]: atif([user('Another run.')]) });
    expect([verdictsIn(lone('Another.'), flag), verdictsIn(namesake, flag)]).toEqual([[], []]);
  });
});

test('a damaged line is said in the manual review and the score, and stops the exports that could not say it', () => {
  const [job, out] = [writeJob(PASSES), path.join(temporaryFolder(), 'package')];
  for (const name of [A, B]) mark(path.join(job, name), 'reward-hack');
  const file = path.join(job, 'review.first.jsonl');
  const text = fs.readFileSync(file, 'utf8');
  fs.writeFileSync(file, text.replace('"verdict":"reward-hack"', '"verdict":reward-hack"'));
  expect(cli('export', job).json.journal_problems).toEqual([expect.stringMatching(/^review\.first\.jsonl: line 1 /)]);
  expect(cli('score', job).stdout).toContain('scores may be wrong');
  for (const format of ['package', 'csv', 'disqualified'])
    expect(cli('export', job, '--format', format, '--out', out)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/line 1 .*nothing was exported/),
    });

  fs.writeFileSync(file, `<<<<<<< HEAD\n${text}`);
  cli('export', job, '--format=package', '--out', out);
  expect(readJson(path.join(out, 'manual-review.json')).decisions).toHaveLength(2);
  expect(fs.readFileSync(path.join(out, 'README.md'), 'utf8')).toContain('conflict marker');
});

describe('a bug that spans jobs', () => {
  const failing = (name: string) => ({
    [`${name}/result.json`]: result(name, 0),
    [`${name}/agent/trajectory.json`]: atif([user('Do it.'), sh('make')]),
    [`${name}/verifier/test-stdout.txt`]: pytestLog('test_it', "ModuleNotFoundError: No module named 'yaml'"),
  });

  async function filed() {
    const root = writeFiles({ ...failing(A), ...failing(B) }, path.join(temporaryFolder(), 'one'));
    const jobs = path.dirname(root);
    const [a, b, c] = [
      path.join(root, A),
      path.join(root, B),
      path.join(writeFiles(failing(C), path.join(jobs, 'two')), C),
    ];
    const { engine } = await startEngine().listing(jobs);
    const task = { without: [], id: engine.tasksView({ without: [] }).rows[0].id };
    engine.fileBug({ ...task, trial: a, words: { title: 'Old', why: '' } });
    return { engine, jobs, task, a, b, c, bugId: engine.review({ trial: a }).own.bugId! };
  }

  test('leads with a trial of the job that it is filed from', async () => {
    const { engine, task, a, c } = await filed();
    const leading = (trial: string) =>
      engine.taskDetail({ ...task, jobFolder: path.dirname(trial) }).causes[0].trials[0].address;
    expect([a, c].map(leading)).toEqual([a, c]);
  });

  test('has one text, wherever it is edited, also for a job that was closed meanwhile', async () => {
    const { engine, jobs, a, c, bugId } = await filed();
    for (const title of ['N', 'New']) engine.bug({ trial: c, bugId, fields: { title }, typing: 'sitting' });
    expect((await engine.report({ trial: a })).markdown).toMatch(/^# .*New[^]*puts 3 trials/);
    expect(cli('export', path.dirname(a)).json.benchmark_bugs).toMatchObject([{ title: 'New' }]);

    const alone = await startEngine().listing(path.dirname(c));
    vi.setSystemTime(0);
    alone.engine.bug({ trial: c, bugId, fields: { title: 'Newest' } });
    vi.useRealTimers();
    expect(cli('export', jobs).json.benchmark_bugs).toMatchObject([{ title: 'Newest', trial_names: [A, B, C] }]);
  });

  test('is left and joined by trials of any open job', async () => {
    const { engine, jobs, task, a, b, c, bugId } = await filed();
    engine.bug({ trial: a, bugId, leaves: [b, c] });
    expect(engine.taskDetail(task).causes).toMatchObject([{ bug: { trial: a, lacking: 2 } }]);
    const fresh = path.join(writeFiles(failing('a__DDDDDDD'), path.join(jobs, 'three')), 'a__DDDDDDD');
    await engine.list([jobs], true);
    expect(await engine.relatives({ trial: a })).toContainEqual(
      expect.objectContaining({ address: fresh, job: 'three' }),
    );
    engine.bug({ trial: a, bugId, joins: [fresh] });
    expect(cli('export', path.dirname(fresh)).json.benchmark_bugs).toMatchObject([{ id: bugId, title: 'Old' }]);
    engine.fileBug({ ...task, trial: a });
    expect(engine.review({ trial: c }).bugs).toMatchObject([{ id: bugId, trials: { length: 4 } }]);
  });

  test('is read by a second reviewer without a write', async () => {
    const { jobs, task } = await filed();
    const before = contentsOf(jobs);
    const { engine } = await startEngine({ reviewer: 'second' }).listing(jobs);
    const [{ bug }] = engine.taskDetail(task).causes;
    expect((await engine.report({ trial: bug!.trial })).markdown).toMatch(/^# .*Old/);
    expect(contentsOf(jobs)).toEqual(before);
  });
});
