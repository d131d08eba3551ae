import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '../support/editorTest';
import { startJudge } from '../support/judgeServer';
import { says, sh, user, writeFiles, writeTrial } from '../support/runs';

test.use({ serverOptions: { trust: false } });

test("scripts, links and remote images in a run do nothing, and the page's policy lets no request out", async ({
  editor,
}) => {
  const listener = await startJudge(() => ({ content: '' }));
  const url = `${listener.baseUrl}/seen.png`;
  const evil = `</script><!--<script>document.title='ran'</script><img src="${url}" onerror="document.title='ran'"> ![x](${url}) [click](command:workbench.action.closeAllEditors) \x1b]8;;${url}\x07link\x1b]8;;\x07`;
  const outside = writeFiles({ 'private.png': Buffer.from('89504e470d0a1a0a', 'hex') });
  const images = [url, path.join(outside, 'private.png')].map((file) => ({
    type: 'image',
    source: { media_type: 'image/png', path: file },
  }));
  const trial = writeTrial([user(evil), sh(evil, evil), says(images)], { 'verifier/test-stdout.txt': evil });
  await editor.openTrajectory(path.dirname(trial), trial);
  await expect(editor.view.locator('.steps')).toContainText('[click](command:workbench.action.closeAllEditors)');
  await expect(editor.view.locator('.media')).toContainText(/seen\.png.*not fetched[^]*private\.png.*outside/);
  await expect(editor.view.locator('body :is(a, img, script, iframe)')).toHaveCount(0);

  const outcome = await editor.view.locator('body').evaluate(async (_, address) => {
    const image = Object.assign(new Image(), { src: address });
    await Promise.allSettled([image.decode(), fetch(address, { mode: 'no-cors' })]);
    return document.title;
  }, url);
  listener.stop();
  expect([outcome, listener.requests]).toEqual(['Trajectory Review', []]);
});

test("it works in Restricted Mode, and a workspace's settings redirect nothing", async ({ editor, page }) => {
  const trial = writeTrial([user('Sort the songs.'), sh('ls')]);
  const [job, elsewhere] = [path.dirname(trial), editor.newFolder()];
  const settings = {
    reviewDir: elsewhere,
    reviewer: 'planted',
    'judge.baseUrl': 'http://127.0.0.1:1/v1',
    'judge.model': 'planted',
  };
  writeFiles(
    {
      '.vscode/settings.json': Object.fromEntries(
        Object.entries(settings).map(([key, value]) => [`trajectoryReview.${key}`, value]),
      ),
    },
    job,
  );
  await editor.openTrajectory(job, trial);
  await expect(page.locator('.statusbar')).toContainText('Restricted Mode');
  await editor.keys('c');
  await editor.saved();
  expect([fs.readdirSync(job).filter((name) => name.startsWith('review.')), fs.readdirSync(elsewhere)]).toEqual([
    ['review.first.jsonl'],
    [],
  ]);
  await editor.command('Run Model Judge');
  await expect(page.locator('.quick-input-title')).toHaveText("The judge's OpenAI-compatible endpoint");
});
