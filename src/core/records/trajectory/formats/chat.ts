import { asFields, isFields } from '../../../base/files/values';
import type { TrajectoryFormat } from '../document';
import { asChatMessage } from './messageParts';
import { readMessages, type LoggedMessage } from './messages';

export function isChat(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.some((message) => typeof asFields(message).role === 'string');
}

export function loggedAt(pointer: string, messages: unknown[]): LoggedMessage[] {
  return messages.map((value, index) => ({
    message: isFields(value) ? asChatMessage(value) : { content: value },
    pointer: `${pointer}/${index}`,
  }));
}

/** A list of chat messages, alone or under `messages`, as mini-swe-agent writes it. */
export const chat: TrajectoryFormat = {
  read(content, origin) {
    if (isChat(content)) return readMessages('chat messages', loggedAt('', content), origin);
    const { messages } = asFields(content);
    return isChat(messages) ? readMessages('chat messages', loggedAt('/messages', messages), origin) : undefined;
  },
};
