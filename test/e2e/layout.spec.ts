import type { Locator } from '@playwright/test';
import { expect, test } from '../support/editorTest';
import { cli, writeJob } from '../support/runs';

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
