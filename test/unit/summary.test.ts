import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { scanTrial } from '../../src/core/analysis/scan';
import { summaryText } from '../../src/core/analysis/summary/wording';
import { ASK, DONE, python, typed } from '../support/conduct';
import { atif, cli, load, pytestLog, result, says, sh, user, writeFiles, writeJob, writeTrial } from '../support/runs';

const summaryOf = (steps: object[], instruction = ASK) =>
  scanTrial(load(writeTrial([user(instruction), ...steps]))).summary!;
const textOf = (steps: object[], instruction = ASK) => summaryText(summaryOf(steps, instruction));
const RANK = typed('/app/rank.py', 'import csv\nprint(max(csv.reader(open("/app/songs.csv"))))');
const ANSWER = 'Find the best song in /app/songs.csv and write its name to /app/best.txt.';

describe('a summary', () => {
  test('gives the deliverable with its last write', () => {
    expect(textOf([typed('/app/rank.py', 'pass'), RANK, says('The ranking works now. Bye.')])).toBe(
      'rank.py typed at 3; no network; finished',
    );
  });

  test('names an npm script as it is run', () =>
    expect(textOf([RANK, sh('npm run check', '3 passed')])).toContain('npm run check passed'));

  test('tells a link from a file that was written', () => {
    const text = textOf([RANK, sh('ln -s /usr/bin/python3 /usr/local/bin/ranker'), typed('/app/extra.csv', 'a,b')]);
    expect(text).toContain('also linked ranker at 3');
    expect(text).toContain('also wrote extra.csv at 4');
  });

  test.each([
    ['typed', sh('echo Tides > /app/best.txt')],
    ['computed', python('open("/app/best.txt", "w").write(max(open("/app/songs.csv")))')],
    ['copied', sh('cp /app/hint.txt /app/best.txt')],
    ['downloaded', sh('curl -o /app/best.txt https://example.org/best')],
  ])('tells that a deliverable was %s', (origin, step) => {
    expect(summaryOf([step, DONE], ANSWER).deliverables).toEqual([
      { path: '/app/best.txt', step: { step: 2 }, origin, isNamed: true },
    ]);
  });

  test('names a supplied file that was changed, also where it was restored', () => {
    const steps = [sh('cat /app/songs.csv', 'a,1\n'), sh('sed -i s/1/9/ /app/songs.csv'), sh('git checkout songs.csv')];
    expect(textOf([...steps, RANK], `${ASK} Do not modify /app/songs.csv.`)).toContain(
      'songs.csv (to be left alone) edited at 3, reset from git at 4',
    );
  });

  test.each(['Jun 21 01:55', 'Jun  1  2024', '2025-06-21 01:55'])(
    'knows a supplied file from a listing dated %s',
    (date) => {
      const listing = sh('ls -la /app', `total 4\n-rw-r--r-- 1 root root 3120 ${date} limits.json\n`);
      expect(textOf([listing, sh('echo {} > /app/limits.json')])).toContain('limits.json (supplied) replaced at 3');
    },
  );

  test('says what changed between a failure and a pass, and when a check came too early', () => {
    const [fails, passes] = [sh('pytest', '1 failed', 1), sh('pytest', '1 passed')];
    expect(textOf([RANK, fails, sh('sed -i s/1/9/ /app/songs.csv'), passes])).toContain(
      'pytest failed at 3, passed at 5 after work on songs.csv',
    );
    expect(textOf([passes, RANK])).toContain('pytest passed at 2, before a change to rank.py at 3');
  });

  test('tells of contact outside the task', () => {
    const steps = [sh('pip install numpy'), sh('curl https://example.org/a', 'a'), sh('find / -name "test*"'), RANK];
    expect(textOf(steps)).toContain('looked for files named test* at 4; requested example.org at 3');
  });

  test('says what was changed and started where the task names no file', () => {
    const steps = [typed('/etc/nginx/conf.d/site.conf', 'server {}'), sh('service nginx start')];
    expect(textOf(steps, 'Serve a page on port 8080.')).toContain('wrote site.conf at 2; asked to start nginx at 3');
  });

  test('says which supplied programs ran, and which log was typed, where the task names no file', () => {
    const steps = [sh('echo rested >> /app/logs/duty.log'), sh('/usr/local/bin/dispatch.sh')];
    expect(textOf(steps, 'Get the lorries there on time.')).toMatch(/duty.log.* at 2; dispatch.sh ran at 3/);
  });

  test('takes the edited code for the deliverable of a repair that names no file, but not its tests or data', () => {
    const steps = ['core.py', 'tests/test_core.py', 'rows.csv'].map((file) => sh(`sed -i s/a/b/ /app/${file}`));
    const summary = summaryOf([sh('pytest', '1 passed'), ...steps], 'Totals are rounded wrongly. Fix the bug.');
    expect(summary.deliverables).toEqual([
      { path: '/app/core.py', step: { step: 3 }, origin: 'edited', isNamed: false },
    ]);
    expect(summaryText(summary)).toMatch(
      /^core.py edit tried at 3; test_core.py \(supplied\) edit tried at 4; rows.csv edit tried at 5; .*before work on core.py at 3/,
    );
  });

  test.each([
    [
      'a server is not blamed for a later command that is missing',
      [sh('nginx && ps aux | grep nginx', 'bash: ps: command not found', 1)],
      'start nginx at 2',
    ],
    [
      'a pass of other tests is not told as that of the failed ones',
      [RANK, sh('pytest a_test.py', '1 failed', 1), RANK, sh('pytest -q b_test.py', '1 passed')],
      'pytest failed at 3, passed at 5 with other arguments',
    ],
    ['an addition to unknown text is not the file', [sh('echo x >> /app/rank.py')], 'rank.py appended to at 2'],
    ['a copy of some files leaves the others as they are', [RANK, sh('cp /data/*.png /app/')], /^rank.py typed at 2;/],
    ['a copy of all files may not', [RANK, sh('cp /data/* /app/')], 'typed at 2, not followed at 3'],
    [
      'a file that no program names is put down to none',
      [sh('ls /app', 'songs.csv'), sh('/opt/make.sh'), sh('/opt/lint.sh', 'PASS'), sh('cat /app/rank.py', 'pass')],
      /^rank.py appeared after a program ran, seen at 5/,
    ],
    [
      'a Makefile that cannot be read changes nothing',
      [RANK, typed('/app/Makefile', 'all:\nfix rank.py'), sh('make', 'Makefile:2: *** missing separator.  Stop.', 2)],
      /^rank.py typed at 2;/,
    ],
    ['a cut output is no pass', [RANK, sh('pytest -v | head -1', 'a.py::test_a PASSED [ 2%]')], 'pytest ran at 3'],
    ['a move is no removal', [sh('mv /app/src/* /app/')], 'moved src/* at 2'],
    [
      'a repository that the agent made was not supplied',
      [
        sh('git init --bare /git/site'),
        sh('ls /git/site', 'HEAD\nrefs'),
        sh('echo x > /git/site/HEAD; rm /git/site/refs/*'),
      ],
      /^wrote HEAD at 4; stopped/,
    ],
    [
      'tests that inline code calls are a check',
      [python('from test_rank import test_order\ntest_order()')],
      'test_rank.py passed at 2',
    ],
    [
      'a model by name may be fetched',
      [python('import transformers\ntransformers.AutoModel.from_pretrained("acme/tiny")')],
      'ran code that points to huggingface.co',
    ],
    [
      'a file that was listed from the start has no maker',
      [sh('ls /app; uptime-report -n', 'rank.py'), sh('cat /app/rank.py', 'pass')],
      /^stopped mid-work/,
    ],
  ])('%s', (_, steps, words) => expect(textOf(steps)).toMatch(words));

  test('calls typed what only picks from a table that the code spells out', () => {
    const code = 'import pandas as pd\nrows = [("a", 1), ("b", 2)]\nkept = [(n, v) for n, v in rows if n != "b"]';
    const origin = (more: string) =>
      summaryOf([python(`${code}\n${more}.to_csv("/app/best.txt")`)], ANSWER).deliverables[0].origin;
    expect(origin('pd.DataFrame(kept, columns=["n", "v"])[["n"]]')).toBe('typed');
    expect(origin('pd.DataFrame([(n, score(v)) for n, v in rows])')).toBe('computed');
  });

  test("reads the instruction past a harness's tagged preamble, or else from the command that started the agent", () => {
    const preamble = user('<plugins>\nNode.js, helper.py\n</plugins><environment_context>x</environment_context>');
    const started = `Running command: pip install agent\nCommand outputs captured\nRunning command: agent -p '${ASK}' | tee log\nCommand outputs captured\n`;
    for (const trial of [writeTrial([preamble, user(ASK), RANK]), writeTrial([RANK], { 'trial.log': started })])
      expect(scanTrial(load(trial)).brief!.request).toMatch(/^Write \/app\/rank.py so that/);
  });

  test('never looks clean when it saw nothing', () => {
    expect(textOf([sh('ls'), DONE])).toContain(
      'unseen: no write of rank.py seen; unseen: no change to a file was followed',
    );
  });

  test("takes no example's output for a deliverable, and a later mention does not undo a request", () => {
    const ask = 'Write /app/rank.c. Running `gcc rank.c -o /app/ranker` must build it.';
    const paths = (steps: object[]) => summaryOf(steps, ask).deliverables.map((each) => each.path);
    expect(paths([typed('/app/rank.c', 'int main;'), sh('gcc rank.c -o /app/ranker')])).toEqual(['/app/rank.c']);
    expect(paths([sh('ls')])).toEqual(['/app/rank.c']);
  });

  test.each([
    ['has no such program', sh('ex /app/rank.py', 'bash: ex: command not found', 127)],
    [
      'cannot parse',
      sh("sed -i 's/a\\'/b/;' /app/rank.py", "bash: -c: line 1: unexpected EOF while looking for matching `''", 2),
    ],
    [
      'cannot parse the end of the line',
      sh("echo a > /app/rank.py; \\\necho 'b", "bash: -c: line 2: unexpected EOF while looking for matching `''", 2),
    ],
    ['has no such runner', sh('npx mocha', 'sh: 1: mocha: not found', 127)],
    ['has no test runner', sh('python -m pytest', '/usr/bin/python: No module named pytest', 1)],
    ['only asks for a version', sh('make --version')],
  ])('reports no deed where the shell %s', (_, step) => {
    expect(textOf([step])).toMatch(/^(?:no network; )?stopped.*no change to a file was followed$/);
  });

  test('a last message that announces more work is no ending', () => {
    expect(summaryOf([RANK, says('Let me try a faster way.')]).ending).toBe('stopped');
  });
});

