import { parsePython, type SyntaxNode } from './syntax';

import { withoutComments } from '../../base/text/comments';
import { nameOf } from '../files/paths';
import { doubted, type Effect, type Ran, type Run } from '../model';
import { wasKilled } from '../outcome';
import type { Call } from '../programs/call';
import type { Result } from '../shell/state';
import type { Argument } from '../shell/words';
import type { World } from '../world';
import { readOwnModules } from './modules';
import type { Machine } from './machine';
import { block } from './statements';
import { text, type Value } from './values';

/** Code with none of these words touches nothing outside itself, and is not parsed. */
const REACHES_OUT =
  /\bopen\b|\bPath\b|shutil|\bos\b|subprocess|\.(?:to_|read_|load|save|dump|imread|imwrite|tofile|genfromtxt|fromfile|from_xml|export|parse)|urllib|requests|httpx|huggingface_hub|_pretrained|datasets|stdin|zipfile|sqlite3|fileinput|(?:open|create|append)_file\(|_by_replace\(|_at_line\(|filename=|FileHandler|\.write\(["']|\bexec\(/;
const LONGEST_CODE = 1_000_000;

/** The lines of tracebacks that name this code. */
function ownFrames({ at: { output }, script }: Run): RegExpExecArray[] {
  if (!output.includes('File "')) return [];
  return [...output.matchAll(/File "([^"\n]{1,300})", line (\d+)(, in \S+)?\n/g)].filter(([, file = '']) =>
    script ? nameOf(file) === nameOf(script) : /^<(?:stdin|string)>$/.test(file),
  );
}

/** Where in the code the output says that it crashed: -1 for a syntax error, before anything ran. */
function crashOffset(frames: RegExpExecArray[], output: string, code: string): number | undefined {
  const [, , line, place] = frames.find(([, , , within = ', in <module>']) => within === ', in <module>') ?? [];
  if (line === undefined) return undefined;
  if (!place) return /(?:Syntax|Indentation|Tab)Error/.test(output) ? -1 : undefined;
  const lines = code.split('\n', Number(line));
  return lines.length < Number(line) ? undefined : lines.join('\n').length - 1;
}

const parsed = new WeakMap<World, Map<string, SyntaxNode[]>>();

/** Agents run one script again and again. */
function syntaxOf({ world }: Call, code: string): SyntaxNode[] {
  const trees = parsed.get(world) ?? new Map<string, SyntaxNode[]>();
  parsed.set(world, trees);
  if (!trees.has(code)) world.budget.spend('work', code.length >> 4);
  const tree = trees.get(code) ?? parsePython(code);
  trees.set(code, tree);
  return tree;
}

const valueOf = ({ shape, known, sources = [] }: Argument): Value => ({ ...text(shape), known, sources });

/** Follows Python code through a real parser. `isUnsure` says that the text may not be what really ran. */
export function followPython(call: Call, code: string, args: Argument[], isUnsure: boolean): Result {
  const { run, world, shell, position, stdin } = call;
  const modules = readOwnModules(call, code);
  world.files.presence.mayMakeFiles(run, `${code}\n${modules.text}`);
  if (code.length > LONGEST_CODE) world.budget.meetLimit(run.at, 'a Python script is too long to follow');
  if (code.length > LONGEST_CODE || !REACHES_OUT.test(code)) {
    call.doesNotFollow(`${withoutComments(code, '.py')}\n${modules.text}`, [run.target, ...modules.paths]);
    return call.output();
  }
  const machine: Machine = {
    world,
    run,
    code,
    cwd: run.cwd,
    ran: run.ran,
    stopped: 'no',
    returned: [],
    variables: new Map(),
    replaced: undefined,
    methods: new Map(),
    handles: new Set(),
    printed: new Set(),
    idleCalls: new Map(),
    active: new Map(),
    globals: new Set(),
    process: { handleWrites: 0, options: new Map(), unfollowed: new Set([modules.text]) },
    argv: [text(run.script ?? '-'), ...args.map(valueOf)],
    stdin: { sources: stdin?.sources ?? [], textOf: '' },
    shell(command: string, ran: Ran, cwd: string): Effect[] {
      const inner = { ...position, ran, by: run, stdin: undefined, standing: 'hidden' as const };
      const { sources } = shell.enter(command, { cwd, variables: new Map() }, inner).stdout;
      for (const source of sources) run.inputs.push(source);
      return sources;
    },
  };
  // With several scripts in one action, a traceback may be another's.
  const isOnly =
    run.script !== undefined || (run.at.action?.command ?? '').split(/\bpython[\d.]* +(?:-|<<)/).length <= 2;
  const frames = ownFrames(run);
  const crash = isOnly ? crashOffset(frames, run.at.output, code) : undefined;
  // An error that the script caught, or that cannot be placed, may have skipped any of its lines.
  const mayHaveSkipped = frames.length > 0 && crash === undefined;
  const ran = isUnsure || mayHaveSkipped || wasKilled(run.at) ? doubted(run.ran) : run.ran;
  for (const node of syntaxOf(call, code)) {
    machine.ran = crash === undefined || node.to <= crash ? ran : node.from > crash ? 'no' : doubted(ran);
    block(machine, [node]);
  }
  // A notebook's `!command` is no Python.
  for (const line of code.match(/^[ \t]*[!%].*/gm) ?? []) machine.process.unfollowed.add(line);

  for (const handle of machine.handles) handle.close();
  call.doesNotFollow([...machine.process.unfollowed].join('\n'), [run.target, ...modules.paths]);
  return { stdout: { sources: [run, ...machine.printed] } };
}
