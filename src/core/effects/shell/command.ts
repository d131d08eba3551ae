import type { PipelineNode } from 'unbash';
import { nameOf, resolvePath } from '../files/paths';
import { doubted, type Run } from '../model';
import { wasNotFound, type ExitRole } from '../outcome';
import { Call } from '../programs/call';
import { programNamed } from '../programs/registry';
import { unwrap } from '../programs/wrappers';
import type { World } from '../world';
import { changeShell } from './builtins';
import { SILENT, withEnvironment, type Position, type Result, type Script, type ShellState } from './state';
import type { Argument, Scope } from './words';

/** What a command needs of the interpreter that met it. */
export interface Shell {
  world: World;
  script: Script;
  exitRoles: Map<Run, ExitRole>;
  scope(state: ShellState, position: Position): Scope;
  enter(body: string | PipelineNode, state: ShellState, position: Position): Result;
}

export type VariableSet = [name: string, value: Argument | undefined];

/** Follows one simple command: a function, a builtin, or a program from the tables. */
export function runCommand(
  shell: Shell,
  words: Argument[],
  state: ShellState,
  position: Position,
  prefix: VariableSet[] = [],
): Result {
  const { command, folder, detached, settings } = unwrap(words);
  const [name, ...args] = command;
  if (!name) return SILENT;
  const body = state.functions?.get(name.text);
  if (body) return callFunction(shell, name.text, body, args, state, position);
  if (name.text === 'eval') {
    const ran = args.every(({ known }) => known) ? position.ran : doubted(position.ran);
    if (!args.some(({ sources }) => sources?.length))
      return shell.enter(args.map(({ text }) => text).join(' '), state, { ...position, ran });
  }

  const { world, script } = shell;
  const word = name.shape.includes('*') ? name.text : name.shape;
  const isPath = word.includes('/') && !/^\/(?:usr\/)?s?bin\//.test(word);
  // A project's `bin/test` is not the shell's.
  const isOwnFile = isPath && (nameOf(word) === 'test' || !world.files.isForeign(resolvePath(state.cwd, word)));
  const program = programNamed(isOwnFile ? '' : nameOf(word));
  const inputs = [...(position.stdin?.sources ?? []), ...command.flatMap(({ sources = [] }) => sources)];
  const run = world.log.add(
    'run',
    { at: script.at, ran: position.ran, by: position.by, inputs },
    {
      target: word,
      program: nameOf(word),
      args: args.map(({ text }) => text),
      settings: [...prefix, ...settings].map(([variable, value]) => ({ name: variable, value: value?.text ?? '' })),
      cwd: folder === undefined ? state.cwd : resolvePath(state.cwd, folder),
      role: program.role,
      background: position.background || detached,
    },
  );
  shell.exitRoles.set(run, position.exitRole);
  const call = new Call(
    shell,
    run,
    args,
    program,
    settings.length ? withEnvironment(state, settings) : state,
    position,
  );
  if (args.length === 1 && /^--(?:version|help)$/.test(args[0]?.text ?? '') && !isOwnFile) {
    run.role = 'looks';
    return call.output();
  }
  if (wasNotFound(script.at, word)) return { ...call.output(), succeeded: false };
  const result = changeShell(call, state) ?? program.follow?.(call) ?? call.output();
  if (/^(?:builds|installs|tests|starts)$/.test(run.role)) world.files.presence.mayMakeFiles(run);
  if (script.interrupted && !/^(?:types|files)$/.test(run.role) && result.succeeded === undefined)
    state.goesOn ??= 'maybe';
  return result;
}

/** A function shares its caller's folder and variables. One that calls itself adds nothing to what its first call did. */
function callFunction(
  shell: Shell,
  name: string,
  body: PipelineNode,
  args: Argument[],
  state: ShellState,
  position: Position,
): Result {
  const functions = new Map(state.functions);
  functions.delete(name);
  const shadowed: ShellState['shadowed'] = new Map();
  const own = { ...state, positional: args, functions, shadowed };
  const result = shell.enter(body, own, position);
  for (const [variable, value] of shadowed) state.variables.set(variable, value);
  state.cwd = own.cwd;
  return result;
}
