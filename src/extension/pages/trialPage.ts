import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../core/base/files/errors';
import { oneLine } from '../../core/base/text/format';
import { trialRequests, type TrialApi } from '../../protocol/messages';
import type { PageCommand } from '../../protocol/pageCommands';
import type { Stamps, Target, TrialView } from '../../protocol/views/trial';
import type { App, ShownTrial } from '../app';
import { chooseReviewDir, chooseTask, openTaskLink } from '../commands/choices';
import { runJudge } from '../commands/judge';
import { copyCase, copyReport, showReport } from '../commands/report';
import { exportReview } from '../commands/transfer';
import { openEvidenceFile } from '../documents';
import { showError } from '../messages';
import { loadPage, notify, reveal } from './page';
import { serve } from './requests';

export interface Opening {
  path: string;
  target?: Target;
  /** The queue led here. */
  inTurn?: boolean;
}

type Method = (params: unknown) => Promise<unknown>;

/** One trial page. It moves through the queue in place, also in a file's tab: keys would be lost on the way to another. */
export class TrialPage implements ShownTrial {
  hasMoved = false;
  /** The trial on screen. */
  address: string | undefined;
  /** A late save may still name a trial that the page has left, but never one that it was not given. */
  private readonly shown = new Map<string, Stamps>();
  private readEarly: Promise<TrialView> | undefined;

  /** What the page gets when it starts, as it does again in a new window. */
  private opening: Opening = { path: '' };
  /** A message that comes before the page's script is lost. */
  private hasStarted: Promise<unknown> = Promise.resolve();

  /** One that is `inside` shares the page of a job, and shows a trial only now and then. */
  constructor(
    private readonly app: App,
    readonly panel: vscode.WebviewPanel,
    readonly role: 'file' | 'queue' | 'beside' | 'inside',
  ) {
    const { backend } = app;
    serve(panel.webview, (message) => notify(panel, message), 'trial', trialRequests, this.handlers());
    const subscriptions = [
      backend.changed.event(() => role !== 'inside' && notify(panel, { type: 'changed' })),
      backend.taskChanged.event(() => notify(panel, { type: 'taskChanged' })),
      backend.themeChanged.event(() => notify(panel, { type: 'themeChanged' })),
    ];
    panel.onDidDispose(() => {
      vscode.Disposable.from(...subscriptions).dispose();
      backend.save().catch(showError);
    });
  }

  start(opening: Opening): void {
    const { webview } = this.panel;
    this.opening = opening;
    this.hasStarted = new Promise((resolve) => webview.onDidReceiveMessage(resolve));
    loadPage(webview, this.app.context.extensionUri, 'trial');
    this.readEarly = this.load(opening);
    // The page learns of a failure when it asks.
    this.readEarly.then((view) => this.summariseEarly(view)).catch(() => undefined);
  }

  async load({ path: trial, target, inTurn = this.role === 'beside' }: Opening): Promise<TrialView> {
    const view = await this.app.backend.engine.open(trial, { target, inTurn });
    this.opening = { path: view.address, inTurn: true };
    this.address = view.address;
    this.shown.set(view.address, view.stamps);
    if (this.role !== 'file' || this.hasMoved) this.panel.title = oneLine(view.title, 60);
    // Following it lists and scans the workspace, which must not hold up this trial's own scan.
    const follow = (): unknown => this.address === view.address && this.app.tree.follow(view.address, inTurn);
    if (view.scan) follow();
    else this.app.backend.engine.findings({ trial: view.address }).then(follow, follow);
    this.app.trials.sync();
    return view;
  }

  /** The page takes a while to start. If the scan ends first, the first paint has the summary. */
  private async summariseEarly({ address, target, scan }: TrialView): Promise<void> {
    if (scan) return;
    const { engine } = this.app.backend;
    await engine.findings({ trial: address });
    const view = this.readEarly && (await engine.open(address, { target, inTurn: true }));
    if (view && this.readEarly) this.readEarly = Promise.resolve(view);
  }

  async show(opening: Opening): Promise<void> {
    // A page that is still starting must not go on to ask for the trial that this one replaces.
    this.opening = opening;
    this.readEarly = undefined;
    notify(this.panel, { type: 'leaving' });
    let view: TrialView | undefined;
    try {
      view = await this.load(opening);
    } finally {
      notify(this.panel, { type: 'show', view });
    }
  }

  command(command: PageCommand): void {
    reveal(this.panel);
    void this.hasStarted.then(() => notify(this.panel, { type: 'command', command }));
  }

  private async go(params: { trial: string; direction: 1 | -1 }): Promise<TrialView | null> {
    const next = await this.app.backend.engine.next(params);
    return next === undefined ? null : this.moveTo(next);
  }

