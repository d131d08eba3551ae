import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect, type Locator, type Page } from '@playwright/test';
import { ROOT, type Server } from './server';

/** What a reviewer does in the workbench, through its real controls. */
export class Editor {
  constructor(
    readonly page: Page,
    readonly server: Server,
  ) {}

  newFolder() {
    return fs.mkdtempSync(path.join(this.server.home, 'work-'));
  }

  /** A fresh copy of the sample. Returns its workspace and its main job. */
  copySample() {
    const workspace = path.join(this.newFolder(), 'sample');
    fs.cpSync(path.join(ROOT, 'media', 'sample'), workspace, { recursive: true });
    return { workspace, job: path.join(workspace, 'jobs', 'made-up-job') };
  }

  async open(folder: string) {
    await this.page.goto(this.server.url(folder));
    await this.ready();
  }

  /** Before this phase, a trajectory can still open as text and the palette can lack commands. */
  async ready() {
    await this.page.waitForFunction(
      () =>
        ['code/didLoadExtensions', 'code/LifecyclePhase/Eventually'].every(
          (mark) => performance.getEntriesByName(mark).length,
        ),
      undefined,
      { timeout: 60_000 },
    );
    // VS Code registers custom editors when it is first idle, which on a busy machine comes later still.
    await this.page.evaluate(() => new Promise((resolve) => requestIdleCallback(() => resolve(undefined))));
  }

  /** The content of the webview that is showing. */
  get view() {
    return this.page.locator('iframe.webview:visible').first().contentFrame().frameLocator('#active-frame');
  }

  get input() {
    return this.page.locator('.quick-input-widget input[type=text], .quick-input-widget input[type=password]');
  }

  /** By a click, because a key can be lost to a page that is still loading. */
  async quickOpen(text: string) {
    await this.page.locator('.command-center-quick-pick').click();
    await this.page.mouse.move(0, 0);
    await this.input.fill(text);
  }

  async pick(label: string | RegExp) {
    await this.page.locator('.quick-input-list .monaco-list-row').filter({ hasText: label }).first().click();
  }

  async command(title: string) {
    await this.quickOpen(`>${title}`);
    await this.pick(title);
  }

  /** For a command that asks something. The palette gives the focus back as it closes, and a page would take it late, from the question. */
  async ask(title: string) {
    await this.page.locator('.statusbar').focus();
    await this.command(title);
  }

  /** Leaves the file selected in Quick Open. */
  async findFile(file: string) {
    await this.quickOpen(file);
    await expect(this.page.locator('.quick-input-list .monaco-list-row').first()).toContainText(path.basename(file));
  }

  async openFile(file: string) {
    await this.findFile(file);
    await this.keys('Enter');
  }

  /** A file dialog overwrites its field when its first listing comes, and takes an Enter during its second as a move. */
  private async fillFileDialog(target: string) {
    const names = this.page.locator('.quick-input-list .monaco-list-row .label-name');
    await names.first().waitFor();
    // In one go: between the two halves of `fill`, the dialog can select the file's name alone.
    await this.input.evaluate((field: HTMLInputElement, text) => {
      field.select();
      document.execCommand('insertText', false, text);
    }, target);
    const beside = fs.readdirSync(path.dirname(target));
    const isListed = async () => {
      const shown = (await names.allTextContents()).filter((name) => name !== '..');
      return shown.length ? shown.every((name) => beside.includes(name)) : !fs.existsSync(target);
    };
    await expect.poll(isListed, "the dialog lists the target's folder").toBe(true);
  }

