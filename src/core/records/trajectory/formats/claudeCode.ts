import { asFields, asList, asName, asNumber, isFields, type Fields } from '../../../base/files/values';
import { outlineOf } from '../../../base/text/outline';
import type { TrajectoryFormat } from '../document';
import { readUsage } from './messageParts';
import { readMessages, type LoggedMessage } from './messages';

const isTurn = (record: Fields): boolean =>
  (record.type === 'user' || record.type === 'assistant') && isFields(record.message);

const blocks = (content: unknown): unknown[] => (typeof content === 'string' ? [content] : [...asList(content)]);

/** What the harness added to the agent's context. Empty reminders come every few turns. */
function attachmentText({ attachment }: Fields): string | undefined {
  const hasContent = Object.entries(asFields(attachment)).some(
    ([key, value]) => key !== 'type' && (asName(value) ?? asList(value).length > 0),
  );
  return hasContent ? outlineOf(attachment) : undefined;
}

function messageOf(record: Fields): Fields | undefined {
  const { content, usage, model, role = record.type } = asFields(record.message);
  if (isFields(record.message))
    return { role: record.isMeta === true ? 'system' : role, content: blocks(content), usage, model };
  const text = attachmentText(record) ?? (record.type === 'system' ? asName(record.content) : undefined);
  return text === undefined ? undefined : { role: 'system', content: text };
}

/** Some versions relay a subagent's turns in `progress` records, which may be all that is left of them. */
function relayedIn(record: Fields): Fields | undefined {
  const { type, message } = asFields(record.data);
  if (type !== 'agent_progress' || !isFields(message)) return undefined;
  return { ...record, ...(isTurn(message) ? message : { type: message.role, message }), isSidechain: true };
}

/** A session file, a subagent's file, or the stream of `claude -p`. */
export const claudeCode: TrajectoryFormat = {
  read(content, origin) {
    const records = asList(content)
      .map(asFields)
      .map((record) => relayedIn(record) ?? record);
    if (!records.some(isTurn)) return undefined;
    const log: LoggedMessage[] = [];
    const seen = new Set<unknown>();
    const replies = new Map<string, Fields>();
    records.forEach((record, index) => {
      const message = asName(record.uuid) && seen.has(record.uuid) ? undefined : messageOf(record);
      seen.add(record.uuid);
      if (!message) return;
      // One reply spans several lines, and the last has its usage.
      const id = record.type === 'assistant' ? asName(asFields(record.message).id) : undefined;
      const reply = id === undefined ? undefined : replies.get(id);
      if (reply) {
        for (const block of asList(message.content)) asList(reply.content).push(block);
        reply.usage = message.usage ?? reply.usage;
        return;
      }
      if (id !== undefined) replies.set(id, message);
      log.push({
        message,
        pointer: `/${index}`,
        timestamp: asName(record.timestamp),
        cwd: asName(record.cwd),
        sidechain: record.isSidechain === true || asName(record.parent_tool_use_id) !== undefined,
        compaction: record.isCompactSummary === true,
      });
    });
    const result = records.findLast(({ type }) => type === 'result');
    return {
      ...readMessages('Claude Code log', log, origin),
      agent: 'claude-code',
      declaredUsage: result && { ...readUsage(result.usage), cost: asNumber(result.total_cost_usd) },
      isStream: records.some((record) => 'session_id' in record),
    };
  },
};
