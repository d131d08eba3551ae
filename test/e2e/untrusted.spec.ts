import fs from 'node:fs';
import path from 'node:path';
import { expect, OWN_WINDOW, test } from '../support/editorTest';
import { startJudge } from '../support/judgeServer';
import { heredoc, pytestLog, result, says, sh, user, writeFiles, writeTrial, atif } from '../support/runs';

test.use({ serverOptions: { trust: false } });

test(
  "scripts, links and remote images in a run do nothing, and the page's policy lets no request out",
  OWN_WINDOW,
  async ({ editor }) => {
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
  },
);

test(
  'markup in a run stays text in the summary, the list of passes and the task table',
  OWN_WINDOW,
  async ({ editor }) => {
    const markup = '<img src=x><a href=x>a</a>';
    const steps = [
      user(`Write /app/out.txt with ${markup} in it. Do not use ${markup}.`),
      sh(heredoc('/app/out.txt', markup)),
      says(`I wrote the file with ${markup} in it.`),
    ];
    const trial = (name: string, reward: number) => ({
      [`${name}/result.json`]: result(name, reward, { task_name: markup.replace('/', '') }),
      [`${name}/agent/trajectory.json`]: atif(steps),
      [`${name}/verifier/test-stdout.txt`]: reward ? undefined : pytestLog('test_out', `AssertionError: ${markup}`),
    });
    const expectText = async (...selectors: string[]) => {
      for (const selector of selectors)
        await expect(editor.view.locator(selector)).toContainText('<img src=x><a href=x>');
      await expect(editor.view.locator('body :is(a, img)')).toHaveCount(0);
    };
    await editor.open(writeFiles({ ...trial('a__AAAAAAA', 1), ...trial('a__BBBBBBB', 0) }));
    await editor.showTrials();
    await editor.openPasses();
    await expectText('.task-head h2', '.task-request', '.of-handed-in', '.of-claim');
    await editor.keys('d', 'x');
    await expectText('.instruction', '.of-handed-in .file-text');
    await editor.keys('Enter');
    await expectText('.summary-band');
    await editor.openOverview();
    await editor.tab('Tasks');
    await editor.view.locator('.task-line').click();
    await expectText('.task-line', '.cause');
  },
);

test(
  "it works in Restricted Mode, and a workspace's settings redirect nothing",
  OWN_WINDOW,
  async ({ editor, page }) => {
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
    await editor.ask('Run Model Judge');
    await expect(page.locator('.quick-input-title')).toHaveText('Which model judges?');
  },
);
