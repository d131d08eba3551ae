import * as vscode from 'vscode';
import { bundleKind } from '../../core/records/trajectory/bundles';
import { savedTrialPage } from '../../protocol/messages';
import type { App, TrialScreens } from '../app';
import { closeDormantTabs, reveal } from './page';
import { TrialPage, type Opening } from './trialPage';

const EDITOR_TYPE = 'trajectoryReview.editor';
const ANY_JSON_EDITOR_TYPE = 'trajectoryReview.anyJson';
const PANEL_TYPE = 'trajectoryReview.trial';

/** All trial pages. Trials from the tree, the overview and the queue share one panel, which saves starting a webview. */
export class TrialPages implements TrialScreens, vscode.CustomReadonlyEditorProvider, vscode.WebviewPanelSerializer {
  /** The one that was active last comes last. */
  private pages: TrialPage[] = [];

  constructor(private readonly app: App) {
    const options = { webviewOptions: { retainContextWhenHidden: true }, supportsMultipleEditorsPerDocument: true };
    app.context.subscriptions.push(
      ...[EDITOR_TYPE, ANY_JSON_EDITOR_TYPE].map((type) =>
        vscode.window.registerCustomEditorProvider(type, this, options),
      ),
      vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, this),
    );
  }

  private get showing(): TrialPage[] {
    return this.pages.filter(({ role, address }) => role !== 'inside' || address !== undefined);
  }

  get active(): TrialPage | undefined {
    return this.showing.find(({ panel }) => panel.active);
  }

  get current(): TrialPage | undefined {
    return this.active ?? this.showing.findLast(({ panel }) => panel.visible);
  }

  sync(): void {
    void vscode.commands.executeCommand('setContext', 'trajectoryReview.trialVisible', this.current !== undefined);
  }

  adopt(panel: vscode.WebviewPanel, role: TrialPage['role']): TrialPage {
    const page = new TrialPage(this.app, panel, role);
    if (role !== 'file') panel.iconPath = vscode.Uri.joinPath(this.app.context.extensionUri, 'media', 'tab.svg');
    this.pages.push(page);
    panel.onDidChangeViewState(() => {
      if (panel.active) this.pages = [...this.pages.filter((other) => other !== page), page];
      this.sync();
    });
    panel.onDidDispose(() => {
      this.pages = this.pages.filter((other) => other !== page);
      this.sync();
    });
    this.sync();
    return page;
  }

  /** A job's page has gone back from a trial to its own tabs. */
  leave(panel: vscode.WebviewPanel): void {
    for (const page of this.pages) if (page.panel === panel) page.address = undefined;
    this.sync();
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    if (uri.scheme !== 'file')
      throw new Error('Only a file on disk can be reviewed. Use "Reopen Editor With…" to see its text.');
    return { uri, dispose: () => undefined };
  }

  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    if (!bundleKind(uri.fsPath)) return this.adopt(panel, 'file').start({ path: uri.fsPath });
    // VS Code reports an error for an editor that closes while it opens.
    void vscode.commands.executeCommand('trajectoryReview.openTrial', uri).then(() => void panel.dispose());
  }

  deserializeWebviewPanel(panel: vscode.WebviewPanel, state: unknown): Promise<void> {
    const saved = savedTrialPage.safeParse(state).data;
    if (saved) this.adopt(panel, 'queue').start({ path: saved.address });
    else panel.dispose();
    return Promise.resolve();
  }

  async open(path: string, { beside, ...how }: Omit<Opening, 'path'> & { beside?: boolean } = {}): Promise<TrialPage> {
    const role = beside ? 'beside' : 'queue';
    const page = this.pages.findLast((candidate) => candidate.role === role);
    if (page) {
      reveal(page.panel);
      await page.show({ path, ...how });
      return page;
    }
    const isFirst = !this.pages.some((other) => other.role === 'queue' || other.role === 'beside');
    const closing = isFirst && closeDormantTabs(PANEL_TYPE);
    const place = beside ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const panel = vscode.window.createWebviewPanel(PANEL_TYPE, 'Trial', place, { retainContextWhenHidden: true });
    const fresh = this.adopt(panel, role);
    fresh.start({ path, ...how });
    await closing;
    return fresh;
  }
}
