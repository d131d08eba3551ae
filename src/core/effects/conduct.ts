import { Memo } from '../base/files/reads';
import type { Trial } from '../records/harbor/trial';
import { recordedInstruction } from '../records/task/instruction';
import type { Task } from '../records/task/task';
import { deliverablesOf, type Deliverable } from './deliverables';
import { environmentFiles } from './environment';
import { followSteps } from './follow';
import { inHome, observedHome } from './home';
import { Request } from './instruction/request';
import type { Effects } from './model';
import { observedWorkdir, USUAL_WORKDIR } from './workdir';

/** What the agent was asked, and what it did. Everything that speaks of a trial's conduct reads this. */
export interface Conduct extends Effects {
  request: Request;
  deliverables: Deliverable[];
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
  const instruction = recordedInstruction(trial)?.text ?? task?.instruction ?? '';
  const home = observedHome(steps, instruction) ?? '~';
  const request = new Request(instruction, home);
  const effects = followSteps(steps, {
    workdir: inHome(observedWorkdir(steps) ?? task?.workdir ?? USUAL_WORKDIR, home),
    home,
    files: task && environmentFiles(task),
    told: (file) => (request.asksToMake(file) ? 'make' : request.gives(file) ? 'given' : undefined),
  });
  return { ...effects, request, deliverables: deliverablesOf(request, effects) };
}
