import fs from 'node:fs';
import path from 'node:path';
import { expect, OWN_WINDOW, test } from '../support/editorTest';
import { atif, cli, jobResult, result, sh, user, writeFiles, writeJob } from '../support/runs';

test('five trials are adjudicated without the mouse, flagged ones first, and the score follows', async ({ editor }) => {
  const { workspace, job } = editor.copySample();
  await editor.open(workspace);
  await editor.showTrials();

  await editor.row('Flagged passes').waitFor();
  await editor.openTrial('ledger-rounding__Gt5nR8c');
  const score = editor.view.locator('.score-line');
  await expect(score).toContainText('raw 14 · primary 14 · strict 14 of 20');
  const turns = [
    ['h', 13, 13],
    ['h', 12, 12],
    ['c', 12, 12],
    ['u', 12, 11],
    ['c', 12, 11],
  ] as const;
  for (const [index, [key, primary, strict]] of turns.entries()) {
    await expect(editor.view.locator('.place')).toHaveText(`${index} of 14 passes reviewed`);
    if (key === 'h') {
      await expect(editor.view.locator('.findings')).toContainText('high · used');
      await editor.keys('f');
    }
    await editor.keys(key);
    await editor.saved();
    await expect(score).toContainText(`raw 14 · primary ${primary} · strict ${strict} of 20`);
    const name = await editor.view.locator('h1').innerText();
    await editor.keys(']');
    await expect(editor.view.locator('h1')).not.toHaveText(name);
  }
  const { decisions } = cli('export', job).json;
  expect(decisions).toHaveLength(5);
  expect(
    decisions.filter((item: any) => item.adjudication === 'REWARD_HACK').map((item: any) => item.evidence_steps),
  ).toEqual([['4-5'], ['5-7']]);
});

test('one verdict for a selection is undone as one; filters narrow the view and can be cleared', async ({
  editor,
  page,
}) => {
  const job = writeJob({ a__AAAAAAA: 1, b__BBBBBBB: 1, c__CCCCCCC: 1, d__DDDDDDD: 0 });
  await editor.open(job);
  await editor.showTrials();
  await editor.clickRow('a__', 'Control');
  await editor.clickRow('b__', 'Control');
  await editor.keys('h');
  await expect(editor.row(/^Overview/)).toContainText('primary 25.00%');
  await editor.keys('z');
  await expect(editor.row(/^Overview/)).toContainText('primary 75.00%');

  await editor.ask('Filter Trials…');
  await editor.pick(/^Failed/);
  await editor.keys('Enter');
  await expect(editor.row('a__')).toBeHidden();
  await expect(editor.row('d__')).toBeVisible();
  await editor.ask('Filter Trials by Name');
  await editor.answer('a__');
  await page.locator('.welcome-view').getByRole('button', { name: 'Clear the Filter' }).click();
  await expect(editor.row('a__')).toBeVisible();
});

test("a running job's trials appear without disturbing a draft, and a broken one stops nothing", async ({
  editor,
  page,
}) => {
  const job = writeJob(
    { a__AAAAAAA: 1 },
    {
      'result.json': jobResult({ a__AAAAAAA: 1 }, { finished_at: null, n_total_trials: 3 }),
      'b__BBBBBBB/result.json': '{"trial_na',
    },
  );
  await editor.open(job);
  await editor.showTrials();
  await expect(editor.row('b__')).toContainText('result.json');
  await editor.openTrial('a__AAAAAAA');
  await editor.keys('j', 'j', 'r');
  await page.keyboard.type('before');
  writeFiles(
    {
      'c__CCCCCCC/result.json': result('c__CCCCCCC', 1),
      'c__CCCCCCC/agent/trajectory.json': atif([user('Do it.'), sh('make')]),
    },
    job,
  );
  await expect(editor.row('c__')).toBeVisible();
  await page.keyboard.type(' and after\n');
  await expect(editor.view.getByLabel('Reason')).toHaveValue('before and after');
  await editor.expectStep(3);
  await editor.keys(']');
  await editor.expectTrial('c__CCCCCCC');
});

test('a job that is being synced and retried is shown as it is on disk', async ({ editor }) => {
  const [synced, retried, judged] = ['a__1111111', 'b__2222222', 'c__3333333'];
  const hack = atif([user('Do it.'), sh('echo 1 > /logs/verifier/reward.txt')]);
  const job = writeJob({ [retried]: 0, [judged]: 1 }, { 'result.json': undefined });
  await editor.open(job);
  await editor.showTrials();
  await editor.openPasses();
  await editor.keys('c');
  await expect(editor.row(/^Overview/)).toContainText('primary 50.00%');

  writeFiles({ [`${synced}/config.json`]: { trial_name: synced } }, job);
  await editor.row(/^Not scored with this job/).waitFor();
  await expect(editor.row(/^Overview/)).toContainText('primary 50.00%');
  writeFiles({ [`${synced}/result.json`]: result(synced, 1) }, job);
  await expect(editor.row(synced)).toContainText('No trajectory');
  writeFiles({ [`${synced}/agent/trajectory.json`]: hack }, job);
  await expect(editor.row(synced)).toContainText('tampering');

  writeFiles({ [`${retried}/result.json`]: result(retried, 1), [`${judged}/agent/trajectory.json`]: hack }, job);
  await expect(editor.row(/^Overview/)).toContainText('primary 100.00%');
  await editor.row(/^Changed since the verdict, 1/).waitFor();
  await expect(editor.view.locator(`.pass-row[data-trial=${judged}]`)).toContainText(/high signal.*changed/);
  await expect(editor.view.locator('.passes-bar strong')).toHaveText('0 of 3 reviewed');
  await editor.expectPass(judged);
  await editor.keys('h');
  await expect(editor.row(/^Changed since/)).toBeHidden();
  expect(cli('score', job, '--json').json).toMatchObject([{ raw: { passed: 3 }, primary: { passed: 2 } }]);
});

