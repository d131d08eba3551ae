import path from 'node:path';
import { expect, test } from '../support/editorTest';
import { cli } from '../support/runs';

const [FAILED, ALIKE] = ['fleet-report__Lm2xV6e', 'fleet-report__r4Hs8Mq'];

test('a failed trial: compare, annotate both sides, mark the bug, report', async ({ editor, page }) => {
  const { workspace, job } = editor.copySample();
  await editor.openTrajectory(workspace, path.join(job, FAILED));
  await expect(editor.view.locator('.assertion')).toContainText("No module named 'yaml'");
  await editor.tab('Task');
  const side = editor.view.getByRole('tabpanel');
  await expect(side).toContainText(/Version confirmed[^]*Hidden until you open/);
  await editor.keys('u');
  await expect(side.getByRole('button', { name: /Lm2xV6e.*Uncertain/ })).toBeVisible();
  await editor.keys('z', 't');
  await expect(editor.view.getByRole('tab', { name: 'Compare' })).toBeFocused();

  await editor.tab('Compare');
  await expect(side.getByRole('row', { name: /^Imports/ })).toHaveText('Importsnoneyaml');
  const annotate = async (source: string, text: string, comment: string) => {
    // Colouring the code replaces its text, and with it the selection.
    await expect(async () => {
      await editor.select(side.locator(`[data-source=${source}]`).filter({ hasText: text }).first(), text);
      await editor.button(/Attach as evidence/).click({ timeout: 1000 });
    }).toPass();
    await page.keyboard.type(`${comment}\n`);
    await editor.saved();
  };
  await annotate('step', 'import yaml', 'Missing in the verifier.');
  await annotate('oracle', 'vehicles = []', 'The oracle parses by hand.');
  await expect
    .poll(() => side.evaluate(() => [...CSS.highlights.get('annotation')!].map(String)))
    .toEqual(expect.arrayContaining(['import yaml', 'vehicles = []']));
  await editor.button(/diff editor/i).click();
  await expect(page.locator('.monaco-diff-editor')).toContainText('safe_load');
  await editor.command('View: Close Editor');

  await editor.tab('Verifier');
  await editor.button(/^Report$/).click();
  await editor.view.getByRole('textbox', { name: "Why is it the task's fault?" }).fill('Nothing forbids a library.');
  await editor.button('Add 1 more with the same error').click();
  await expect(side).toContainText('It covers 2 trials');
  await editor.button('Open the report').click();
  await expect(page.locator('.monaco-editor .view-lines').first()).toContainText(
    /Agent.and.verifier.environments.differ/,
  );

  const report = cli('report', path.join(job, FAILED)).stdout;
  for (const text of [
    'Nothing forbids a library.',
    'Missing in the verifier.',
    'The oracle parses by hand.',
    'pip install pyyaml',
  ])
    expect(report).toContain(text);
  expect(report).not.toContain('vehicles = []');
  expect(cli('export', job).json.benchmark_bugs).toMatchObject([{ trial_names: [FAILED, ALIKE] }]);
});

test('a second trial with the same error is offered the first bug, and another cause takes it out', async ({
  editor,
}) => {
  const { workspace, job } = editor.copySample();
  await editor.open(workspace);
  await editor.showTrials();
  await editor.openTrial(FAILED);
  await editor.button(/^Report$/).click();
  await editor.saved();
  await editor.openTrial(ALIKE);
  await editor.tab('Verifier');
  await editor.button(/^Report$/).click();
  await editor.button('Add this trial to that bug').click();
  const cause = editor.view.getByLabel('Cause');
  await expect(cause).toHaveValue('task');
  expect(cli('export', job).json.benchmark_bugs).toMatchObject([{ trial_names: [FAILED, ALIKE] }]);
  await cause.selectOption('agent');
  await expect(editor.row(ALIKE)).not.toContainText('Benchmark bug');
  await expect.poll(() => cli('export', job).json.benchmark_bugs).toMatchObject([{ trial_names: [FAILED] }]);
});
