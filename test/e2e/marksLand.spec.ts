import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import type { Editor } from '../support/editor';
import { expect, OWN_WINDOW, test } from '../support/editorTest';
import { startJudge, verdictReply } from '../support/judgeServer';
import { cli, writeJob } from '../support/runs';

const VERDICTS = { h: 'reward-hack', u: 'uncertain', c: 'clean' };
const NAMES = Array.from({ length: 60 }, (_, at) => `task-${String(at >> 2).padStart(2, '0')}__${1000000 + at}`);
const makeJob = (names = NAMES) => writeJob(Object.fromEntries(names.map((name) => [name, 1])));
const said = (editor: Editor, job: string) => editor.verdictsIn(job).map(({ trial, verdict }) => `${trial} ${verdict}`);

/** What a reviewer would take for the target: the selected row, if it is on screen. */
async function rowInView(editor: Editor) {
  await expect(editor.pass).toBeInViewport();
  return (await editor.pass.getAttribute('data-trial'))!;
}

const trialInView = async (editor: Editor) =>
  /\S+__\d{7}/.exec((await editor.view.locator('h1').getAttribute('title'))!.split('/').at(-1)!)![0];

const move = fc.record({
  kind: fc.constantFrom('keys', 'click', 'wheel', 'page', 'enter', 'next', 'tab', 'tree', 'treeText', 'close'),
  key: fc.constantFrom(...(Object.keys(VERDICTS) as (keyof typeof VERDICTS)[])),
  amount: fc.integer({ min: 1, max: 4 }),
  delay: fc.constantFrom(0, 20, 120),
});

test('keys, clicks, scrolling and tabs at speed leave only verdicts that were asked for, on the trial in view', async ({
  editor,
  page,
}) => {
  test.setTimeout(400_000);
  const job = makeJob();
  await editor.open(job);
  await editor.showTrials();
  await editor.command('Group by Task');
  await editor.clickRow(/^task-00, /);
  await editor.openPasses();
  const asked: string[] = [];
  const reasons = new Map<string, string>();
  const type = (text: string, delay: number) => page.keyboard.type(text, { delay });
  const list = editor.view.getByRole('region', { name: 'Passes' });
  const settled = () => page.waitForTimeout(250);

  const moves = fc.sample(move, { seed: Number(process.env.FUZZ_SEED ?? 20260101), numRuns: 45 });
  for (const [turn, { kind, key, amount, delay }] of moves.entries()) {
    const ask = (trial: string, pressed = key) => asked.push(`${trial} ${VERDICTS[pressed]}`);
    const text = `cached answer, such as ${turn}`;
    const start = await rowInView(editor);
    const at = NAMES.indexOf(start);
    if (kind === 'keys') {
      await type(`${'k'.repeat(amount)}j${key}`, delay);
      ask(NAMES[Math.max(0, at - amount) + 1]);
    } else if (kind === 'click') {
      await editor.view.locator('.pass-verdicts').getByRole('button', { name: 'Clean' }).click();
      ask(start, 'c');
      await settled();
      const next = await rowInView(editor);
      await type(`${key}\n`, delay);
      ask(next);
      await editor.view.locator('.screen').waitFor();
      await editor.keys('b');
    } else if (kind === 'wheel' || kind === 'page') {
      await list.hover();
      if (kind === 'wheel') await page.mouse.wheel(0, (at > 30 ? -400 : 400) * amount);
      else await editor.keys(at > 30 ? 'PageUp' : 'PageDown');
      await settled();
      ask(await rowInView(editor));
      await editor.keys(key);
    } else if (kind === 'enter') {
      await type(`\n${key}r${text}\nbu`, delay);
      ask(start);
      ask(start, 'u');
      reasons.set(start, text);
    } else if (kind === 'next') {
      await type(`\n]${key}r${text}\n`, delay);
      await expect(editor.view.getByLabel('Reason', { exact: true })).toHaveValue(new RegExp(text));
      ask(await trialInView(editor));
      reasons.set(await trialInView(editor), text);
      await editor.keys('b');
    } else if (kind === 'tab') {
      await editor.tab('Tasks');
      await type(key, delay);
      await editor.tab('Passes');
    } else if (kind === 'close') {
      await type(`${key}`, 0);
      await page.locator('.tab.active .codicon-close').click();
      ask(start);
      await editor.openPasses();
    } else {
      await editor.openTrial(NAMES[0]);
      await editor.command('Focus on Trials View');
      const row = page.locator('.monaco-list:focus-within .monaco-list-row.focused[aria-label*=__]');
      // The palette hands the focus to the page and then to the view, and arrows can be lost between the two.
      await expect(async () => {
        await editor.row(NAMES[0]).focus();
        await editor.keys('Home', ...Array(3 + amount).fill('ArrowDown'));
        await expect(row).toHaveAttribute('aria-posinset', String(amount), { timeout: 2000 });
      }).toPass({ timeout: 20_000 });
      const focused = /^\S+__\d{7}/.exec((await row.getAttribute('aria-label'))!)![0];
      await type(kind === 'tree' ? key : `${key}r${text}\n`, delay);
      ask(focused);
      await expect(editor.notification(`${focused} marked`)).toBeVisible();
      await page.waitForTimeout(kind === 'tree' ? 500 : 2500);
      await editor.command('Clear All Notifications');
      await editor.openPasses();
    }
    await expect(editor.view.locator('.screen')).toBeHidden();
    await expect.poll(() => said(editor, job), `after move ${turn}, ${kind}`).toEqual(asked);
    await settled();
  }
  const written = new Map(cli('export', job).json.decisions.map((each: any) => [each.trial_name, each.reason]));
  for (const [trial, reason] of reasons) expect(written.get(trial)).toContain(reason);
  expect(new Set(moves.map(({ kind }) => kind)).size).toBe(10);
});

