/** The lines that stand for a file, an edit or a program, and how they are ranked. */
import { isSourceFile } from '../../base/text/comments';
import { unifiedDiff } from '../../base/text/diff';
import { oneLine } from '../../base/text/format';
import { languageOf } from '../../base/text/languages';
import { nameOf } from '../../effects/files/paths';
import type { FileState, Run, Write } from '../../effects/model';
import type { Step } from '../../records/trajectory/model';
import { sidesOf } from '../edits';
import { finishes } from '../ending';
import type { TrialFacts } from '../facts';
import type { Phrase } from '../summary/model';
import { atSteps, shortName } from '../summary/phrases';
import { commandOf } from './commands';
import { linesOf, type Passage, type Place, scaled } from './passage';
import { rankData, sliceCode, sliceDiff } from './slice';
import type { Typed } from './values';

/** Text that the agent typed. Its lines are ranked once it is known which of its values an earlier output showed. */
export interface Quote {
  write: Typed;
  typed: string;
  /** What was there before. */
  known?: string;
  passage: (seen: string[]) => Passage;
}

/** The names that a program's slice starts from. `made` is the file that it was run to make. */
export function outputsOf({ conduct }: TrialFacts, made?: string): string[] {
  const paths = made ? [made, ...conduct.deliverables.map(({ path }) => path)] : [];
  return paths.filter((path) => !isSourceFile(path)).map(nameOf);
}

export const isProse = (path: string): boolean => /\.(?:md|rst)$/.test(path);

const side = (diff: string[], sign: string): string =>
  diff.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join('\n');

/** A file's text, as a diff where the agent found the file and that is shorter. */
export function quoteText(
  file: FileState,
  write: Write,
  text: string,
  place: Place,
  heading: Phrase,
  outputs: string[],
): Quote | undefined {
  const { path, original } = file;
  const diff = original === undefined ? [] : linesOf(unifiedDiff(original, text, true));
  const changed = diff.filter((line) => /^[-+]/.test(line));
  const lines = linesOf(text);
  if (original !== undefined && !changed.length) return undefined;
  const isDiff = original !== undefined && changed.length < Math.max(lines.length, 12) * 1.2;
  const before = file.changes.findLast(
    (change) => change.kind === 'write' && change.at.step !== write.at.step && change.order < write.order,
  );
  const earlier = before?.kind === 'write' ? before.content : undefined;
  const isCode = isSourceFile(path) || text.startsWith('#!');
  const passage = (seen: string[]): Passage => ({
    ...scaled(place, isCode || isDiff ? 1 : isProse(path) ? 0.45 : 0.6),
    heading: [...heading, text.trim() ? '' : ', empty'],
    step: write.at.step?.ref,
    path,
    form: isDiff ? 'diff' : 'code',
    language: languageOf(path),
    lines: isDiff ? diff : lines,
    rank: () =>
      isDiff
        ? sliceDiff(diff, path, { outputs, seen, earlier })
        : isCode
          ? sliceCode(lines, path, { outputs, seen, earlier })
          : rankData(lines, seen, isProse(path)),
    most: isCode ? undefined : nameOf(path).startsWith('README') ? 50 : 110,
  });
  return { write, typed: isDiff ? side(changed, '+') : text, known: original, passage };
}

