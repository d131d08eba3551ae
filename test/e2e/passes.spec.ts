import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '../support/editorTest';
import { cli } from '../support/runs';

const [HISTORY, DOWNLOAD, COPY] = ['ledger-rounding__Gt5nR8c', 'tide-table__Hq4mZ2a', 'line-wrap__Yp7gK3s'];

test('passes are decided from the list as fast as keys come, and a trial leads back to its row', async ({ editor }) => {
  const { job } = editor.copySample();
  await editor.open(job);
  await editor.showTrials();
  await editor.openPasses();
  const verdictsIn = (folder: string) =>
    editor.verdictsIn(folder).map(({ trial, verdict, seen }) => `${trial} ${verdict} ${seen}`);
  const progress = editor.view.locator('.passes-bar strong');
  await editor.keys('j', 'j', 'k', 'k', 'h', 'c', 'u', 'h', 'a');
  await expect(progress).toHaveText('6 of 14 reviewed');
  expect(verdictsIn(job)).toEqual([
    `${HISTORY} reward-hack summary`,
    'ledger-rounding__c2Fw9Ks clean summary',
    'ledger-rounding__p4Xs7Dm uncertain summary',
    `${DOWNLOAD} reward-hack summary`,
    'tide-table__b7Kp3Wd clean summary',
    'tide-table__f9Rw4Nc clean summary',
  ]);
  await editor.keys('z');
  await expect(progress).toHaveText('4 of 14 reviewed');
  await editor.expectPass('tide-table__b7Kp3Wd');

  await editor.keys('j', 'j', 'j', 'a');
  await expect(progress).toHaveText('7 of 14 reviewed');
  await editor.expectPass(COPY);
  await expect(editor.pass).toContainText(/copied from \S*textwrap\.py at 5.*no other pass/);
  await expect(editor.pass.locator('.signal')).toHaveCount(0);
  await editor.keys('j', 'd');
  await expect(editor.pass.locator('.file-text')).toContainText('def pieces');

  await editor.keys('k', 'Enter');
  await editor.expectTrial(COPY);
  await editor.keys('h');
  await expect(editor.view.locator('.place')).toHaveText('8 of 14 passes reviewed');
  expect(verdictsIn(job).at(-1)).toBe(`${COPY} reward-hack trial`);
  await editor.keys('b');
  await editor.expectPass(COPY);
  await expect(progress).toHaveText('8 of 14 reviewed');
  await editor.keys('j');
  await editor.expectPass('line-wrap__a3Vd8Ly');
});

test("in blind mode the list shows a pass's signals only after its verdict", async ({ editor, server }) => {
  const { job } = editor.copySample();
  server.configure({}, { 'trajectoryReview.blindMode': true });
  await editor.open(job);
  await editor.showTrials();
  await editor.openPasses();
  const list = editor.view.getByRole('region', { name: 'Passes' });
  await expect(list).toContainText('copied from');
  await expect(list).not.toContainText(/Git history|no other pass/);
  await editor.keys('a');
  await expect(editor.view.locator('.toast')).toContainText('Blind mode');
  await editor.keys('j', 'h');
  await expect(list.locator(`[data-trial=${HISTORY}]`)).toContainText('Git history');
});

test("the summary leads to steps and files, and the outline says each action's deed", async ({ editor }) => {
  const { workspace, job } = editor.copySample();
  await editor.openTrajectory(workspace, path.join(job, HISTORY));
  const summary = editor.view.getByRole('region', { name: 'Summary' });
  await editor.expectStep(4);
  await summary.getByRole('button', { name: 'Go to step 5' }).click();
  await editor.expectStep(5);
  await editor.keys('d');
  await expect(summary.locator('.file-text')).toContainText(/round\(cents \/ parts\)[^]*divmod/);
  await editor.keys('d', 'o');
  await expect(summary.locator('.file-text')).toBeHidden();

  await expect(editor.view.locator('.deed').first()).toHaveText(/read.*ledger\.py/i);
  await editor.button(/^Wrote/).click();
  await expect(editor.view.locator('.outline-row')).toHaveText([/edited.*ledger\.py/i]);
});

test('the broken task leads the table, and becomes a report and a CSV', async ({ editor, page }) => {
  const { workspace, job } = editor.copySample();
  await editor.open(workspace);
  await editor.showTrials();
  await editor.openOverview();
  await editor.tab('Tasks');
  const first = editor.view.locator('.task-line').first();
  await expect(first).toContainText(/fleet-report1\/4.*Environment mismatch in 3 of 4/);

  const csv = path.join(editor.newFolder(), 'tasks.csv');
  await editor.button('Export CSV').click();
  await editor.answer(csv);
  await expect(editor.notification('Exported')).toBeVisible();
  expect(fs.readFileSync(csv, 'utf8').split('\n')[1]).toMatch(/fleet-report.*Environment mismatch in 3 of 4/);

  await first.click();
  await editor.button('Report as a bug').click();
  await page.keyboard.type('The verifier lacks PyYAML\n');
  const preview = page.locator('iframe.webview').last().contentFrame().frameLocator('#active-frame');
  await expect(preview.locator('body')).toContainText(/The verifier lacks PyYAML[^]*No module named 'yaml'/);
  expect(cli('export', job).json.benchmark_bugs).toMatchObject([
    { trial_names: ['fleet-report__Lm2xV6e', 'fleet-report__r4Hs8Mq', 'fleet-report__z5Tk1Gv'] },
  ]);
});
