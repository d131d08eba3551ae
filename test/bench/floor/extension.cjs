const fs = require('node:fs');
const path = require('node:path');
const vscode = require('vscode');

/** Answers a `probe.ask` in the workspace with the timer's gaps since the last one, and the memory in use. */
function watchHost(folder) {
  let [last, gaps] = [Date.now(), []];
  setInterval(() => {
    if (Date.now() - last > 10) gaps.push([last, Date.now()]);
    last = Date.now();
  }, 5);
  setInterval(() => {
    if (!fs.existsSync(path.join(folder, 'probe.ask'))) return;
    fs.writeFileSync(path.join(folder, 'probe.answer'), JSON.stringify({ gaps, memory: process.memoryUsage.rss() }));
    fs.rmSync(path.join(folder, 'probe.ask'));
    [last, gaps] = [Date.now(), []];
  }, 200);
}

exports.activate = () => {
  const folder = vscode.workspace.workspaceFolders[0].uri.fsPath;
  if (fs.existsSync(path.join(folder, 'probe.ask'))) watchHost(folder);
  vscode.window.registerCustomEditorProvider('floor.empty', {
    openCustomDocument: (uri) => ({ uri, dispose() {} }),
    resolveCustomEditor(_, { webview }) {
      webview.options = { enableScripts: true };
      webview.html = '<!DOCTYPE html><body><p class="step-title">Nothing</p></body>';
    },
  });
};
