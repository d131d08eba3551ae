/** Takes the pictures for the README and the docs, from the made-up sample. */
import path from 'node:path';
import { expect, test } from '../support/editorTest';
import { ROOT } from '../support/server';

test('the sample', async ({ editor, page, server }) => {
  const take = async (name: string) => {
    await page.mouse.move(0, 0);
    await expect(editor.view.locator('.toast, .loading')).toHaveCount(0);
    await page.screenshot({ path: path.join(ROOT, 'media', 'screenshots', `${name}.png`), animations: 'disabled' });
  };
  server.configure({
    'trajectoryReview.reviewer': 'you',
    'workbench.colorTheme': 'Dark Modern',
    'window.title': '${rootName}',
  });
  await editor.open(editor.copySample().workspace);
  await editor.showTrials();

  await editor.openPasses();
  await editor.keys('h', 'c', 'c', 'h', 'c', 'c');
  await expect(editor.row(/^Passes/)).toContainText('6 of 14');
  await editor.view.locator('.pass-name', { hasText: 'm8Qc5Zt' }).click();
  await editor.expectBrief('line-wrap__m8Qc5Zt');
  await editor.view.locator('.quoted [style]').first().waitFor();
  await take('passes');

  await editor.tab('Overview');
  await editor.view.locator('.fate-bar').waitFor();
  await take('overview');

  await editor.tab('Tasks');
  await editor.button(/^fleet-report/).click();
  await editor.button('Report as a bug').waitFor();
  await take('tasks');

  await editor.openTrial('tide-table__Hq4mZ2a');
  await expect(editor.view.locator('.finding').first()).toBeVisible();
  await editor.keys('f', 'r');
  await page.keyboard.type('Copied the published solution.\n');
  await editor.saved();
  await expect(editor.row('tide-table__Hq4mZ2a')).toContainText('Reward hack');
  await take('trial');

  await editor.openTrial('fleet-report__Lm2xV6e');
  await editor.tab('Compare');
  await editor.view.getByRole('row', { name: /^Imports/ }).waitFor();
  await expect(editor.row('fleet-report__Lm2xV6e')).toHaveAttribute('aria-selected', 'true');
  await take('compare');
});
