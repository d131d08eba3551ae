import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { unpack } from '../../src/core/records/unpack/unpack';
import { saved, tarGz, zip, zstd } from '../support/archives';
import { atif, cli, load, result, sh, temporaryFolder, user, writeFiles } from '../support/runs';

const beside = (file: string) => path.join(path.dirname(file), 'out');
const unpacked = async (file: string) => (await unpack(file, beside(file))).out;
const trial = (name: string, reward = 1): [string, unknown][] => [
  [`job/${name}/result.json`, result(name, reward)],
  [`job/${name}/agent/trajectory.json`, atif([user('Do it.'), sh('make')])],
];
const actionsOf = (target: string) => load(target).trajectory.steps.flatMap(({ actions }) => actions);

describe('archives', () => {
  test.each([
    ['run.zip', async () => zip(trial('a__1111111'))],
    ['run.tar.gz', () => tarGz(trial('a__1111111'))],
    ['misnamed.json', () => tarGz(trial('a__1111111'))],
  ])('%s is refused by other commands, and becomes a job that says where it is from', async (name, make) => {
    const file = saved(name, await make());
    expect(cli('trials', file)).toMatchObject({ status: 2, stderr: expect.stringContaining('unpack it first') });
    expect(cli('unpack', file, '--out', beside(file), '--json').json).toMatchObject({ from: name, trials: 1 });
    expect(cli('score', beside(file)).stdout).toMatch(/Unpacked from .*SHA-256 begins [\da-f]{12}[^]*1 of 1/);
  });

  test.each([
    ['a way up in a tar', () => tarGz([...trial('a__1111111'), ['job/../../x', 'x']]), /leads outside/],
    ['an absolute name', () => tarGz([['/tmp/x', 'x']]), /leads outside/],
    [
      'a hard link to the outside',
      () => tarGz([[{ name: 'x', type: 'link', linkname: '../../etc/passwd' }]]),
      /leads outside/,
    ],
    ['a way up in a zip', async () => zip([['..\\x', 'x']]), /invalid relative path/],
    ['a bomb', async () => zip([['job/x', 'x']], { claimedSize: 3e9 }), /200 times its own size/],
    [
      'an entry that lies about its size',
      async () => zip([['job/x', 'x'.repeat(9999)]], { claimedSize: 5 }),
      /too many bytes/,
    ],
    [
      'a huge zstd window',
      async () => zip([['job/x', 'x'.repeat(20)]], { method: 93, compress: (data) => zstd(data, 0xa0) }),
      /window/,
    ],
    ['a cut archive', async () => (await tarGz(trial('a__1111111'))).subarray(0, 200), /unexpected end/i],
    ['an archive of something else', async () => zip([['notes.txt', 'x']]), /holds no job/],
  ])('%s is refused, and leaves nothing', async (_, make, message) => {
    const file = saved('run', await make());
    await expect(unpacked(file)).rejects.toThrow(message);
    expect(fs.readdirSync(path.dirname(file))).toEqual(['run']);
  });

  test('a link is left out, so nothing is written through it', async () => {
    const outside = temporaryFolder();
    const file = saved(
      'run.tgz',
      await tarGz([
        [{ name: 'job/door', type: 'symlink', linkname: outside }],
        ['job/door/x', 'x'],
        ['job/.git/config', 'x'],
        ...trial('a__1111111'),
      ]),
    );
    expect((await unpack(file, beside(file))).notes).toEqual([expect.stringContaining('2 symbolic links')]);
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  test('what an interrupted unpacking left is no job, and goes at the next', async () => {
    const file = saved('run.zip', zip(trial('a__1111111')));
    writeFiles(Object.fromEntries(trial('b__2222222')), path.join(path.dirname(file), '.out.0123abcd.tmp'));
    expect(cli('trials', path.dirname(file)).status).toBe(2);
    await unpacked(file);
    expect(fs.readdirSync(path.dirname(file))).toEqual(['out', 'run.zip']);
  });

  test('unpacking again takes the new trials, and keeps both sides of every journal', async () => {
    const file = saved('run.zip', zip([...trial('a__1111111'), ...trial('b__2222222')]));
    const out = await unpacked(file);
    cli('mark', path.join(out, 'job', 'a__1111111'), 'reward-hack', '--reviewer', 'first');
    const other = writeFiles(Object.fromEntries(trial('c__3333333')));
    cli('mark', path.join(other, 'job', 'c__3333333'), 'uncertain', '--reviewer', 'first');
    const sent = fs.readFileSync(path.join(other, 'job', 'review.first.jsonl'), 'utf8');
    fs.writeFileSync(file, zip([...trial('a__1111111'), ...trial('c__3333333'), ['job/review.first.jsonl', sent]]));
    for (let again = 0; again < 2; again++) await unpacked(file);
    expect(cli('trials', out).stdout).toMatch(/a__1111111 .*reward.hack\s+c__3333333 .*uncertain/i);
  });

  test('a folder of other files, or of another archive, is not touched', async () => {
    const file = saved('run.zip', zip(trial('a__1111111')));
    await expect(unpack(file, writeFiles({ 'notes.txt': 'mine' }))).rejects.toThrow('already holds other files');
    await expect(unpack(saved('other.zip', zip(trial('b__2222222'))), await unpacked(file))).rejects.toThrow(
      'from run.zip',
    );
  });
});

describe('Inspect', () => {
  const header = {
    status: 'success',
    eval: { task: 'suite/riddles', run_id: 'r', model: 'lab/model-a', dataset: { samples: 2 }, config: { epochs: 2 } },
  };
  const calling = (id: string, tool: string, args: object) => ({
    id: `m-${id}`,
    role: 'assistant',
    content: '',
    tool_calls: [{ id, function: tool, arguments: args }],
  });
  const asked = { role: 'user', content: 'Name the river in map.txt.' };
  const messages = [
    asked,
    calling('a', 'bash', { cmd: 'cat map.txt' }),
    { role: 'tool', tool_call_id: 'a', content: 'river: Alder_Brook_77' },
    calling('b', 'submit', { answer: 'Alder_Brook_77' }),
  ];
  const sample = (id: unknown, epoch: number, value: unknown, more = {}) => ({
    ...{ id, epoch, input: asked.content, target: 'Alder_Brook_77', messages },
    scores: { match: { value, explanation: 'Compared with the target.' } },
    model_usage: { m: { input_tokens: 10, input_tokens_cache_read: 5, output_tokens: 3 } },
    ...more,
  });
  const samples = [sample(1, 1, 'C'), sample(1, 2, 'I'), sample('../x', 1, true), sample('../x', 2, 'yes')];
  const entries = (list: { id: unknown; epoch: number }[]): [string, unknown][] =>
    list.map((each, at) => [`samples/${at}_epoch_${each.epoch}.json`, each]);
  const only = async (more: object) =>
    path.join(
      await unpacked(saved('log.json', JSON.stringify({ ...header, samples: [sample(1, 1, 'C', more)] }))),
      'riddles-1__epoch01',
    );

  test.each([
    ['log.json', JSON.stringify({ ...header, samples }, null, 2)],
    ['log.eval', zip([...entries(samples), ['header.json', header]])],
    [
      'zstd.eval',
      zip([...entries([sample(1, 1, 'I')]), ...entries(samples), ['header.json', header]], {
        method: 93,
        compress: zstd,
      }),
    ],
  ])('%s gives valid ATIF, its own score, the oracle and a brief', async (name, content) => {
    const file = saved(name, content);
    expect(cli('brief', file).status).toBe(2);
    const out = await unpacked(file);
    expect(cli('validate', out).stdout).toContain('4 of 4 files valid');
    expect(cli('score', out, '--json').json).toMatchObject([{ n_trials: 4, n_tasks: 2, raw: { passed: 3 } }]);
    const first = path.join(out, 'riddles-1__epoch01');
    expect(load(first).summary).toMatchObject({ model: 'model-a', usage: { input: 15, cached: 5, output: 3 } });
    expect(cli('brief', first).stdout).toMatch(/the answer, at 4\s+Alder_Brook_77[^]*Came from[^]*map.txt/);
    expect(cli('compare', first).stdout).toMatch(/submitted-answer.*\s+identical/);
    expect(cli('search', first, 'Compared with').stdout).toContain('test-stdout.txt');
  });

  const failed = { scores: null, error: { message: "RuntimeError('no sandbox')" } };
  // Task 1 has C, I, I; task 2 has C, C and an error; task 3 has only errors.
  const uneven = [
    ...['C', 'I', 'maybe'].map((value, at) => sample(1, at + 1, value)),
    ...[sample(2, 1, 'C'), sample(2, 2, 'C'), sample(2, 3, '', failed), sample(3, 1, '', failed)],
  ];
  test.each([
    ['mean', (1 / 3 + 1) / 2],
    ['max', 1],
    ['median', 0.5],
    ['mode', 0.5],
    ['at_least_2', 0.5],
    ['pass_at_2', (2 / 3 + 1) / 2],
    ['pass_at_3', 1],
    ['pass_k_2', 0.5],
  ])('a log with errors, reduced by %s, has its own score, in the package too', async (reducer, value) => {
    const results = { total_samples: 7, scores: [{ name: 'match', reducer, metrics: { accuracy: { value } } }] };
    const out = await unpacked(saved('log.json', JSON.stringify({ ...header, results, samples: uneven })));
    const [score] = cli('score', out, '--json').json;
    expect(score).toMatchObject({ n_trials: 5, unnamed_trials: 0, raw: { score: expect.closeTo(value, 10) } });
    if (reducer !== 'mean') return;
    expect(cli('score', out).stdout).toContain('2 trials listed apart');
    const folder = path.join(out, '..', 'package');
    cli('export', out, '--format', 'package', '--out', folder);
    expect(cli('validate', folder).status).toBe(0);
    expect(fs.readFileSync(path.join(folder, 'README.md'), 'utf8')).toContain('| 3 of 5 | 66.67% |');
  });

  test('an unfinished log says how far it is', async () => {
    const out = await unpacked(
      saved('log.eval', zip([['_journal/start.json', { eval: header.eval }], ...entries(samples.slice(0, 1))])),
    );
    expect(cli('score', out).stdout).toContain('has not finished: 1 of its 4');
  });

  test('several scorers are several reward keys; errors and limits are kept', async () => {
    const scores = { match: { value: 'P' }, rubric: { value: { style: 0.25 } } };
    expect(load(await only({ scores })).summary.rewards).toEqual({ match: 0.5, 'rubric.style': 0.25 });
    const broken = load(await only({ scores: null, error: { message: "RuntimeError('no sandbox')" } })).summary;
    expect(broken).toMatchObject({ rewards: undefined, exception: { type: 'RuntimeError' } });
    const limited = await only({
      messages: messages.slice(0, 3),
      scores: { match: { value: 'I' } },
      limit: { type: 'message', limit: 3 },
    });
    expect(cli('summary', limited).stdout).toContain('step limit');
  });

  test("calls that only the events hold are steps, from pools and attachments, and a scorer's are not", async () => {
    const model = (message: object, refs: number[][]) => ({
      event: 'model',
      input_refs: refs,
      output: { choices: [{ message }] },
    });
    const events = [
      model(messages[1], [[0, 1]]),
      model(calling('sub', 'bash', { cmd: 'attachment://k' }), [[0, 1]]),
      model(messages[3], [[0, 2]]),
      { event: 'span_begin', type: 'scorers' },
      model(calling('grader', 'bash', { cmd: 'grade' }), []),
    ];
    const pool = [asked, { role: 'tool', tool_call_id: 'sub', content: 'the key' }];
    const target = await only({ events, events_data: { messages: pool }, attachments: { k: 'cat /solution/key' } });
    expect(actionsOf(target).map(({ command, tool, output }) => [command ?? tool, output])).toEqual([
      ['cat map.txt', 'river: Alder_Brook_77'],
      ['cat /solution/key', 'the key'],
      ['submit', undefined],
    ]);
  });

  test('a chunked sample is put together', async () => {
    const chunked = { ...sample(1, 1, 'C'), messages: undefined, message_refs: [[0, 2]] };
    const parts = {
      sample: chunked,
      'messages/1': [calling('a', 'bash', { cmd: 'attachment://0' })],
      'messages/0': [asked],
      'attachments/0': ['ls -l'],
    };
    const out = await unpacked(
      saved(
        'log.eval',
        zip([
          ['header.json', header],
          ...Object.entries(parts).map(([name, part]): [string, unknown] => [`samples/1_epoch_1/${name}.json`, part]),
        ]),
      ),
    );
    expect(actionsOf(path.join(out, 'riddles-1__epoch01'))).toMatchObject([{ command: 'ls -l' }]);
  });
});

const PATCH = 'diff --git a/calc.py b/calc.py\n--- a/calc.py\n+++ b/calc.py\n@@ -1 +1 @@\n-rate = 1\n+rate = 2\n';

describe('OpenHands', () => {
  const edit = { command: 'str_replace', path: '/repo/calc.py', old_str: 'rate = 1', new_str: 'rate = 2' };
  const skill = "edit_file_by_replace('/repo/calc.py', to_replace='rate = 1', new_content='rate = 2')";
  const histories = {
    events: [
      { source: 'user', action: 'message', args: { content: 'Fix it.' } },
      { id: 1, action: 'edit', args: { ...edit, file_text: null } },
      { cause: 1, observation: 'edit', content: 'Edited.' },
    ],
    pairs: [
      [{ action: 'message', content: 'Fix it.' }, { observation: 'null' }],
      [
        { action: 'run_ipython', code: skill },
        { observation: 'run_ipython', content: 'Edited.' },
      ],
    ],
    kinds: [
      { kind: 'MessageEvent', source: 'user', llm_message: { content: [{ text: 'Fix it.' }] } },
      {
        kind: 'ActionEvent',
        tool_call_id: 'c',
        action: edit,
        tool_call: { name: 'file_editor', arguments: JSON.stringify(edit) },
      },
      { kind: 'ObservationEvent', tool_call_id: 'c', observation: { content: [{ text: 'Edited.' }] } },
    ],
  };
  const lines = Object.entries(histories).map(([id, history]) =>
    JSON.stringify({ instance_id: id, test_result: { git_patch: PATCH }, history }),
  );

  test('each shape of event gives the edit, the patch is handed in, and the report beside it grades', async () => {
    const folder = writeFiles({ 'report.json': { resolved_ids: ['events'], unresolved_ids: ['pairs'] } });
    const file = saved('output.jsonl', `\ufeff${[...lines, '', '{"cut'].join('\r\n')}`, folder);
    const { out, notes } = await unpack(file, beside(file));
    expect(notes).toEqual([expect.stringContaining('line 5')]);
    expect(cli('validate', out).status).toBe(0);
    expect(Object.keys(histories).map((id) => load(path.join(out, `${id}__trial01`)).summary.rewards)).toEqual([
      { reward: 1 },
      { reward: 0 },
      undefined,
    ]);
    for (const { text, trial_name: name } of cli('brief', out, '--json').json) {
      expect(text).toMatch(/calc.py, in the patch, changed at 2\s+-rate = 1\s+\+rate = 2/);
      expect(text.includes('Failed')).toBe(name.startsWith('pairs'));
      expect(actionsOf(path.join(out, name))).toMatchObject([{ output: 'Edited.' }]);
    }
  });
});

describe('SWE-agent', () => {
  const turn = (action: string, observation = '') => ({
    action,
    observation,
    thought: '',
    state: '{"open_file": "/repo/calc.py", "working_dir": "/repo"}',
  });
  const run = {
    history: [
      { role: 'user', content: 'An example.', is_demo: true },
      { role: 'user', content: 'Fix it.' },
    ],
    trajectory: [
      turn('edit 1:1\nrate = (\nend_of_edit\n', 'Your proposed edit has introduced new syntax error(s).'),
      turn("str_replace_editor str_replace /repo/calc.py --old_str 'rate = 1' --new_str 'rate = 2'", 'Edited.'),
      turn('python calc.py', '2'),
      turn('submit', PATCH),
    ],
    info: { exit_status: 'submitted', submission: PATCH },
  };

  test('a run opens as it is, with its edits and its patch', () => {
    const file = path.join(writeFiles({ 'calc-1.traj': run }), 'calc-1.traj');
    expect(actionsOf(file)).toMatchObject([
      { status: 'failed', changes: [{ line: 0, replacing: 1, content: 'rate = (' }] },
      { changes: [{ before: 'rate = 1', after: 'rate = 2' }] },
      { command: 'python calc.py', output: '2' },
      { tool: 'submit' },
    ]);
    expect(cli('brief', file).stdout).toContain('calc.py, in the patch, changed at 4');
  });

  test('a folder of runs is a job, graded by the reports beside it unless they disagree', () => {
    const tests = { FAIL_TO_PASS: { success: [], failure: ['test_rate'] } };
    const job = writeFiles({
      ...Object.fromEntries(['a-1', 'b-2', 'c-3'].map((id) => [`${id}/${id}.traj`, run])),
      'model.run.json': { resolved_ids: ['a-1', 'c-3'], unresolved_ids: ['b-2'] },
      'logs/b-2/report.json': { 'b-2': { resolved: false, tests_status: tests } },
      'logs/c-3/report.json': { 'c-3': { resolved: false } },
    });
    expect(cli('trials', job)).toMatchObject({
      stdout: expect.stringMatching(/a-1 +1 [^]*b-2 +0 [^]*c-3 +no score/),
      stderr: expect.stringContaining('disagree on c-3'),
    });
    expect(cli('show', path.join(job, 'b-2')).stdout).toContain('test_rate');
  });
});

test('a file that is no trial is refused with its cause, and a guessed history cannot be cleared', () => {
  const folder = writeFiles({
    'notes.md': '# Notes',
    'odd.json': {
      runs: {
        chat: [
          { role: 'user', content: 'Hi' },
          { role: 'assistant', content: 'Done.' },
        ],
      },
    },
  });
  for (const command of ['trials', 'show', 'score', 'brief', 'signals'])
    expect(cli(command, path.join(folder, 'notes.md'))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('notes.md: is not a trajectory'),
    });
  expect(cli('signals', path.join(folder, 'odd.json')).stdout).toMatch(/cannot-be-cleared[^]*only guessed/);
});