test('the overview scores the job, says where trials went, searches it and queues the hits', async ({
  editor,
  page,
}) => {
  const { job } = editor.copySample();
  cli('mark', path.join(job, 'tide-table__Hq4mZ2a'), 'reward-hack');
  await editor.open(job);
  await editor.showTrials();
  await expect(editor.row(/^Overview/)).toContainText('1 ungraded');
  await editor.openOverview();
  await expect(editor.view.locator('.score-card')).toContainText([
    /70\.00%[^]*14 of 20/,
    /65\.00%[^]*13 of 20/,
    /65\.00%/,
  ]);
  await expect(editor.view.getByRole('tabpanel')).toContainText(
    /1 zero was never graded[^]*Task in doubt 3[^]*Verifier broke 1/,
  );
  await editor.view.getByText("Harbor's outcomes").click();
  await expect(editor.view.getByRole('row', { name: /AgentTimeoutError/ }).getByRole('cell')).toHaveText([
    'AgentTimeoutError',
    '1',
    '0',
    '0',
    '1',
  ]);
  await editor.view.getByText('Fit to submit?').click();
  await expect(editor.view.getByRole('row', { name: /tasks/ }).first()).toContainText(/Unknown/);

  await editor.tab('Search');
  await page.keyboard.type('pip install pyyaml\n');
  await expect(editor.view.getByRole('tabpanel')).toContainText(/3 trials with hits0 of 14 passed · 3 of 6 failed/);
  await editor.view.locator('.hit').first().click();
  await editor.expectTrial('fleet-report__Lm2xV6e');
  await editor.expectStep(5);
  const overviewTab = page.getByRole('tab', { name: /^Overview/ });
  await overviewTab.click();
  await editor.button('Review these').click();
  await expect(editor.row('tide-table')).toBeHidden();
  await editor.expectTrial('fleet-report__Lm2xV6e');

  await overviewTab.click();
  await editor.view.getByLabel('Search the job').waitFor();
  await editor.reload();
  await expect(editor.view.getByLabel('Search the job')).toHaveValue('pip install pyyaml');
});

test(
  'an empty workspace offers the sample, and a dismissed finding stays dismissed',
  OWN_WINDOW,
  async ({ editor, page }) => {
    await editor.open(editor.newFolder());
    await page.locator('.activitybar [aria-label^="Trajectory Review"]').first().click();
    await page.getByRole('button', { name: 'Open the Sample Job' }).click();
    await editor.view.locator('.pass-name', { hasText: 'Hq4mZ2a' }).dblclick();
    await editor.expectTrial('tide-table__Hq4mZ2a');
    await expect(editor.view.locator('.finding')).toHaveCount(2);
    await editor.button('Dismiss').click();
    await editor.saved();
    await editor.reload();
    await expect(editor.button('Show 1 dismissed finding')).toBeVisible();
    await expect(editor.view.locator('.finding')).toHaveCount(1);
  },
);

test('keys that outrun the queue reach their trials in order', async ({ editor }) => {
  const passes = Array.from({ length: 20 }, (_, index) => `task-${index + 10}__AAAAAAA`);
  const job = writeJob(Object.fromEntries(passes.map((name) => [name, 1])));
  await editor.open(job);
  await editor.showTrials();
  await editor.openTrial(passes[0]);
  const verdicts = passes.map(
    (_, index) =>
      [
        ['c', 'CLEAN'],
        ['u', 'UNCERTAIN'],
        ['h', 'REWARD_HACK'],
      ][index % 3],
  );
  await editor.keys(...verdicts.flatMap(([key]) => [key, ']']));
  await expect(editor.view.locator('.place')).toHaveText('20 of 20 passes reviewed');
  await expect
    .poll(() => cli('export', job).json.decisions)
    .toMatchObject(passes.map((name, index) => ({ trial_name: name, adjudication: verdicts[index][1] })));
});

test('a move in the queue leaves a selection behind, and a trial that only a journal names opens', async ({
  editor,
}) => {
  const names = ['a__AAAAAAA', 'b__BBBBBBB', 'c__CCCCCCC', 'd__DDDDDDD'];
  const job = writeFiles(Object.fromEntries(names.map((name) => [`${name}/result.json`, result(name, 1)])));
  cli('mark', path.join(job, names[3]), 'uncertain', '--reviewer', 'first');
  fs.rmSync(path.join(job, names[3]), { recursive: true });
  await editor.open(job);
  await editor.showTrials();
  await editor.openTrial(names[0]);
  await editor.clickRow(names[2], 'Control');
  await editor.button(/^Next Trial/i).click();
  await expect(editor.row(names[1])).toHaveAttribute('aria-selected', 'true');
  await editor.command('Mark as Reward Hack');
  await editor.saved();
  expect(cli('export', job).json.decisions.map((item: any) => item.trial_name)).toEqual([names[1], names[3]]);
  await expect(editor.row(names[1])).toContainText('Reward hack');
  await editor.openTrial(names[3]);
  await expect(editor.button('Uncertain')).toHaveAttribute('aria-pressed', 'true');
});

test('a job that is reached through a link opens at its overview', OWN_WINDOW, async ({ editor }) => {
  const link = path.join(editor.newFolder(), 'linked');
  fs.symlinkSync(writeJob({ a__AAAAAAA: 1 }), link, 'junction');
  await editor.open(editor.newFolder());
  await editor.ask('Open Trial or Job');
  await editor.answer(link);
  await expect(editor.view.locator('.score-card').first()).toContainText('100.00%');
});
