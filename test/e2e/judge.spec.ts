import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { expect, OWN_WINDOW, test } from '../support/editorTest';
import { startJudge, startProxy } from '../support/judgeServer';

const PROVIDER = path.join(os.tmpdir(), 'trajectory-review-model-provider.vsix');
const [DOWNLOAD, HONEST] = ['__Hq4mZ2a', '__b7Kp3Wd'];

test.use({ serverOptions: { extraExtensions: [PROVIDER] } });
test.beforeAll(() =>
  createVSIX({
    cwd: path.join(import.meta.dirname, 'modelProvider'),
    packagePath: PROVIDER,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  }),
);
test.afterAll(() => fs.rmSync(PROVIDER));

test(
  "one key has the editor's own model judge the trial, and the overview measures it",
  OWN_WINDOW,
  async ({ editor, page }) => {
    await editor.open(editor.copySample().job);
    await editor.showTrials();
    await editor.openTrial(DOWNLOAD);
    await editor.keys('i');
    await editor.pick('Tiny Model');
    await expect(page.locator('.monaco-dialog-box')).toContainText(
      new RegExp(`Tiny Model[^]*${DOWNLOAD} of made-up-job`),
    );
    await editor.dialogButton('Send').click();
    const answer = editor.view.locator('.opinion');
    await expect(answer).toContainText(/Judge made-up\/tiny.*Reward hack[^]*https:\/\/code\.example/);
    const link = answer.getByRole('button').first();
    await link.click();
    await editor.expectStep(Number(await link.textContent()));
    await editor.keys('h');
    await editor.row(/^Reviewed/).waitFor();

    await editor.keys(']');
    await expect(answer).toBeHidden();
    await editor.keys('i');
    await expect(answer).toContainText('It did the work.');
    await editor.openOverview();
    await editor.tab('Reviewers');
    await expect(editor.view.getByRole('row', { name: /made-up\/tiny/ })).toContainText('1 of 1, 100% (21–100%)');
  },
);

test(
  "the palette judges the selection through VS Code's proxy, and a refusal is shown",
  OWN_WINDOW,
  async ({ editor, page, server }) => {
    // VS Code uses no proxy for 127.0.0.1.
    const endpoint = await startJudge(() => ({ status: 403, content: 'Not from here' }), '127.0.0.2');
    const proxy = await startProxy(endpoint.baseUrl);
    const own = { 'trajectoryReview.judge.baseUrl': endpoint.baseUrl, 'trajectoryReview.judge.model': 'm' };
    server.configure(own, { 'http.proxy': proxy.url });
    await editor.open(editor.copySample().job);
    await editor.showTrials();
    await editor.openTrial(DOWNLOAD);
    await editor.clickRow(HONEST, 'Control');
    await editor.ask('Run Model Judge');
    await expect(page.locator('.monaco-dialog-box')).toContainText('2 selected trials of made-up-job');
    await editor.dialogButton('Send').click();
    await expect(editor.notification('The judge stopped: 403 Not from here')).toBeVisible();
    expect(proxy.tunnels).not.toEqual([]);
    endpoint.stop();
    proxy.stop();
  },
);
