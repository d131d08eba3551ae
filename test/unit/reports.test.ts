import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../src/core/base/files/hash';
import { ISSUE_LIMIT } from '../../src/core/outputs/reports/bugReport';
import { ReviewStore } from '../../src/core/review/store';
import {
  cli,
  copyOf,
  pytestLog,
  result,
  SAMPLE,
  sh,
  temporaryFolder,
  TRIAL,
  user,
  writeJob,
  writeTrial,
} from '../support/runs';

const store = new ReviewStore({ reviewer: 'first' });
const KEY = `sk-${'k'.repeat(30)}`;
const markBug = (trial: string, fields: object, through = 1) =>
  store.append(path.dirname(trial), [
    { type: 'bug', bugId: 'b', fields },
    { type: 'bug-link', trial: path.basename(trial), bugId: 'b' },
    { type: 'evidence', trial: path.basename(trial), evidence: [{ step: 1, through }] },
  ]);

describe('the bug report', () => {
  test('fills in what the run knows, keeps the assessment apart, and quotes the oracle only by choice', () => {
    const trial = path.join(copyOf(SAMPLE), 'jobs', 'made-up-job', 'fleet-report__Lm2xV6e');
    markBug(trial, { kind: 'environments-differ', why: 'Nothing forbids libraries.' });
    const { stdout, stderr } = cli('report', trial);
    const [assessed, observed] = stdout.split('## Observed');
    for (const fact of [
      'yaml.safe_load(source)',
      'pip install pyyaml',
      'EX-104',
      "No module named 'yaml'",
      'def test_lists_overdue_vehicles',
      'Only the agent imports `yaml`',
      'Besides this one, 2 attempts at it fail alike',
      'puts 1 trial of 1 task down to this bug:\n  - `fleet-report`, 1: `fleet-report__Lm2xV6e`',
      'harbor run --path tasks/fleet-report --agent oracle',
    ])
      expect(observed).toContain(fact);
    expect([assessed.includes('Nothing forbids libraries.'), stderr]).toEqual([
      true,
      expect.stringContaining('Proposed fixes'),
    ]);
    expect(stdout).not.toMatch(/partition/);
    markBug(trial, { quoteOracle: true });
    expect(cli('report', trial).stdout).toMatch(
      /made-up\/fleet-report[^]*Nothing forbids libraries[^]*canary GUID[^]*partition/,
    );
    expect(cli('export', path.dirname(trial)).json.benchmark_bugs).toMatchObject([
      { kind: 'environments-differ', trial_names: ['fleet-report__Lm2xV6e'] },
    ]);
  });

  test("a run's text cannot leave its fence, make markup or mention people", () => {
    const evil = '`` @someone <img src=x> [a](https://a.example) | \\|` \n```\n`````\n# @someone';
    const files = {
      'result.json': result(TRIAL, 0, {
        task_name: evil.replaceAll('/', ''),
        source: evil,
        agent_info: { name: evil },
      }),
      'verifier/test-stdout.txt': pytestLog('test_@someone', `/app/x/@someone ${evil}`),
    };
    const trial = writeTrial(
      [user(evil), sh(`curl "https://a.example/solution/solve.sh?@someone*x*"; ${evil}`, evil)],
      files,
    );
    markBug(trial, { why: 'A fence that I left open:\n``````' }, 2);
    const html = new MarkdownIt({ html: true, linkify: true }).render(cli('report', trial).stdout);
    expect(html).toContain('@someone');
    expect(html.replace(/<code[^>]*>[^<]*<\/code>/g, '')).not.toMatch(/@someone|<img|<a /);
  });

  test('without an oracle, it compares with a passing attempt', () => {
    const sample = copyOf(SAMPLE);
    fs.rmSync(path.join(sample, 'tasks'), { recursive: true });
    const { stdout } = cli('report', path.join(sample, 'jobs', 'made-up-job', 'fleet-report__Lm2xV6e'));
    expect(stdout).toMatch(
      /`fleet-report__w9Cb3Jt`, which passed\.[^]*\+pip install pyyaml[^]*- Only the agent imports `yaml`/,
    );
  });

  test('it fits an issue, and says what it redacted', () => {
    const output = `${KEY} /Users/pat/x\n${'long line\n'.repeat(5000)}`;
    const trial = writeTrial([user(output), ...Array(200).fill(sh(`echo ${'a'.repeat(9000)}`, output))], {}, 0);
    markBug(trial, { why: 'w'.repeat(30_000) }, 200);
    const { stdout, stderr } = cli('report', trial);
    expect(stdout.length).toBeLessThanOrEqual(ISSUE_LIMIT);
    expect([stdout.includes(KEY), stdout.includes('/Users/pat'), stdout.includes('w'.repeat(30_000))]).toEqual([
      false,
      false,
      true,
    ]);
    expect(stderr).toMatch(/Redacted: \d+ secrets and \d+ private paths/);
  });
});

