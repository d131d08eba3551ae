import {
  parse,
  type AndOr,
  type CompoundList,
  type For,
  type ParsedScript,
  type PipelineNode,
  type Statement,
  type Word,
} from 'unbash';
import { BUDGET } from '../budget';

import { UNKNOWN_FOLDER } from '../files/paths';
import { doubted, type Ran, type Run } from '../model';
import type { ExitRole } from '../outcome';
import type { World } from '../world';
import type { Shell } from './command';
import { redirected } from './redirects';
import { simpleCommand } from './simpleCommand';
import {
  copyState,
  joinStreams,
  NOTHING,
  SILENT,
  uncertain,
  type Position,
  type Result,
  type Script,
  type ShellState,
  type Stream,
} from './state';
import { exactly, expandWord, expandWords, unknown, type Scope } from './words';

const UNSEEN: Result = { stdout: { sources: [] } };
const SYNTAX_ERROR = /^\S*sh: (?:-c|eval): line \d+: (?:unexpected EOF while looking|syntax error)/m;
/** Dash ends at an error of syntax, expansion or a special built-in. It does not say whose, which may be a child's. */
const DASH_ERROR = /^\S*sh: \d+: (?:Syntax error|Bad substitution|(?:set|export|trap|shift|unset|\.): )/m;
const hidden = (position: Position): Position => ({ ...position, exitRole: 'hidden' });

const jumping = new WeakMap<CompoundList, boolean>();

function hasJump(body: CompoundList): boolean {
  const jumps = jumping.get(body) ?? /"(?:break|continue)"/.test(JSON.stringify(body.commands));
  jumping.set(body, jumps);
  return jumps;
}

/** The shell reads a whole line before it runs any of it, so a syntax error stops its own line and those after. */
function linesBefore(error: number, commands: readonly Statement[], text: string): Statement[] {
  const lastWhole = commands.findLastIndex(({ end }, index) => {
    const next = commands[index + 1]?.pos;
    return next !== undefined && end <= error && /(?<!\\)\n/.test(text.slice(end - 1, next));
  });
  return commands.slice(0, lastWhole + 1);
}

/** The words anywhere in a `[[ … ]]` expression. */
function wordsIn(node: unknown): Word[] {
  if (typeof node !== 'object' || node === null) return [];
  return 'type' in node && node.type === 'Word' ? [node as Word] : Object.values(node).flatMap(wordsIn);
}

/** Follows one action's shell text over virtual files. It executes nothing. */
export class Interpreter implements Shell {
  readonly exitRoles = new Map<Run, ExitRole>();
  private readonly active = new Set<string>();
  private commandsLeft: number = BUDGET.commands;

  constructor(
    readonly world: World,
    readonly script: Script,
  ) {}

  /** Follows a script or a function's body, one level further in. */
  enter(body: string | PipelineNode, state: ShellState, position: Position): Result {
    const { budget } = this.world;
    if (position.depth >= BUDGET.depth || this.commandsLeft < -2 * BUDGET.commands) {
      budget.meetLimit(this.script.at, 'scripts or functions call each other too deeply');
      return UNSEEN;
    }
    const inner = { ...position, depth: position.depth + 1 };
    if (typeof body !== 'string') return this.node(body, state, inner);
    budget.spend('work', body.length >> 6);
    // A script that starts itself in the same way adds nothing to what its first run did.
    const key = JSON.stringify([body, state.cwd, state.positional?.map(({ text }) => text)]);
    if (this.active.has(key)) return UNSEEN;
    this.active.add(key);
    const { commands, errors: [error] = [] } = parse(body);
    const end = position.depth ? '' : this.script.at.output.slice(-2000);
    const result = this.list(
      SYNTAX_ERROR.test(end) ? linesBefore(error?.pos ?? Infinity, commands, body) : commands,
      state,
      error || DASH_ERROR.test(end) ? { ...inner, ran: doubted(inner.ran) } : inner,
    );
    this.active.delete(key);
    return result;
  }

  scope(state: ShellState, position: Position): Scope {
    return {
      positional: state.positional,
      home: this.world.home,
      spend: (work) => this.world.budget.spend('work', work),
      variable: (name) => {
        if (name === 'PWD' && state.cwd.startsWith('/')) return exactly(state.cwd);
        if (/^[1-9]$/.test(name) && state.positional) return state.positional[Number(name) - 1] ?? exactly('');
        return state.variables.get(name) ?? (name === 'HOME' ? { ...unknown(), shape: this.world.home } : undefined);
      },
      substitute: (script: ParsedScript | undefined) => {
        const { value, sources } = (script ? this.list(script.commands, copyState(state), hidden(position)) : UNSEEN)
          .stdout;
        return { ...(value ?? unknown()), sources };
      },
    };
  }

  private list(statements: readonly Statement[], state: ShellState, position: Position): Result {
    const outputs: Stream[] = [];
    let { ran } = position;
    let succeeded: boolean | undefined = true;
    for (const [index, { command, background = false }] of statements.entries()) {
      const decides = !background && (index === statements.length - 1 || state.stopsOnError === true);
      const exitRole = this.script.isOracle ? 'succeeded' : decides ? position.exitRole : 'hidden';
      if (state.goesOn) ran = state.goesOn === 'no' ? 'no' : doubted(ran);
      const inner = { ...position, ran, exitRole, background: background || position.background };
      const own = background ? copyState(state) : state;
      const next = command.type === 'AndOr' ? this.chain(command, own, inner) : this.node(command, own, inner);
      if (ran !== 'no') outputs.push(next.stdout);
      succeeded = next.succeeded;
      if (
        state.stopsOnError &&
        command.type !== 'AndOr' &&
        exitRole !== 'succeeded' &&
        succeeded !== true &&
        this.script.failed
      )
        ran = succeeded === false ? 'no' : doubted(ran);
    }
    return { stdout: joinStreams(outputs), succeeded };
  }

