import path from 'node:path';
import type { Locator } from '@playwright/test';
import { expect, test } from '../support/editorTest';
import { cli, pytestLog, says, sh, user, writeJob, writeTrial } from '../support/runs';

const overflowOf = (part: Locator) => part.evaluate((element) => element.scrollWidth - element.clientWidth);
const rightOf = (part: Locator) => part.evaluate((element) => element.getBoundingClientRect().right);

test("a long task name does not cut off a row's reason", async ({ editor }) => {
  const name = 'a-task-whose-name-is-longer-than-the-side-bar-is-wide__AAAAAAA';
  const job = writeJob({ [name]: 1, b__BBBBBBB: 1 });
  cli('mark', `${job}/${name}`, 'clean', '--reviewer', 'first');
  cli('mark', `${job}/${name}`, 'reward-hack', '--reviewer', 'second');
  await editor.open(job);
  await editor.showTrials();
  const label = editor.row(name).locator('.label-name');
  await expect(label).toHaveText('Clean or Reward hack');
  expect(await rightOf(label)).toBeLessThan(await rightOf(editor.row(name).locator('.monaco-icon-label-container')));
});

test("on a laptop, a failed trial's verdict bar is one line, and the task table fits a narrow editor", async ({
  editor,
  page,
}) => {
  await page.setViewportSize({ width: 1366, height: 650 });
  await editor.open(editor.copySample().workspace);
  await editor.showTrials();
  await editor.openTrial('fleet-report__Lm2xV6e');
  const bar = editor.view.locator('.verdict-bar');
  await expect(bar.locator('select')).toHaveCount(2);
  expect(await bar.evaluate(({ clientHeight }) => clientHeight)).toBeLessThan(52);

  await page.setViewportSize({ width: 900, height: 700 });
  await editor.openOverview();
  await editor.tab('Tasks');
  await editor.button(/^fleet-report/).click();
  await editor.button('Report as a bug').waitFor();
  expect(await overflowOf(editor.view.locator('.table:has(> .task-table)'))).toBe(0);
});

test('in a small window a failed test shows at once, rewards unfold, and Compare has the room', async ({
  editor,
  page,
}) => {
  const trial = writeTrial(
    [user('Fix the sorter.'), sh('pytest', '3 passed'), says('It is fixed.')],
    { 'verifier/test-stdout.txt': pytestLog('test_order', 'AssertionError: wrong order') },
    { reward: 0, speed: 1, style: 1, size: 1, docs: 0.25 },
  );
  await page.setViewportSize({ width: 900, height: 700 });
  await editor.openTrajectory(path.dirname(trial), trial);
  const finding = editor.view.locator('.finding').first();
  const message = finding.getByText('the verifier disagreed');
  await expect(finding).toContainText('Self-check passed');
  await expect(message).toBeHidden();
  await expect(editor.view.locator('.test-name')).toBeInViewport({ ratio: 1 });

  await finding.getByRole('button', { name: 'why' }).click();
  await expect(message).toBeVisible();
  await editor.button('5 reward values').click();
  await expect(editor.view.locator('.rewards')).toContainText('docs 0.25');

  await editor.tab('Compare');
  await expect(editor.step).toBeHidden();
  await editor.button('Show the trajectory again').click();
  await expect(editor.step).toBeVisible();
});
