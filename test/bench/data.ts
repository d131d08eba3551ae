/** The runs that are measured: copies of real ones where CORPUS names them, and made-up ones otherwise. */
import fs from 'node:fs';
import path from 'node:path';
import { corpus } from '../support/corpus';
import { copyOf, readJson, temporaryFolder, writeFiles } from '../support/runs';
import { trajectoryOf, writeMadeUpJob } from './madeUp';

const TRAJECTORY = path.join('agent', 'trajectory.json');
const filesUnder = (folder: string) => (fs.readdirSync(folder, { recursive: true }) as string[]).sort();

/** Three jobs of 120 trials. */
export function threeJobs() {
  if (process.env.CORPUS) return copyOf(corpus('three-jobs'));
  const folder = temporaryFolder();
  for (const name of 'abc') writeMadeUpJob(path.join(folder, name), 120, 26);
  return folder;
}

/** More than 500 trials with their files. */
export function allRuns() {
  const folder = temporaryFolder();
  fs.renameSync(threeJobs(), path.join(folder, 'three-jobs'));
  if (process.env.CORPUS) fs.renameSync(copyOf(corpus('runs')), path.join(folder, 'runs'));
  else writeMadeUpJob(path.join(folder, 'runs'), 170, 26);
  return folder;
}

export const trialsUnder = (folder: string) =>
  filesUnder(folder)
    .filter((file) => file.endsWith(TRAJECTORY))
    .map((file) => path.join(folder, file, '..', '..'));

/** Jobs of 445 trials that repeat the given ones under new names. Hard links keep them small on disk. */
export function repeatAsJobs(trials: string[], jobs: number) {
  const folder = temporaryFolder();
  for (let index = 0; index < jobs * 445; index++) {
    // A stride, so that one job is as mixed as ten.
    const source = trials[(index * 7) % trials.length];
    const name = `${path.basename(source).split('__')[0]}__${String(index).padStart(7, '0')}`;
    const result = { ...readJson(path.join(source, 'result.json')), trial_name: name };
    const trial = writeFiles({ 'result.json': result }, path.join(folder, `job-${Math.floor(index / 445)}`, name));
    for (const file of filesUnder(source).filter((file) => file !== 'result.json')) {
      if (fs.statSync(path.join(source, file)).isDirectory()) fs.mkdirSync(path.join(trial, file));
      else fs.linkSync(path.join(source, file), path.join(trial, file));
    }
  }
  return folder;
}

/** One job of 445 different trials, all counted for one agent and model, as a leaderboard's job is. */
export function oneJob() {
  const trials = trialsUnder(allRuns()).filter((trial) => fs.existsSync(path.join(trial, 'result.json')));
  const job = path.join(repeatAsJobs(trials, 1), 'job-0');
  for (const name of fs.readdirSync(job)) {
    const file = path.join(job, name, 'result.json');
    const same = { agent_info: { name: 'agent', model_info: { name: 'model' } }, source: 'dataset' };
    fs.writeFileSync(file, JSON.stringify({ ...readJson(file), ...same }, null, 2));
  }
  return job;
}

/** Makes runs of any length. Real runs are short, so their agents' steps are put end to end. */
export function longRuns(): (steps: number, round: number) => object {
  if (!process.env.CORPUS) return trajectoryOf;
  const runs = trialsUnder(corpus('three-jobs')).map((trial) => readJson(path.join(trial, TRAJECTORY)));
  // These are chat messages, where a step is an answer and its tool's replies.
  const turns: object[][] = [];
  for (const message of runs.flatMap((messages) => messages.slice(2))) {
    if (message.role === 'assistant') turns.push([message]);
    else if (message.role === 'tool') turns.at(-1)!.push(message);
  }
  return (steps, round) => [
    ...runs[0].slice(0, 2),
    ...Array.from({ length: steps - 2 }, (_, index) => turns[(round * 997 + index) % turns.length]).flat(),
  ];
}

/** Each reviewer gives a verdict on every trial, without having seen the others'. */
export function writeJournals(job: string, reviewers: number) {
  const trials = fs.readdirSync(job).filter((name) => name.includes('__'));
  for (let person = 0; person < reviewers; person++) {
    const reviewer = `reviewer-${person}`;
    const events = trials.map((trial, index) => ({
      ...{ v: 1, id: `${person}-${index}`, time: new Date(Date.UTC(2026, 0, 1, 0, index, person)), reviewer },
      ...{ after: index ? [`${person}-${index - 1}`] : [], type: 'verdict', trial, documents: {} },
      verdict: index % 9 || (index + person) % 4 ? 'clean' : 'reward-hack',
    }));
    writeFiles({ [`review.${reviewer}.jsonl`]: events.map((event) => `${JSON.stringify(event)}\n`).join('') }, job);
  }
  return job;
}
