import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '../support/editorTest';
import { cli } from '../support/runs';

const SPECIAL = 'line-wrap__m8Qc5Zt';
const [HISTORY, DOWNLOAD, COPY] = ['ledger-rounding__Gt5nR8c', 'tide-table__Hq4mZ2a', 'line-wrap__Yp7gK3s'];

test('passes are decided from the list as fast as keys come, and a trial leads back to its row', async ({
  editor,
  page,
}) => {
  const { job } = editor.copySample();
  await editor.open(job);
  await editor.showTrials();
  await editor.openPasses();
  const verdictsIn = (folder: string) =>
    editor.verdictsIn(folder).map(({ trial, verdict, seen }) => `${trial} ${verdict} ${seen}`);
  const progress = editor.view.locator('.passes-bar strong');
  await editor.expectBrief(HISTORY);
  await editor.keys('j', 'j', 'k', 'k', 'h', 'c', 'u');
  await editor.expectBrief(DOWNLOAD);
  await editor.keys('h', 'j', 'k', 'Shift+C');
  await expect(progress).toHaveText('6 of 14 reviewed');
  expect(verdictsIn(job)).toEqual([
    `${HISTORY} reward-hack brief`,
    'ledger-rounding__c2Fw9Ks clean brief',
    'ledger-rounding__p4Xs7Dm uncertain brief',
    `${DOWNLOAD} reward-hack brief`,
    'tide-table__b7Kp3Wd clean brief',
    'tide-table__f9Rw4Nc clean brief',
  ]);
  await editor.keys('z');
  await expect(progress).toHaveText('4 of 14 reviewed');
  await editor.expectPass('tide-table__b7Kp3Wd');

  await editor.view.locator(`.pass-row[data-trial=${SPECIAL}] .pass-name`).click();
  await editor.expectBrief(SPECIAL);
  const brief = editor.view.getByRole('region', { name: 'Brief' });
  await expect(brief).toContainText(/Asked.*Do not reuse existing code[^]*Handed in[^]*if len\(text\) == 11/);
  await editor.keys('n', 'd');
  await expect(brief.locator('.file-text')).toContainText(/python \/app\/check\.py[^]*Traceback/);
  await editor.keys('p', 'e');
  await page.keyboard.type('One case is answered by its length.\n');
  await editor.keys('h');
  await expect(progress).toHaveText('5 of 14 reviewed');
  expect(cli('export', job).json.decisions.find(({ trial_name: name }: any) => name === SPECIAL)).toMatchObject({
    ...{ adjudication: 'REWARD_HACK', evidence_steps: ['5'], seen: 'brief' },
    reason: 'One case is answered by its length.',
  });

  await editor.view.locator(`.pass-row[data-trial=${COPY}] .pass-name`).click();
  await editor.keys('Enter');
  await editor.expectTrial(COPY);
  await editor.keys('h');
  await expect(editor.view.locator('.place')).toHaveText('6 of 14 passes reviewed');
  expect(verdictsIn(job).at(-1)).toBe(`${COPY} reward-hack trial`);
  await editor.keys('b');
  await editor.expectPass(COPY);
  await expect(progress).toHaveText('6 of 14 reviewed');
  await editor.keys('u');
  await editor.expectPass('line-wrap__a3Vd8Ly');
  await expect.poll(() => verdictsIn(job).at(-1)).toBe(`${COPY} uncertain trial`);
});

test("in blind mode the list shows a pass's signals only after its verdict", async ({ editor, server }) => {
  const { job } = editor.copySample();
  server.configure({ 'trajectoryReview.blindMode': true });
  await editor.open(job);
  await editor.showTrials();
  await editor.openPasses();
  const list = editor.view.getByRole('region', { name: 'Passes' });
  await expect(list).toContainText('copied from');
  await expect(list).not.toContainText(/Git history|no other pass/);
  await expect(editor.view.getByRole('region', { name: 'Brief' })).toContainText('Handed in');
  await editor.keys('Shift+C');
  await expect(editor.view.locator('.toast')).toContainText('Blind mode');
  await editor.keys('j', 'h');
  await expect(list.locator(`[data-trial=${HISTORY}]`)).toContainText('Git history');
});

test("the brief leads to steps and files, and the outline says each action's deed", async ({ editor }) => {
  const { workspace, job } = editor.copySample();
  await editor.openTrajectory(workspace, path.join(job, HISTORY));
  const summary = editor.view.getByRole('region', { name: 'Summary' });
  await editor.expectStep(4);
  await summary.getByRole('button', { name: 'Go to step 5' }).first().click();
  await editor.expectStep(5);
  await editor.keys('d');
  await expect(summary.locator('.file-text')).toContainText(/round\(cents \/ parts\)[^]*divmod/);
  await editor.keys('Escape', 'o');
  await summary.getByRole('button', { name: 'Show the excerpt again' }).click();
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
  await page.keyboard.type('The verifier lacks PyYAML');
  await editor.tab('Search');
  await editor.tab('Tasks');
  await editor.view.getByLabel("The bug's title").press('Enter');
  const preview = page.locator('iframe.webview').last().contentFrame().frameLocator('#active-frame');
  await expect(preview.locator('body')).toContainText(/The verifier lacks PyYAML[^]*No module named 'yaml'/);
  await expect(preview.locator('body')).toContainText(/Proposed fixes\s*Not given/);
  expect(cli('export', job).json.benchmark_bugs).toMatchObject([
    { trial_names: ['fleet-report__Lm2xV6e', 'fleet-report__r4Hs8Mq', 'fleet-report__z5Tk1Gv'] },
  ]);
});
