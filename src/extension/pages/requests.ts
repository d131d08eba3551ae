import type * as z from 'zod/mini';
import { describeError } from '../../core/base/files/errors';
import { lookUp } from '../../core/base/files/values';
import { logger } from '../../core/base/log';
import { request, type Recipient, type Response } from '../../protocol/messages';

/** Checks a page's message and runs its handler. Every well-formed request gets an answer, also when the handler throws. */
export async function answer<Api extends object>(
  recipient: Recipient,
  message: unknown,
  schemas: Record<keyof Api & string, z.ZodMiniType>,
  handlers: Api,
): Promise<Response | undefined> {
  const envelope = request.safeParse(message);
  if (envelope.data?.to !== recipient) return undefined;
  const { id, method, params } = envelope.data;
  const parsed = lookUp<z.ZodMiniType>(schemas, method)?.safeParse(params);
  if (!parsed?.success) return { type: 'response', id, error: 'The page sent a request that is not valid.' };
  try {
    const handle = handlers[method as keyof Api] as (params: unknown) => Promise<unknown>;
    return { type: 'response', id, result: await handle(parsed.data) };
  } catch (error) {
    logger.error(`The page's request "${method}" failed`, error);
    return { type: 'response', id, error: describeError(error) };
  }
}
