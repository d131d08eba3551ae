import { execFile } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { endpointLink } from '../../src/core/outputs/judge/endpoint';
import { JudgeRun } from '../../src/core/outputs/judge/run';
import type { JudgeProgress } from '../../src/core/outputs/judge/tally';
import { TaskFinder } from '../../src/core/records/task/find';
import { ReviewStore } from '../../src/core/review/store';
import { startJudge } from './judgeServer';
import { audit, CLI, temporaryFolder, writeJob } from './runs';

export const KEY = 'key-that-is-secret';
export const ONE = { a__1111111: 1 };

export const writePasses = (count: number, files = {}) =>
  writeJob(Object.fromEntries(Array.from({ length: count }, (_, index) => [`t__${1000000 + index}`, 1])), files);

export async function serve(reply: Parameters<typeof startJudge>[0]) {
  const server = await startJudge(reply);
  onTestFinished(server.stop);
  return server;
}

export function planned(job: string, baseUrl: string, own = {}) {
  const options = { baseUrl, destination: baseUrl, model: 'judge-1', apiKey: KEY, backoffMs: 1, ...own };
  const run = new JudgeRun(
    options,
    new ReviewStore({ reviewer: 'first' }),
    new TaskFinder({ cache: temporaryFolder() }),
  );
  return {
    run,
    plan: run.plan(audit(job).trials),
    send: (cancel = new AbortController().signal, onProgress: (now: JudgeProgress) => unknown = () => {}) =>
      run.run(endpointLink(options, cancel), cancel, onProgress),
  };
}

export const judge = (
  job: string,
  baseUrl: string,
  options = {},
  ...rest: Parameters<ReturnType<typeof planned>['send']>
) => planned(job, baseUrl, options).send(...rest);

/** It does not block, so that a server of this process can answer it. */
export const judgeCommand = (job: string, baseUrl: string, ...flags: string[]) =>
  judgeCommandWith({}, job, baseUrl, ...flags);

export function judgeCommandWith(env: object, job: string, baseUrl: string, ...flags: string[]) {
  const args = [CLI, 'judge', job, '--base-url', baseUrl, '--model', 'judge-1', ...flags];
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(
      process.execPath,
      args,
      { env: { ...process.env, OPENAI_API_KEY: KEY, OPENAI_BASE_URL: baseUrl, ...env } },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

export const judgementOf = (job: string) => audit(job).trials[0].review?.judgement;
