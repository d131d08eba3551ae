/** The packaged extension in real VS Code. Times run from the key's event to the frame that shows its result. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createVSIX } from '@vscode/vsce';
import type { Editor } from '../support/editor';
import { test } from '../support/editorTest';
import { result, writeFiles } from '../support/runs';
import { longRuns, oneJob, threeJobs } from './data';
import { inTurns, median, percentile, reportRatio } from './figures';
import { runFloor } from './processes';
import { Stopwatch } from './stopwatch';

const FLOOR = path.join(os.tmpdir(), 'trajectory-review-floor.vsix');
const SIZES = [100, 1000, 5000];
const ROUNDS = 5;

test.use({ serverOptions: { extraExtensions: [FLOOR] } });
test.setTimeout(600_000);
test.beforeAll(() =>
  createVSIX({
    cwd: path.join(import.meta.dirname, 'floor'),
    packagePath: FLOOR,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  }),
);
test.afterAll(() => fs.rmSync(FLOOR));

/** What is left of one opening's work must not slow the next, least of all a floor's. It gives up after 3 seconds. */
async function machineAtRest() {
  const busyMs = () => os.cpus().reduce((sum, { times }) => sum + times.user + times.sys, 0);
  for (let tries = 0; tries < 10; tries++) {
    const before = busyMs();
    await setTimeout(300);
    if (busyMs() - before < 100) return;
  }
}

/** Opens the next of the files at each call, so that none is opened from memory or from a cache. */
const opener = (editor: Editor, stopwatch: Stopwatch, files: string[]) => async () => {
  await editor.command('View: Close All Editors');
  await editor.findFile(files.shift()!);
  await machineAtRest();
  return stopwatch.press('Enter');
};

/** A file for each round and one before them. All lie equally deep, because the explorer unfolds their folders. */
function writeRounds(workspace: string, name: string, file: string, contentOf: (round: number) => unknown) {
  return Array.from({ length: ROUNDS + 1 }, (_, round) => {
    const trial = `${name}__${round}`;
    const files = { 'result.json': result(trial, 1), [`agent/${file}`]: contentOf(round) };
    return path.join(writeFiles(files, path.join(workspace, `job-${name}-${round}`, trial)), 'agent', file);
  });
}

const writeFloors = (workspace: string) => writeRounds(workspace, 'floor', 'a.empty', () => '');

/** A window's first webviews wait for VS Code's service worker, once for seconds. Neither side should pay for that. */
async function startWebviews(editor: Editor, stopwatch: Stopwatch) {
  await inTurns(ROUNDS, [opener(editor, stopwatch, writeFloors(editor.newFolder()))]);
}

test('opening', async ({ editor, page }) => {
  const [workspace, runOf] = [editor.newFolder(), longRuns()];
  const runs = SIZES.map((steps) =>
    writeRounds(workspace, `steps-${steps}`, 'trajectory.json', (round) => runOf(steps, round)),
  );
  const stopwatch = await Stopwatch.attach(page);
  const openers = [writeFloors(workspace), ...runs].map((files) => opener(editor, stopwatch, files));
  await editor.open(workspace);
  await startWebviews(editor, stopwatch);
  const first = await openers[1]();
  const [floor, ...opens] = await inTurns(ROUNDS, openers);
  const [firstSteps, ...toSteps] = stopwatch.toSteps;
  for (const [index, steps] of SIZES.entries()) {
    const [size, target] = [steps.toLocaleString('en'), steps < 5000 ? 1.3 : 1.6];
    const own = median(toSteps.filter((_, at) => at % SIZES.length === index));
    reportRatio(`Open a trial of ${size} steps, to its steps and verdict keys`, own, floor, target);
    reportRatio('The same, to its brief', opens[index], floor, target);
  }
  reportRatio("A window's first trial, of 100 steps, to its steps and verdict keys", firstSteps, floor, 2.5);
  reportRatio('The same, to its brief', first, floor, 2.5);
});

test('the next trial', async ({ editor, page }) => {
  const workspace = editor.newFolder();
  const stopwatch = await Stopwatch.attach(page);
  const openFloor = opener(editor, stopwatch, writeFloors(editor.newFolder()));
  fs.renameSync(threeJobs(), path.join(workspace, 'jobs'));
  await editor.open(workspace);
  await startWebviews(editor, stopwatch);
  const [floor] = await inTurns(ROUNDS, [openFloor]);

  await editor.showTrials();
  await editor.openOverview();
  await editor.tab('Passes');
  await editor.view.locator('.pass-name').first().click();
  const briefs: number[] = [];
  while (briefs.length < 55) {
    await setTimeout(250);
    briefs.push(await stopwatch.press('j'));
  }
  reportRatio('Next brief in the list, 95th percentile', percentile(briefs, 0.95), floor);
  await editor.keys(...Array(55).fill('k'), 'Enter');
  await editor.step.waitFor();
  const times: number[] = [];
  while (times.length < 100) {
    await setTimeout(250);
    times.push(await stopwatch.press(']'));
  }
  reportRatio('Next trial with its brief, 95th percentile', percentile(times, 0.95), floor, 0.25);
});

/** Runs in every webview's outer frame from its start, because a test's own look into a new frame comes up to half a second late. */
function timeRows() {
  if (!location.pathname.endsWith('/index.html')) return;
  const all = (selector: string) => [
    ...(document.querySelector<HTMLIFrameElement>('#active-frame')?.contentDocument?.querySelectorAll(selector) ?? []),
  ];
  const when = async (holds: () => boolean) => {
    while (!holds()) await new Promise((resolve) => setTimeout(resolve, 15));
    await new Promise(requestAnimationFrame);
    return Date.now();
  };
  const inView = () => all('.pass-row').filter((row) => row.getBoundingClientRect().top < innerHeight);
  const isUsable = () => inView().length > 0 && inView().every((row) => !row.textContent.includes('Not read yet'));
  (window as any).rowTimes = when(isUsable).then(async (first) => [first, await when(() => !all('.unread').length)]);
}

/** In a new window: from the command to the first screen of passes with their facts, and to the last pass with its. */
async function timePasses(editor: Editor, job: string) {
  await editor.open(job);
  await editor.quickOpen('>Trajectory Review: Show the List of Passes');
  await editor.page.locator('.quick-input-list .monaco-list-row').first().waitFor();
  await machineAtRest();
  const start = Date.now();
  await editor.keys('Enter');
  const times: number[] = await editor.page
    .frameLocator('iframe.webview')
    .locator('#active-frame')
    .evaluate(() => (window as any).rowTimes);
  await editor.showTrials();
  await editor.command('View: Close All Editors');
  await editor.command('View: Show Explorer');
  return times.map((time) => time - start);
}

test('the list of passes', async ({ editor, server }) => {
  const job = oneJob();
  await editor.page.addInitScript(timeRows);
  const rounds: number[][] = [];
  while (rounds.length < 3) {
    fs.rmSync(path.join(server.home, '.cache', 'trajectory-review'), { recursive: true, force: true });
    await machineAtRest();
    const floor = median([0, 1, 2].map(() => runFloor(job).ms));
    rounds.push([floor, ...(await timePasses(editor, job)), (await timePasses(editor, job))[1]]);
  }
  const [floor, first, every, again] = rounds[0].map((_, column) => median(rounds.map((round) => round[column])));
  reportRatio('A job of 445, nothing cached: the first screen of passes is usable', first, floor, 3);
  reportRatio('The same: every pass is', every, floor, 8);
  reportRatio('The same job in a new window, from the command to the whole list', again, floor, 1);
});