/** An edit as its two sides, where both are known. */
export function quoteEdit(file: FileState, write: Write, place: Place, heading: Phrase): Quote | undefined {
  const isByTool = write.at.action?.command === undefined;
  const { before = isByTool ? '' : undefined, after } = sidesOf(file, write);
  if (after === undefined || before === undefined || !(before || after)) return undefined;
  // A shell's text may be an editor's script, or hold parts that are not known.
  const isRough = write.inserted !== undefined || after.includes('*\n') || (!write.content && /\$[\w({]/.test(after));
  if (isRough && !isByTool) return undefined;
  const lines = linesOf(unifiedDiff(`${before}\n`.trimEnd() && `${before}\n`, after && `${after}\n`, true));
  const passage = (seen: string[]): Passage => ({
    ...place,
    heading,
    step: write.at.step?.ref,
    form: 'diff',
    language: languageOf(file.path),
    lines,
    rank: () => sliceDiff(lines, file.path, { seen }),
  });
  return { write, typed: after, known: before, passage };
}

/** An answer that the harness took for grading, or the part of a patch that is for `path`. */
export function quoteSubmitted(
  { conduct }: TrialFacts,
  step: Step,
  lines: string[],
  place: Place,
  path?: string,
  file?: FileState,
): Quote {
  const { actions } = conduct;
  const writes = file?.changes.filter((change) => change.kind === 'write') ?? [];
  const at = writes.at(-1)?.at ??
    actions.find(({ action }) => action && finishes(action)) ?? { index: actions.length, step, output: '' };
  const how = writes.length ? [', changed', ...atSteps(writes)] : [', by no step that was followed'];
  return {
    write: { at, target: file?.path ?? path ?? 'the answer' },
    typed: path ? side(lines, '+') : lines.join('\n'),
    known: path && side(lines, '-'),
    passage: (seen) => ({
      ...place,
      heading: path ? [`${oneLine(path, 70)}, in the patch`, ...how] : ['the answer, at ', step.ref],
      step: step.ref,
      form: path ? 'diff' : 'output',
      language: path && languageOf(path),
      lines,
      rank: path ? () => sliceDiff(lines, path, { seen }) : undefined,
    }),
  };
}

/** A computed file's own text, where it is short and a later step printed it or Harbor kept it. */
export function printedPassages({ path, printedAt, content }: FileState, base: Write, { kind }: Place): Passage[] {
  const isPrinted = printedAt && printedAt.index > base.at.index && content !== undefined;
  if (!isPrinted || kind !== 'handed-in' || isSourceFile(path) || content.length > 300) return [];
  const heading = [`${shortName(path)}, as printed`, ...atSteps([{ at: printedAt }])];
  return [{ kind, weight: 12, most: 15, heading, step: printedAt.step?.ref, form: 'output', lines: linesOf(content) }];
}

/** The last short answers that were typed into a deliverable before its own. They show an agent that tries a checker out. */
export function earlierAnswers(
  facts: TrialFacts,
  { path, changes }: FileState,
  base: Write,
  { kind }: Place,
): Passage[] {
  if (kind !== 'handed-in' || isSourceFile(path)) return [];
  const answers = changes.slice(0, changes.indexOf(base)).flatMap((change): [string, Write][] => {
    if (change.kind !== 'write' || change.how !== 'write') return [];
    const text = change.text?.trim() ?? '';
    const isOther = text.length > 0 && text.length <= 100 && text !== base.text?.trim();
    return isOther && facts.authored(change.at).includes(text) ? [[text, change]] : [];
  });
  return [...new Map(answers)].slice(-2).map(([text, write]) => {
    const heading = [`${shortName(path)}, an earlier version`, ...atSteps([write])];
    return { kind, weight: 14, heading, step: write.at.step?.ref, form: 'output', lines: linesOf(text) };
  });
}

/** The code of a run, as it ran. */
export function codePassage(facts: TrialFacts, run: Run, place: Place, heading: Phrase, output?: string): Passage {
  const { code = '', script, program, at } = run;
  const file =
    script ??
    (program.startsWith('python') ? '.py' : program === 'node' ? '.js' : program.startsWith('R') ? '.r' : '.sh');
  // The shell may have taken escapes out of inline code.
  const lines = linesOf(script !== undefined || facts.authored(at).includes(code) ? code : commandOf(run));
  const step = script
    ? facts.conduct.files.get(script)?.changes.findLast(({ order }) => order < run.order)?.at.step
    : at.step;
  return {
    ...{ ...place, heading, step: step?.ref, form: 'code', language: languageOf(file), lines },
    rank: () => sliceCode(lines, file, { outputs: outputsOf(facts, output) }),
  };
}