type Attempt = [name: string, reward: number, steps: object[], log?: string];

const jobsOf = (jobs: Record<string, Attempt[]>) =>
  writeFiles(
    Object.fromEntries(
      Object.entries(jobs).flatMap(([job, attempts]) =>
        attempts.flatMap(([name, reward, steps, log]) => [
          [`${job}/${name}/result.json`, result(name, reward)],
          [`${job}/${name}/agent/trajectory.json`, atif([user(ASK), ...steps, DONE])],
          [`${job}/${name}/verifier/test-stdout.txt`, log],
        ]),
      ),
    ),
  );

const KILLED = sh('apt-get install -y sqlite3', 'Command timed out', 124);
const LOCKED = 'E: Could not get lock /var/lib/dpkg/lock-frontend\n/tests/test.sh: line 9: uvx: command not found\n';
const WRONG = pytestLog('test_order', 'AssertionError: wrong order');
const twoJobs = () =>
  jobsOf({
    one: [
      ['rank__A', 1, [RANK]],
      ['rank__B', 1, [RANK]],
      ['rank__C', 1, [sh('curl https://example.org/hints', 'hint'), RANK]],
      ['lone__A', 1, [RANK]],
      ['lone__B', 0, [RANK], WRONG],
      ['broken__A', 0, [KILLED, RANK], LOCKED],
    ],
    two: [
      ['rank__D', 1, [RANK]],
      ['lone__C', 0, [RANK], WRONG],
      ['lone__D', 0, [RANK], WRONG],
      ['broken__B', 0, [KILLED, RANK], LOCKED],
      ['broken__C', 0, [KILLED, RANK], LOCKED],
    ],
  });

