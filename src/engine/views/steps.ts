import { asTime } from '../../core/base/files/values';
import { CHARS_PER_LINE, countLines, firstLines, oneLine, plural } from '../../core/base/text/format';
import { instructionStep, unwrapInstruction } from '../../core/records/trajectory/instruction';
import { PART_KINDS, type Action, type Step, type Trajectory } from '../../core/records/trajectory/model';
import { detailText } from '../../core/records/trajectory/texts';
import type { FieldView, PartView, Skeleton, StepView } from '../../protocol/views/steps';
import { fieldsOf, type Field } from './fields';
import { markdownOf } from './markdown';

const TAIL_LINES = 4;

/** Folds only where that saves a good few lines. Output keeps its end in view, since errors are there. */
function preview(field: Field, lines: number): FieldView {
  const { text, style } = field;
  if (firstLines(text, lines + 6).length >= text.trimEnd().length) return field;
  const tail =
    style === 'output'
      ? text
          .slice(-TAIL_LINES * CHARS_PER_LINE)
          .split('\n')
          .slice(-TAIL_LINES)
          .join('\n')
      : '';
  return {
    ...field,
    text: firstLines(text, tail ? lines - TAIL_LINES : lines),
    folded: { lines: countLines(text), chars: text.length, tail },
  };
}

/** A harness's prompt starts alike in every trial. What the reviewer needs from it is the task. */
function taskIn({ steps }: Trajectory, step: Step): string | undefined {
  return step.source === 'user' && step === instructionStep(steps) ? unwrapInstruction(step.message) : undefined;
}

function previewOwn(field: Field, source: string, task: string | undefined): FieldView {
  const lines = field.key === 'reasoning' ? 4 : source === 'agent' ? 16 : source === 'system' ? 3 : 8;
  const view = preview(field, lines);
  return view.folded && task && field.key === 'message'
    ? { ...view, text: firstLines(task, 16), folded: { ...view.folded, isTask: true } }
    : view;
}

function partLine(action: Action): string {
  const { command, changes, path, subject, description, tool } = action;
  const files = [...new Set(changes?.map((change) => change.path))].join(', ');
  const typed = command
    ?.split('\n')
    .filter((line) => !/^\s{0,20}#/.test(line))
    .join('\n')
    .trim()
    .replaceAll('\n', ' ⏎ ');
  return oneLine(
    typed ||
      files ||
      [path, subject].filter(Boolean).join('  ') ||
      `${tool} ${command === undefined ? (detailText(action) ?? description ?? '') : '(waits)'}`,
  );
}

function partNotes(action: Action, step: Step): string[] {
  const sharers = action.sharesOutput ? step.actions.filter((other) => other.sharesOutput).length : 0;
  if (sharers) return action.output === undefined ? [] : [`output of ${plural(sharers, 'command')}`];
  if (action.output === undefined)
    return action.kind === 'other' || action.status === 'not-run' ? [] : ['no result recorded'];
  return [
    ...(action.truncated ? ['output cut by the harness'] : []),
    ...(action.output === '' && !action.media ? ['no output'] : []),
  ];
}

function dividerAt({ steps, documents }: Trajectory, index: number): string | undefined {
  const [step, previous] = [steps[index], steps[index - 1]];
  if (!step) return undefined;
  if (step.compaction) return 'History was compacted here';
  if (
    step.ref.document === previous?.ref.document &&
    !(previous?.copied && !step.copied && step.ref.document !== undefined)
  ) {
    const change = step.depth - (previous?.depth ?? 0);
    return change > 0 ? 'Subagent (side chain)' : change < 0 ? 'Back in the main agent' : undefined;
  }
  const document = documents.find(({ name }) => name === step.ref.document);
  const titles = {
    main: 'Back in the main trajectory',
    continuation: 'Continuation',
    subagent: 'Subagent',
    stage: 'Stage',
    part: 'Trajectory',
    unconverted: "Only in the agent's own log",
    other: 'File',
  };
  return (
    document && (document.role === 'main' ? titles.main : `${titles[document.role]}: ${oneLine(document.title, 80)}`)
  );
}

export function stepView(trajectory: Trajectory, index: number): StepView | undefined {
  const step = trajectory.steps[index];
  if (!step) return undefined;
  const { own, parts } = fieldsOf(step);
  const task = taskIn(trajectory, step);
  const [start, time] = [
    asTime(trajectory.steps.slice(0, 10).find(({ timestamp }) => timestamp)?.timestamp),
    asTime(step.timestamp),
  ];
  const previews = (part: number): FieldView[] =>
    (parts[part] ?? []).map((field) =>
      preview(field, /^(?:Called from|Other arguments)/.test(field.label ?? '') ? 1 : 12),
    );
  return {
    index,
    source: oneLine(step.source, 20),
    line:
      step.resultOf === undefined
        ? oneLine(task || step.message || (step.reasoning ?? ''))
        : `Result of step ${step.resultOf}`,
    divider: dividerAt(trajectory, index),
    elapsed: start === undefined || time === undefined ? undefined : (time - start) / 1000,
    timestamp: step.timestamp?.slice(0, 40),
    usage: step.usage,
    resultOf: step.resultOf,
    missingSubagents: step.missingSubagents?.slice(0, 20),
    fields: own
      .map((field) => previewOwn(field, step.source, task))
      .map((view) => ({ ...view, markdown: markdownOf(view.text) })),
    media: step.resultOf === undefined ? step.media : [],
    parts: [
      ...step.actions.map((action, part): PartView => {
        const { kind, tool, status, exitCode, media = [] } = action;
        return {
          kind,
          tool: oneLine(tool, 60),
          line: partLine(action),
          status,
          exitCode,
          notes: partNotes(action, step),
          fields: previews(part),
          media,
        };
      }),
      ...step.looseResults.map(({ output, media }, offset): PartView => {
        return {
          kind: 'result',
          tool: 'Result without a call',
          line: oneLine(output),
          notes: [],
          fields: previews(step.actions.length + offset),
          media,
        };
      }),
    ],
  };
}

export function skeletonOf({ steps, documents }: Trajectory): Skeleton {
  const titles = new Map(documents.map(({ name, title }) => [name, title]));
  const skeleton: Skeleton = { ids: [], parts: [], sizes: [], special: {} };
  steps.forEach(({ ref, actions, looseResults, message, depth, copied }, index) => {
    const chars = actions.reduce(
      (total, { command, output }) => total + (command?.length ?? 0) + (output?.length ?? 0),
      message.length,
    );
    const failed = actions.some(({ status }) => status === 'failed' || status === 'not-run');
    skeleton.ids.push(ref.step);
    skeleton.parts.push(
      actions.map(({ kind }) => PART_KINDS.indexOf(kind)).join('') +
        String(PART_KINDS.indexOf('result')).repeat(looseResults.length),
    );
    skeleton.sizes.push(Math.max(0, Math.min(9, Math.round(Math.log2(chars / 40 + 1)))));
    if (ref.document === undefined && !ref.pointer && !depth && !copied && !failed) return;
    const title = ref.document === undefined ? undefined : titles.get(ref.document);
    skeleton.special[index] = {
      document: ref.document,
      title,
      pointer: ref.pointer,
      depth: depth || undefined,
      copied: copied || undefined,
      failed: failed || undefined,
    };
  });
  return skeleton;
}
