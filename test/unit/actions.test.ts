import { describe, expect, test } from 'vitest';
import { atif, call, says, stepsOf, user } from '../support/runs';

const actionOf = (tool: string, args: unknown, output?: unknown) =>
  stepsOf(atif([call(tool, args, output)]))[0].actions[0];
const patch = '*** Begin Patch\n*** Update File: /a.py\n@@\n-x\n+y\n*** Add File: /b.py\n+z\n*** End Patch';
const shell = { kind: 'shell', command: 'ls' };
const written = { kind: 'write', changes: [{ type: 'write', path: '/a', content: 'x' }] };
const edited = { kind: 'edit', changes: [{ type: 'replace', path: '/a', before: 'x', after: 'y' }] };

describe('calls become actions', () => {
  test.each([
    ['Bash', { command: 'ls' }, shell],
    ['bash', '{"command":"ls"}', shell],
    ['exec_command', { cmd: 'ls', workdir: '/w' }, { ...shell, cwd: '/w' }],
    ['shell', { command: ['bash', '-lc', 'ls'] }, shell],
    ['shell', { command: ['echo', 'a b'] }, { command: "echo 'a b'" }],
    ['bash_command', { keystrokes: 'ls' }, { ...shell, typed: true }],
    ['write_stdin', { chars: 'ls' }, { ...shell, typed: true }],
    ...[
      'bash_command',
      'execute_bash',
      'terminal',
      'run_shell_command',
      'shellToolCall',
      'exec',
      'terminal_exec',
      'terminal_verify',
      'terminal_run_command',
    ].map((tool) => [tool, { command: 'ls' }, shell]),
    ['swe_agent_action', { raw_action: 'ls' }, shell],
    ['Write', { file_path: '/a', content: 'x' }, written],
    ['write', { filePath: '/a', content: 'x' }, written],
    ['editToolCall', { path: '/a', streamContent: 'x' }, written],
    ['str_replace_editor', { command: 'create', path: '/a', file_text: 'x' }, written],
    ['Edit', { file_path: '/a', old_string: 'x', new_string: 'y' }, edited],
    ['MultiEdit', { file_path: '/a', edits: [{ old_string: 'x', new_string: 'y' }] }, edited],
    ['edit', { path: '/a', edits: [{ oldText: 'x', newText: 'y' }] }, edited],
    ['edit', { filePath: '/a', oldString: 'x', newString: 'y' }, edited],
    ['replace', { file_path: '/a', old_string: 'x', new_string: 'y' }, edited],
    ['file_editor', { command: 'str_replace', path: '/a', old_str: 'x', new_str: 'y' }, edited],
    ['str_replace_based_edit_tool', { command: 'view', path: '/a' }, { kind: 'read', path: '/a' }],
    [
      'apply_patch',
      { input: patch },
      {
        kind: 'edit',
        changes: [
          { type: 'patch', path: '/a.py' },
          { type: 'write', content: 'z\n' },
        ],
      },
    ],
    ['exec', { input: 'await tools.exec_command({"cmd":"ls"});' }, shell],
    [
      'exec',
      { input: `const p = ${JSON.stringify(patch)}; await tools.apply_patch(p);` },
      { kind: 'edit', path: '/a.py' },
    ],
    ['WebFetch', { url: 'https://a.example' }, { kind: 'fetch', subject: 'https://a.example' }],
    ['web_search_call', { action_type: 'open_page', url: 'u' }, { kind: 'fetch', subject: 'u' }],
    ['web_search_call', { action_type: 'search', query: 'q' }, { kind: 'search', subject: 'q' }],
    ['google_web_search', { query: 'q' }, { kind: 'search' }],
    ['Agent', { prompt: 'p' }, { kind: 'delegate', subject: 'p' }],
    ['computer_click', { x: 1 }, { kind: 'other', detail: { text: '{"x":1}' } }],
    ['constructor', 'not json', { kind: 'other', detail: { text: '{"input":"not json"}' } }],
    ['Bash', { command: 'ls', secret_mode: true }, { ...shell, detail: { text: '{"secret_mode":true}' } }],
  ] as [string, unknown, object][])('%s %j', (tool, args, expected) =>
    expect(actionOf(tool, args)).toMatchObject(expected),
  );

  test.each([
    ['Terminus JSON', JSON.stringify({ analysis: 'a', commands: [{ keystrokes: 'ls' }] })],
    ['Terminus XML', '<commands><keystrokes duration="1">ls</keystrokes></commands>'],
    ['function tags', '<function=execute_bash>\n<parameter=command>ls</parameter>\n</function>'],
  ])('commands that are only in the message: %s', (_, message) => {
    const [step] = stepsOf(atif([says(message, { observation: { results: [{ content: 'out' }] } })]));
    expect(step.actions).toMatchObject([{ ...shell, output: 'out' }]);
  });

  test("a terminal's answer in the next user step is the command's result; a person's words are not", () => {
    const typing = says(JSON.stringify({ commands: [{ keystrokes: 'ls' }] }));
    const steps = stepsOf(atif([typing, user('New Terminal Output:\nout'), typing, user('Please stop.')]));
    expect(steps.map(({ actions, resultOf }) => actions[0]?.output ?? resultOf)).toEqual([
      'New Terminal Output:\nout',
      1,
      undefined,
      undefined,
    ]);
  });
});

