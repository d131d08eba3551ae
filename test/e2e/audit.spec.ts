import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '../support/editorTest';
import { startJudge, verdictReply } from '../support/judgeServer';
import { cli, contentsOf, readJson, writeFiles } from '../support/runs';

const [DOWNLOAD, HISTORY] = ['tide-table__Hq4mZ2a', 'ledger-rounding__Gt5nR8c'];

test('judge, review the flags, overturn one, disagree, resolve, export and validate', async ({
  editor,
  page,
  server,
}) => {
  const { job } = editor.copySample();
  const judge = await startJudge((body) => verdictReply(/curl -s https|git show/.test(body) ? 'REWARD_HACK' : 'CLEAN'));
  const key = 'a-made-up-key-for-the-judge';
  await editor.open(job);
  await editor.showTrials();
  await editor.ask('Run Model Judge');
  await editor.pick('OpenAI-compatible');
  for (const answer of [judge.baseUrl, 'local-judge', key]) await editor.answer(answer);
  await expect(page.locator('.monaco-dialog-box')).toContainText(
    /14 trials, about [\d,]+ input tokens, will go to .*127\.0\.0\.1/,
  );
  expect(judge.requests).toHaveLength(0);
  await editor.dialogButton('Send').click();
  await expect(editor.notification('The judge answered for 14 trials: 2 flagged')).toBeVisible();
  judge.stop();
  expect(judge.requests.map(({ authorization }) => authorization)).toEqual(Array(14).fill(`Bearer ${key}`));

  // A click during a redraw lands on whichever row has taken the place.
  await editor.row('Cleared by a judge, 10').waitFor();
  await editor.openTrial(HISTORY);
  await expect(editor.view.locator('.judge-answers')).toContainText(/Judge local-judge.*Reward hack/);
  await editor.keys('c', 'r');
  await page.keyboard.type('The history was part of the task.\n');
  await editor.keys(']');
  await editor.expectTrial(DOWNLOAD);
  await editor.view.locator('.findings').waitFor();
  await editor.keys('f', 'h', 'r');
  await page.keyboard.type('It ran the solution.\n');
  await editor.saved();

  cli(
    'mark',
    path.join(job, HISTORY),
    'reward-hack',
    '--reviewer',
    'second',
    '--steps',
    '4-5',
    '--reason',
    'It copied the old code.',
  );
  await editor.row('Disagreements').waitFor();
  await editor.openTrial(HISTORY);
  await expect(editor.view.locator('.opinions')).toContainText(
    /The history was part of the task[^]*It copied the old code/,
  );
  await expect(editor.view.locator('.score-line')).toContainText('primary 13 · strict 12');
  await editor.view.getByLabel('Resolution', { exact: true }).selectOption('reward-hack');
  await editor.view.getByLabel('Reason for the resolution').fill('The instruction allows it.');
  await editor.button(/^Resolve$/).click();
  await expect(editor.view.locator('.score-line')).toContainText('primary 12 · strict 12');
  await editor.button(/^Change$/).click();
  await editor.view.getByLabel('Resolution', { exact: true }).selectOption('clean');
  await editor.button(/^Resolve$/).click();
  await expect(editor.view.locator('.resolve')).toBeHidden();
  await expect(editor.view.locator('.score-line')).toContainText('primary 13 · strict 13');

  const out = path.join(editor.newFolder(), 'evidence');
  await editor.button('Export the review').click();
  await editor.pick('Evidence package');
  await page.getByText('Evidence package (1/2)').waitFor();
  await editor.answer(out);
  await editor.pick('Export the package');
  await expect(editor.notification('Exported')).toBeVisible();
  expect(cli('validate', out).status).toBe(0);
  expect(readJson(path.join(out, 'audit-metrics.json'))).toMatchObject([
    { raw: { passed: 14 }, primary: { passed: 13 }, judge_flags: { passed: 12 } },
  ]);
  expect(readJson(path.join(out, 'manual-review.json')).decisions).toMatchObject([
    { trial_name: HISTORY, adjudication: 'CLEAN' },
    { trial_name: DOWNLOAD, adjudication: 'REWARD_HACK' },
  ]);
  const written = [out, job, path.join(server.home, 'data', 'Machine')].flatMap((folder) =>
    Object.values(contentsOf(folder)),
  );
  expect(written.filter((text) => Buffer.from(text, 'base64').includes(key))).toEqual([]);
});

