import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import * as z from 'zod/mini';
import { isInside, realPathOf } from '../../core/base/files/folder';
import { formatCount } from '../../core/base/text/format';
import type { Grouping, TreeNode } from '../../engine/requests/tree';
import { SAVED_FILTER, type Backend } from '../backend';
import { describeFilter } from '../commands/filter';
import { pickFolder, showError } from '../messages';
import { userSetting, workspaceFolders } from '../settings';

const TREE_VIEW = 'trajectoryReview.trials';
const QUIET_MS = 200;
const SLOW_LISTING_MS = 800;

const setContext = (key: string, value: unknown): void =>
  void vscode.commands.executeCommand('setContext', `trajectoryReview.${key}`, value);

/** The engine knows jobs by their real paths, and a folder may have been opened through a link. */
const holds = (root: string, folder: string): boolean =>
  isInside(realPathOf(root) ?? root, realPathOf(folder) ?? folder);

function commandOf(node: TreeNode): vscode.Command | undefined {
  if (node.kind === 'overview') return { command: 'trajectoryReview.showOverview', title: 'Open', arguments: [node] };
  if (node.kind === 'passes') return { command: 'trajectoryReview.showPasses', title: 'Open', arguments: [node] };
  if (node.address === undefined) return undefined;
  return { command: 'trajectoryReview.openTrial', title: 'Open', arguments: [node] };
}

/** The Trials view. The engine decides what each node says; this only hands the nodes to VS Code. */
export class TrialsTree implements vscode.TreeDataProvider<TreeNode> {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  readonly view = vscode.window.createTreeView(TREE_VIEW, {
    treeDataProvider: this,
    canSelectMany: true,
    showCollapseAll: false,
  });
  private listing: Promise<void> | undefined;
  private lastSelection: readonly TreeNode[] = [];
  private lastFetch = -Infinity;
  private lastRedraw = -Infinity;
  private followed: string | undefined;
  private revealed: TreeNode[] = [];
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(private readonly backend: Backend) {
    const relist = (): void => void (this.listing &&= this.list(false).catch(showError));
    backend.context.subscriptions.push(
      this.view,
      this.view.onDidChangeSelection(({ selection }) => (this.lastSelection = selection)),
      vscode.workspace.onDidChangeWorkspaceFolders(relist),
      // A verdict moves rows. After a pause, they would move just as the reviewer clicks the next one.
      backend.changed.event(() =>
        this.soon('redraw', Math.max(0, this.lastRedraw + QUIET_MS - performance.now()), () => this.redraw()),
      ),
    );
    setContext('grouping', this.grouping);
  }

  /** Runs `work` once after a pause, however often it is asked for meanwhile. */
  private soon(key: string, delay: number, work: () => Promise<void> | undefined): void {
    if (this.timers.has(key)) return;
    const run = (): void => {
      this.timers.delete(key);
      work()?.catch(showError);
    };
    this.timers.set(key, setTimeout(run, delay));
  }

  /** During a redraw VS Code leaves out of the selection the rows that it has not fetched again, so this waits. */
  async selection(): Promise<readonly TreeNode[]> {
    const asked = this.lastSelection;
    const deadline = performance.now() + 2000;
    while (performance.now() < Math.min(this.lastFetch + QUIET_MS, deadline)) await delay(20);
    const hasMovedOn = this.lastSelection !== asked;
    return hasMovedOn || this.view.selection.length < asked.length ? asked : this.view.selection;
  }

  /**
   * The trials that a key is meant for: the row that has the focus, which arrow keys move without selecting it, or all
   * the selected rows if it is one of them. During a redraw VS Code names no row, and then none is guessed.
   */
  async targetOfKey(focused: TreeNode | undefined): Promise<string[]> {
    if (!focused && performance.now() < Math.max(this.lastFetch, this.lastRedraw) + QUIET_MS) return [];
    // A selection that was made during a redraw was told without the rows that were being fetched.
    const { selection } = this.view;
    const selected = selection.length > this.lastSelection.length ? selection : this.lastSelection;
    const isAlone = focused && !(selected.length > 1 && selected.some(({ id }) => id === focused.id));
    return (isAlone ? [focused] : await this.selection()).flatMap(({ address }) => address ?? []);
  }

  private get state(): vscode.Memento {
    return this.backend.context.workspaceState;
  }

  private get grouping(): Grouping {
    return this.state.get('grouping', 'status');
  }

  private get addedFolders(): string[] {
    return this.state.get('addedFolders', []);
  }

