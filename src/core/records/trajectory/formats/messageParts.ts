import {
  asFields,
  asKeyword,
  asList,
  asName,
  asNumber,
  asString,
  isFields,
  sumKnown,
  type Fields,
} from '../../../base/files/values';
import { outlineOf } from '../../../base/text/outline';
import { readRecordedCall, type RecordedCall } from '../agents/messageCalls';
import { readContent } from '../content';
import type { Usage } from '../model';
import type { RecordedResult } from '../results';

/** Anthropic's and pi's messages carry calls, results and reasoning as content blocks. */
function blocksOf(message: Fields, type: RegExp): Fields[] {
  return asList(message.content).filter(
    (block): block is Fields => isFields(block) && type.test(asString(block.type) ?? ''),
  );
}

export const isOwnBlock = (block: unknown): boolean =>
  /^(?:(?:server_|mcp_)?tool_use|toolCall|\w*tool_result|(?:redacted_)?thinking)$/.test(
    asString(asFields(block).type) ?? '',
  );

export const roleOf = (message: unknown): string | undefined => asKeyword(asFields(message).role);

/** OpenAI's Responses API lists calls and results as items of their own. */
export const isItem = (message: Fields, type: RegExp): boolean =>
  message.role === undefined && type.test(asString(message.type) ?? '');

/** A whole reply of the Responses API, which mini-swe-agent keeps among its messages, as one chat message. */
export function asChatMessage(message: Fields): Fields {
  if (message.object !== 'response' || !Array.isArray(message.output)) return message;
  const items = message.output.map(asFields);
  const [calls, thoughts] = [/_call$/, /^reasoning$/].map((type) => items.filter((item) => isItem(item, type)));
  return {
    role: 'assistant',
    content: items.flatMap((item) => (isItem(item, /_call$|^reasoning$/) ? [] : (item.content ?? item))),
    reasoning: thoughts?.flatMap(({ summary, content }) => [...asList(summary), ...asList(content)]),
    tool_calls: calls,
    usage: message.usage,
    model: message.model,
  };
}

export function readCalls(message: Fields): RecordedCall[] {
  const listed = isFields(message.function_call) ? [message.function_call] : isItem(message, /_call$/) ? [message] : [];
  return [...asList(message.tool_calls), ...listed, ...blocksOf(message, /^(?:(?:server_|mcp_)?tool_use|toolCall)$/)]
    .map(asFields)
    .map(readRecordedCall);
}

const KNOWN_KEYS =
  /^(?:role|content|id|type|status|timestamp|tool_calls|function_call|provider_specific_fields|reasoning(?:_content)?|usage|model)$/;

/** What a message says in keys that we do not read, so that an unknown shape is not an empty step. */
export function unreadFields(message: Fields): string {
  const rest = Object.entries(message).filter(([key, value]) => (value ?? null) !== null && !KNOWN_KEYS.test(key));
  return rest.length ? outlineOf(Object.fromEntries(rest)) : '';
}

function readResult(holder: Fields, callId: unknown): RecordedResult {
  const { text, media } = readContent(holder.content);
  const failed = holder.is_error ?? holder.isError;
  const stated = failed === true ? /^Exit code (-?\d+)(?:\n|$)/.exec(text) : null;
  return {
    text: text.slice(stated?.[0].length),
    media,
    callId: asName(callId),
    exitCode: asNumber(
      holder.exit_code ?? asFields(holder.details).exitCode ?? asFields(holder.extra).returncode ?? stated?.[1],
    ),
    // pi says `isError: false` of a command that is still running, so only Anthropic's word for it means success.
    failed: failed === true || holder.is_error === false ? failed === true : undefined,
  };
}

export function readResults(message: Fields): RecordedResult[] {
  if (isItem(message, /_call_output$/)) return [readResult({ content: message.output }, message.call_id)];
  if (['tool', 'function', 'toolresult'].includes(roleOf(message) ?? ''))
    return [readResult(message, message.tool_call_id ?? message.toolCallId)];
  return blocksOf(message, /tool_result$/).map((block) => readResult(block, block.tool_use_id));
}

export function readReasoning(message: Fields): string | undefined {
  const stated = message.reasoning_content ?? message.reasoning ?? asFields(message.provider_specific_fields).reasoning;
  return readContent(stated ?? blocksOf(message, /^thinking$/).map((block) => block.thinking)).text || undefined;
}

/** OpenAI counts the cache within the input. Anthropic and pi count it apart. */
export function readUsage(usage: unknown): Usage | undefined {
  if (!isFields(usage)) return undefined;
  const cacheRead = asNumber(usage.cache_read_input_tokens ?? usage.cacheRead);
  const cacheWrite = asNumber(usage.cache_creation_input_tokens ?? usage.cacheWrite);
  return {
    input:
      asNumber(usage.prompt_tokens) ?? sumKnown([asNumber(usage.input_tokens ?? usage.input), cacheRead, cacheWrite]),
    cached: asNumber(asFields(usage.prompt_tokens_details).cached_tokens ?? usage.cached_input_tokens) ?? cacheRead,
    output: asNumber(usage.completion_tokens ?? usage.output_tokens ?? usage.output),
    cost: asNumber(asFields(usage.cost).total),
  };
}
