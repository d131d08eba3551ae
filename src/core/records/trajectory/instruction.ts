import type { Step } from './model';

/** Harness prompts that wrap the instruction: the text before it, and what may follow it. */
const WRAPPERS: [string, string[]][] = [
  ['\nTask Description:\n', ['\n\nCurrent terminal state:']],
  ['Please solve this task:', ['\n\nYou can execute bash commands']],
  ['Please solve this issue:', ['\n\nYou can execute bash commands']],
  ['--------------------- NEW TASK DESCRIPTION ---------------------', ['--------------------- END OF NEW TASK']],
];

const HARNESS_CONTEXT = /^(?:<environment_context>|<user_instructions>|<system-reminder>|# AGENTS\.md instructions)/;

/** Tagged blocks from end to end, as a harness describes its tools and folder. */
const isAllTags = ({ message }: Step): boolean => /^<\w+>/.test(message) && /<\/\w+>\s*$/.test(message.slice(-100));

function openingOf(steps: Step[]): Step[] {
  const firstTurn = steps.findIndex(({ source }) => source === 'agent');
  return firstTurn === -1 ? steps : steps.slice(0, firstTurn);
}

export function instructionStep(steps: Step[]): Step | undefined {
  const isRequest = (step: Step): boolean =>
    step.source === 'user' && step.depth === 0 && step.message !== '' && !HARNESS_CONTEXT.test(step.message);
  const opening = openingOf(steps);
  return (
    opening.find((step) => isRequest(step) && !isAllTags(step)) ??
    opening.find(({ message }) => unwrapInstruction(message)) ??
    steps.find(isRequest)
  );
}

/** The instruction within a harness's prompt, if the message is one. */
export function unwrapInstruction(message: string): string | undefined {
  for (const [opening, closings] of WRAPPERS) {
    const start = message.indexOf(opening);
    if (start === -1) continue;
    const end = Math.max(...closings.map((closing) => message.lastIndexOf(closing)));
    return message.slice(start + opening.length, end > start ? end : undefined).trim();
  }
  return undefined;
}

/** The task's instruction as the agent received it, without the harness's prompt around it. */
export function findInstruction(steps: Step[]): string | undefined {
  const message = instructionStep(steps)?.message;
  return message === undefined ? undefined : (unwrapInstruction(message) ?? message.trim());
}

/** Some benchmarks put a task's rules here, and not into its instruction. */
export function systemPrompt(steps: Step[]): string {
  const instruction = instructionStep(steps);
  return openingOf(steps)
    .filter((step) => step.source === 'system' && step !== instruction)
    .map(({ message }) => message.trim())
    .join('\n\n');
}
