import path from 'node:path';
import * as vscode from 'vscode';
import { oneLine } from '../../core/base/text/format';
import { NO_FILTER } from '../../core/review/queue';
import { jobRequests, savedJobPage, type JobApi, type JobTab, type Notice } from '../../protocol/messages';
import type { App, JobScreens } from '../app';
import { runJudge } from '../commands/judge';
import { copyCase, showReport } from '../commands/report';
import { exportReview, importReview } from '../commands/transfer';
import { inform, showError } from '../messages';
import { closeDormantTabs, loadPage, notify, reveal } from './page';
import { serve } from './requests';
import type { TrialPage } from './trialPage';
import type { TrialPages } from './trialPages';

const PANEL_TYPE = 'trajectoryReview.job';

const titleOf = (job: string): string => `Overview: ${oneLine(job, 60)}`;

function handlersFor(app: App, folder: string, panel: vscode.WebviewPanel, inside: TrialPage): JobApi {
  const { backend, trials, tree } = app;
  const review = async (): Promise<void> => {
    const first = await backend.engine.firstInQueue(folder);
    if (first) await trials.open(first);
    else void inform('This job has no trials.');
  };
  const commands = {
    review: async () => {
      // Search hits or a sample are a filter that the reviewer did not set, and is done with.
      await backend.engine.setFilter({ ...(await backend.engine.filter()), subset: undefined });
      await review();
    },
    export: () => exportReview(app, folder),
    exportPackage: () => exportReview(app, folder, 'package'),
    exportPilot: () => exportReview(app, folder, 'pilot'),
    import: () => importReview(app, folder),
    judge: () => runJudge(app, { folder }),
    addFolder: () => tree.addFolder(),
  };
  return {
    job: async () => {
      const { name, json } = await backend.engine.job(folder);
      if (!inside.address) panel.title = titleOf(name);
      return json;
    },
    passes: ({ group, inView }) => backend.engine.passesJson(folder, group, inView),
    instruction: async ({ trial }) => backend.engine.instruction({ trial: await backend.engine.listedTrial(trial) }),
    briefs: ({ wanted }) => backend.engine.briefs(wanted),
    wholeText: async (params) =>
      backend.engine.wholeText({ ...params, trial: await backend.engine.listedTrial(params.trial) }),
    explainPass: (params) => backend.engine.explainPass(params),
    highlight: ({ text, language }) => backend.highlight(text, language),
    markPasses: async (params) => (await backend.engine.markTrials(params)).names.length,
    undo: () => backend.engine.undoLast(),
    tasks: (choice) => tree.ensureListed().then(() => backend.engine.tasksView(choice)),
    taskDetail: (choice) => backend.engine.taskDetail({ ...choice, jobFolder: folder }),
    fileBug: (choice) => backend.engine.fileBug({ ...choice, jobFolder: folder }),
    showReport: async ({ trial }) => showReport(app, await backend.engine.listedTrial(trial)),
    exportTasks: async (choice) => {
      const file = await vscode.window.showSaveDialog({
        title: 'Export the task table',
        defaultUri: vscode.Uri.file(path.join(path.dirname(folder), 'tasks.csv')),
      });
      if (file)
        await backend.engine.exportTasks(choice, file.fsPath).then(() => void inform(`Exported ${file.fsPath}`));
    },
    checks: ({ group }) => backend.engine.checks(folder, group),
    regrades: () => tree.ensureListed().then(() => backend.engine.regrades(folder)),
    rivals: ({ group }) => backend.engine.rivals(folder, group),
    pickRewardKey: ({ key }) => backend.engine.pickRewardKey(folder, key),
    search: (query) => backend.engine.search(folder, query),
    cancelSearch: () => backend.engine.cancelSearch(folder),
    openTrial: async ({ address, target }) => trials.open(await backend.engine.listedTrial(address), { target }),
    enterTrial: async ({ address, target }) => inside.load({ path: await backend.engine.listedTrial(address), target }),
    queueTrials: (subset) => backend.engine.setFilter({ ...NO_FILTER, subset }).then(review),
    drawSample: ({ size }) => backend.engine.drawSample(folder, size),
    copyCase: async ({ trial }) => copyCase(app, await backend.engine.listedTrial(trial)),
    command: ({ name }) => commands[name](),
  };
}

/** One overview page for each job. */
export class JobPages implements JobScreens, vscode.WebviewPanelSerializer {
  private readonly panels = new Map<string, vscode.WebviewPanel>();
  /** Pages that have not spoken yet, with what each is to show. A message that comes before its script is lost. */
  private readonly loading = new WeakMap<vscode.WebviewPanel, Notice | undefined>();

  constructor(
    private readonly app: App,
    private readonly trials: TrialPages,
  ) {
    app.context.subscriptions.push(vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, this));
  }

  get activeFolder(): string | undefined {
    return [...this.panels].find(([, panel]) => panel.active)?.[0];
  }

  private adopt(panel: vscode.WebviewPanel, folder: string): vscode.WebviewPanel {
    const { backend, context, tree } = this.app;
    const handlers = handlersFor(this.app, folder, panel, this.trials.adopt(panel, 'inside'));
    loadPage(panel.webview, context.extensionUri, 'job');
    this.loading.set(panel, undefined);
    const subscriptions = [
      panel.webview.onDidReceiveMessage(() => {
        const held = this.loading.get(panel);
        this.loading.delete(panel);
        if (held) notify(panel, held);
      }),
      // A hidden page catches up when it is shown, not at every verdict.
      backend.changed.event(() => panel.visible && notify(panel, { type: 'changed' })),
      panel.onDidChangeViewState(() => panel.visible && notify(panel, { type: 'changed' })),
      backend.searchUpdate.event(
        ({ jobFolder, update }) => jobFolder === folder && notify(panel, { type: 'searchUpdate', update }),
      ),
    ];
    serve(panel.webview, (message) => notify(panel, message), 'job', jobRequests, handlers);
    panel.onDidDispose(() => {
      vscode.Disposable.from(...subscriptions).dispose();
      this.panels.delete(folder);
      void backend.engine.cancelSearch(folder);
    });
    this.panels.set(folder, panel);
    void tree.ensureListed();
    return panel;
  }

  deserializeWebviewPanel(panel: vscode.WebviewPanel, state: unknown): Promise<void> {
    const saved = savedJobPage.safeParse(state).data;
    if (saved && !this.panels.has(saved.folder)) this.adopt(panel, saved.folder);
    else panel.dispose();
    return Promise.resolve();
  }

  open(
    folder: string,
    { tab, address, from }: { tab?: JobTab; address?: string; from?: vscode.WebviewPanel } = {},
  ): void {
    if (tab === 'passes') this.app.backend.engine.expectPasses(folder).catch(showError);
    const title = titleOf(path.basename(folder));
    const isLoaded = [...this.panels].some(([other, page]) => other === folder || page.title === title);
    if (!isLoaded) closeDormantTabs(PANEL_TYPE, title).catch(showError);
    const panel =
      this.panels.get(folder) ??
      this.adopt(
        vscode.window.createWebviewPanel(PANEL_TYPE, title, vscode.ViewColumn.Active, {
          retainContextWhenHidden: true,
        }),
        folder,
      );
    // Handing a page the focus that it has would lose keys.
    if (panel !== from) reveal(panel);
    if (!tab) return;
    this.trials.leave(panel);
    const notice: Notice = { type: 'showTab', tab, address };
    if (this.loading.has(panel)) this.loading.set(panel, notice);
    else notify(panel, notice);
  }
}
