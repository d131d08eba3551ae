/** A key is stored under the origin that it was given for, so that no change of a setting can send it to another. */
import type * as vscode from 'vscode';
import { destinationOf, keyFromEnvironment } from '../../core/outputs/judge/endpoint';
import { confirm } from '../messages';

/** Where releases up to 0.2.0 stored their one key. */
const UNBOUND = 'judgeApiKey';

export const originOf = (baseUrl: string): string => new URL(destinationOf(baseUrl)).origin;

const nameFor = (baseUrl: string): string => `${UNBOUND} ${originOf(baseUrl)}`;

export async function storeKey(secrets: vscode.SecretStorage, baseUrl: string, key: string): Promise<void> {
  await (key ? secrets.store(nameFor(baseUrl), key) : secrets.delete(nameFor(baseUrl)));
  await secrets.delete(UNBOUND);
}

export async function keyFor(secrets: vscode.SecretStorage, baseUrl: string): Promise<string | undefined> {
  const unbound = await secrets.get(UNBOUND);
  const detail = 'It was stored without its endpoint. From now on it goes to that one alone.';
  if (unbound && (await confirm(`Is the judge's stored key for ${originOf(baseUrl)}?`, detail, 'Use It There')))
    await storeKey(secrets, baseUrl, unbound);
  return (await secrets.get(nameFor(baseUrl))) ?? keyFromEnvironment(baseUrl);
}