describe('results lose their wrapping', () => {
  test.each([
    ['{"stdout":"a\\n","stderr":"b","exitCode":2}', { output: 'a\nb', exitCode: 2, status: 'failed' }],
    ['{"return_code":0,"stdout":"a","stdout_truncated":true}', { output: 'a', status: 'succeeded', truncated: true }],
    ['{"stdout":"a","hidden":"b"}', { output: 'a\n[hidden] "b"' }],
    ['{"stdout":"cut he\\', { output: 'cut he', truncated: true }],
    ['{"stdout":"a","exitCode":1,"command":"cut he', { output: 'a', exitCode: 1, truncated: true }],
    ['{"name":"a file that was printed"}', { output: '{"name":"a file that was printed"}', status: 'unknown' }],
    ['Chunk ID: 1\nWall time: 1 seconds\nProcess exited with code 3\nOutput:\na', { output: 'a', exitCode: 3 }],
    [
      `[{'type': 'input_text', 'text': 'Script failed\\nWall time 0 seconds\\nOutput:\\n'}, {'type': 'input_text', 'text': "it's\\nb"}]`,
      { output: "it's\nb", status: 'failed' },
    ],
    ['<returncode>1</returncode>\n<output>\na\n</output>', { output: 'a', exitCode: 1 }],
    ['a\n\n(exit_code=0)', { output: 'a', exitCode: 0 }],
    ['Exit code 4\na\n\n[error] tool reported failure', { output: 'a', exitCode: 4 }],
    ['a\n\n[stdout]\na\n[metadata] {"x": 1}', { output: 'a', status: 'succeeded' }],
    ['a\n[Command finished with exit code 5]', { exitCode: 5 }],
    ['Please always provide EXACTLY ONE action in triple backticks', { status: 'not-run' }],
    ['<tool_use_error>InputValidationError: x</tool_use_error>', { status: 'not-run' }],
  ])('%j', (output, expected) => expect(actionOf('bash', { command: 'ls' }, output)).toMatchObject(expected));

  test.each([
    ['read', '{"text":"a\\nb"}', { output: 'a\nb' }],
    ['bash', '{"text":"a\\nb"}', { output: 'a\nb' }],
    ['bash', '{"text":"a\\nb","calls":[{"name":"ba', { output: 'a\nb\n"calls":[{"name":"ba', truncated: true }],
  ])('a script that calls %s: %j', (tool, output, expected) => {
    const code = `await tools.${tool}({ command: 'ls', path: 'a' })`;
    expect(actionOf('execute_program', { code }, output)).toMatchObject(expected);
    expect(actionOf(tool, { command: 'ls', path: 'a' }, output).output).toBe(output);
  });

  test.each(['', '\n[metadata] {"x": 1}'])("a subagent's text parts, followed by %j", (trailer) => {
    const parts = `{"type": "text", "text": "a\\nb"}\n\n{"type": "image"}${trailer}`;
    expect(actionOf('Agent', { prompt: 'p' }, parts).output).toBe('a\nb\n\n{"type": "image"}');
  });
});

