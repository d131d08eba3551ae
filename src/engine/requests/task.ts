/** What the Task tab shows. */
import { testGrid, testsOf } from '../../core/analysis/compare/testGrid';
import { InputError } from '../../core/base/files/errors';
import { clip } from '../../core/base/text/format';
import { languageOf } from '../../core/base/text/languages';
import { isBaseline } from '../../core/records/harbor/outcome';
import { taskIn } from '../../core/records/task/choose';
import { taskCommands } from '../../core/records/task/commands';
import type { FoundTask } from '../../core/records/task/find';
import { instructionOf } from '../../core/records/task/instruction';
import { readTaskFile, testSources, type TestSource } from '../../core/records/task/task';
import { testFunction } from '../../core/records/verifier/model';
import type { AttemptsView } from '../../protocol/views/compare';
import type { TaskView } from '../../protocol/views/trial';
import type { Services } from '../services';
import { markdownOf } from '../views/markdown';
import { LONGEST_SHOWN } from './trajectory';
import { fileIn } from './verifier';

interface OfTrial {
  trial: string;
}

const MOST_ATTEMPTS = 40;

export function task(services: Services, params: OfTrial): TaskView {
  const open = services.trials.get(params.trial);
  const found = services.tasks.filesOf(open);
  const instruction = instructionOf(open.trial, found, () =>
    services.view.attemptsAt(open.trial.summary).map(({ trial }) => trial),
  );
  const view = {
    instruction: instruction && {
      ...instruction,
      text: clip(instruction.text, LONGEST_SHOWN),
      markdown: markdownOf(instruction.text),
    },
    commands: taskCommands(open.trial.summary, { hidesModel: true }),
  };
  if (!found) return view;
  const { folder, limits, tests, solution, problems } = found.task;
  const defined = testSources(found.task);
  const sources = open.verifiers
    .flatMap((verifier) => verifier.tests)
    .flatMap(({ name, status }): [string, TestSource][] => {
      const source = status === 'failed' ? (defined.get(testFunction(name)) ?? defined.get(name)) : undefined;
      return source ? [[name, source]] : [];
    });
  return {
    ...view,
    found: {
      folder: folder.root,
      origin: found.origin,
      version: found.version,
      limits,
      tests,
      solution,
      problems,
      sources,
    },
  };
}

function listedTaskFile(services: Services, { trial, file }: OfTrial & { file: string }): FoundTask['task'] {
  const found = services.tasks.filesOf(services.trials.get(trial));
  if (!found || ![...found.task.tests, ...found.task.solution].includes(file))
    throw new InputError(`${file}: is not among the task's tests or solution`);
  return found.task;
}

export function taskFile(services: Services, params: OfTrial & { file: string }): { text: string; language?: string } {
  const text = readTaskFile(listedTaskFile(services, params), params.file);
  if (text === undefined) throw new InputError(`${params.file}: is binary or too large to show here`);
  return { text, language: languageOf(params.file) };
}

export function taskFilePath(services: Services, params: OfTrial & { file: string }): string {
  return fileIn(listedTaskFile(services, params).folder, params.file);
}

/** Throws unless the folder is a task or holds this one. `task` is the name to remember it under. */
export function checkTaskChoice(
  services: Services,
  params: OfTrial & { folder: string },
): { task: string; folder: string; isOtherTask: boolean } {
  const { summary } = services.trials.get(params.trial).trial;
  const { task, version } = taskIn(summary, params.folder, '');
  return { task: summary.task, folder: task.folder.root, isOtherTask: version.status === 'other-task' };
}

export function attempts(services: Services, params: OfTrial): AttemptsView {
  const open = services.trials.get(params.trial);

  const trials = services.view.attemptsAt(open.trial.summary);
  const tests = trials.map((audited, index) =>
    index < MOST_ATTEMPTS || isBaseline(audited.trial)
      ? open.memo(`tests ${audited.trial.address}`, () => testsOf(audited.trial))
      : [],
  );
  const ownTests = tests.filter((_, index) => !trials[index] || !isBaseline(trials[index].trial));
  const failsForAll = new Set(
    testGrid(ownTests)
      .filter((row) => row.failsForAll)
      .map(({ name }) => name),
  );
  return {
    trials: trials.map((audited, index) => ({
      ...services.view.link(audited),
      agent: isBaseline(audited.trial) ? audited.trial.agent : undefined,
      origin: services.view.describeOrigin(audited),
      hasTests: Boolean(tests[index]?.length),
    })),
    rows: testGrid(tests).map((row) => ({ ...row, failsForAll: failsForAll.has(row.name) })),
  };
}

/** The address of a trial that a page may link to: one of the same task. */
export function relatedTrial(services: Services, { trial, other }: OfTrial & { other: string }): string {
  if (
    services.view
      .attemptsAt(services.trials.get(trial).trial.summary)
      .some((audited) => audited.trial.address === other)
  )
    return other;
  throw new InputError('That trial is not one of this task');
}
