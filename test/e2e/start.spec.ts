import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { obtainCodeServer } from '../../src/cli/editor/codeServer';
import { expect, OWN_WINDOW, test } from '../support/editorTest';
import type { Editor } from '../support/editor';
import { TRIAL, user, writeTask, writeTrial } from '../support/runs';
import { ROOT } from '../support/server';

/** Runs `open` for as long as `use` takes, as a user does until Ctrl+C. Nothing of the editor may outlive it. */
async function whileOpen(editor: Editor, home: string, args: string[], use: () => Promise<void>) {
  const { command, env } = obtainCodeServer()!;
  const child = spawn(process.execPath, [path.join(ROOT, 'dist', 'node', 'cli.mjs'), 'open', ...args], {
    env: { ...env, HOME: home, PATH: [path.dirname(command), env.PATH].join(path.delimiter) },
  });
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  try {
    await expect.poll(() => output, { timeout: 60_000 }).toContain('Ctrl+C');
    await editor.page.goto(/Open (http:\/\/127\.0\.0\.1:\S+)/.exec(output)![1]);
    await editor.page.locator('input[type=password]').fill(/Password: (\S+)/.exec(output)![1]);
    await editor.keys('Enter');
    await editor.page.locator('.monaco-workbench').waitFor();
    await editor.ready();
    await use();
  } finally {
    child.kill('SIGTERM');
  }
  const running = () => execFileSync('ps', ['-A', '-ww', '-o', 'args'], { encoding: 'utf8' });
  await expect.poll(() => running().includes(home) || (child.exitCode ?? child.signalCode) === null).toBe(false);
  await expect(fetch(/Open (\S+)/.exec(output)![1])).rejects.toThrow();
}

test.skip(Boolean(which.sync('code', { nothrow: true })), '`open` would start the desktop editor');

test(
  '`open` serves the sample behind a password, with its passes on screen and ready for keys',
  OWN_WINDOW,
  async ({ editor }) => {
    const home = editor.newFolder();
    await whileOpen(editor, home, [], async () => {
      await editor.expectPass('ledger-rounding__Gt5nR8c');
      await expect(editor.row(/^Overview/)).toBeVisible();
      await editor.keys('h');
      await editor.saved();
    });
    expect(
      fs.readdirSync(path.join(home, '.cache', 'trajectory-review', 'sample', 'jobs', 'made-up-job')),
    ).toContainEqual(expect.stringMatching(/^review\..*jsonl$/));
  },
);

test("a task that was chosen by its clone's root is still known after a restart", OWN_WINDOW, async ({ editor }) => {
  const [home, clone, trial] = [editor.newFolder(), editor.newFolder(), writeTrial([user('Sort the songs.')])];
  writeTask({}, path.join(clone, 'tasks', 'sort-songs'));
  for (const isFirst of [true, false])
    await whileOpen(editor, home, [trial], async () => {
      await editor.expectTrial(TRIAL);
      await editor.tab('Task');
      if (isFirst) {
        await editor.button("Choose the task's folder").click();
        await editor.answer(clone);
      }
      await expect(editor.view.getByRole('tabpanel')).toContainText('the folder that you chose');
    });
});
