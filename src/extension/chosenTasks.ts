/** Task folders that the reviewer chose. In a browser VS Code's own state is lost with the port, so they are in a file. */
import path from 'node:path';
import type * as vscode from 'vscode';
import * as z from 'zod/mini';
import { Folder } from '../core/base/files/folder';
import { PRIVATE_FILE, privateFolder } from '../core/base/files/home';
import { writeAtomically } from '../core/base/files/write';
import { prettyJson } from '../core/base/text/terminal';

const FILE = 'chosen-tasks.json';
const folders = z.record(z.string(), z.string());

export function chosenTasks({ globalState, globalStorageUri }: vscode.ExtensionContext): Record<string, string> {
  const stored = folders.safeParse(new Folder(globalStorageUri.fsPath).json(FILE, [])).data;
  // Where 0.1 kept them.
  return { ...globalState.get('chosenTasks', {}), ...stored };
}

export function rememberTask(context: vscode.ExtensionContext, task: string, folder: string): void {
  const text = prettyJson({ ...chosenTasks(context), [task]: folder });
  writeAtomically(path.join(privateFolder(context.globalStorageUri.fsPath), FILE), text, {
    replace: true,
    mode: PRIVATE_FILE,
  });
}
