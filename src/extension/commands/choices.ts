import path from 'node:path';
import * as vscode from 'vscode';
import { oneLine } from '../../core/base/text/format';
import type { App } from '../app';
import { rememberTask } from '../chosenTasks';
import { confirm, inform, pickFolder } from '../messages';
import { updateSetting, workspaceFolders } from '../settings';

/** Changing the setting makes the engine write what was waiting. */
export async function chooseReviewDir(): Promise<void> {
  const folder = await pickFolder('Choose a folder for your journals', 'Save reviews here');
  if (folder) await updateSetting('reviewDir', folder);
}

export async function chooseTask({ backend, context }: App, trial: string): Promise<void> {
  const picked = await pickFolder("Choose the task's folder, or a clone that holds it", 'Use this task');
  if (!picked) return;
  const { task, folder, isOtherTask } = await backend.engine.checkTaskChoice({ trial, folder: picked });
  const question = oneLine(`This trial ran ${task}, but that folder is ${path.basename(folder)}.`, 300);
  const detail = 'The oracle and the tests of another task would mislead the comparison and the report.';
  if (isOtherTask && !(await confirm(question, detail, 'Use It Anyway'))) return;
  rememberTask(context, task, folder);
  await backend.reconfigure();
}

export async function openTaskLink({ backend }: App, trial: string): Promise<void> {
  const { link } = (await backend.engine.task({ trial })).commands;
  if (link) await vscode.env.openExternal(vscode.Uri.parse(link));
}

/** The job of the page in front, else the only job, else the one that the user picks. */
export async function pickJob(
  { backend, jobs, trials, tree }: App,
  { orWorkspace = false } = {},
): Promise<string | undefined> {
  const address = trials.current?.address;
  const inFront = (trials.active ? undefined : jobs.activeFolder) ?? (address && path.dirname(address));
  if (inFront) return inFront;
  void tree.ensureListed();
  const folders = await backend.engine.jobFolders();
  if (!folders.length) void inform('No job was found. Open a folder of Harbor runs, or add one in the Trials view.');
  if (folders.length <= 1) return folders[0];
  const items = [
    ...folders.map((folder) => ({
      label: path.basename(folder),
      description: vscode.workspace.asRelativePath(path.dirname(folder)),
      folder,
    })),
    ...(orWorkspace
      ? workspaceFolders().map((folder) => ({ label: `All jobs in ${path.basename(folder)}`, description: '', folder }))
      : []),
  ];
  return (await vscode.window.showQuickPick(items, { title: 'Which job?', matchOnDescription: true }))?.folder;
}
