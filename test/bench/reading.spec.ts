/** How much a reviewer has to read to vouch for the passes of real runs. */
import path from 'node:path';
import { test, type Page } from '@playwright/test';
import { buildSync } from 'esbuild';
import { usedIcons } from '../../scripts/icons.mjs';
import type { PassesView } from '../../src/protocol/views/passes';
import { corpus } from '../support/corpus';
import { removeTemporaryFolders, temporaryFolder } from '../support/runs';
import { ROOT } from '../support/server';
import { listsOfPasses, withEngine } from './engine';
import { median, reportAmount } from './figures';
import { runCli } from './processes';

const countWords = (text: string) => text.split(/\s+/).filter((word) => /[\p{L}\d]/u.test(word)).length;

async function loadComponents(page: Page) {
  const { outputFiles } = buildSync({
    entryPoints: [path.join(import.meta.dirname, 'wholeList.tsx')],
    ...{ bundle: true, write: false, jsx: 'automatic', jsxImportSource: 'preact' },
    define: { ICON_SHAPES: JSON.stringify(usedIcons()) },
  });
  await page.addStyleTag({ path: path.join(ROOT, 'dist', 'webview', 'job.css') });
  await page.addScriptTag({ content: `const acquireVsCodeApi = () => ({});\n${outputFiles[0].text}` });
}

/** A pass without steps has next to nothing to read, and would flatter the figures. */
async function passesWithSteps(folder: string, home: string) {
  return withEngine(async (engine) => {
    await engine.list([folder], true);
    await engine.catchUp();
    const lists = (await listsOfPasses(engine)).map((json): PassesView => JSON.parse(json));
    for (const list of lists) {
      for (const group of list.groups) {
        const opened = await Promise.all(group.rows.map(({ trial }) => engine.open(trial.address, {})));
        group.rows = group.rows.filter((_, index) => opened[index].stepCount > 0);
      }
      list.groups = list.groups.filter(({ rows }) => rows.length);
    }
    return lists;
  }, home);
}

test.skip(!process.env.CORPUS, 'Made-up runs say nothing about reading.');
test.afterAll(removeTemporaryFolders);

for (const name of ['three-jobs', 'runs']) {
  test(`reading the passes of ${name}`, async ({ page }) => {
    const home = temporaryFolder();
    const lists = await passesWithSteps(corpus(name), home);
    await loadComponents(page);
    let words = 0;
    for (const list of lists)
      words += countWords(await page.evaluate((view) => (window as any).drawPasses(view), list));

    const listed = new Set(
      lists.flatMap(({ groups }) => groups.flatMap(({ rows }) => rows.map(({ trial }) => trial.address))),
    );
    const passes: any[] = JSON.parse(runCli(['summary', corpus(name), '--json'], home).stdout).filter((row: any) =>
      listed.has(row.path),
    );
    const share = (holds: (pass: any) => boolean) => (100 * passes.filter(holds).length) / passes.length;
    const hasDeliverable = share(({ deliverables }) => deliverables.some(({ step }: any) => step !== null));
    const hasNamedOne = share(({ deliverables }) =>
      deliverables.some(({ step, named }: any) => named && step !== null),
    );
    const standsOut = share(({ stands_out: reasons }) => reasons.length > 0);
    const textWords = median(passes.map(({ text }) => countWords(text)));
    reportAmount(`${name}, ${listed.size} passes: the list, for each`, words / listed.size, 'words', 'at most', 60);
    reportAmount(`${name}: a summary's \`text\`, median`, textWords, 'words', 'at most', 60);
    reportAmount(`${name}: passes with a deliverable and its step`, hasDeliverable, '%', 'at least', 85);
    reportAmount(`${name}: the same, counting only files that the instruction names`, hasNamedOne, '%', 'at least', 85);
    reportAmount(`${name}: passes that stand out`, standsOut, '%', 'at most', 15);
  });
}