  private async redraw(): Promise<void> {
    this.lastRedraw = performance.now();
    const { engine } = this.backend;
    const filter = await engine.filter();
    const description = describeFilter(filter);
    const kept = description === undefined ? undefined : filter;
    if (JSON.stringify(kept) !== JSON.stringify(this.state.get(SAVED_FILTER)))
      void this.state.update(SAVED_FILTER, kept);
    const isBlind = userSetting('blindMode', z.boolean());
    const notes = [
      isBlind && 'Blind mode: verdicts and flags show once yours is in.',
      description && `Filter: ${description}`,
    ].filter(Boolean);
    // A message would hide the empty view's button that clears the filter.
    const message = notes.length && (await engine.treeRoots()).length ? notes.join(' ') : undefined;
    // VS Code counts any setting of it as a change, and holds the next one back.
    if (message !== (this.view.message || undefined)) this.view.message = message;
    setContext('blind', isBlind);
    setContext('filtered', description !== undefined);
    this.changes.fire(undefined);
  }

  private async list(fresh: boolean): Promise<void> {
    const { engine, listed } = this.backend;
    const listing = engine.list([...workspaceFolders(), ...this.addedFolders], fresh);
    const showProgress = (): Thenable<void> =>
      vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title: 'Listing trials', cancellable: true },
        async (report, token) => {
          const subscription = listed.event((done) => report.report({ message: `${formatCount(done)} so far` }));
          token.onCancellationRequested(() => engine.cancelListing());
          await Promise.allSettled([listing]);
          subscription.dispose();
        },
      );
    const slow = fresh ? setTimeout(() => void showProgress(), SLOW_LISTING_MS) : undefined;
    await listing.finally(() => clearTimeout(slow));
    setContext('listed', true);
  }

  ensureListed(): Promise<void> {
    return (this.listing ??= this.list(true).catch(showError));
  }

  refresh(): Promise<void> {
    return (this.listing = this.list(true).catch(showError));
  }

  async groupBy(grouping: Grouping): Promise<void> {
    await this.state.update('grouping', grouping);
    setContext('grouping', grouping);
    this.changes.fire(undefined);
  }

  async addFolder(given?: string): Promise<void> {
    const folder = given ?? (await pickFolder('Add a job, or a folder of jobs', 'Add'));
    if (!folder) return;
    if (![...workspaceFolders(), ...this.addedFolders].some((root) => holds(root, folder)))
      await this.state.update('addedFolders', [...this.addedFolders, folder]);
    await this.refresh();
    await this.show();
  }

  async show(): Promise<void> {
    await vscode.commands.executeCommand(`${TREE_VIEW}.focus`);
    await this.ensureListed();
  }

  async removeJob(jobFolder: string): Promise<void> {
    await this.state.update(
      'addedFolders',
      this.addedFolders.filter((root) => !holds(root, jobFolder)),
    );
    await this.backend.engine.forgetJob(jobFolder);
    await this.refresh();
  }

  /**
   * Selects the trial that a page shows, once the reviewer pauses on it. A click on a trial may be the start of a
   * larger selection, which stays; a move in the queue leaves that behind.
   */
  follow(address: string, hasMoved: boolean, triesLeft = 3): void {
    clearTimeout(this.timers.get('follow'));
    this.timers.delete('follow');
    this.followed = address;
    this.soon('follow', QUIET_MS * 2, async () => {
      await this.ensureListed();
      if (!this.view.visible) return;
      const nodes = await this.backend.engine.treePath(address, this.grouping);
      // A reveal brings the view back, so nothing may be awaited between this look and it.
      const { visible, selection } = this.view;
      if (!visible || (selection.length > 1 ? !hasMoved : selection[0]?.address === address)) return;
      this.revealed = nodes;
      const node = nodes.at(-1);
      // A redraw can overtake the reveal, which then has nothing to select.
      const tryAgain = (): unknown =>
        triesLeft && this.followed === address && this.follow(address, false, triesLeft - 1);
      if (node) await this.view.reveal(node, { focus: false }).then(undefined, tryAgain);
    });
  }

  getParent({ id }: TreeNode): TreeNode | undefined {
    return this.revealed[this.revealed.findIndex((node) => node.id === id) - 1];
  }

  async getChildren(parent?: TreeNode): Promise<TreeNode[]> {
    await this.ensureListed();
    this.lastFetch = performance.now();
    return parent ? this.backend.engine.treeChildren(parent, this.grouping) : this.backend.engine.treeRoots();
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const isOutside = node.kind === 'job' && !workspaceFolders().some((root) => holds(root, node.jobFolder));
    return {
      id: node.id,
      label: node.label,
      description: node.description,
      tooltip: node.tooltip,
      collapsibleState: node.kind !== 'job' && node.kind !== 'group' ? None : node.expanded ? Expanded : Collapsed,
      iconPath:
        node.icon && new vscode.ThemeIcon(node.icon, node.colour ? new vscode.ThemeColor(node.colour) : undefined),
      contextValue: isOutside ? 'job outside' : node.kind,
      command: commandOf(node),
      accessibilityInformation: { label: node.spoken ?? [node.label, node.description].filter(Boolean).join(', ') },
    };
  }
}
