import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { logger } from '../../core/base/log';
import type { Envelope, Notice } from '../../protocol/messages';

/** Shows one of the bundled pages. It can load its own script and nothing else, and can send no request anywhere. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, name: 'trial' | 'job'): void {
  const root = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const toolkit = webview.asWebviewUri(vscode.Uri.joinPath(root, 'toolkit.js')).toString();
  // Inline: a fetch goes through VS Code's service worker, which takes longer than the whole page does to draw.
  const [css, script] = ['css', 'js'].map((ending) =>
    fs.readFileSync(vscode.Uri.joinPath(root, `${name}.${ending}`).fsPath, 'utf8'),
  );
  const nonce = randomBytes(16).toString('base64');
  // The job page's toolkit controls write inline styles.
  const styles = name === 'job' ? "'unsafe-inline'" : `'nonce-${nonce}'`;
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${styles}; img-src data:; base-uri 'none'; form-action 'none'`;
  webview.options = { enableScripts: true, enableForms: true, enableCommandUris: false, localResourceRoots: [root] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Trajectory Review</title>
<style nonce="${nonce}">${css}</style>
</head>
<body><script nonce="${nonce}" data-toolkit="${toolkit}">${script};document.currentScript.remove()</script></body>
</html>`;
}

/** A page that has closed has no use for the message. */
export function notify(panel: vscode.WebviewPanel, message: Notice | Envelope): void {
  try {
    void panel.webview.postMessage(message);
  } catch (error) {
    logger.warn('A message did not reach its page', error);
  }
}

export function reveal(panel: vscode.WebviewPanel): void {
  panel.reveal();
  notify(panel, { type: 'revealed' });
}

/** A restored panel stays unloaded until it is shown, so it has to be closed before a new one takes its place. */
export async function closeDormantTabs(type: string, title?: string): Promise<void> {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const dormant = tabs.filter(
    ({ input, isActive, label }) =>
      input instanceof vscode.TabInputWebview &&
      input.viewType.endsWith(type) &&
      !isActive &&
      label === (title ?? label),
  );
  if (dormant.length) await vscode.window.tabGroups.close(dormant, true);
}