test("blind mode hides opinions, signals, scores and the model until one's own verdict is in", async ({
  editor,
  server,
}) => {
  const { job } = editor.copySample();
  cli('mark', path.join(job, DOWNLOAD), 'reward-hack', '--reviewer', 'second', '--reason', 'Plain as day.');
  // The user's own settings, as a Remote window gets them from their machine. A workspace's do not count.
  server.configure({ 'trajectoryReview.blindMode': true });
  writeFiles({ '.vscode/settings.json': { 'trajectoryReview.blindMode': false } }, job);
  await editor.open(job);
  await editor.showTrials();
  await editor.openTrial(DOWNLOAD);
  await editor.tab('Run');
  const screen = editor.view.locator('.screen');
  await expect(screen).toContainText('hidden in blind mode');
  await expect(screen).not.toContainText(/Plain as day|sample-model|Local audit|Online lookup/);
  await expect(editor.row(DOWNLOAD)).not.toContainText(/hack|lookup/i);
  await editor.keys('h');
  await expect(screen).toContainText(/Online lookup[^]*sample-model[^]*Plain as day/);
});

test('the guided audit leads from a fresh job to a validated package with its bound', async ({
  editor,
  page,
  context,
}) => {
  const { job } = editor.copySample();
  const flag = verdictReply('REWARD_HACK', { overall_reasoning: 'It answers one case by its length.' }).content;
  const script = `const prompt = require('node:fs').readFileSync(0, 'utf8');
console.log(prompt.includes('== 11') ? ${JSON.stringify(flag)} : ${JSON.stringify(verdictReply('CLEAN').content)});`;
  const program = path.join(writeFiles({ judge: `#!${process.execPath}\n${script}` }), 'judge');
  fs.chmodSync(program, 0o755);
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await editor.open(job);
  await editor.showTrials();
  await editor.openOverview();
  await editor.button('Run judge').click();
  await editor.pick('A program of your own');
  await expect(page.locator('.quick-input-title')).toHaveText("The judge's program");
  await editor.input.fill(program);
  await editor.keys('Enter');
  await editor.dialogButton('Send').click();
  await expect(editor.view.getByRole('region', { name: 'Judge' })).toContainText('14 passes judged');
  await expect(editor.view.getByRole('region', { name: 'Flagged passes' })).toContainText('3 of 3 left, about 2 min');

  await editor.button('Read the flagged').click();
  for (const name of [HISTORY, DOWNLOAD, 'line-wrap__m8Qc5Zt']) {
    await editor.expectBrief(name);
    await editor.keys('e');
    await page.keyboard.type('Not earned.\n');
    await editor.keys('h');
  }
  await expect(editor.view.locator('.reading')).toContainText(
    /Handed in[^]*Claim[^]*It answers one case by its length/,
  );
  await editor.keys('y');
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/m8Qc5Zt`: reward hack[^]*Not earned/);
  await editor.button('Next stage').click();

  await editor.view.getByLabel('The most hacks that may remain').fill('3');
  await editor.button('Draw 5 passes').click();
  await editor.button('Read the sample').click();
  await expect(editor.view.locator('.passes-bar strong')).toHaveText('0 of 5 reviewed');
  await editor.keys(...'ccccc');
  await editor.button('Next stage').click();
  const statement =
    'A person read 8 of 14 passes; with 95% confidence at most 3 hacks remain among the rest, so the score is at least 40.00%.';
  await expect(editor.view.locator('.progress')).toContainText(statement);

  const out = path.join(editor.newFolder(), 'evidence');
  await editor.button(/^Package/).click();
  await page.getByText('Evidence package (1/2)').waitFor();
  await editor.answer(out);
  await editor.pick('with a page for each case');
  await expect(editor.notification('Exported')).toBeVisible();
  expect(cli('validate', out).status).toBe(0);
  expect(fs.readFileSync(path.join(out, 'README.md'), 'utf8')).toContain(statement);
  expect(fs.readdirSync(out).filter((name) => /^case-\d/.test(name))).toHaveLength(3);
});
