import { launchedWith } from '../harbor/launchCommand';
import type { TrialSummary } from '../harbor/model';
import { loadTrial, type Trial } from '../harbor/trial';
import { findInstruction } from '../trajectory/instruction';
import type { FoundTask } from './find';

export interface Instruction {
  text: string;
  from: string;
}

const MOST_SIBLINGS = 10;

/** What the trial's own files say that the agent was told. */
export function recordedInstruction(trial: Trial): Instruction | undefined {
  const inResult = trial.summary.terminalBench?.instruction;
  if (inResult) return { text: inResult, from: "the trial's result" };
  const inSteps = findInstruction(trial.trajectory.steps);
  if (inSteps) return { text: inSteps, from: 'the trajectory' };
  const inLog = launchedWith(trial);
  return inLog ? { text: inLog, from: 'trial.log' } : undefined;
}

/** What the agent was told; else the task's own file; else what a trial with the same task checksum was told. */
export function instructionOf(
  trial: Trial,
  found: FoundTask | undefined,
  others: () => TrialSummary[],
): Instruction | undefined {
  const own = recordedInstruction(trial);
  if (found?.task.instruction && (!own || found.version.status === 'confirmed'))
    return { text: found.task.instruction, from: "the task's files" };
  if (own) return own;
  const { taskChecksum, address } = trial.summary;
  const twins = taskChecksum
    ? others().filter((other) => other.taskChecksum === taskChecksum && other.address !== address)
    : [];
  let tried = 0;
  for (const twin of twins) {
    const { steps } = loadTrial({ trial: twin }).trajectory;
    const text = findInstruction(steps);
    if (text) return { text, from: `${twin.name}, which has the same task checksum` };
    if (steps.length && ++tried >= MOST_SIBLINGS) break;
  }
  return undefined;
}