  /** Answers the editor's own open and save dialogs, and input boxes. */
  async answer(text: string) {
    // Until the question comes, the field is still that of the palette or of the question before.
    await expect(this.input).toHaveValue(path.isAbsolute(text) ? /^\// : /^(?!>)/);
    await expect(this.input).toBeFocused();
    const isFileDialog = (await this.input.getAttribute('placeholder')) === 'Folder path';
    await (isFileDialog ? this.fillFileDialog(text) : this.input.fill(text));
    await this.keys('Enter');
    await expect
      .poll(
        async () => (await this.input.isVisible()) && (await this.input.inputValue()) === text,
        'the answer is taken',
      )
      .toBe(false);
  }

  async showTrials() {
    await this.command('Focus on Trials View');
    await this.row(/./).waitFor();
    // Rows move when the signals arrive.
    await expect(this.row('scanning')).toBeHidden({ timeout: 120_000 });
  }

  /** By its accessible name, which has the trial's whole name. */
  row(name: string | RegExp) {
    return this.page
      .getByRole('tree', { name: /Trials/ })
      .getByRole('treeitem', { name })
      .first();
  }

  /** At its place, as a person does. A redraw hands a row's element to another row, and a click on the element would follow it. */
  async clickRow(name: string | RegExp, modifier?: string) {
    const place = () =>
      this.row(name).evaluate((row) => {
        const { x, y, height } = row.getBoundingClientRect();
        return { x: x + 80, y: y + height / 2, label: row.ariaLabel };
      });
    let [before, now] = [await place(), await place()];
    while (!isDeepStrictEqual(before, now)) [before, now] = [now, await place()];
    if (modifier) await this.page.keyboard.down(modifier);
    await this.page.mouse.click(now.x, now.y);
    if (modifier) await this.page.keyboard.up(modifier);
  }

  async openOverview() {
    await this.clickRow(/^Overview/);
    await this.view.locator('.job-header').waitFor();
    await this.expectFocus();
  }

  async openPasses() {
    await this.clickRow(/^Passes/);
    await this.pass.waitFor();
    await expect(this.view.locator('.screen')).toBeHidden();
    await this.expectFocus();
  }

  /** The reviewer's verdicts as the journal has them, in their order. */
  verdictsIn(job: string) {
    const file = path.join(job, 'review.first.jsonl');
    // Whole lines only: a poll can come between the file's creation and its first line.
    const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).filter(({ type }) => type === 'verdict');
  }

  /** The selected row in the list of passes. */
  get pass() {
    return this.view.locator('.pass-row[aria-current]');
  }

  async expectPass(name: string) {
    await expect(this.view.locator('.screen')).toBeHidden();
    await expect(this.pass).toHaveAttribute('data-trial', name);
    await this.expectFocus();
  }

  async expectBrief(name: string) {
    await expect(this.view.locator('.reading')).toHaveAttribute('data-trial', name);
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  /** Opens a workspace and one trial's trajectory file in it. */
  async openTrajectory(workspace: string, trial: string) {
    await this.open(workspace);
    await this.openFile(path.join(trial, 'agent', 'trajectory.json'));
    await this.expectTrial(path.basename(trial));
  }

  get step() {
    return this.view.locator('[aria-current=step]');
  }

  async expectStep(id: number) {
    await expect(this.step).toHaveAttribute('data-step-id', String(id));
  }

  async goToStep(id: number) {
    await this.keys('g');
    await this.page.keyboard.type(`${id}\n`);
    await this.expectStep(id);
  }

  /** Selects a passage, as dragging over it would. */
  async select(within: Locator, text: string) {
    await expect(within).toContainText(text);
    await within.evaluate((element, wanted) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const places: [Node, number][] = [];
      while (walker.nextNode())
        for (let at = 0; at < walker.currentNode.textContent!.length; at++) places.push([walker.currentNode, at]);
      const start = element.textContent.indexOf(wanted);
      const [last, offset] = places[start + wanted.length - 1];
      document.getSelection()!.setBaseAndExtent(...places[start], last, offset + 1);
    }, text);
  }

  button(name: string | RegExp) {
    return this.view.getByRole('button', { name }).first();
  }

  dialogButton(name: string | RegExp) {
    return this.page.locator('.monaco-dialog-box').getByRole('button', { name });
  }

  async openTrial(name: string) {
    await this.clickRow(name);
    await this.expectTrial(name);
  }

  async expectTrial(name: string | RegExp) {
    await expect(this.view.locator('h1')).toContainText(name, { timeout: 30_000 });
    await this.expectFocus();
  }

  /** VS Code hands a page the focus a moment after it shows it. Until then, keys go to where they went before. */
  async expectFocus() {
    await expect
      .poll(() => this.view.locator('body').evaluate(() => document.hasFocus()), 'the page has the focus')
      .toBe(true);
    // Keys that come sooner may be the rest of something whose beginning was lost.
    await this.page.waitForTimeout(400);
  }

  async keys(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async saved() {
    await expect(this.view.locator('.save-status')).toHaveText('Saved');
  }

  tab(name: string) {
    return this.view.getByRole('tab', { name }).click();
  }

  notification(text: string | RegExp) {
    return this.page.locator('.notification-list-item').filter({ hasText: text }).first();
  }
}
