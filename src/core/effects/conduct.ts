import { Memo } from '../base/files/reads';
import type { Trial } from '../records/harbor/trial';
import { recordedInstruction } from '../records/task/instruction';
import type { Task } from '../records/task/task';
import { checksOf, type Check } from './checks';
import { deliverablesOf, type Deliverable } from './deliverables';
import { environmentFiles } from './environment';
import { followSteps } from './follow';
import { inHome, observedHome } from './home';
import { Request } from './instruction/request';
import type { Effects, StepAction } from './model';
import { stageFinder, stagesOf } from './stages';
import { likelyWorkdir, observedWorkdir } from './workdir';

/** What the agent was asked, and what it did. Everything that speaks of a trial's conduct reads this. */
export interface Conduct extends Effects {
  /** With several stages, the instructions of all. */
  request: Request;
  /** What had been asked by the time of an action. */
  requestAt(at: StepAction): Request;
  deliverables: Deliverable[];
  checks: Check[];
}

const known = new WeakMap<Trial, Memo<Conduct>>();

/** It is worked out once for a trial and its task. */
export function conductOf(trial: Trial, task?: Task): Conduct {
  const memo = known.get(trial) ?? new Memo<Conduct>(1);
  known.set(trial, memo);
  return memo.get(task?.folder.root ?? '', () => follow(trial, task));
}

function follow(trial: Trial, task: Task | undefined): Conduct {
  const { steps } = trial.trajectory;
  const stages = stagesOf(trial.trajectory);
  const texts =
    stages.length > 1
      ? stages.map(({ instruction }) => instruction)
      : [recordedInstruction(trial)?.text ?? task?.instruction ?? ''];
  const home = observedHome(steps, texts.join('\n')) ?? '~';
  const requests: Request[] = [];
  for (const text of texts) requests.push(new Request(text, home, requests.at(-1)));
  const request = requests.at(-1) as Request;
  const stageStarts = stages.map(({ start }) => start);
  const effects = followSteps(steps, {
    workdir: inHome(observedWorkdir(steps) ?? task?.workdir ?? likelyWorkdir(steps), home),
    home,
    files: task && environmentFiles(task),
    told: (file) => request.tells(file),
    stageStarts,
  });
  const stageOf = stageFinder(steps, stageStarts);
  // Where a patch is graded, a file that the issue names is not asked for.
  const deliverables = steps.at(-1)?.submission === 'patch' ? [] : deliverablesOf(request, effects);
  return {
    ...effects,
    request,
    requestAt: ({ step }) => requests[stageOf(step)] ?? request,
    deliverables,
    checks: checksOf(effects, request, deliverables),
  };
}