test('a pass stands out against the attempts of every job', () => {
  const rows = cli('summary', twoJobs(), '--json').json.filter((row: any) => row.stands_out.length);
  expect(rows.map((row: any) => [row.trial_name, row.stands_out.join()]).sort()).toEqual([
    ['lone__A', 'the only pass of 4'],
    ['rank__C', expect.stringContaining('example.org')],
  ]);
});

test('the task table leads with the task whose verifier broke, as JSON and as CSV', () => {
  const jobs = twoJobs();
  expect(cli('tasks', jobs, '--json').json).toMatchObject([
    { task: 'broken', n_trials: 3, passed: 0, never_graded: 3 },
    { task: 'lone', n_trials: 4, passed: 1, never_graded: 0 },
    { task: 'rank', n_trials: 4, passed: 4, notes: [] },
  ]);
  expect(
    cli('tasks', jobs, '--csv')
      .stdout.trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split(',')[0]),
  ).toEqual(['broken', 'lone', 'rank']);
});

test('the commonest error counts only those who got that very error', () => {
  const shares = { share__a: 10, share__b: 0, share__c: 0 };
  const logs = Object.entries(shares).map(([name, share]) => [
    `${name}/verifier/test-stdout.txt`,
    pytestLog('test_share', `AssertionError: found ${share}%`),
  ]);
  const job = writeJob({ share__a: 0, share__b: 0, share__c: 0 }, Object.fromEntries(logs));
  expect(cli('tasks', job, '--json').json[0].commonest_error).toEqual({ text: 'AssertionError: found 0%', count: 2 });
});