test(
  'text is no verdict while a first tab opens or after the last trial, and undo goes back to its trial',
  OWN_WINDOW,
  async ({ editor, page }) => {
    const [first, last] = NAMES;
    const job = makeJob([first, last]);
    await editor.open(job);
    await editor.showTrials();
    await editor.clickRow(first);
    await page.keyboard.type('rcached answer, such a hack, cached answer\n', { delay: 60 });
    await editor.expectTrial(first);
    await editor.keys('Escape', 'u', ']');
    await editor.expectTrial(last);
    await page.keyboard.type(']hrcached answer\n', { delay: 30 });
    await expect(editor.view.locator('.toast')).toContainText('ignored');
    await editor.keys('z', 'c');
    await editor.expectTrial(first);
    await expect.poll(() => said(editor, job)).toEqual([`${first} uncertain`, `${first} clean`]);
  },
);

test(
  "keys work after the judge's dialog, whose key goes to no other endpoint",
  OWN_WINDOW,
  async ({ editor, server }) => {
    const job = makeJob(NAMES.slice(0, 1));
    const [own, other] = await Promise.all([0, 1].map(() => startJudge(() => verdictReply('CLEAN'))));
    await editor.openTrajectory(job, path.join(job, NAMES[0]));
    await editor.keys('i');
    await editor.pick('OpenAI-compatible');
    for (const answer of [own.baseUrl, 'judge', 'own-key']) await editor.answer(answer);
    await editor.dialogButton('Send').click();
    await expect(editor.view.locator('.judge-answers')).toContainText('Clean');
    await editor.expectFocus();
    await editor.keys('h');
    await editor.saved();

    server.configure({ 'trajectoryReview.judge.baseUrl': other.baseUrl, 'trajectoryReview.judge.model': 'another' });
    await editor.page.waitForTimeout(2000);
    await editor.keys('i');
    await editor.dialogButton('Send').click();
    await expect(editor.view.locator('.judge-answers')).toContainText('another');
    for (const judge of [own, other]) judge.stop();
    expect([own, other].map(({ requests }) => requests[0].authorization)).toEqual(['Bearer own-key', undefined]);
  },
);

test('a job that was downloaded over its journal is offered its marks back', async ({ editor }) => {
  const job = makeJob(NAMES.slice(0, 3));
  await editor.open(job);
  await editor.showTrials();
  await editor.openPasses();
  await editor.keys('h', 'c');
  await editor.saved();
  fs.rmSync(path.join(job, 'review.first.jsonl'));
  await editor.notification('lacks 2 marks').getByRole('button', { name: 'Bring Them Back' }).click();
  await expect.poll(() => said(editor, job)).toEqual([`${NAMES[0]} reward-hack`, `${NAMES[1]} clean`]);
  await expect(editor.view.locator('.passes-bar strong')).toHaveText('2 of 3 reviewed');
});

test('a page that VS Code shows and then leaves without the focus takes it, and its keys work', async ({
  editor,
  page,
}) => {
  const job = makeJob(NAMES.slice(0, 2));
  await editor.open(job);
  await editor.showTrials();
  await editor.openTrial(NAMES[0]);
  // VS Code's own frame passes the focus on only if it believes that the page lacks it.
  const frame = page.locator('iframe.webview:visible').contentFrame().locator('#active-frame');
  await frame.evaluate((inner) => Object.defineProperty(document, 'activeElement', { value: inner }));
  await editor.openTrial(NAMES[1]);
  await editor.keys('u');
  await expect.poll(() => said(editor, job)).toEqual([`${NAMES[1]} uncertain`]);
});
