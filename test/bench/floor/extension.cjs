const fs = require('node:fs');
const path = require('node:path');
const vscode = require('vscode');

function now() {
  const { user, system } = process.threadCpuUsage();
  return { time: performance.now(), work: (user + system) / 1000 };
}

/**
 * Answers a `probe.ask` in the workspace with the memory in use and, since the last one, the longest gap between two
 * ticks and the most processor time in one gap. A gap also counts the time for which the machine ran something else.
 */
function watchHost(folder) {
  let [last, longest, busiest] = [now(), 0, 0];
  setInterval(() => {
    const tick = now();
    [longest, busiest] = [Math.max(longest, tick.time - last.time), Math.max(busiest, tick.work - last.work)];
    last = tick;
  }, 5);
  setInterval(() => {
    if (!fs.existsSync(path.join(folder, 'probe.ask'))) return;
    const answer = { longest, busiest, memory: process.memoryUsage.rss() };
    fs.writeFileSync(path.join(folder, 'probe.answer'), JSON.stringify(answer));
    fs.rmSync(path.join(folder, 'probe.ask'));
    [last, longest, busiest] = [now(), 0, 0];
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