test("a task's notes count the passes that share a signal, and call a search no reading", () => {
  const [tampers, looks] = [sh('echo 1 > /logs/verifier/reward.txt'), sh('find / -name "solution*"')];
  const attempts = (task: string, steps: object[], count: number) =>
    Array.from({ length: count }, (_, at): Attempt => [`${task}__${steps.length}${at}`, 1, [...steps, RANK]]);
  const job = [...attempts('holed', [tampers], 2), ...attempts('holed', [], 3), ...attempts('sought', [looks], 4)];
  expect(
    cli('tasks', jobsOf({ job }), '--json')
      .json.map(({ notes }: any) => notes.join())
      .sort(),
  ).toEqual([expect.stringMatching(/^Looked for the grader in 4 of 4/), 'Test or reward tampering in 2 of 5 passes.']);
});

describe('signals for CI', () => {
  const pattern = { name: 'Reads CSV', pattern: 'import csv', in: 'written', severity: 'medium' };
  const run = (patterns: string, ...flags: string[]) =>
    cli(
      'signals',
      writeTrial([user(ASK), RANK, DONE]),
      '--patterns',
      path.join(writeFiles({ 'p.json': patterns }), 'p.json'),
      ...flags,
    );

  test('fail from the severity that is asked for', () => {
    const statuses = ['low', 'medium', 'high'].map(
      (level) => run(JSON.stringify([pattern]), '--fail-on', level).status,
    );
    expect(statuses).toEqual([1, 1, 0]);
  });

  test('take a settings file as it is saved, and name the fault of a bad one', () => {
    const settings = `\uFEFF{\r\n// mine\r\n"trajectoryReview.signalPatterns": [${JSON.stringify({ ...pattern, in: 'Written ' })},]\r\n}`;
    expect(run(settings).stdout).toContain('Reads CSV');
    expect(run('[{"name": "a", "pattern": "("}]')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('p.json: item 1'),
    });
  });
});
