import { asFields, asList, asName, isFields, type Fields } from '../../../base/files/values';
import { outlineOf } from '../../../base/text/outline';
import { readContent } from '../content';
import type { TrajectoryFormat } from '../document';
import { readUsage, roleOf } from './messageParts';
import { readMessages, type LoggedMessage } from './messages';

function callOf(item: Fields): Fields {
  const name = item.name ?? (item.type === 'local_shell_call' ? 'local_shell' : item.type);
  return { id: item.call_id, name, arguments: item.arguments ?? item.input ?? item.action };
}

/** Codex's session file. Its `event_msg` lines repeat the items, so only the token counts are taken from them. */
export const codexRollout: TrajectoryFormat = {
  read(content, origin) {
    const records = asList(content).map(asFields);
    if (!records.some(({ type, payload }) => type === 'response_item' && isFields(payload))) return undefined;
    const log: LoggedMessage[] = [];
    // The reasoning, words and calls of one reply are items of their own, and make one step.
    let reply: { role: string; content: unknown[]; reasoning: string[]; tool_calls: Fields[] } | undefined;
    const context: Fields = {};
    records.forEach((record, index) => {
      const item = asFields(record.payload);
      const place = { pointer: `/${index}`, timestamp: asName(record.timestamp) };
      const type = asName(item.type) ?? '';
      if (record.type === 'turn_context') context.model ??= item.model;
      if (type === 'token_count') context.usage = asFields(item.info).total_token_usage ?? context.usage;
      if (record.type === 'compacted')
        log.push({ ...place, message: { role: 'system', content: item.message }, compaction: true });
      const isTurn = item.role !== undefined || /_call(?:_output)?$/.test(type);
      if (record.type === 'event_msg' || (record.type !== 'response_item' && !isTurn)) return;
      if (roleOf(item) !== 'assistant' && type !== 'reasoning' && !type.endsWith('_call')) {
        log.push({ ...place, message: isTurn ? item : { role: 'system', content: outlineOf(item) } });
        reply = undefined;
        return;
      }
      const thought =
        type === 'reasoning' ? readContent([...asList(item.summary), ...asList(item.content)]).text : undefined;
      if (thought === '') return;
      if (!reply) {
        reply = { role: 'assistant', content: [], reasoning: [], tool_calls: [] };
        log.push({ ...place, message: reply });
      }
      if (thought) reply.reasoning.push(thought);
      else if (type.endsWith('_call')) reply.tool_calls.push(callOf(item));
      else for (const part of [item.content].flat()) reply.content.push(part);
    });
    return {
      ...readMessages('Codex log', log, origin),
      agent: 'codex',
      isStream: false,
      model: asName(context.model),
      declaredUsage: readUsage(context.usage),
    };
  },
};