  private moveTo(trial: string): Promise<TrialView> {
    this.hasMoved = true;
    return this.load({ path: trial, inTurn: true });
  }

  private async peek(params: { trial: string }): Promise<TrialView | null> {
    const view = await this.app.backend.engine.peek(params);
    if (!view) return null;
    this.shown.set(view.address, view.stamps);
    return view;
  }

  private async openDiff(params: { trial: string; reference?: string; path: string }): Promise<void> {
    const { reference = '', agent = '', inexact } = await this.app.backend.engine.compareFile(params);
    const name = path.posix.basename(params.path);
    const sides = [reference, agent].map((text, side) =>
      this.app.documents.put(name, JSON.stringify([params, side]), text),
    );
    const titles = [params.reference === 'oracle' ? 'oracle' : 'reference', 'agent'].map((title, side) =>
      inexact[side] ? `${title} (inexact)` : title,
    );
    await vscode.commands.executeCommand('vscode.diff', ...sides, `${oneLine(name, 60)}: ${titles.join(' ↔ ')}`);
  }

  private handlers(): TrialApi {
    const { app } = this;
    const { backend, documents } = app;
    const commands = {
      export: (trial: string) => exportReview(app, path.dirname(trial)),
      overview: (trial: string) => app.jobs.open(path.dirname(trial), { tab: 'overview', from: this.panel }),
      passes: (trial: string) =>
        app.jobs.open(path.dirname(trial), { tab: 'passes', address: trial, from: this.panel }),
      judge: (trial: string) => runJudge(app, { addresses: [trial] }, { isOnScreen: true }),
      report: (trial: string) => showReport(app, trial),
      copyReport: (trial: string) => copyReport(app, trial),
      copyCase: (trial: string) => copyCase(app, trial),
      chooseReviewDir: () => chooseReviewDir(),
      chooseTask: (trial: string) => chooseTask(app, trial),
      openTaskLink: (trial: string) => openTaskLink(app, trial),
    };
    const own = {
      open: ({ movedTo }) => {
        // VS Code restores a file's tab by its file.
        const resumes = this.readEarly && this.role === 'file' && movedTo !== undefined;
        const view = resumes ? this.moveTo(movedTo) : (this.readEarly ?? this.load(this.opening));
        this.readEarly = undefined;
        return view;
      },
      reload: ({ trial }) => this.load({ path: trial, inTurn: true }),
      go: (params) => this.go(params),
      undo: async (params) => {
        const undone = await backend.engine.undo(params);
        const [first] = undone.addresses;
        if (first !== undefined && !undone.addresses.includes(params.trial))
          notify(this.panel, { type: 'show', view: await this.moveTo(first) });
        return undone;
      },
      relatives: (params) => app.tree.ensureListed().then(() => backend.engine.relatives(params)),
      regradeSource: (params) => app.tree.ensureListed().then(() => backend.engine.regradeSource(params)),
      peek: (params) => this.peek(params),
      show: async (params) => app.trials.open(await backend.engine.relatedTrial(params), { beside: params.beside }),
      highlight: ({ text, language }) => backend.highlight(text, language),
      openText: async (params) => {
        const { name, text, language } = await backend.engine.document(params);
        await documents.show(documents.put(name, JSON.stringify(params), text), language);
      },
      openFile: async (params) =>
        openEvidenceFile(await backend.engine[params.inTask ? 'taskFilePath' : 'trialFile'](params), params),
      openMedia: async (params) =>
        openEvidenceFile(
          await backend.engine.trialFile({ trial: params.trial, file: await backend.engine.mediaFile(params) }),
        ),
      openDiff: (params) => this.openDiff(params),
      copy: async ({ text }) => vscode.env.clipboard.writeText(text),
      command: async ({ name, trial }) => commands[name](trial),
    } satisfies Partial<TrialApi>;
    // Every other request is the engine's method of the same name.
    const handlers = Object.keys(trialRequests).map((name) => {
      const handle = async (params: { trial?: string }): Promise<unknown> => {
        const seen = params.trial === undefined ? undefined : this.shown.get(params.trial);
        if (params.trial !== undefined && !seen) throw new InputError('The page named a trial that it has not shown.');
        const engine: Omit<TrialApi, keyof typeof own> = backend.engine;
        return name in own
          ? (own[name as keyof typeof own] as Method)({ ...params, seen })
          : (engine[name as keyof typeof engine] as Method)({ ...params, seen });
      };
      return [name, handle];
    });
    return Object.fromEntries(handlers) as TrialApi;
  }
}
