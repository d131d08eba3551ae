import { parse, type HereDoc, type PipelineNode, type Statement } from 'unbash';
import { nameOf } from '../../effects/files/paths';
import type { Run, StepAction } from '../../effects/model';
import { detailText, otherArgumentsText } from '../../records/trajectory/texts';
import { requestIn } from '../rule';
import { CUT } from './model';
import { linesOf, type Passage } from './passage';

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

const nameSetBy = (text: string): string => /^\w+(?==)/.exec(text)?.[0] ?? '';

const redirectsTo = (file: string, text: string): boolean =>
  Array.from(text.matchAll(/>\s*["']?(?:\.\/)?([^\s"'<>]+)/g)).some(
    ([, target = '']) => file === target || file.endsWith(`/${target}`),
  );

/**
 * The last pipeline of an action that best fits a program, a file and other words, with the text of its heredocs.
 * Where the shell puts the file together, its other parts come with it. So do the variables that they use.
 */
export function commandIn(at: StepAction, { program = '', file = '', words = [] }: Sought = {}): string {
  const { action } = at;
  if (action?.command === undefined)
    return action?.subject ?? (action && (detailText(action) ?? otherArgumentsText(action))) ?? requestIn(at);
  const { command } = action;
  const pipelines = pipelinesIn(parse(command).commands).map((node) => {
    const text = command.slice(node.pos, node.end);
    const [first = '', second = ''] = text.split(/\s+/, 2).map(nameOf);
    const writes = redirectsTo(file, text);
    const hits = [
      ...[program, `${program} ${words[0] ?? '\0'}`, nameOf(file), file, ...words].map(
        (word) => word && text.includes(word),
      ),
      program && first === program,
      program && [first, second].includes(program),
      writes,
    ];
    return { node, text, writes, hits: hits.filter(Boolean).length };
  });
  const most = Math.max(0, ...pipelines.map(({ hits }) => hits));
  const best = pipelines.findLast(({ hits }) => hits === most);
  if (!best?.hits) return command;
  const withBodies = (start: number, node: PipelineNode): string => {
    const bodies = hereDocsIn(node).filter(({ body }) => body.pos >= node.end);
    const texts = bodies.map(({ body, closing }) => command.slice(body.pos, (closing ?? body).end));
    return [command.slice(start, node.end), ...texts].join('\n');
  };
  const own = new Set([best, ...pipelines.filter(({ writes }) => writes && (best.writes || nameSetBy(best.text)))]);
  const used = new Set([...own].flatMap(({ node }) => withBodies(node.pos, node).match(/(?<=\$\{?)\w+/g) ?? []));
  const kept = pipelines.map((each) => own.has(each) || used.has(nameSetBy(each.text)));
  let start = 0;
  return pipelines
    .flatMap(({ node }, index) => {
      if (!kept[index - 1]) start = node.pos;
      return kept[index] && !kept[index + 1] ? withBodies(start, node) : [];
    })
    .join(`\n${CUT}\n`);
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
