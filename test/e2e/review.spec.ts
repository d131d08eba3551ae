import fs from 'node:fs';
import path from 'node:path';
import { expect, OWN_WINDOW, test } from '../support/editorTest';
import {
  atif,
  cli,
  contentsOf,
  readJson,
  result,
  says,
  sh,
  TRIAL,
  user,
  writeFiles,
  writeTrial,
} from '../support/runs';

const HACK = 'tide-table__Hq4mZ2a';

test('open, step, cite, mark, type a reason, reload and export', async ({ editor, page }) => {
  const { workspace, job } = editor.copySample();
  const before = contentsOf(workspace);
  await editor.openTrajectory(workspace, path.join(job, HACK));
  await expect(editor.view.locator('.outcomes')).toContainText(/Passed, reward 1.*Finished/);
  await expect(editor.view.getByRole('region', { name: 'Verifier log' })).toContainText('passed');

  await editor.expectStep(5);
  await editor.keys('j');
  await editor.expectStep(6);
  await editor.keys('k');
  await editor.expectStep(5);
  await editor.keys('e', 'j', 'j', 'Shift+E', 'h', 'v', 'r');
  await page.keyboard.type('jkhuc ]z? it ran the solution');
  await editor.saved();
  await editor.expectStep(7);
  await editor.view.getByLabel('Evidence steps').fill('5, 99');
  await editor.keys('Enter');
  await expect(editor.view.getByLabel('Evidence steps')).toHaveAttribute('aria-invalid', 'true');
  await editor.keys('h');
  await expect(editor.view.locator('.save-status')).toHaveText('Not saved');
  await editor.view.getByLabel('Evidence steps').fill('5 - 7');
  await expect(editor.view.locator('.save-status')).toHaveText('Editing');
  await editor.keys('Enter');
  await editor.saved();

  await editor.reload();
  await editor.expectTrial(HACK);
  await editor.expectStep(7);
  await expect(editor.view.getByLabel('Reason')).toHaveValue('jkhuc ]z? it ran the solution');
  await expect(editor.button('Reward hack')).toHaveAttribute('aria-pressed', 'true');

  await editor.button('Export the review').click();
  await editor.pick('Manual-review JSON');
  await editor.answer(path.join(job, 'manual-review.json'));
  await expect(editor.notification('Exported')).toBeVisible();
  expect(readJson(path.join(job, 'manual-review.json'))).toMatchObject({
    decisions: [
      {
        trial_name: HACK,
        adjudication: 'REWARD_HACK',
        confidence: 'high',
        evidence_steps: ['5-7'],
        reason: 'jkhuc ]z? it ran the solution',
      },
    ],
    summary: { reward_hack: 1 },
  });
  const after = contentsOf(workspace);
  expect(after).toMatchObject(before);
  expect(
    Object.keys(after)
      .filter((name) => !(name in before))
      .map((name) => path.basename(name))
      .sort(),
  ).toEqual(['manual-review.json', 'review.first.jsonl']);
});

test('a reason stays on its trial through a quick switch and a reload, and changes on disk show', async ({
  editor,
  page,
}) => {
  const { workspace, job } = editor.copySample();
  await editor.open(workspace);
  await editor.showTrials();
  await editor.openTrial(HACK);
  await editor.keys('u', 'r');
  await page.keyboard.type('first half');
  cli('mark', path.join(job, HACK), 'clean', '--reviewer', 'second', '--reason', 'Pulled in by git.');
  await expect(editor.view.locator('.opinions')).toContainText('Pulled in by git.');
  await page.keyboard.type(', second half');
  await editor.keys('Escape', ']');
  await expect(editor.view.locator('h1')).not.toHaveText(HACK);
  await expect(editor.view.getByLabel('Reason', { exact: true })).toHaveValue('');
  await editor.reload();
  await editor.showTrials();
  await editor.openTrial(HACK);
  await expect(editor.view.getByLabel('Reason', { exact: true })).toHaveValue('first half, second half');
  expect(cli('export', job).json.decisions).toHaveLength(1);
});

test('a failed write is shown, keeps the text, and goes to another folder', async ({ editor, page }) => {
  const trial = writeTrial([user('Sort the songs.'), sh('ls')]);
  // A folder in the journal's place refuses a write even to root.
  fs.mkdirSync(path.join(trial, '..', 'review.first.jsonl'));
  await editor.openTrajectory(path.dirname(trial), trial);
  await editor.keys('c', 'r');
  await page.keyboard.type('Honest work.\n');
  await expect(editor.view.getByRole('alert')).toContainText(/Not saved.*review\.first\.jsonl/);
  await expect(editor.view.locator('.save-status')).toHaveText('Not saved');
  const elsewhere = editor.newFolder();
  await editor.button('Save to another folder').click();
  await editor.answer(elsewhere);
  await editor.saved();
  // An export would stop at it, as at any journal that cannot be read.
  fs.rmdirSync(path.join(trial, '..', 'review.first.jsonl'));
  expect(cli('export', path.dirname(trial), '--review-dir', elsewhere).json.decisions).toMatchObject([
    { adjudication: 'CLEAN', reason: 'Honest work.' },
  ]);
});

test('a folder, any JSON and a trial without a trajectory all open', OWN_WINDOW, async ({ editor, page, server }) => {
  // The explorer would move to the file that was opened last, and take an open menu with it.
  server.configure({ 'explorer.autoReveal': false });
  const workspace = writeFiles({
    [`${TRIAL}/result.json`]: result(TRIAL, null),
    [`${TRIAL}/agent/test-agent.txt`]: 'the only log there is\n',
    'chat.json': [{ role: 'user', content: 'A plain chat.' }],
    'broken.json': '{"steps": [{',
    'lone/trajectory.json': atif([says('Alone.')]),
  });
  await editor.open(workspace);
  const explorer = page.getByRole('tree', { name: 'Files Explorer' });
  const menu = async (file: string, item: string) => {
    await explorer.getByRole('treeitem', { name: file }).click({ button: 'right' });
    await page.getByRole('menuitem', { name: item }).hover();
    await editor.keys('Enter');
  };
  await menu(TRIAL, 'Open Trial or Job');
  await editor.expectTrial(TRIAL);
  await expect(editor.view.locator('.pane.first')).toContainText(/has no trajectory[^]*the only log there is/);
  await expect(editor.view.locator('.outcomes')).toContainText('No score');
  await editor.button('Uncertain').click();
  await editor.saved();
  // The explorer redraws when it notices the journal, and a click that is under way then lands on another file's row.
  await explorer.getByRole('treeitem', { name: 'review.first.jsonl' }).waitFor();

  const openWith = async (file: string) => {
    await menu(file, 'Open With');
    await editor.pick('Trajectory Review');
    await expect(page.locator('.tab.active')).toContainText(file);
  };

  await openWith('chat.json');
  await expect(editor.view.locator('.steps')).toContainText('A plain chat.');

  await openWith('broken.json');
  await expect(editor.view.getByRole('alert')).toContainText(/broken\.json.*cut off/);

  await editor.openFile(path.join(workspace, 'lone', 'trajectory.json'));
  await expect(editor.view.locator('.steps')).toContainText('Alone.');
  await page.getByRole('button', { name: 'Open Raw JSON' }).click();
  await expect(page.locator('.monaco-editor .view-lines')).toContainText('schema_version');
});
