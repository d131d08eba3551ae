/** Work on every trial, against a process that only reads the same files. */
import { expect, test } from '@playwright/test';
import { removeTemporaryFolders, temporaryFolder } from '../support/runs';
import { allRuns } from './data';
import { listsOfPasses, withEngine } from './engine';
import { inTurns, reportRatio, timed } from './figures';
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
  reportRatio('`signals`', signals, read, 6);
  reportRatio('`summary`', summary, read, 6);
  reportRatio('The lists of passes again, in a new window', again, read, 0.5);

  await withEngine(async (engine) => {
    await engine.list([runs], true);
    await engine.catchUp();
    await listsOfPasses(engine);
    const [reread, shown] = await inTurns(3, [floor, () => timed(() => listsOfPasses(engine))]);
    reportRatio('The lists of passes again, in the same window', shown, reread, 0.5);
  }, home);
});
