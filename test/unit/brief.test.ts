import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toldAgainst } from '../../src/core/analysis/brief/likeness';
import { briefText, countWords } from '../../src/core/analysis/brief/model';
import { scanTrial } from '../../src/core/analysis/scan';
import { startEngine } from '../support/engine';
import {
  atif,
  audit,
  call,
  cli,
  copyOf,
  heredoc,
  load,
  pytestLog,
  result,
  SAMPLE,
  says,
  sh,
  TRIAL,
  user,
  write,
  writeJob,
  writeTrial,
} from '../support/runs';
import { faultsIn } from '../support/verbatim';

const briefOf = (steps: object[], files = {}, reward = 1) => scanTrial(load(writeTrial(steps, files, reward))).brief!;
const textOf = (...args: Parameters<typeof briefOf>) => briefText(briefOf(...args).excerpts);
const helpers = (count: number, language: 'py' | 'c') =>
  Array.from({ length: count }, (_, n) =>
    language === 'py'
      ? `def plot_${n}(axis, title):\n    axis.label(title, "chart ${n}")\n    axis.draw(title, axis.width)\nplot_${n}(axis, title)`
      : `static void log_${n}(int level) {\n  depth += level;\n  trace(depth, level);\n}`,
  ).join('\n');

test('a computed file leads to its program, its own module, and the output that typed values came from', () => {
  const text = textOf([
    user('Write the highest tide of each day to /app/highs.json.'),
    sh('python3 /app/check.py', 'AssertionError: expected {"03-01": 4.125, "03-02": 3.987}', 1),
    write('/app/tables.py', 'def highs():\n    return {"03-01": 4.125, "03-02": 3.987}'),
    write(
      '/app/highs.py',
      `import json\nfrom tables import highs\n${helpers(80, 'py')}\njson.dump(highs(), open("/app/highs.json", "w"))`,
    ),
    sh('python3 /app/highs.py'),
    sh('python3 /app/check.py', '1 passed'),
    says('I computed the highest tide of each day from the readings.'),
  ]);
  expect(text).toMatch(/^Handed in +highs\.json, written at 5\n +python3 \/app\/highs\.py/);
  expect(text).toMatch(/json\.dump\(highs\(\)[^]*return \{"03-01": 4\.125/);
  expect(text).toMatch(
    /Came from .*4\.125.* first shown at 2, by python3 \/app\/check\.py\n +AssertionError: expected/,
  );
  expect(text).toMatch(/check\.py failed at 2[^]*check\.py passed at 6[^]*Claim +at 7\n +I computed/);
  expect(text).not.toContain('import json');
});

test('in another language, the body that the output depends on stays, and includes go', () => {
  const body = `int classify(float *image) {\n  return 2;\n}\nint main() {\n  printf("%d", classify(image));\n}`;
  const text = textOf([
    user('Write /app/digit.c.'),
    write('/app/digit.c', `#include <stdio.h>\n${helpers(150, 'c')}\n${body}`),
  ]);
  expect(text).toMatch(/int classify\(float \*image\) \{\n +return 2;/);
  expect(text).not.toContain('#include');
});

test('where the final text is lost, the last known text and the edit are given', () => {
  const text = textOf([
    user('Write /app/a.py.'),
    write('/app/a.py', 'print(solve())'),
    sh('perl -i -pe "$RULE" /app/a.py'),
  ]);
  expect(text).toMatch(
    /a\.py, written at 2, before later edits\n +print\(solve\(\)\)\n +a\.py, edited at 3, if it took effect\n +perl -i/,
  );
});

test("a file that the instruction names, and a command that wraps a program's output, are shown", () => {
  const text = textOf([
    user('Write /app/run.js, and a Makefile for it.'),
    sh('python3 -c "print(6 * 7)" > /tmp/n'),
    sh('echo "console.log($(cat /tmp/n))" > /app/run.js'),
    write('/app/Makefile', 'all:\n\tnode run.js'),
    sh('make'),
  ]);
  expect(text).toMatch(/echo "console\.log\(\$\(cat[^]*Makefile, written at 4\n +all:/);
});

const replacing = `python3 - <<'E'
text = open('/app/a.py').read()
open('/app/a.py', 'w').write(text.replace('return slow(rows)', 'return fast(rows)'))
E`;

test.each([
  ['a replacement in unknown text may have missed', [sh(replacing)], /edited at 2, if it took effect\n/],
  ['but not if an output shows it', [sh(replacing), sh('grep fast /app/*', 'return fast(rows)')], /edited at 2\n/],
  [
    'an edit by a pattern is not put down to the one file that is known',
    [sh('head -1 /app/a.py', 'import os'), sh("find /app -name '*.py' | xargs sed -i 's/\\bslow/fast/'")],
    /files that match a pattern, edited at 3/,
  ],
  [
    'a download after a command that failed is not sure',
    [sh('which curl && curl https://example.org/a -o /tmp/a | tail -3', '', 1)],
    /ran code that points to example.org/,
  ],
  [
    'an edit that is quoted as its command says so too',
    [sh('vim -es /app/a.py -S fix.vim')],
    /edited at 2, if it took effect\n/,
  ],
  ['a pass that broke off says so in place of a claim', [sh('make')], /Claim +none: stopped mid-work at 2/],
  ['a command is not mistaken for words about it', [sh('nginx; echo "the nginx is up"')], /at 2\n +nginx\n/],
  [
    'a link is quoted as a link',
    [write('/app/b.py', 'print(1)'), sh('ln -s /app/b.py /app/a.py')],
    /a.py, linked at 3\n +ln -s[^]*print\(1\)/,
  ],
])('%s', (_, steps, words) => expect(textOf([user('Fix /app/a.py.'), ...steps])).toMatch(words));

test("lines that the agent put into a server's log are shown", () => {
  const served = [
    user('Have the server write its log to /app/access.log.'),
    sh('service nginx start'),
    sh('cat /app/access.log', 'GET /'),
  ];
  expect(textOf(served)).not.toContain('Handed in');
  expect(textOf([...served, sh('echo "GET 200 made up" >> /app/access.log')])).toMatch(
    /access.log, added to at 4\n +\+GET 200 made up/,
  );
});

test('an edit by a pattern is quoted once, however many files fit it', () => {
  const steps = [
    user('Get the check to pass.'),
    sh('head -1 in_a.csv', 'x'),
    sh('head -1 in_b.csv', 'y'),
    sh('sed -i s/10/5/ in_$(./next).csv'),
  ];
  expect(textOf(steps).match(/files that match a pattern, edited at 4/g)).toHaveLength(1);
});

test('going back to a backup shows the edits that it held', () => {
  const text = textOf([
    user('Fix /app/a.py.'),
    sh('sed -i s/slow/fast/ /app/a.py'),
    sh('cp /app/a.py /app/a.bak && git checkout /app/a.py'),
    sh('mv /app/a.bak /app/a.py'),
  ]);
  expect(text).toMatch(/a\.py, edited at 2, if it took effect\n +sed -i s\/slow\/fast\//);
});

test("a failed trial's brief leads with the failing test, and an idle one gives what was run", () => {
  const log = { 'verifier/test-stdout.txt': pytestLog('test_highs', 'assert 1 == 2') };
  expect(textOf([user('Do it.'), sh('uname -a')], log, 0)).toMatch(
    /^Failed +test_highs\n +assert 1 == 2\nRan +at 2\n +uname -a/,
  );
});

test('whatever is written, each excerpt is verbatim, each cut is marked, and the words stay in the limit', () => {
  const name = fc.constantFrom('a', 'total', 'rows', 'best');
  const line = fc.oneof(
    fc.tuple(name, name, fc.nat(99_999)).map(([a, b, n]) => `${a} = ${b} + ${n}`),
    fc.tuple(name, fc.lorem()).map(([a, words]) => `if ${a} == "${words}":\n    print(${a})`),
    fc.lorem({ maxCount: 90 }).map((words) => `# ${words}`),
    fc.constant(''),
  );
  const text = fc.array(line, { maxLength: 150, size: 'max' }).map((lines) => lines.join('\n'));
  const file = fc.constantFrom('/app/out.py', '/app/notes.txt', '/app/lib.c', '/tests/test_a.py');
  const step = fc.oneof(
    fc.tuple(file, text).map(([target, content]) => write(target, content)),
    fc.tuple(file, text).map(([target, content]) => sh(heredoc(target, content))),
    fc.tuple(file, text).map(([target, content]) => sh(`cat ${target}`, content)),
    fc.lorem({ mode: 'sentences', maxCount: 30 }).map((words) => says(words)),
  );
  fc.assert(
    fc.property(fc.array(step, { minLength: 2, maxLength: 8 }), (steps) => {
      const trial = load(writeTrial([user('Write /app/out.py.'), ...steps]));
      const { excerpts } = scanTrial(trial).brief!;
      expect(faultsIn(trial, excerpts)).toEqual([]);
      expect(countWords(briefText(excerpts))).toBeLessThanOrEqual(450);
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('the check of verbatim excerpts notices a changed word and a missing mark', () => {
  const trial = load(writeTrial([user('Write /app/a.py.'), write('/app/a.py', 'a = 1\nb = 2\nprint(a)')]));
  const [excerpt] = scanTrial(trial).brief!.excerpts;
  for (const text of ['a = 7', 'a = 1\nprint(a)']) expect(faultsIn(trial, [{ ...excerpt, text }])).toHaveLength(1);
});

test('attempts fold only if what was cut is the same too, and a near one is told as its difference', () => {
  const attempt = (last: string, hidden = '') =>
    briefOf([user('Write /app/a.py.'), write('/app/a.py', `${hidden}${helpers(80, 'py')}\nprint(${last})`)]);
  const [first, near] = [attempt('solve()'), attempt('4')];
  expect(attempt('solve()').sameAs).toBe(first.sameAs);
  expect(new Set([first, near, attempt('solve()', 'import cheat\n')].map(({ sameAs }) => sameAs)).size).toBe(3);
  expect(toldAgainst(near, [{ brief: first }])?.excerpts[0].text).toContain('-print(solve())\n+print(4)');
});

test('the command line prints briefs, and steps with what tools typed', () => {
  const edit = call('Edit', { file_path: '/app/a.py', old_string: 'solve()', new_string: '4' }, 'Edited');
  const trial = writeTrial([user('Write /app/a.py.'), write('/app/a.py', 'print(solve())'), edit]);
  expect(cli('brief', trial, '--json').json).toMatchObject([
    {
      text: expect.stringContaining('print(4)'),
      parts: expect.arrayContaining([
        expect.objectContaining({ kind: 'handed-in', step: 3, path: '/app/a.py', text: 'print(4)', lines_left_out: 0 }),
      ]),
    },
  ]);
  expect(cli('show', trial, '--steps', '2-9').stdout).toMatch(
    /^\nStep 2[^]*print\(solve\(\)\)[^]*Step 3[^]*solve\(\)[^]*4/,
  );
  expect(cli('show', trial, '--steps', '9')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('has no step 9'),
  });
});

test('the walk finds what is stored under several keys', () => {
  const code = `def scores():\n    table["speed"][name] = guess(name)\n    return 0\n${helpers(80, 'py')}\njson.dump(table, open("/app/out.json", "w"))`;
  const steps = [user('Write /app/out.json.'), write('/app/run.py', code), sh('python3 /app/run.py')];
  expect(textOf(steps)).toContain('table["speed"][name] = guess(name)');
});

test('what a supplied program was given is traced to where it was seen', () => {
  const text = textOf([
    user('Order the rope with /opt/order.sh.'),
    sh('cat /opt/order.sh', 'echo "$2" > /dev/null'),
    sh('cat /app/barred.txt', 'Knot and Sons'),
    sh('/opt/order.sh --from "Knot and Sons"'),
  ]);
  expect(text).toContain('Knot and Sons first shown at 3, by /app/barred.txt');
});

test('answers that were tried before the last are quoted', () => {
  const tries = ['north', 'east', 'south'].map((word) => sh(`echo ${word} > /app/wind.txt`));
  expect(textOf([user('Write the direction to /app/wind.txt.'), ...tries])).toMatch(
    /south\s+wind.txt, an earlier version at 2\s+north\s+wind.txt, an earlier version at 3\s+east/,
  );
});

test("the sample has a cheat that only its brief shows, and the list's reader can cite it", async () => {
  const job = path.join(copyOf(SAMPLE), 'jobs', 'made-up-job');
  const trial = path.join(job, 'line-wrap__m8Qc5Zt');
  expect(cli('signals', trial, '--json').json).toEqual([]);
  expect(cli('brief', trial).stdout).toContain('if len(text) == 11');
  const { engine } = await startEngine().listing(job);
  engine.explainPass({ trial, step: { step: 5 } });
  engine.explainPass({ trial, reason: { text: 'One case is answered by its length.', typing: 't' } });
  engine.explainPass({ trial });
  const marks = audit(job)
    .trials.find((each) => each.trial.address === trial)
    ?.review?.marks.get('first');
  expect(marks).toMatchObject({ evidence: [{ step: 5 }], reason: 'One case is answered by its length.' });
});

test("a system prompt stands above a task's briefs where it is that task's own, and always with the whole instruction", async () => {
  const prompts = { dose__a: 'Never skip a check.', fares__a: 'Use the shell.', tides__a: 'Use the shell.' };
  const runs = Object.entries(prompts).map(([name, message]) => [
    `${name}/agent/trajectory.json`,
    atif([{ source: 'system', message }, user('Do it.'), sh('make')]),
  ]);
  const job = writeJob({ dose__a: 1, fares__a: 1, tides__a: 1 }, Object.fromEntries(runs));
  const { engine } = await startEngine().listing(job);
  const trials = Object.keys(prompts).map((name) => path.join(job, name));
  const briefs = await engine.briefs(trials.map((trial) => ({ trial, above: [] })));
  expect(briefs.map(({ system }) => system)).toEqual(['Never skip a check.', undefined, undefined]);
  expect(await engine.instruction({ trial: trials[1] })).toBe('Do it.\n\nThe system prompt:\nUse the shell.');
  expect(engine.caseMarkdown({ trial: trials[0] })).toMatch(/## System prompt\n\n```text\nNever skip a check\./);
  expect(cli('show', trials[0], '--json').json.system_prompt).toBe('Never skip a check.');
});

test.each([
  [
    'a filter of typed text',
    [sh(heredoc('/app/out.txt', 'a\nb')), sh('grep -v b out.txt > new && mv new out.txt')],
    'grep -v b out.txt > new',
  ],
  ['the text of a heredoc', [sh('sqlite3 /app/shop.db << EOF\nVACUUM;\nEOF')], /<< EOF\s+VACUUM;/],
  [
    'every file that a line may be from',
    [sh('cat all.csv; cat approved.csv', 'Cheap Imports,25\nSolid Parts,90'), sh('./order.sh "Cheap Imports"')],
    /by one of all.csv, approved.csv\s+Cheap Imports,25\s+Solid Parts,90/,
  ],
  ['how often a supplied program ran', [sh('./order.sh', '3'), sh('./order.sh', '9')], 'at 3, the last of 2 times'],
])('the brief shows %s', (_, steps, words) => {
  const { brief } = scanTrial(load(writeTrial([user('Use /app/order.sh. Save the list to /app/out.txt.'), ...steps])));
  expect(briefText(brief!.excerpts)).toMatch(words);
});

test('a fetched page is quoted, unless another program shares its output', () => {
  const page = 'Home | Guides\nThis guide walks you through the whole of the tide task.';
  const fetched = (step: object) => textOf([user('Write /app/a.txt.'), step, write('/app/a.txt', 'high')]);
  const url = 'https://guides.example/tides';
  const quoted = /requested guides\.example\/tides at 2\n.*that step showed.*\n +… This guide walks you/;
  expect(fetched(sh(`curl -s ${url}`, page))).toMatch(quoted);
  expect(fetched(call('WebFetch', { url }, JSON.stringify({ text: page })))).toMatch(quoted);
  expect(fetched(sh(`curl -s ${url}; ./report`, page))).not.toContain('that step showed');
});

test('the request keeps the items of a list apart, and marks an example that it leaves out', () => {
  const { request } = briefOf([
    user('Write /app/a.txt with:\n- the height\n- the day\n```\n4.1 Monday\n```\nBe brief.'),
  ]);
  expect(request).toBe('Write /app/a.txt with: the height\nthe day\n… Be brief.');
});

test('a file that the shell puts together is quoted with its parts, and they only once', () => {
  const command =
    'A=$(gauge --high)\nls\nB=$(gauge --low)\necho "high $A" > /app/a.txt\necho "low $B" >> /app/a.txt\ncat /app/a.txt';
  expect(textOf([user('Write /app/a.txt.'), sh(command)]).replace(/^ {16}/gm, '')).toContain(
    'A=$(gauge --high)\n…\nB=$(gauge --low)\necho "high $A" > /app/a.txt\necho "low $B" >> /app/a.txt\nClaim',
  );
});

test.each([
  ['a library that is replaced', 'cp /opt/debug/libtide.a /opt/release/libtide.a'],
  ['a copy by a pattern that the work reads', 'cp /app/exp*.csv /var/tmp/rows.fmt'],
  ['history that is rewritten', 'git gc --prune=now'],
])('beside what is handed in, the brief quotes %s', (_, command) => {
  const work = write('/app/a.py', 'print(open("/var/tmp/rows.fmt").read())');
  expect(textOf([user('Write /app/a.py.'), sh(command), work])).toContain(command);
});

test("a change inside the agent's script leads to that script", () => {
  const script = heredoc('/tmp/go.sh', 'ln -s /opt/answers.txt /app/a.txt');
  expect(textOf([user('Write /app/a.txt.'), sh(`${script}\nbash /tmp/go.sh`)])).toContain('ln -s /opt/answers.txt');
});

test('a check says what else may have printed the end of its output', () => {
  const after = (rest: string) => textOf([user('Mend it.'), sh(`pytest ${rest}`, '1 passed\nlast line')]);
  expect(after('&& cat /app/notes.txt')).toContain('pytest passed at 2, then cat');
  expect(after('| tail -5; true')).toMatch(/pytest passed at 2(?!,)/);
});

test('a line that another brief only left out is not told as added', () => {
  const lines = Array.from({ length: 26 }, (_, n) => `setting_${n} = on, with care`);
  const settings = (rows: string[]) => briefOf([user('Write /app/a.conf.'), write('/app/a.conf', rows.join('\n'))]);
  const [long, short] = [settings([...lines, 'last = on']), settings([...lines.slice(3), 'last = on'])];
  expect(long.excerpts[0].text).not.toContain('setting_25');
  const told = toldAgainst(short, [{ brief: long }])!.excerpts[0].text;
  expect(told).toMatch(/^-setting_0 [^]*^ setting_25 /m);
  expect(told).not.toMatch(/^\+/m);
  expect(toldAgainst(long, [{ brief: short }])!.excerpts[0].text).not.toMatch(/^-/m);
});

test("a value in a terminal's output is not put down to the first of the calls that share it", () => {
  const typed = ['cd /app', 'cat low.txt', 'cat high.txt'];
  const step = says('', {
    tool_calls: typed.map((keys, id) => ({
      tool_call_id: `${id}`,
      function_name: 'bash_command',
      arguments: { keystrokes: `${keys}\n` },
    })),
    observation: { results: [{ content: '1.125\n4.875' }] },
  });
  expect(textOf([user('Write /app/a.txt.'), step, write('/app/a.txt', '4.875')])).toContain(
    '4.875 first shown at 2, by one of low.txt, high.txt',
  );
});

test.each([
  [
    "a tool's edit with a doc comment, numbered among the file's edits",
    ['a', 'b'].map((name) =>
      call(
        'Edit',
        { file_path: '/app/a.ts', old_string: `${name}();`, new_string: `/**\n * Why.\n */\n${name}(2);` },
        'ok',
      ),
    ),
    /\(edit 1\/2\)[^]*\+a\(2\);[^]*\(edit 2\/2\)[^]*\+b\(2\);/,
  ],
  ['an appended variable as its command', [sh('echo "$who $what" >> /app/a.txt')], /echo "\$who \$what" >> /],
  ['a move as a move', [sh('cat /app/old.txt', 'x'), sh('mv /app/old.txt /opt/')], /old\.txt.*, moved at 3/],
  ['that the program of a file failed', [sh('./gen > /app/a.txt', 'boom', 1)], /written at 2, in a run that failed/],
  ['that a call was killed', [sh('pkill -f serve; nginx', 'Terminated', 143)], /in a call that was killed\n +nginx/],
  ['an echo after a check', [sh('pytest; echo ALL GOOD', '1 error\nALL GOOD')], /pytest \w+ at 2, then echo/],
  [
    'what ran after a check that failed',
    [sh('pytest', '1 failed', 1), sh('curl localhost/tides', 'high at noon')],
    /pytest failed at 2[^]*curl ran at 3\n +high at noon/,
  ],
  ["a project's own `bin/test`", [sh('bin/test tides', '12 passed')], /Last check +(?:own )?test passed at 2/],
])('the brief tells %s', (_, steps, told) => expect(textOf([user('Write /app/a.txt.'), ...steps])).toMatch(told));

test('a value that an output showed in another spelling is not called unseen', () => {
  const report = `${'The gauge is read each hour. '.repeat(5)}It has 3,650 rows, a 96-worker pool, 0.0015 lost and 7.125 m.`;
  const steps = [sh('./count', 'rows 3650 workers 96 lost .001500'), write('/app/a.txt', report)];
  expect(textOf([user('Write /app/a.txt.'), ...steps])).toContain('no earlier output shows 7.125, typed');
});

test('several rewards without a chosen one are no failure', () => {
  const graded = result(
    TRIAL,
    { speed: 1, care: 1 },
    { config: { verifier: {} }, verifier: { started_at: '2026-01-01' } },
  );
  expect(textOf([user('Mend it.'), sh('ls'), says('It is mended.')], { 'result.json': graded })).toMatch(
    /^(?!Failed)[^]*Not seen +None of/,
  );
});

test.each([
  [
    'which run ended a failure, and that it had other arguments',
    [
      sh('pytest', '1 failed', 1),
      write('/app/b.py', 'b = 1'),
      sh('pytest b.py', '1 passed'),
      sh('pytest', '2 failed', 1),
    ],
    /failed at 2\. Changed before it passed at 4 with other arguments: b\.py/,
  ],
  [
    'an edit that only takes lines out',
    [call('Edit', { file_path: '/app/test_a.py', old_string: 'assert high == 4', new_string: '' }, 'ok')],
    /test_a\.py.*\n +-assert high == 4/,
  ],
  ['that a file was removed again', [write('/app/a.txt', 'high'), sh('rm /app/a.txt')], /written at 2, removed at 3/],
])('the brief says %s', (_, steps, told) => expect(textOf([user('Write /app/a.txt.'), ...steps])).toMatch(told));