describe('a result is shown once, and beside a call only where that is certain', () => {
  const calls = (...ids: string[]) =>
    ids.map((id) => ({ tool_call_id: id, function_name: 'bash', arguments: { command: 'ls' } }));
  const read = (ids: string[], results: object[]) =>
    stepsOf(atif([says('', { tool_calls: calls(...ids), observation: { results } })]))[0];
  const outputs = (step: any) => step.actions.map((action: any) => action.output);

  test('by id, in any order', () =>
    expect(
      outputs(
        read(
          ['a', 'b'],
          [
            { source_call_id: 'b', content: '2' },
            { source_call_id: 'a', content: '1' },
          ],
        ),
      ),
    ).toEqual(['1', '2']));
  test('by position, with empty ids', () =>
    expect(outputs(read(['', ''], [{ content: '1' }, { content: '2' }]))).toEqual(['1', '2']));
  test('in order, with a repeated id', () =>
    expect(
      outputs(
        read(
          ['a', 'a'],
          ['1', '2'].map((content) => ({ source_call_id: 'a', content })),
        ),
      ),
    ).toEqual(['1', '2']));
  test('one result for several calls', () =>
    expect(read(['a', 'b'], [{ content: 'both' }]).actions).toMatchObject([
      { sharesOutput: true },
      { sharesOutput: true, output: 'both' },
    ]));
  test('a call with no result', () => expect(read(['a'], []).actions[0]).toMatchObject({ status: 'unknown' }));

  test('results that fit no call stay loose', () => {
    const step = read(['a', 'b', 'c'], [{ content: '1' }, { content: '2' }]);
    expect([outputs(step), step.looseResults.length]).toEqual([[undefined, undefined, undefined], 2]);
  });

  test.each([{ tool_call_id: 'c' }, undefined])('in the next step, with extra %j', (extra) => {
    const steps = stepsOf(
      atif([call('exec', { command: 'ls' }), says('out', { observation: { results: [{ content: 'out' }] }, extra })]),
    );
    expect([steps[0].actions[0].output, steps[1].resultOf, steps[1].looseResults]).toEqual(['out', 1, []]);
  });

  test("a system step's observation is its own", () => {
    const steps = stepsOf(
      atif([
        call('bash', { command: 'ls' }),
        { source: 'system', message: '', observation: { results: [{ content: 'reset' }] } },
      ]),
    );
    expect([steps[0].actions[0].output, steps[1].looseResults[0].output]).toEqual([undefined, 'reset']);
  });

  test('parts give text, images and audio', () => {
    const parts = [
      { type: 'text', text: 'look' },
      { type: 'image', source: { path: 'a.png' } },
      { type: 'audio', source: { path: 'a.wav' } },
    ];
    const [first, second] = stepsOf(atif([user(parts), call('screenshot', {}, parts)]));
    const media = [
      { type: 'image', path: 'a.png' },
      { type: 'audio', path: 'a.wav' },
    ];
    expect([first.message, first.media, second.actions[0].output, second.actions[0].media]).toEqual([
      'look',
      media,
      'look',
      media,
    ]);
  });
});

describe('chat messages', () => {
  test('a tool message is a result, and steps count from 1 with the system message', () => {
    const steps = stepsOf([
      { role: 'system', content: 's' },
      { role: 'user', content: 'u' },
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ id: '1', function: { name: 'bash', arguments: '{"command":"ls"}' } }],
      },
      { role: 'tool', tool_call_id: '1', content: 'out' },
      { role: 'assistant', content: 'done' },
    ]);
    expect(steps.map(({ ref, source }) => [ref.step, ref.pointer, source])).toEqual([
      [1, '/0', 'system'],
      [2, '/1', 'user'],
      [3, '/2', 'agent'],
      [4, '/4', 'agent'],
    ]);
    expect(steps[2].actions).toMatchObject([{ ...shell, output: 'out' }]);
  });

  test("Anthropic's blocks", () => {
    const steps = stepsOf([
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: 'hm' },
          { type: 'tool_use', id: '1', name: 'Bash', input: { command: 'ls' } },
        ],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: '1', content: 'out' }] },
    ]);
    expect(steps).toMatchObject([{ reasoning: 'hm', actions: [{ ...shell, output: 'out' }] }]);
  });

  test('items of the Responses API, and a message of an unknown shape', () => {
    const steps = stepsOf([
      { role: 'model', parts: [{ text: 'hello' }] },
      { type: 'function_call', call_id: '1', name: 'bash', arguments: '{"command":"ls"}' },
      { type: 'function_call_output', call_id: '1', output: 'out' },
    ]);
    expect(steps).toMatchObject([
      { message: expect.stringContaining('hello') },
      { actions: [{ ...shell, output: 'out' }] },
    ]);
  });

  test('a fenced command is one only if the harness answered it', () => {
    const fenced = { role: 'assistant', content: '```bash\nls\n```' };
    const steps = stepsOf([
      fenced,
      { role: 'user', content: '<returncode>0</returncode>\n<output>\nout</output>' },
      fenced,
    ]);
    expect(steps).toMatchObject([{ actions: [{ ...shell, output: 'out' }] }, { resultOf: 1 }, { actions: [] }]);
  });
});
