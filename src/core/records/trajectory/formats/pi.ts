import { asFields, asList, asName, asNumber, type Fields } from '../../../base/files/values';
import type { TrajectoryFormat } from '../document';
import { roleOf } from './messageParts';
import { readMessages, type LoggedMessage } from './messages';

/** A stream tells each message several times. Any other record with a message is shown, whatever its type. */
const RETOLD_IN: unknown[] = ['message_start', 'message_update', 'turn_end'];

const isMessage = ({ type, message }: Fields): boolean => !RETOLD_IN.includes(type) && roleOf(message) !== undefined;

function timeOf(milliseconds: unknown): string | undefined {
  const date = new Date(asNumber(milliseconds) ?? NaN);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

function loggedIn(record: Fields, index: number): LoggedMessage[] {
  const message = asFields(record.message);
  const place = { pointer: `/${index}`, timestamp: asName(record.timestamp) ?? timeOf(message.timestamp) };
  if (record.type === 'compaction')
    return [{ ...place, message: { role: 'system', content: record.summary }, compaction: true }];
  if (record.type === 'custom_message') return [{ ...place, message: { role: 'system', content: record.content } }];
  if (!isMessage(record)) return [];
  if (roleOf(message) !== 'assistant') return [{ ...place, message }];
  const { role, content, usage, model, errorMessage } = message;
  const failure = asName(errorMessage) ? [{ ...place, message: { role: 'system', content: errorMessage } }] : [];
  return [{ ...place, message: { role, content, usage, model } }, ...failure];
}

/** The session files of pi and of OpenClaw, which is built on it, and pi's stream. Abandoned branches ran, so they stay. */
export const pi: TrajectoryFormat = {
  read(content, origin) {
    const records = asList(content).map(asFields);
    if (!records.some((record) => (record.type === 'message' || record.type === 'message_end') && isMessage(record)))
      return undefined;
    const isStream = records.some(({ type }) => type === 'message_end');
    return { ...readMessages('pi or OpenClaw log', records.flatMap(loggedIn), origin), isStream };
  },
};