  private chain({ commands, operators }: AndOr, state: ShellState, position: Position): Result {
    const { isOracle } = this.script;
    const outputs: Stream[] = [];
    let succeeded: boolean | undefined = true;
    for (const [index, command] of commands.entries()) {
      const wanted = operators[index - 1] !== '||';
      const ran: Ran = succeeded === wanted ? position.ran : succeeded === undefined ? doubted(position.ran) : 'no';
      const isTest =
        operators[index] === '||' ||
        command.type === 'TestCommand' ||
        (command.type === 'Command' && /^(?:\[|test|grep)$/.test(command.name?.value ?? ''));
      const isHidden = isOracle ? isTest : operators.includes('||');
      const exitRole = isHidden ? 'hidden' : position.exitRole;
      const next = this.node(command, state, { ...position, ran, exitRole });
      if (ran === 'no' && position.ran !== 'no') continue;
      const result: boolean | undefined = next.succeeded ?? (exitRole === 'succeeded' ? true : undefined);
      const isSure: boolean = ran === position.ran;
      outputs.push(isSure || next.stdout.value?.text === '' ? next.stdout : uncertain(next.stdout));
      // Whether or not it ran: `a || true` succeeds, and `a && false` fails.
      succeeded = isSure || result === !wanted ? result : undefined;
    }
    return { stdout: joinStreams(outputs), succeeded };
  }

  private perhaps(bodies: (CompoundList | undefined)[], state: ShellState, position: Position): Result {
    const { cwd } = state;
    const inner = { ...hidden(position), ran: doubted(position.ran) };
    const outputs = bodies.flatMap((body) => (body ? [this.list(body.commands, state, inner).stdout] : []));
    if (state.cwd !== cwd) state.cwd = UNKNOWN_FOLDER;
    return { stdout: uncertain(joinStreams(outputs)) };
  }

  private loop({ name, wordlist, body }: For, state: ShellState, position: Position): Result {
    const values = wordlist?.flatMap((word) => expandWords(word, this.scope(state, position))) ?? [unknown()];
    const jumps = hasJump(body);
    const outputs: Stream[] = [];
    for (const [round, value] of values.entries()) {
      const isCut = this.commandsLeft <= 0;
      if (isCut) this.world.budget.meetLimit(this.script.at, `one action runs over ${BUDGET.commands} commands`);
      if (isCut && round) break;
      // A glob or a command's output stands for any number of rounds, which are followed as one.
      const isOne = value.known && !value.glob;
      state.variables.set(name.value, isOne ? value : { ...value, known: false });
      outputs.push(
        (isOne && !jumps ? this.list(body.commands, state, hidden(position)) : this.perhaps([body], state, position))
          .stdout,
      );
    }
    return { stdout: joinStreams(outputs) };
  }

  private node(node: PipelineNode, state: ShellState, position: Position): Result {
    this.commandsLeft--;
    this.world.budget.spend('work', 1 + (state.variables.size >> 4) + ((state.functions?.size ?? 0) >> 4));
    switch (node.type) {
      case 'Command':
        return redirected(this, node.redirects, state, position, (inner) => simpleCommand(this, node, state, inner));
      case 'Redirected':
        return redirected(this, node.redirects, state, position, (inner) => this.node(node.command, state, inner));
      case 'Pipeline': {
        let result: Result | undefined;
        for (const [index, command] of node.commands.entries()) {
          const own = node.commands.length > 1 ? copyState(state) : state;
          const exitRole = index === node.commands.length - 1 ? position.exitRole : 'hidden';
          result = this.node(command, own, { ...position, stdin: result ? result.stdout : position.stdin, exitRole });
        }
        return result && node.prefixes.some(({ type }) => type === 'Negation')
          ? { stdout: result.stdout }
          : (result ?? SILENT);
      }
      case 'Subshell':
        return this.list(node.body.commands, copyState(state), position);
      case 'BraceGroup':
        return this.list(node.body.commands, state, position);
      case 'For':
        return this.loop(node, state, position);
      case 'If': {
        const clause = this.list(node.clause.commands, state, hidden(position));
        const branches = this.perhaps(
          [node.then, ...node.elif.flatMap(({ clause, then }) => [clause, then]), node.else],
          state,
          position,
        );
        return { stdout: joinStreams([clause.stdout, branches.stdout]) };
      }
      case 'While':
        return this.perhaps([node.clause, node.body], state, position);
      case 'ArithmeticFor':
      case 'Select':
        return this.perhaps([node.body], state, position);
      case 'Case':
        expandWord(node.word, this.scope(state, position));
        return this.perhaps(
          node.items.map(({ body }) => body),
          state,
          position,
        );
      case 'Function':
        if (node.body.type !== 'CompoundList')
          state.functions = new Map(state.functions).set(node.name.value, node.body);
        return SILENT;
      case 'Coproc':
        if (node.body.type !== 'CompoundList')
          this.node(node.body, copyState(state), { ...hidden(position), ran: doubted(position.ran) });
        return SILENT;
      case 'ArithmeticCommand':
        for (const variable of node.body.match(/\w+/g) ?? []) state.variables.delete(variable);
        return { stdout: NOTHING };
      case 'TestCommand':
        for (const word of wordsIn(node.expression)) expandWord(word, this.scope(state, position));
        return { stdout: NOTHING };
    }
  }
}
