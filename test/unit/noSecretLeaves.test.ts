import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { verdictReply } from '../support/judgeServer';
import { judgeCommandWith, KEY, ONE, serve } from '../support/judging';
import {
  cli,
  cliWith,
  contentsOf,
  jobResult,
  says,
  sh,
  temporaryFolder,
  user,
  writeJob,
  writeTrial,
} from '../support/runs';

test.each<[string, (own: string) => object, string[], string | undefined]>([
  ["OpenAI's key goes to no other endpoint", () => ({ OPENAI_BASE_URL: '' }), [], undefined],
  [
    'nor to another port than that of OPENAI_BASE_URL',
    () => ({ OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' }),
    [],
    undefined,
  ],
  ['it goes to the origin of OPENAI_BASE_URL', (own) => ({ OPENAI_BASE_URL: `${new URL(own).origin}/other` }), [], KEY],
  [
    'another endpoint names its own',
    () => ({ OPENAI_BASE_URL: '', MINE: 'own-key' }),
    ['--api-key-env=MINE'],
    'own-key',
  ],
])('%s', async (_, env, flags, sent) => {
  const { baseUrl, requests } = await serve(() => verdictReply('CLEAN'));
  await judgeCommandWith(env(baseUrl), writeJob(ONE), baseUrl, ...flags);
  expect(requests.map(({ authorization }) => authorization)).toEqual([sent && `Bearer ${sent}`]);
});

test('a server that wants a key is told apart from a wrong key, and a key given as a name is not repeated', async () => {
  const { baseUrl } = await serve(() => ({ status: 401 }));
  const run = (...flags: string[]) => judgeCommandWith({ OPENAI_BASE_URL: '' }, writeJob(ONE), baseUrl, ...flags);
  expect((await run()).stderr).toMatch(/no key is set for http:\/\/127.*--api-key-env/);
  expect(await run('--api-key-env', KEY)).toMatchObject({ status: 2, stderr: expect.not.stringContaining(KEY) });
});

test('no token is printed by summary or signals or kept in the home folder, all of which is private', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const command = `curl -H "Authorization: token ${token}" https://github.com/harbor-framework/terminal-bench/raw/main/solution/solve.sh`;
  const trial = writeTrial([user('Sort the songs.'), sh(command, 'sort songs.txt'), says(`Done, with ${token}.`)]);
  const HOME = temporaryFolder();
  const printed = ['summary', 'signals'].map((name) => cliWith({ HOME }, name, trial, '--json').stdout).join();
  cliWith({ HOME }, 'mark', trial, 'clean');
  expect(printed).toContain('[REDACTED]');
  expect(printed + Object.values(contentsOf(HOME)).map(atob).join()).not.toContain(token.slice(0, 12));
  const written = fs.readdirSync(HOME, { recursive: true }) as string[];
  expect(written.filter((name) => /\.jsonl?$/.test(name))).toHaveLength(2);
  expect(written.filter((name) => fs.statSync(path.join(HOME, name)).mode & 0o77)).toEqual([]);
});

test("a package names no server of the run's configuration", () => {
  const url = 'https://llm.corp.example/v1';
  const agents = [{ kwargs: { api_base: url, baseUrl: url }, args: ['--endpoint', url, `base_url=${url}`] }];
  const datasets = [{ git_url: 'https://example.org/tasks.git' }];
  const [job, out] = [
    writeJob(ONE, { 'result.json': jobResult(ONE), 'config.json': { agents, datasets } }),
    temporaryFolder(),
  ];
  cli('export', job, '--format=package', '--out', out);
  const all = Object.values(contentsOf(out)).map(atob).join();
  expect([all.includes('corp.example'), all.includes('example.org/tasks.git')]).toEqual([false, true]);
});
