import { groupBy } from '../base/files/values';
import { outputOf, type Step } from '../records/trajectory/model';
import { isScratch } from './files/paths';

const NAMES_APP = /(?<![\w.-])\/app\b/;
const STATED_WORKDIR = /<cwd>(\/[^<\n]{0,200})<\/cwd>|^[\w.-]{1,64}@[\w.-]{1,64}:([/~][^\s#$]{0,200})[#$]/m;

/** The folder in a terminal's prompt. */
export const promptedFolder = (output: string): string | undefined => STATED_WORKDIR.exec(output)?.[2];

/** Where the run itself shows that the agent started. */
export function observedWorkdir(steps: Step[]): string | undefined {
  for (const step of steps.slice(0, 8)) {
    const stated = step.source === 'agent' ? null : STATED_WORKDIR.exec(step.message);
    if (stated) return stated[1] ?? stated[2];
    for (const action of step.actions) {
      const output = outputOf(step, action) ?? '';
      const printed = /^pwd\b/.test(action.command ?? '') ? /^(\/\S*)(?:\n|$)/.exec(output)?.[1] : undefined;
      // A screen that does not echo the commands has only the prompt from after them.
      const hasMoved = step.actions.some(({ command = '' }) => /\bcd /.test(command)) && !/[#$] \S/.test(output);
      const shown = action.cwd ?? printed ?? (action.typed && !hasMoved ? promptedFolder(output) : undefined);
      if (shown && /^[/~]/.test(shown)) return shown;
      if (/\bcd /.test(action.command ?? '')) return undefined;
    }
  }
  return undefined;
}

/** Most Terminal-Bench images start in `/app`. A run that never speaks of it most likely started where it keeps going. */
export function likelyWorkdir(steps: Step[]): string {
  const namesApp = ({ message, actions }: Step): boolean =>
    NAMES_APP.test(message) ||
    actions.some(({ command = '', output = '' }) => NAMES_APP.test(command) || NAMES_APP.test(output));
  if (steps.some(namesApp)) return '/app';
  const targets = steps
    .flatMap(({ actions }) => actions)
    .flatMap(({ command = '' }) => /^cd (\/[\w./-]{1,200}?)\/? &&/.exec(command)?.[1] ?? [])
    .filter((folder) => !isScratch(`${folder}/`));
  return [...groupBy(targets, (folder) => folder).values()].sort((a, b) => b.length - a.length)[0]?.[0] ?? '/app';
}