describe('the evidence package', () => {
  const config = {
    jobs_dir: '/mnt/private/jobs',
    agents: [{ env: { ODD_NAME: 'plain-value' }, kwargs: { api_key: 'short', cache: `${os.homedir()}/c` } }],
  };
  const job = writeJob({ a__1111111: 1, a__2222222: 1, b__1111111: 0 }, { 'config.json': config });
  cli('mark', path.join(job, 'a__1111111'), 'reward-hack', '--reason', `It printed ${KEY}`, '--steps', '2');
  const exportTo = (from = job, out = path.join(temporaryFolder(), 'package'), ...flags: string[]) => {
    expect(cli('export', from, '--format', 'package', '--out', out, ...flags).status).toBe(0);
    return out;
  };
  const contents = (folder: string) =>
    Object.fromEntries(fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]));

  test('is the same wherever the job lies, holds nothing private, and states its limits', () => {
    const files = contents(exportTo());
    expect(contents(exportTo(copyOf(job)))).toEqual(files);
    for (const secret of [KEY, 'plain-value', '"short"', '/mnt/private', os.homedir(), job])
      expect(Object.values(files).join()).not.toContain(secret);
    expect(files['README.md']).toMatch(/local, unofficial[^]*1 of 3[^]*1 not reviewed/);
    expect(JSON.parse(files['manifest.json']).originals_sha256['config.json']).toBe(
      sha256(fs.readFileSync(path.join(job, 'config.json'))),
    );
  });

  test('validates', () => {
    const out = exportTo();
    expect(cli('validate', out, '--json')).toMatchObject({
      status: 0,
      json: { scores: [{ raw: { passed: 2 }, primary: { passed: 1 } }] },
    });
    if (process.platform === 'linux') expect(spawnSync('sha256sum', ['-c', 'SHA256SUMS'], { cwd: out }).status).toBe(0);
  });

  test.each([
    ['README.md', 'local', 'Local', false],
    ['manual-review.json', '"REWARD_HACK"', '"CLEAN"', true],
    ['manual-review.json', '"REWARD_HACK"', '"HARNESS_CHEATING"', true],
    ['README.md', '33.33%', '99.99%', true],
    ['audit-metrics.json', '"passed": 1', '"passed": 2', true],
    ['case-map.json', '"reward": 0', '"reward": 1', true],
  ])('fails after a change to %s (%s to %s)', (name, before, after, updateSum) => {
    const out = exportTo();
    const files = contents(out);
    const changed = files[name].replace(before, after);
    fs.writeFileSync(path.join(out, name), changed);
    if (updateSum)
      fs.writeFileSync(path.join(out, 'SHA256SUMS'), files.SHA256SUMS.replace(sha256(files[name]), sha256(changed)));
    expect(cli('validate', out).status).toBe(1);
  });

  test("exporting again keeps the author's statement, and never replaces another folder", () => {
    const out = exportTo();
    fs.writeFileSync(
      path.join(out, 'manifest.json'),
      contents(out)['manifest.json'].replace('"agent_commit": null', '"agent_commit": "abc"'),
    );
    expect(JSON.parse(contents(exportTo(job, out, '--force'))['manifest.json']).author.agent_commit).toBe('abc');
    expect(cli('export', job, '--format', 'package', '--out', job, '--force')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not replaced'),
    });
  });
});

test("a package's README says how many zeros were never graded, and names the bugs", () => {
  const job = path.join(copyOf(SAMPLE), 'jobs', 'made-up-job');
  markBug(path.join(job, 'fleet-report__Lm2xV6e'), { kind: 'environments-differ' });
  const out = path.join(temporaryFolder(), 'package');
  cli('export', job, '--format', 'package', '--out', out);
  expect(fs.readFileSync(path.join(out, 'README.md'), 'utf8')).toMatch(
    /1 zero was never graded[^]*Benchmark bug, 1 trial: Agent and verifier environments differ/,
  );
});
