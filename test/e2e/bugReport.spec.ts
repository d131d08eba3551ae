import path from 'node:path';
import { expect, test } from '../support/editorTest';
import { cli, heredoc, sh, user, writeTask, writeTrial } from '../support/runs';

const [FAILED, ALIKE, THIRD] = ['fleet-report__Lm2xV6e', 'fleet-report__r4Hs8Mq', 'fleet-report__z5Tk1Gv'];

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
    await editor.select(side.locator(`[data-source=${source}]`).filter({ hasText: text }).first(), text);
    await editor.button(/Attach as evidence/).click();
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
  await editor.button('Add 2 more with the same error').click();
  await expect(side).toContainText('It covers 3 trials');
  await editor.button('Open the report').click();
  const preview = page.locator('iframe.webview').last().contentFrame().frameLocator('#active-frame');
  await expect(preview.getByRole('heading', { level: 1 })).toContainText('Agent and verifier environments differ');
  await editor.view.getByRole('textbox', { name: 'Proposed fixes' }).fill('Install it in the verifier.');
  await expect(preview.locator('body')).toContainText('Install it in the verifier.');

  const report = cli('report', path.join(job, FAILED)).stdout;
  for (const text of [
    'Nothing forbids a library.',
    'Missing in the verifier.',
    'The oracle parses by hand.',
    'pip install pyyaml',
  ])
    expect(report).toContain(text);
  expect(report).not.toContain('vehicles = []');
  expect(cli('export', job).json.benchmark_bugs).toMatchObject([{ trial_names: [FAILED, ALIKE, THIRD] }]);
});

test('a second trial with the same error is offered the first bug, and another cause takes it out', async ({
  editor,
}) => {
  const { workspace, job } = editor.copySample();
  await editor.open(workspace);
  await editor.showTrials();
  await editor.openTrial(FAILED);
  await editor.button(/^Report$/).click();
  await expect(editor.row(FAILED)).toContainText('Benchmark bug');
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

test("a drag down the agent's column quotes none of the oracle's", async ({ editor, page }) => {
  const script = (who: string) => heredoc('/app/a.py', `${who}_one = 1\nshared = 2\n${who}_two = 3`);
  const trial = writeTrial([user('Sort the songs.'), sh(script('agent'))], {}, 0);
  writeTask({ 'solution/solve.sh': script('oracle') }, path.join(trial, '..', 'tasks', 'sort-songs'));
  await page.setViewportSize({ width: 2200, height: 900 });
  await editor.openTrajectory(path.dirname(trial), trial);
  await editor.tab('Compare');
  const cells = editor.view.locator('.diff.columns .added');
  await cells.first().dragTo(cells.last(), { sourcePosition: { x: 2, y: 8 }, targetPosition: { x: 200, y: 8 } });
  await editor.keys('a');
  await expect(editor.view.locator('.comment .quote')).toHaveText('+agent_one = 1 shared = 2 +agent_two = 3');
});

test('"Compare with" keeps its choice while another tab is open', async ({ editor }) => {
  const { workspace, job } = editor.copySample();
  await editor.openTrajectory(workspace, path.join(job, FAILED));
  await editor.tab('Compare');
  const choice = editor.view.getByLabel('Compare with');
  const [other] = await choice.selectOption({ index: 2 });
  await editor.tab('Run');
  await editor.tab('Compare');
  await expect(choice).toHaveValue(other);
});
