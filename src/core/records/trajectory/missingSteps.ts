import { asTime } from '../../base/files/values';
import { callsOf, matchCalls, type PlacedCall } from './callMatching';
import type { ParsedDocument } from './document';
import type { Action, Step } from './model';

export interface Log extends ParsedDocument {
  file: string;
}

export const isSubagents = ({ steps }: Log): boolean => steps.every(({ depth }) => depth > 0);

/** The stage, seat or attempt that a file belongs to. */
const partOf = (file: string): string => /^(.*?)(?:^|\/)(?:agent|artifacts)\//.exec(file)?.[1] ?? '';

/** Where a log that shares no call with the trajectory belongs: after the call that gave its prompt, else by time. */
function anchorOf(log: Log, steps: Step[], shown: PlacedCall[]): Step | undefined {
  const prompt = log.steps.find(({ source }) => source === 'user')?.message.trim();
  const delegations = isSubagents(log) ? shown.filter(({ action }) => action.kind === 'delegate') : [];
  const caller =
    delegations.length === 1 ? delegations[0] : delegations.find(({ action }) => action.subject?.trim() === prompt);
  const start = asTime(log.steps.find(({ timestamp }) => timestamp)?.timestamp);
  if (caller) return caller.step;
  if (start === undefined || !steps.some(({ timestamp }) => timestamp)) return steps.at(-1);
  return steps.findLast((step) => (asTime(step.timestamp) ?? Infinity) <= start);
}

/** A converter that ran at a timeout may have a call and not its result. */
export function lendResult({ output, exitCode, status }: Action, twin: Action): void {
  if (output && twin.output === undefined && !twin.sharesOutput && twin.callId)
    Object.assign(twin, { output, exitCode, status });
}

/** The steps of a log that are not shown yet, by the shown step that they follow. */
export function missingSteps(log: Log, steps: Step[], loggedIds: Set<string>): Map<Step | undefined, Step[]> {
  const shown = callsOf(steps.filter(({ file }) => ['', partOf(log.file)].includes(partOf(file))));
  const matches = matchCalls(shown, log.steps, loggedIds);
  const missing = new Map<Step | undefined, Step[]>();
  if (!matches.size) {
    const isNew = log.steps.some(({ actions }) => actions.some(matters(log))) || isSubagents(log);
    return isNew ? missing.set(anchorOf(log, steps, shown), log.steps) : missing;
  }
  const lastShared = log.steps.findLastIndex(({ actions }) => actions.some((action) => matches.has(action)));
  let [anchor, ranOn] = [steps.find(({ source }) => source === 'user'), false];
  log.steps.forEach((step, index) => {
    for (const action of step.actions) {
      const twin = matches.get(action);
      if (twin && action.callId === twin.action.callId) lendResult(action, twin.action);
      anchor = twin?.step ?? anchor;
    }
    const actions = step.actions.filter((action) => !matches.has(action)).filter(matters(log));
    ranOn ||= index > lastShared && actions.length > 0;
    if (!actions.length && !ranOn) return;
    const after = ranOn && anchor === shown.at(-1)?.step ? steps.at(-1) : anchor;
    const isShared = step.actions.some((action) => matches.has(action));
    const added = isShared ? { ...step, actions, message: '', reasoning: undefined, usage: undefined } : step;
    if (missing.has(after)) missing.get(after)?.push(added);
    else missing.set(after, [added]);
  });
  return missing;
}

/** Codex's stream retells a plan in its own way, so its to-do lists have no twins. */
const matters =
  (log: Log) =>
  (action: Action): boolean =>
    !log.isStream || action.tool !== 'update_plan';
