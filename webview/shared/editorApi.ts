interface EditorApi {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
}

declare function acquireVsCodeApi(): EditorApi;

/** VS Code hands it out once, and a page's preview and its main script are bundled apart. */
export const editorApi = ((window as { editorApi?: EditorApi }).editorApi ??= acquireVsCodeApi());

/** The preview asks for the trial, and the main script takes the answer. Its own requests count from 1. */
export const OPENING_ID = 0;
