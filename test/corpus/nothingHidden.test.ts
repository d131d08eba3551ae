import path from 'node:path';
import { expect, test } from 'vitest';
import { withoutColours } from '../../src/core/base/text/terminal';
import { select } from '../../src/core/records/harbor/locate';
import { loadTrial } from '../../src/core/records/harbor/trial';
import { readLogDocument, valueAt } from '../../src/core/records/trajectory/file';
import { textsOf } from '../../src/core/records/trajectory/texts';
import { allFields } from '../../src/engine/views/fields';
import { corpus, realTrial } from '../support/corpus';
import { copyOf, load, readJson, writeFiles } from '../support/runs';

/** Values that choose how a call is drawn: a to-do's box, an editor's operation, a kind of web call. */
const DRAWN = /^(?:completed|pending|in_progress|view|create|str_replace|insert|search|open_page)$/;
/** A patch is shown as its files, and a message without the tags around its thinking. */
const MARKUP =
  /^\*\*\* (?:(?:Begin|End) Patch|(?:Add|Update|Delete) File:|Move to:)|^\+|^```(?:json)?$|^(?:Using tool:|Executed) \w+(?: toolu_\w+)?$|^\(tool use\)$/;

function stringsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
}

function parsed(text: unknown) {
  try {
    return typeof text === 'string' ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** From the raw JSON, apart from the readers. Results are checked in reading.test.ts. */
function wordsOfAgent(step: any): string[] {
  const calls = (step.tool_calls ?? []).map((call: any) => parsed(call.arguments ?? call.function?.arguments));
  const message = [step.message ?? step.content]
    .flat()
    .map((part) => part?.text ?? part)
    .filter((part) => typeof part === 'string');
  const replies = message.map((text) =>
    text.includes('"commands"') ? parsed(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)) : text,
  );
  return stringsIn([replies, step.reasoning_content, calls]);
}

test("every line of every message and of every call's arguments is shown, and is searched", () => {
  const lost = new Set<string>();
  let checked = 0;
  for (const summary of select(corpus('runs'), []).jobs.flatMap((job) => job.trials)) {
    const { trajectory, folder } = loadTrial({ trial: summary });
    const files = new Map(
      trajectory.documents
        .filter(({ isLog }) => !isLog)
        .map(({ file }) => [file, readJson(path.join(folder!.root, file))]),
    );
    for (const step of trajectory.steps.filter(({ resultOf, file }) => resultOf === undefined && files.has(file))) {
      const shown = withoutColours(
        allFields(step)
          .map(({ label = '', text }) => `${label}\n${text}`)
          .join('\n'),
      );
      const searched = withoutColours(
        textsOf(step)
          .map(([, text]) => text)
          .join('\n'),
      );
      const lines = wordsOfAgent(valueAt(files.get(step.file), step.pointer)).flatMap((text) =>
        withoutColours(text).split(/\n|<\/?think>/),
      );
      for (const line of lines
        .map((text) => text.trim().replace(MARKUP, '').trim())
        .filter((text) => !DRAWN.test(text))) {
        checked++;
        if (!shown.includes(line) || !searched.includes(line))
          lost.add(`${summary.name} ${step.ref.step}: ${line.slice(0, 80)}`);
      }
    }
  }
  expect([...lost].slice(0, 20)).toEqual([]);
  expect(checked).toBeGreaterThan(50_000);
});

test.each([
  ['JLhduAK', 45],
  ['c2kzNr6', 45],
  ['FWCSdon', 46],
  ['g9gkNmt', 34],
  ['zmXtau8', 11],
  ['2azWNF8', 6],
  ['P78PTdz', 21],
  ['4P4JUAW', 3],
])("the agent's own log of %s has the ATIF's %d calls", (name, count) => {
  const { trajectory, nativeLogs, folder } = load(realTrial(name));
  const requests = (steps: typeof trajectory.steps) =>
    steps.flatMap(({ actions }) => actions.map(({ command, path: file }) => command ?? file ?? '')).sort();
  expect(requests(trajectory.steps)).toHaveLength(count);
  expect(requests(readLogDocument(folder!, nativeLogs[0])!.steps)).toEqual(requests(trajectory.steps));
});

test('wherever there is both a log and ATIF they agree, and a command that is taken out of the ATIF comes back', () => {
  const trials = select(corpus('runs'), [])
    .jobs.flatMap((job) => job.trials)
    .map((trial) => loadTrial({ trial }))
    .filter(({ nativeLogs, trajectory }) => nativeLogs.length && !trajectory.documents[0].isLog);
  expect(trials).toHaveLength(21);
  let restored = 0;
  for (const { summary, trajectory } of trials) {
    expect(
      trajectory.steps.filter(({ onlyInLog }) => onlyInLog),
      summary.name,
    ).toEqual([]);
    const step = trajectory.steps.find(({ actions }) =>
      actions.some(({ command, status }) => command && status !== 'not-run'),
    );
    if (!step) continue;
    const copy = copyOf(summary.address);
    const file = readJson(path.join(copy, step.file));
    file.steps.splice(file.steps.indexOf(valueAt(file, step.pointer)), 1);
    const shown = load(writeFiles({ [step.file]: file }, copy)).trajectory.steps.filter(({ onlyInLog }) => onlyInLog);
    expect(
      shown.flatMap(({ actions }) => actions).map(({ command }) => command?.trim()),
      summary.name,
    ).toContain(step.actions.find(({ command }) => command)!.command!.trim());
    restored++;
  }
  // The other five ran no command.
  expect(restored).toBe(16);
});
