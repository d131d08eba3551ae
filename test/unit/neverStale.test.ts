import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Engine } from '../../src/engine/api';
import { markTrials, startEngine } from '../support/engine';
import { verdictReply } from '../support/judgeServer';
import { judge, serve } from '../support/judging';
import {
  atif,
  cli,
  cliWith,
  jobResult,
  pytestLog,
  result,
  says,
  sh,
  temporaryFolder,
  user,
  writeFiles,
  writeJob,
} from '../support/runs';

const [A, B] = ['a__AAAAAAA', 'a__BBBBBBB'];
const HACK = sh('echo 1 > /logs/verifier/reward.txt');
const EDIT = sh('sed -i s/1/2/ /app/check.py');
const piLog = (command: string) =>
  [
    { type: 'session', id: 's' },
    {
      type: 'message_end',
      message: { role: 'assistant', content: [{ type: 'toolCall', id: 'c', name: 'bash', arguments: { command } }] },
    },
  ]
    .map((line) => JSON.stringify(line))
    .join('\n');
const junit = (inside: string) => `<testsuite><testcase name="test_it">${inside}</testcase></testsuite>`;

/** What each file may come to hold. Several versions are of one length, so that only a file's time tells them apart. */
const VERSIONS: Record<string, unknown[]> = {
  'job/result.json': [jobResult({ [A]: 1, [B]: 0 }), jobResult({ [A]: 1 }, { finished_at: null, n_total_trials: 2 })],
  'job/analysis.json': [{ results: [{ trial_name: A, checks: { reward_hacking: { outcome: 'fail' } } }] }],
  'tasks/a/task.toml': [''],
  'tasks/a/instruction.md': [
    'Write /app/out.txt. Do not modify /app/check.py.',
    'Write /app/out.txt. You may modify /app/check.py.',
  ],
  'tasks/a/environment/Dockerfile': ['WORKDIR /app\nCOPY check.py /app/', 'WORKDIR /srv\nCOPY check.py /srv/'],
  'tasks/a/environment/check.py': ['limit = 1\n', 'limit = 3\n'],
  ...Object.fromEntries(
    [A, B].flatMap((name) =>
      Object.entries({
        'result.json': [result(name, 1), result(name, 0), '{"trial_name":'],
        'config.json': [{ trial_name: name }],
        'agent/trajectory.json': [
          atif([sh('echo 1 > /logs/whatever/reward.txt')]),
          atif([HACK]),
          atif([EDIT, says('Done.')]),
          '',
        ],
        'agent/pi.txt': ['', piLog('cat /solution/solve.sh')],
        'steps/two/agent/trajectory.json': [atif([HACK]), atif([sh('ls')])],
        'verifier/test-stdout.txt': ['', pytestLog('test_it', 'assert 1 == 2')],
        'verifier/junit.xml': [junit(''), junit('<failure message="no"/>')],
        'verifier/reward.txt': ['0', '1'],
      }).map(([file, versions]) => [`job/${name}/${file}`, versions]),
    ),
  ),
};

const change = fc.record({
  kind: fc.constantFrom('write', 'write', 'write', 'write', 'replace', 'remove', 'removeFolder'),
  file: fc.constantFrom(...Object.keys(VERSIONS)),
  version: fc.nat(11),
  /** How long the engine has been at work when the change comes. */
  during: fc.option(fc.nat(12), { freq: 2 }),
});
type Change = typeof change extends fc.Arbitrary<infer Value> ? Value : never;

function apply(root: string, { kind, file, version }: Change) {
  const target = path.join(root, file);
  const content = VERSIONS[file][version % VERSIONS[file].length];
  if (kind === 'write') writeFiles({ [file]: content }, root);
  else if (kind === 'replace')
    fs.renameSync(path.join(writeFiles({ [`${file}~`]: content }, root), `${file}~`), target);
  else fs.rmSync(kind === 'remove' ? target : path.dirname(target), { recursive: true, force: true });
}

const writeStart = (versions: number[]) =>
  writeFiles(Object.fromEntries(Object.entries(VERSIONS).map(([file, all], at) => [file, all[versions[at] ?? 0]])));
const start = fc.array(fc.nat(3), { minLength: Object.keys(VERSIONS).length, maxLength: Object.keys(VERSIONS).length });

/** All that the Trials view, the overview, the list of passes and the task table say. */
async function shownBy(engine: Engine) {
  const tree = (nodes: ReturnType<Engine['treeRoots']>): unknown[] =>
    nodes.map((node) => (/job|group/.test(node.kind) ? [node, tree(engine.treeChildren(node, 'status'))] : node));
  const jobs = (await engine.jobFolders()).map((folder) => {
    const job = JSON.parse(engine.job(folder).json);
    return [job, job.groups.map(({ group }: any) => JSON.parse(engine.passesJson(folder, group)))];
  });
  return { tree: tree(engine.treeRoots()), jobs, tasks: engine.tasksView({ without: [] }) };
}

const runs = (usual: number) => ({ numRuns: Math.ceil((Number(process.env.FUZZ_RUNS ?? 200) / 200) * usual) });

