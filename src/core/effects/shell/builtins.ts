import { resolvePath, UNKNOWN_FOLDER } from '../files/paths';
import { doubted } from '../model';
import type { Call } from '../programs/call';
import { assign, copyState, SILENT, type Result, type ShellState } from './state';
import { exactly, unknown } from './words';

/** Gives a result where the command is done with. */
type Builtin = (call: Call, state: ShellState) => Result | void;

const leave: Builtin = ({ args, run: { ran }, shell }, state) => {
  // A guard's `exit 1` cannot have been taken in a script that succeeded.
  const mayLeave = shell.script.failed === true || (args[0]?.text ?? '0') === '0';
  if (ran === 'yes') state.goesOn = 'no';
  else if (ran === 'maybe' && mayLeave) state.goesOn ??= 'maybe';
};

const set: Builtin = ({ args, run: { ran } }, state) => {
  const option = ran === 'no' ? '' : (args[0]?.text ?? '');
  if (option === '--') state.positional = ran === 'yes' ? args.slice(1) : undefined;
  if (/^[+-][a-z]{0,6}e/.test(option)) state.stopsOnError = option.startsWith('-');
};

const forget: Builtin = ({ args, stdin, run: { program, ran } }, state) => {
  for (const { text } of args) assign(text, unknown(stdin?.sources), state, ran);
  if (program === 'unset') return SILENT;
  const [name, other] = args.filter(({ text }) => !text.startsWith('-'));
  const word = /^(\S+)\n$/.exec(stdin?.value?.shape ?? '')?.[1];
  if (name && !other && word) assign(name.text, { ...unknown(stdin?.sources), shape: word }, state, ran);
  return { stdout: SILENT.stdout };
};

const shift: Builtin = ({ args, run: { ran } }, state) => {
  state.positional = ran === 'yes' && !args.length ? state.positional?.slice(1) : undefined;
  return SILENT;
};

/** When it fires is not followed, only what it may do. */
const trap: Builtin = ({ args: [action], shell, position }, state) => {
  if (action && /\s/.test(action.text))
    shell.enter(action.text, copyState(state), { ...position, ran: doubted(position.ran), exitRole: 'hidden' });
  return SILENT;
};

const changeFolder: Builtin = (call, state) => {
  const { program, ran } = call.run;
  const named =
    call.args.find(({ text }) => !/^-[-LP]$/.test(text)) ?? (program === 'cd' ? exactly(call.world.home) : unknown());
  if (ran === 'no' || call.refused(named)) return { ...SILENT, succeeded: false };
  const { cwd, previous, pushed } = state;
  const given = named.shape.includes('*') ? undefined : resolvePath(cwd, named.shape);
  state.cwd = (program === 'popd' ? pushed?.folder : named.text === '-' ? previous : given) ?? UNKNOWN_FOLDER;
  state.previous = cwd;
  if (program !== 'cd') state.pushed = program === 'popd' ? pushed?.below : { folder: cwd, below: pushed };
  call.world.files.tree.addFolder(state.cwd);
  return SILENT;
};

const TABLE: [string, Builtin][] = [
  ['exit return', leave],
  ['set', set],
  ['read unset', forget],
  ['shift', shift],
  ['trap', trap],
  ['fg', (call) => call.takeKeys()],
  ['cd pushd popd', changeFolder],
  ['export local declare readonly', () => SILENT],
  ['let', (_, { variables }) => variables.clear()],
  [
    'printf',
    ({ args: [option, name] }, { variables }) => void (option?.text === '-v' && variables.delete(name?.text ?? '')),
  ],
];

const BY_NAME = new Map(TABLE.flatMap(([names, follow]) => names.split(' ').map((name) => [name, follow] as const)));

/** Follows the commands that change the shell itself. Undefined where the command is not done with. */
export function changeShell(call: Call, state: ShellState): Result | undefined {
  return BY_NAME.get(call.run.program)?.(call, state) ?? undefined;
}
