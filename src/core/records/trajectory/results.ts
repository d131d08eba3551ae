import { unwrap } from './agents/envelopes';
import type { Action, ActionStatus, Media, Step } from './model';

export interface RecordedResult {
  callId?: string;
  text: string;
  media: Media[];
  /** What the record says apart from the text. */
  exitCode?: number;
  failed?: boolean;
}

const REJECTION = new RegExp(
  `^(?:${[
    'Please always provide EXACTLY ONE action',
    'Format error',
    'Tool call error',
    'Previous response had parsing errors',
    '⛔',
    '⚠️ Do not use',
    '<tool_use_error>(?:InputValidationError|Blocked|Cancelled|Sibling tool call|Error: No such tool)',
    "The user doesn't want to proceed",
    'Permission to use \\w+ .{0,200}denied',
    'failed to parse function arguments',
    'unsupported call',
    '(?:exec command|patch) rejected',
    'Tool "[^"]{1,80}" not found',
    'Command rejected because',
    '\\{[^{}]{0,80}"error": "exec preflight',
  ].join('|')})`,
);

const TOOL_FAILURE =
  /^(?:<tool_use_error>|tool error|error\b|apply_patch verification failed|your (?:proposed edit|edit was not)|no file open|file has (?:not been read|been (?:unexpectedly )?modified)|string to replace not found|found \d+ matches of the string|failed to|no replacement was|could not find|permission denied|no such file|EACCES|ENOENT|# [\w ]{0,30}failed)/i;

/** Agents without function calling get a command's result as the next user message. */
export function isHarnessReply(text: string): boolean {
  return /^(?:<returncode>|EXECUTION RESULT of \[|Please always provide EXACTLY ONE|New Terminal Output|Current Terminal|Previous response had)/i.test(
    text,
  );
}

function statusOf(action: Action, failed: boolean | undefined): ActionStatus {
  if (action.exitCode !== undefined) return action.exitCode === 0 ? 'succeeded' : 'failed';
  const opening = (action.output ?? '').slice(0, 300).trimStart();
  // A command can print a harness's words itself.
  const rejection = REJECTION.exec(opening)?.[0];
  if (rejection && !action.command?.includes(rejection)) return 'not-run';
  if (failed) return 'failed';
  if (action.kind === 'shell') return failed === false && !action.typed ? 'succeeded' : 'unknown';
  // What was read may itself begin with "Error".
  return TOOL_FAILURE.test(opening) && (action.kind !== 'read' || opening.length < 300) ? 'failed' : 'succeeded';
}

function answer(action: Action, result: RecordedResult): void {
  const unwrapped = unwrap(result.text, action);
  const output = unwrapped.output.trimEnd();
  action.output = action.output === undefined ? output : `${action.output}\n${output}`;
  action.recordedLength = result.text.length;
  action.exitCode = result.exitCode ?? unwrapped.exitCode ?? action.exitCode;
  action.status = statusOf(action, result.failed ?? unwrapped.failed);
  if (result.media.length) action.media = [...(action.media ?? []), ...result.media];
  if (unwrapped.truncated) action.truncated = true;
  if (unwrapped.originalFile !== undefined) action.originalFile = unwrapped.originalFile;
}

function share(actions: Action[], result: RecordedResult): void {
  const commands = actions.filter((action) => action.kind === 'shell');
  const sharers = commands.length ? commands : actions;
  const holder = sharers.at(-1);
  if (!holder) return;
  answer(holder, result);
  if (holder.status === 'not-run') for (const action of actions) action.status = 'not-run';
  if (sharers.length > 1) for (const action of sharers) action.sharesOutput = true;
}

/** Puts each result of one document beside its call where that is certain, and leaves it on its step where not. */
export class ResultLinker {
  private readonly calls = new Map<string, { action: Action; step: Step }[]>();
  private previous: Step | undefined;

  addCall(callId: string | undefined, action: Action, step: Step): void {
    step.actions.push(action);
    if (!callId) return;
    const earlier = this.calls.get(callId);
    if (earlier?.[0]?.step === step) earlier.push({ action, step });
    else this.calls.set(callId, [{ action, step }]);
  }

  /** Returns the step of the call that the result's id names, if any does. */
  linkById(result: RecordedResult): Step | undefined {
    const candidates = this.calls.get(result.callId ?? '');
    // Calls that repeat an id are answered in order.
    const call = candidates && candidates.length > 1 ? candidates.shift() : candidates?.[0];
    if (call) answer(call.action, result);
    return call?.step;
  }

  /** For a result that arrives after its step without an id: certain for one waiting call, or one terminal. */
  linkToWaitingCall(result: RecordedResult): Step | undefined {
    const waiting = this.previous?.actions.filter((action) => action.output === undefined && !action.sharesOutput);
    if (!waiting?.length || (waiting.length > 1 && !waiting.every((action) => action.typed))) return undefined;
    share(waiting, result);
    return this.previous;
  }

  linkReply(step: Step): void {
    if (step.source === 'user' && isHarnessReply(step.message))
      step.resultOf = this.linkToWaitingCall({ text: step.message, media: step.media })?.ref.step;
  }

  /** Links the results recorded on `step`. Returns the earlier step that received one, if any did. */
  linkStep(step: Step, results: RecordedResult[]): Step | undefined {
    let receiver: Step | undefined;
    const unlinked = results.filter((result) => {
      const owner = this.linkById(result);
      if (owner && owner !== step) receiver = owner;
      return !owner;
    });
    const open = step.actions.filter((action) => action.output === undefined);
    const [only] = unlinked;
    const anonymous = unlinked.every((result) => !result.callId);
    if (only && anonymous && unlinked.length === open.length) {
      unlinked.forEach((result, index) => answer(open[index] as Action, result));
    } else if (only && anonymous && unlinked.length === 1 && open.length) {
      share(open, only);
    } else {
      const mayBeLate = only && anonymous && unlinked.length === 1 && !step.actions.length && step.source !== 'system';
      const late = mayBeLate ? this.linkToWaitingCall(only) : undefined;
      if (late) receiver = late;
      else for (const { text, media } of unlinked) step.looseResults.push({ output: text.trimEnd(), media });
    }
    this.previous = step;
    return receiver;
  }
}
