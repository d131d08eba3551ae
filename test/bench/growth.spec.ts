/** Ten times the input may take twelve times as long. The floor of each such figure is the smaller input. */
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { removeTemporaryFolders, temporaryFolder, writeTrial } from '../support/runs';
import { longRuns, repeatAsJobs, threeJobs, trialsUnder, writeJournals } from './data';
import { withEngine } from './engine';
import { inTurns, reportAmount, reportRatio, timed } from './figures';
import { runCli, runCliForMemory, runFloor } from './processes';

const TARGET = 12;
const EVERY_JOB = { without: [] };

let trials: string[];

test.setTimeout(900_000);
test.beforeAll(() => void (trials = trialsUnder(threeJobs())));
test.afterAll(removeTemporaryFolders);

test('trials, and the task table', async () => {
  const [jobs, home] = [repeatAsJobs(trials, 10), temporaryFolder()];
  const [one] = await inTurns(3, [() => runCli(['summary', path.join(jobs, 'job-0'), '--json']).ms]);
  const ten = runCliForMemory(['summary', jobs, '--json'], home);
  reportRatio('Ten times the trials: `summary` of 4,450, and of 445', ten.ms, one, TARGET);
  reportAmount('Peak memory of that scan of 4,450 trials', ten.megabytes, 'MB', 'at most', 500);

  const floor = runFloor(jobs).ms;
  await withEngine(async (engine) => {
    const first = await timed(async () => {
      await engine.list([jobs], true);
      const { rows, unread } = await engine.tasksView(EVERY_JOB);
      expect([rows.reduce((sum, row) => sum + row.trials, 0), unread]).toEqual([4450, 4450]);
    });
    reportRatio('Task table of 10 jobs of 445: listed and shown from results alone', first, floor);
  });
  await withEngine(async (engine) => {
    await engine.list([jobs], true);
    await engine.catchUp();
    reportRatio('The same table, made anew with every log read', await timed(() => engine.tasksView(EVERY_JOB)), floor);
  }, home);
});

test('steps', async () => {
  const runOf = longRuns();
  const summarise = (steps: number) => {
    const trial = writeTrial(undefined, { 'agent/trajectory.json': runOf(steps, 0) });
    return () => runCli(['summary', trial, '--json']).ms;
  };
  const [short, long] = await inTurns(3, [summarise(500), summarise(5000)]);
  reportRatio('Ten times the steps: `summary` of 5,000, and of 500', long, short, TARGET);
});

test('reviewers', async () => {
  const jobs = [20, 200].map((reviewers) => writeJournals(path.join(repeatAsJobs(trials, 1), 'job-0'), reviewers));
  const [few, many] = await inTurns(
    3,
    jobs.map((job) => () => runCli(['score', job, '--json']).ms),
  );
  reportRatio('Ten times the reviewers of 445 trials: `score` with 200, and with 20', many, few, TARGET);
});
