import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { Editor } from './editor';

/** Loading VS Code takes longer than most tests do. Here a test's folder joins the workspace of a window that stays. */
export class SharedWindow extends Editor {
  private readonly file = path.join(this.server.home, 'tests.code-workspace');
  /** VS Code reloads when the first folder of a workspace changes. */
  private readonly first = this.newFolder();
  private folder = '';

  private hold(...folders: string[]) {
    const entries = [this.first, ...folders].map((folder) => ({ path: folder }));
    fs.writeFileSync(this.file, JSON.stringify({ folders: entries }));
  }

  override async open(folder: string) {
    this.hold((this.folder = folder));
    if (this.page.url() === 'about:blank') {
      await this.page.goto(this.server.url(this.file, 'workspace'));
      await this.ready();
    }
    await expect(this.page).toHaveTitle(this.server.title());
    await this.explorerRoots.filter({ hasText: path.basename(folder) }).waitFor();
  }

  private get explorerRoots() {
    return this.page.locator('.explorer-folders-view [aria-level="1"]');
  }

  /** Leaves the window as it was loaded. */
  async tidy() {
    await this.quickOpen('');
    await this.keys('F8');
    await expect(this.page.locator('.tab')).toHaveCount(0);
    this.hold();
    // A late request about a trial would list its job again.
    fs.rmSync(this.folder, { recursive: true, force: true });
    await this.showEmptyExplorer();
    // The Trials view keeps its old rows while it is hidden.
    await this.keys('F9');
    await this.page.getByRole('button', { name: 'Open the Sample Job' }).waitFor();
    await this.showEmptyExplorer();
  }

  /** The Trials view takes the side bar back if it was just about to select a trial. */
  private async showEmptyExplorer() {
    await expect(async () => {
      await this.keys('F8');
      await expect(this.explorerRoots).toHaveText([path.basename(this.first)], { timeout: 2000 });
    }).toPass();
  }
}

export const TIDYING_KEYS = Object.entries({
  f8: [
    'workbench.action.closeQuickOpen',
    'workbench.action.closeAllGroups',
    'notifications.clearAll',
    'workbench.files.action.focusFilesExplorer',
  ],
  f9: ['trajectoryReview.clearFilter', 'trajectoryReview.groupByStatus', 'trajectoryReview.trials.focus'],
}).map(([key, commands]) => ({ key, command: 'runCommands', args: { commands } }));
