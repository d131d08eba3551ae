import { groupBy } from '../../base/files/values';
import { findScriptCalls } from './agents/scriptCalls';
import { readCall } from './agents/tools';
import type { Action, Intent, Step } from './model';

export interface PlacedCall {
  action: Action;
  step: Step;
}

export const callsOf = (steps: Step[]): PlacedCall[] =>
  steps.flatMap((step) => (step.copied ? [] : step.actions.map((action) => ({ action, step }))));

/** What a call does, as two records of it would both say. One that changes several files has a mark for each. */
function marksOf(intent: Intent): string[] {
  if (intent.detail?.language === 'javascript') {
    const inner = findScriptCalls(intent.detail.text).flatMap(({ tool, argument }) =>
      marksOf(readCall(tool, argument)),
    );
    return [...inner, intent.detail.text];
  }
  if (intent.command !== undefined) return [`$ ${intent.command.replace(/\s+/g, ' ').trim()}`];
  // One record has the path as the agent gave it, and another has resolved it.
  if (intent.changes?.length)
    return [...new Set(intent.changes.map(({ path }) => `> ${path.split('/').at(-1) ?? ''}`))];
  return [`${intent.kind} ${intent.path ?? intent.subject ?? intent.detail?.text ?? ''}`];
}

/** Each of a trial's logs is held against the same calls. */
const knownMarks = new WeakMap<Action, string[]>();

function marksOfCall({ action, step }: PlacedCall): string[] {
  const marks = knownMarks.get(action) ?? marksOf(action).map((mark) => `${step.depth > 0} ${mark}`);
  knownMarks.set(action, marks);
  return marks;
}

/** Some providers number calls afresh in each session, so one id does not make two commands the same. */
const runsAnother = (a: Action, b: Action): boolean =>
  a.command !== undefined && b.command !== undefined && a.command !== b.command && marksOf(a)[0] !== marksOf(b)[0];

/**
 * Pairs the calls of a log with those that are shown already: by id, else by what they do, in order. A call whose id
 * is in `loggedIds` has its twin in some log, so it is no twin of a call with another id.
 */
export function matchCalls(shown: PlacedCall[], log: Step[], loggedIds: Set<string>): Map<Action, PlacedCall> {
  const byId = groupBy(shown.toReversed(), ({ action }) => action.callId);
  const matches = new Map<Action, PlacedCall>();
  const unmatched = callsOf(log).filter(({ action }) => {
    const twins = action.callId === undefined ? undefined : byId.get(action.callId);
    const next = twins?.at(-1);
    const twin = next && !runsAnother(action, next.action) ? next : undefined;
    if (twin && twins && twins.length > 1) twins.pop();
    if (twin) matches.set(action, twin);
    return !twin;
  });
  if (!unmatched.length) return matches;
  const anonymous = unmatched.every(({ action }) => action.callId === undefined);
  const [ownIds, paired] = [new Set(unmatched.map(({ action }) => action.callId)), new Set(matches.values())];
  const isFree = ({ callId = '' }: Action): boolean => anonymous || !loggedIds.has(callId) || ownIds.has(callId);
  const free = shown.filter((call) => isFree(call.action) && (anonymous || !paired.has(call)));
  const marked = free.flatMap((call) => marksOfCall(call).map((mark) => ({ mark, call })));
  const byMark = groupBy(marked.reverse(), ({ mark }) => mark);
  for (const { action, step } of unmatched) {
    const twins = marksOfCall({ action, step }).map((mark) => byMark.get(mark)?.pop()?.call);
    if (twins[0] && twins.every(Boolean)) matches.set(action, twins[0]);
  }
  return matches;
}