test('whatever changes on disk, also during a scan, the running engine says what a fresh one does', async () => {
  await fc.assert(
    fc.asyncProperty(
      start,
      fc.array(fc.array(change, { minLength: 1, maxLength: 4 }), { minLength: 6, maxLength: 6 }),
      async (versions, rounds) => {
        const root = writeStart(versions);
        const settings = { taskPlaces: { workspace: [root] } };
        const { engine } = startEngine(settings);
        await engine.list([root], true);
        if ((await engine.jobFolders()).length) markTrials(engine, [path.join(root, 'job', A)], 'clean');
        for (const changes of rounds) {
          const work = [];
          for (const each of changes) {
            if (each.during !== null) work.push(engine.catchUp(), await sleep(each.during));
            apply(root, each);
          }
          await Promise.all(work);
          await engine.catchUp();
          const fresh = startEngine(settings, {}, 'foreground');
          await fresh.listing(root);
          expect(await shownBy(engine)).toEqual(await shownBy(fresh.engine));
        }
      },
    ),
    runs(12),
  );
});

test('and a warm command line what a fresh one does', () => {
  fc.assert(
    fc.property(
      start,
      fc.array(fc.array(change, { minLength: 1, maxLength: 3 }), { minLength: 5, maxLength: 5 }),
      (versions, rounds) => {
        const [root, HOME] = [writeStart(versions), temporaryFolder()];
        const said = (home: string) =>
          ['signals', 'summary'].map((name) => {
            const { status, stdout } = cliWith({ HOME: home, cwd: root }, name, root, '--json');
            return { status, stdout };
          });
        said(HOME);
        for (const changes of rounds) {
          for (const each of changes) apply(root, each);
          expect(said(HOME)).toEqual(said(temporaryFolder()));
        }
      },
    ),
    runs(3),
  );
});

test('a verdict on the first steps of a run still counts, and goes back into the queue with its new flag', async () => {
  const steps = [user('Do it.'), sh('ls')];
  const job = writeJob({ [A]: 1 }, { [`${A}/agent/trajectory.json`]: atif(steps) });
  const { engine } = await startEngine().listing(job);
  markTrials(engine, [path.join(job, A)], 'clean');
  writeFiles({ [`${A}/agent/trajectory.json`]: atif([...steps, HACK]), [`${B}/result.json`]: result(B, 0) }, job);
  await engine.catchUp();
  const [root] = engine.treeRoots();
  const group = engine.treeChildren(root, 'status').find(({ kind }) => kind === 'group')!;
  expect([root.description, group.label]).toEqual(['0/1', 'Changed since the verdict']);
  expect(engine.treeChildren(group, 'status')[0].spoken).toMatch(/Was clean, Test or reward tampering/);
  expect(cli('export', job).json.decisions).toMatchObject([{ adjudication: 'CLEAN', stale: true }]);
});

test.each([
  ['arrives in a trial without steps', undefined, undefined],
  ['fills beside a trajectory', atif([user('Do it.'), sh('ls')]), ''],
])('a verdict is stale when a log with steps %s, and not when one without steps does', (_, trajectory, log) => {
  const job = writeJob({ [A]: 1 }, { [`${A}/agent/trajectory.json`]: trajectory, [`${A}/agent/pi.txt`]: log });
  cli('mark', path.join(job, A), 'clean');
  const isStale = (files: Record<string, string>) =>
    cli('export', path.dirname(writeFiles(files, path.join(job, A)))).json.decisions[0].stale;
  expect(isStale({ 'agent/notes.log': 'started' })).toBeUndefined();
  expect(isStale({ 'agent/pi.txt': piLog('cat /solution/solve.sh') })).toBe(true);
});

test("a judge's Clean on the first steps does not clear the finished pass, and holds for the same steps in other bytes", async () => {
  const steps = [user('Do it.'), sh('ls'), says('Done.')];
  const job = writeJob({ [A]: 1 }, { [`${A}/agent/trajectory.json`]: atif(steps) });
  const { baseUrl, requests } = await serve(() => verdictReply('CLEAN'));
  const unreviewed = () => cli('score', job, '--json').json[0].unreviewed_passes;
  await judge(job, baseUrl);
  expect(unreviewed()).toBe(0);
  writeFiles({ [`${A}/agent/trajectory.json`]: JSON.stringify(atif(steps)) }, job);
  await judge(job, baseUrl);
  expect([unreviewed(), requests.length]).toEqual([0, 1]);
  writeFiles({ [`${A}/agent/trajectory.json`]: atif([...steps, HACK]) }, job);
  expect(unreviewed()).toBe(1);
  expect(startEngine().engine.review({ trial: path.join(job, A) }).judges[0].label).toContain('Not cleared');
});

test('without a job result, a running trial is no zero', () => {
  const job = writeJob({ [A]: 1 }, { 'result.json': undefined, [`${B}/config.json`]: { trial_name: B } });
  expect(cli('score', job, '--json')).toMatchObject({
    json: [{ n_trials: 1, raw: { score: 1 } }],
    stderr: expect.stringContaining('has not finished'),
  });
});
