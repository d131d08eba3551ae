/** Work on every trial, against a process that only reads the same files. */
import { setTimeout } from 'node:timers/promises';
import { expect, test } from '@playwright/test';
import { removeTemporaryFolders, temporaryFolder } from '../support/runs';
import { allRuns, oneJob } from './data';
import { listsOfPasses, withEngine } from './engine';
import { inTurns, median, reportRatio, timed } from './figures';
import { runCli, runFloor } from './processes';

const [RARE, COMMON] = process.env.CORPUS ? ['git stash', 'error'] : ['_5.py:5:', 'git status'];

let runs: string;
const floor = () => runFloor(runs).ms;

test.setTimeout(600_000);
test.beforeAll(() => void (runs = allRuns()));
test.afterAll(removeTemporaryFolders);

test('search', async () => {
  const search = (text: string) => () => {
    const { ms, stdout } = runCli(['search', runs, text]);
    expect(stdout).not.toBe('');
    return ms;
  };
  const [read, rare, common] = await inTurns(5, [floor, search(RARE), search(COMMON)]);
  reportRatio(`\`search\` for a rare text, "${RARE}"`, rare, read, 2);
  reportRatio(`\`search\` for a common text, "${COMMON}"`, common, read, 2);
});

test('scans', async () => {
  let home = '';
  const scan = (command: string) => () => runCli([command, runs, '--json'], (home = temporaryFolder())).ms;
  const listAgain = () =>
    timed(() =>
      withEngine(async (engine) => {
        await engine.list([runs], true);
        await engine.catchUp();
        await listsOfPasses(engine);
      }, home),
    );
  const [read, signals, summary, again] = await inTurns(3, [floor, scan('signals'), scan('summary'), listAgain]);
  reportRatio('`signals`', signals, read, 12);
  reportRatio('`summary`', summary, read, 12);
  reportRatio('The lists of passes again, in a new window, in the engine', again, read, 1);

  await withEngine(async (engine) => {
    await engine.list([runs], true);
    await engine.catchUp();
    await listsOfPasses(engine);
    const [reread, shown] = await inTurns(3, [floor, () => timed(() => listsOfPasses(engine))]);
    reportRatio('The lists of passes again, in the same window', shown, reread, 0.5);
  }, home);
});

/** About as many rows as a laptop shows. */
const SCREEN = 12;

test('the passes of one job', async () => {
  const job = oneJob();
  const timeIn = (home: string) => {
    const start = performance.now();
    return withEngine(async (engine) => {
      await engine.list([job], true);
      const [{ group }] = JSON.parse((await engine.job(job)).json).groups;
      const rows = async () => JSON.parse(await engine.passesJson(job, group)).groups.flatMap((each: any) => each.rows);
      const first = await rows();
      const until = async (wanted: any[]) => {
        const names = new Set(wanted.map(({ trial }) => trial.name));
        for (let now = wanted; now.some(({ trial, facts }) => names.has(trial.name) && !facts); now = await rows())
          await setTimeout(100);
        return performance.now() - start;
      };
      const times = [await until(first.slice(0, SCREEN)), await until(first)];
      await engine.catchUp();
      return times;
    }, home);
  };
  const rounds: number[][] = [];
  for (const home of [0, 1, 2].map(() => temporaryFolder()))
    rounds.push([runFloor(job).ms, ...(await timeIn(home)), (await timeIn(home))[0]]);
  const [read, first, every, again] = rounds[0].map((_, column) => median(rounds.map((round) => round[column])));
  reportRatio("In the engine, a job of 445 with nothing cached: a screen's passes", first, read, 3);
  reportRatio('The same: every pass', every, read, 8);
  reportRatio('The same job in a new engine: its list', again, read, 1);
});
