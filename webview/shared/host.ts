import type { JobApi, Notice, Recipient, Response, TrialApi } from '../../src/protocol/messages';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

const vscode = acquireVsCodeApi();
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
const listeners = new Set<(notice: Notice) => void>();
let lastId = 0;

window.addEventListener('message', ({ data }: MessageEvent<Notice | Response>) => {
  if (data.type !== 'response') return listeners.forEach((listener) => listener(data));
  const request = waiting.get(data.id);
  waiting.delete(data.id);
  if (data.error === undefined) request?.resolve(data.result);
  else request?.reject(new Error(data.error));
});

function call(to: Recipient, method: string, params: unknown): Promise<unknown> {
  vscode.postMessage({ id: ++lastId, to, method, params });
  return new Promise((resolve, reject) => waiting.set(lastId, { resolve, reject }));
}

const api = (to: Recipient): unknown =>
  new Proxy({}, { get: (_, method: string) => (params: unknown) => call(to, method, params) });

export const trialHost = api('trial') as TrialApi;
export const jobHost = api('job') as JobApi;

export function onNotice(listener: (notice: Notice) => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** What survives a reload of the window. */
export const saved = {
  get: <T>(key: string, fallback: T): T => (vscode.getState()?.[key] as T | undefined) ?? fallback,
  set: (key: string, value: unknown): void => vscode.setState({ ...vscode.getState(), [key]: value }),
};

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
