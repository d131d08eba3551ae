import { parse, type HereDoc, type PipelineNode, type Statement } from 'unbash';
import { nameOf } from '../../effects/files/paths';
import type { Run, StepAction } from '../../effects/model';
import { detailText, otherArgumentsText } from '../../records/trajectory/texts';
import { requestIn } from '../rule';
import type { Passage } from './passage';
import { linesOf } from './passage';

interface Sought {
  program?: string;
  file?: string;
  words?: string[];
}

function pipelinesIn(statements: readonly Statement[]): PipelineNode[] {
  return statements.flatMap(({ command }) => (command.type === 'AndOr' ? command.commands : [command]));
}

function hereDocsIn(node: PipelineNode): HereDoc[] {
  if (node.type === 'Pipeline') return node.commands.flatMap(hereDocsIn);
  return 'redirects' in node ? node.redirects.filter((redirect) => redirect.type === 'HereDoc') : [];
}

/** The last pipeline of an action that best fits a program, a file and other words, with the text of its heredocs. */
export function commandIn(at: StepAction, { program = '', file = '', words = [] }: Sought = {}): string {
  const { action } = at;
  if (action?.command === undefined)
    return action?.subject ?? (action && (detailText(action) ?? otherArgumentsText(action))) ?? requestIn(at);
  const { command } = action;
  const pipelines = pipelinesIn(parse(command).commands);
  const hits = pipelines.map(({ pos, end }) => {
    const text = command.slice(pos, end);
    const [first = '', second = ''] = text.split(/\s+/, 2).map(nameOf);
    const targets = Array.from(text.matchAll(/>\s*["']?(?:\.\/)?([^\s"'<>]+)/g), ([, target = '']) => target);
    return [
      ...[program, nameOf(file), file, ...words].map((word) => word && text.includes(word)),
      program && first === program,
      program && [first, second].includes(program),
      targets.some((target) => file === target || file.endsWith(`/${target}`)),
    ].filter(Boolean).length;
  });
  const most = Math.max(0, ...hits);
  const best = most ? pipelines[hits.lastIndexOf(most)] : undefined;
  if (!best) return command;
  const bodies = hereDocsIn(best)
    .filter(({ body }) => body.pos >= best.end)
    .map(({ body, closing }) => command.slice(body.pos, (closing ?? body).end));
  return [command.slice(best.pos, best.end), ...bodies].join('\n');
}

/** The command that the agent typed, for a run that may be inside its script. */
export function commandOf(run: Run, file = ''): string {
  const isWithin = run.by?.at === run.at && run.by.script !== undefined;
  if (isWithin && run.by) return commandOf(run.by, file);
  return commandIn(run.at, { program: run.program, file, words: run.args.slice(0, 4).map((arg) => arg.slice(0, 30)) });
}

type Quoted = Pick<Passage, 'form' | 'language' | 'lines' | 'step'>;

export const quotedCommand = (at: StepAction, text: string): Quoted => ({
  form: 'command',
  language: at.action?.command === undefined ? undefined : 'shellscript',
  lines: linesOf(text),
  step: at.step?.ref,
});
