import * as vscode from 'vscode';
import { describeError } from '../../core/base/files/errors';
import { formatCount } from '../../core/base/text/format';
import { destinationOf, keyFromEnvironment } from '../../core/outputs/judge/endpoint';
import type { App } from '../app';
import { Questions } from '../commands/questions';
import { textSetting, updateSetting } from '../settings';
import { idOf } from './editorModel';
import { originOf, storeKey } from './keys';

async function asking(ask: (questions: Questions) => Promise<boolean>): Promise<boolean> {
  const questions = new Questions();
  try {
    return await ask(questions);
  } finally {
    questions.close();
  }
}

async function askForKey({ context }: App, questions: Questions, baseUrl: string): Promise<boolean> {
  const without = keyFromEnvironment(baseUrl) ? 'to use OPENAI_API_KEY' : 'for a server that needs none';
  const prompt = `It is kept in VS Code's secret storage, and goes to ${originOf(baseUrl)} alone. Leave it empty ${without}.`;
  const key = (await questions.input({ title: "The judge's API key", prompt, password: true }))?.trim();
  if (key !== undefined) await storeKey(context.secrets, baseUrl, key);
  return key !== undefined;
}

function checkUrl(text: string): string | undefined {
  try {
    return void destinationOf(text.trim());
  } catch (error) {
    return describeError(error);
  }
}

async function askForEndpoint(app: App, questions: Questions): Promise<boolean> {
  const prompt = 'It is saved in your user settings.';
  const before = textSetting('judge.baseUrl');
  const title = "The judge's OpenAI-compatible endpoint";
  const placeholder = 'http://localhost:11434/v1';
  const baseUrl = (await questions.input({ title, prompt, placeholder, value: before ?? '' }, checkUrl))?.trim();
  if (!baseUrl) return false;
  const model = await questions.input(
    { title: "The judge's model", prompt, value: textSetting('judge.model') ?? '' },
    (text) => (text.trim() ? undefined : "Give the model's name"),
  );
  if (!model || (baseUrl !== before && !(await askForKey(app, questions, baseUrl)))) return false;
  await updateSetting('judge.baseUrl', baseUrl);
  await updateSetting('judge.model', model.trim());
  await updateSetting('judge.editorModel', undefined);
  return true;
}

export function setJudgeKey(app: App): Promise<boolean> {
  const baseUrl = textSetting('judge.baseUrl');
  return asking((questions) => (baseUrl ? askForKey(app, questions, baseUrl) : askForEndpoint(app, questions)));
}

/** Offers the editor's own models, if it has any, and an endpoint. Returns whether one was chosen. */
export function chooseJudge(app: App): Promise<boolean> {
  return asking(async (questions) => {
    const models = (await vscode.lm.selectChatModels()).map((model) => ({
      label: model.name,
      description: `${model.vendor} · reads ${formatCount(model.maxInputTokens)} tokens · needs no key`,
      id: idOf(model),
    }));
    const endpoint = { label: 'An OpenAI-compatible endpoint…', description: 'hosted or local', id: '' };
    const chosen = models.length
      ? await questions.pick([...models, endpoint], { title: 'Which model judges?', ignoreFocusOut: true })
      : endpoint;
    if (chosen === endpoint) return askForEndpoint(app, questions);
    if (chosen) await updateSetting('judge.editorModel', chosen.id);
    return chosen !== undefined;
  });
}
