import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Editor } from '../support/editor';
import { expect, test } from '../support/editorTest';
import { cli } from '../support/runs';
import { THEMES } from '../support/server';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const FAILED = 'fleet-report__Lm2xV6e';

/** What axe finds serious in the page, and whether anything sticks out of it sideways. */
async function faults(editor: Editor) {
  await expect(editor.view.locator('.loading')).toHaveCount(0);
  const frame = (await (await editor.view.locator('body').elementHandle())!.ownerFrame())!;
  await frame.evaluate(`window.axe || (() => { ${AXE} })()`);
  return frame.evaluate(async () => {
    const { violations } = await (window as any).axe.run({ resultTypes: ['violations'] });
    const serious = violations.filter(({ impact }: any) => impact === 'serious' || impact === 'critical');
    return [
      ...serious.flatMap(({ id, nodes }: any) =>
        nodes.map((node: any) => `${id}: ${node.target} ${node.any[0]?.message ?? ''}`),
      ),
      ...(document.body.scrollWidth > window.innerWidth ? ['wider than the editor'] : []),
    ];
  });
}

for (const [index, theme] of THEMES.entries()) {
  const isNarrow = index % 2 === 1;
  test(`every tab is accessible in ${theme}, ${isNarrow ? 'narrow' : 'wide'}`, async ({ editor, page, server }) => {
    const { job } = editor.copySample();
    cli('mark', path.join(job, FAILED), 'clean', '--reviewer', 'first', '--steps', '2');
    cli('mark', path.join(job, FAILED), 'uncertain', '--reviewer', 'second', '--reason', 'Not sure.');
    server.configure({ 'workbench.colorTheme': theme });
    if (isNarrow) await page.setViewportSize({ width: 730, height: 900 });
    await editor.open(job);
    await editor.showTrials();
    const check = async (screen: string) => expect.soft(await faults(editor), screen).toEqual([]);
    const checkTabs = async () => {
      for (const tab of await editor.view.getByRole('tab').all()) {
        await tab.click();
        await check(await tab.innerText());
      }
    };
    await editor.openTrial(FAILED);
    await editor.button(/^Report$/).click();
    await checkTabs();
    await editor.keys('o', 'd', '/');
    await editor.view.locator('.file-text').waitFor();
    await check("outline, find and the summary's file");
    await editor.keys('Escape', '?');
    await check('keys');
    await editor.keys('Escape');
    await editor.openOverview();
    await checkTabs();
    await editor.tab('Passes');
    await editor.expectBrief('ledger-rounding__Gt5nR8c');
    await editor.keys('h', 'k', 'd', 'x');
    await expect(editor.view.locator('.file-text')).toHaveCount(2);
    await check('a decided pass, with its file and instruction');
    await editor.tab('Tasks');
    await editor.button(/^log-digest/).click();
    await editor.button('Report as a bug').click();
    await check('a task, with the form for a report');
  });
}
