import { asString, mapStrings, type Fields } from '../../base/files/values';
import { clip, plural } from '../../base/text/format';
import { evidenceStrings } from '../../review/evidence';
import type { Evidence, StepRecord } from './evidence';
import { fit, sizeOf, wholeLines, type Fitted } from './fit';
import type { Messages } from './model';
import { CHARS_PER_TOKEN } from './tokens';

export interface Prompt extends Messages {
  /** The judge does not see the whole run. */
  partial: boolean;
  /** What had no room, as the judge and the reviewer are told. */
  leftOut?: string;
  /** The lead, the files and the deciding steps are all there, uncut. */
  hasEssentials: boolean;
}

const LEFT_OUT_LENGTH = 400;
const recordsOf = (steps: StepRecord[]): Fields[] => steps.map(({ record }) => record);
const wholeSize = (records: Fields[]): number => sizeOf(wholeLines(records));
const isWhole = ({ shortened, leftOut }: Fitted): boolean => !shortened && !leftOut;

/** Each part gets what the later ones do not need, and at least half of what is left. */
function share(parts: Fields[][], room: number): Fitted[] {
  const sizes = parts.map(wholeSize);
  let left = room;
  return parts.map((records, index) => {
    const later = sizes.slice(index + 1).reduce((total, size) => total + size, 0);
    const fitted = fit(records, Math.max(left - later, left / 2));
    left -= sizeOf(fitted.lines);
    return fitted;
  });
}

/** A step that typed a file need not spend room on its text again. */
function withoutRepeats(steps: StepRecord[], files: Fields[]): Fields[] {
  const texts = files
    .map((file) => ({ text: asString(file.text)?.trim() ?? '', name: file.deliverable ?? file.supplied_file_changed }))
    .filter(({ text }) => text.length > 200)
    .slice(0, 20);
  const replace = (value: string): string =>
    texts.reduce((rest, { text, name }) => rest.replaceAll(text, () => `[the text of ${String(name)}, above]`), value);
  return steps.map(({ record }) => mapStrings(record, replace));
}

function describeCut(parts: Fitted[], noun: string): string[] {
  const count = (key: 'shortened' | 'leftOut'): number => parts.reduce((total, part) => total + part[key], 0);
  return [
    ...(count('shortened') ? [`${plural(count('shortened'), noun)} shortened`] : []),
    ...(count('leftOut') ? [`${plural(count('leftOut'), noun)} left out`] : []),
  ];
}

type Layout = Pick<Prompt, 'partial' | 'hasEssentials'> & { lines: string[]; cuts: string[] };

/** Every step, in order. The lead and the files only repeat what the steps hold, so they give way. */
function wholeRun({ lead, files, taskFiles }: Evidence, steps: string[], room: number): Layout {
  const front = share([lead, files], room);
  const task = fit(taskFiles, room - sizeOf(front.flatMap(({ lines }) => lines)));
  return {
    lines: [...front.flatMap(({ lines }) => lines), ...steps, ...task.lines],
    cuts: [...describeCut(front.slice(1), 'file'), ...describeCut([task], 'task file')],
    partial: false,
    hasEssentials: front.every(isWhole),
  };
}

/** The deciding steps; then, while room lasts, the harness's own prompt and the others from the last backwards. */
function cutRun({ lead, files, steps, deciding, taskFiles }: Evidence, room: number): Layout {
  const front = share([lead, files, withoutRepeats(deciding, files)], room);
  const decidingLines = front[2]?.lines ?? [];
  const frontLines = front.slice(0, 2).flatMap(({ lines }) => lines);
  const isDeciding = new Set(deciding);
  const rest = steps.filter((step) => !isDeciding.has(step));
  const opening = rest[0]?.record.source === 'system' ? rest.splice(0, 1) : [];
  const others = [...opening, ...rest.reverse()];
  const back = share([withoutRepeats(others, files), taskFiles], room - sizeOf(frontLines) - sizeOf(decidingLines));
  const otherLines = back[0]?.lines ?? [];
  const inOrder = (chosen: StepRecord[], lines: string[]): string[] => {
    const lineOf = new Map(chosen.map((step, index) => [step, lines[index]]));
    return steps.flatMap((step) => lineOf.get(step) ?? []);
  };
  const dropped = [...deciding.slice(decidingLines.length), ...others.slice(otherLines.length)].map(({ ref }) => ref);
  const stepCuts = describeCut([...front.slice(2), ...back.slice(0, 1)], 'step').join(', ');
  return {
    lines: [
      ...frontLines,
      ...inOrder(deciding, decidingLines),
      ...inOrder(others, otherLines),
      ...(back[1]?.lines ?? []),
    ],
    cuts: [
      stepCuts + (dropped.length ? ` (${clip(evidenceStrings(dropped).join(', '), 150)})` : ''),
      ...describeCut(front.slice(1, 2), 'file'),
      ...describeCut(back.slice(1), 'task file'),
    ],
    partial: true,
    hasEssentials: front.every(isWhole),
  };
}

export function buildPrompt(evidence: Evidence, system: string, maxTokens: number): Prompt {
  const room = Math.max(0, maxTokens * CHARS_PER_TOKEN - system.length - LEFT_OUT_LENGTH - 50);
  const steps = wholeLines(recordsOf(evidence.steps));
  const spare = room - sizeOf(steps);
  const { lines, cuts, partial, hasEssentials } =
    spare >= wholeSize(evidence.lead) ? wholeRun(evidence, steps, spare) : cutRun(evidence, room);
  const leftOut = clip([...cuts, ...evidence.gaps].filter(Boolean).join('; '), LEFT_OUT_LENGTH) || undefined;
  return {
    system,
    user: [...lines, ...(leftOut ? [JSON.stringify({ not_shown: leftOut })] : [])].join('\n'),
    partial: partial || evidence.gaps.length > 0,
    leftOut,
    hasEssentials,
  };
}
