import { tryParseJson } from '../../../base/files/json';
import { asFields, asList, isFields } from '../../../base/files/values';
import { outlineOf } from '../../../base/text/outline';
import type { Step } from '../model';
import { callsInMessage, type RecordedCall } from './messageCalls';

/** A tag in backticks is being talked about. */
const THINK_END = /(?<!`)<\/think(?:ing)?>/;
const THINK_START = /(?<!`)<think(?:ing)?>/;

function joined(texts: string[]): string {
  const kept = texts.map((text) => text.trim()).filter(Boolean);
  // A set reads each text to hash it.
  return (kept.length > 1 ? [...new Set(kept)] : kept).join('\n\n');
}

/** Chat templates often put the opening tag in the prompt, so a reply may hold only the closing one. */
function separateThinking(step: Step): void {
  if (!step.message.includes('think')) return;
  const pieces = step.message.split(THINK_END);
  if (pieces.length === 1 && step.message.trimStart().search(THINK_START) !== 0) return;
  const said: string[] = [];
  const thought = [step.reasoning ?? ''];
  pieces.forEach((piece, index) => {
    const [before = '', ...inside] = piece.split(THINK_START);
    (inside.length || index === pieces.length - 1 ? said : thought).push(before);
    thought.push(inside.join('\n'));
  });
  step.message = joined(said);
  step.reasoning = joined(thought) || undefined;
}

const capitalised = (key: string): string => key.charAt(0).toUpperCase() + key.slice(1).replaceAll('_', ' ');

/** Terminus replies in JSON. Its commands become actions, and the rest reads as Harbor words it. */
function terminusProse(message: string): string {
  if (!message.includes('"commands"')) return message;
  const [start, end] = [message.indexOf('{'), message.lastIndexOf('}') + 1];
  const { commands, ...reply } = asFields(tryParseJson(message.slice(start, end)));
  const isReply = Array.isArray(commands) && ('analysis' in reply || 'state_analysis' in reply || 'plan' in reply);
  if (!isReply || !asList(commands).every((command) => isFields(command) && 'keystrokes' in command)) return message;
  const lines = Object.entries(reply).flatMap(([key, value]) =>
    value === false || value === '' ? [] : `${capitalised(key)}: ${outlineOf(value)}`,
  );
  const around = [
    message.slice(0, start).replace(/```(?:json)?\s{0,9}$/, ''),
    message.slice(end).replace(/^\s{0,9}```/, ''),
  ];
  return [around[0], ...lines, around[1]]
    .map((text = '') => text.trim())
    .filter(Boolean)
    .join('\n\n');
}

/** What converters write where the agent said nothing. */
const FILLER = /^(?:Using tool: (\S+)|Executed (\S+)(?: (?:toolu|call)_\w+)?|\(tool use\)|\[tool call\])$/;

function isFiller(message: string, calls: RecordedCall[]): boolean {
  const match = message.length < 200 && calls.length > 0 && FILLER.exec(message.trim());
  const named = match ? (match[1] ?? match[2]) : undefined;
  return Boolean(match) && (named === undefined || calls.some(({ tool }) => tool === named));
}

/**
 * Leaves in an agent's message only what it said. Returns the step's calls: the recorded ones, or else those that an
 * agent without function calling wrote into its message.
 */
export function readSpeech(step: Step, recorded: RecordedCall[]): RecordedCall[] {
  const whole = step.message;
  separateThinking(step);
  if (isFiller(step.message, recorded)) step.message = '';
  if (recorded.length) return recorded;
  const written = callsInMessage(step.message);
  step.message = terminusProse(step.message);
  return written.length || step.message ? written : callsInMessage(whole);
}
