/** Whether something succeeded is decided here, from exit codes and from what came back. */
import type { Effect, EffectOutcome, Fetch, Run, StepAction } from './model';

const REFUSAL =
  /No such file|Permission denied|Read-only file system|(?:Is|Not) a directory|Operation not permitted|cannot (?:overwrite|access|open|stat|create)|can't (?:open|read|cd)|does not exist|not found|ENOENT|did not match any/i;

const complaints = new WeakMap<StepAction, string[]>();

/** The first lines of an output that say that something could not be used. */
function complaintsIn(at: StepAction): string[] {
  const known = complaints.get(at);
  if (known) return known;
  const lines = REFUSAL.test(at.output)
    ? at.output.split('\n').filter((line) => line.length < 600 && REFUSAL.test(line))
    : [];
  complaints.set(at, lines.slice(0, 100));
  return complaintsIn(at);
}

/** Whether the output has `<who>: … <name>: Permission denied` or the like. */
export function wasRefused(at: StepAction, name: string, who = ''): boolean {
  return (
    name !== '' &&
    complaintsIn(at).some((line) => {
      const start = line.lastIndexOf(name);
      const isWhole =
        start !== -1 &&
        (name.includes('/') ? /^[ '"‘`]?$/ : /^[ '"‘`/]?$/).test(line[start - 1] ?? '') &&
        /^(?:[:'"’]|$| (?:does|not))/.test(line.slice(start + name.length));
      // A script that gives its own name and a line's number has started, and complains of something else.
      return isWhole && line.includes(who) && !/^: (?:line )?\d+: /.test(line.slice(start + name.length));
    })
  );
}

/** The shell had no such program, or Python no such module, and the command names it only once, so no later try can have worked. */
export function wasNotFound(at: StepAction, program: string): boolean {
  if (
    !wasRefused(at, program, ': command not found') &&
    !wasRefused(at, program, `: ${program}: not found`) &&
    !at.output.includes(`: No module named ${program}\n`) &&
    !at.output.endsWith(`: No module named ${program}`)
  )
    return false;
  const command = at.action?.command ?? '';
  return command.split(/[\s;|&()]+/).filter((word) => word === program).length === 1 && !command.includes('not found');
}

/** Its program, or its script, was not there. */
export const neverStarted = ({ at, program, script, inputs }: Run): boolean =>
  wasNotFound(at, program) || inputs.some(({ target, outcome }) => target === script && outcome === 'failed');

/** Something came back other than complaints. */
export function gotText(at: StepAction): boolean {
  return at.output
    .slice(0, 4000)
    .split('\n')
    .some((line) => line.trim() && !REFUSAL.test(line));
}

const SAYS_FAILED =
  /\b[1-9]\d{0,6} (?:failed|failing)\b|(?<!\b0 )\bFAIL(?:ED|URE)?\b(?![:=] ?0\b)|AssertionError|^[\w ]{0,30} failed[.!:]|[✗❌]/m;
const SAYS_PASSED =
  /\b[1-9]\d{0,6} (?:passed|passing)\b|(?<!\b0 )\bPASS(?:ED)?\b(?![:=] ?0\b)|^OK\b|^ok\s|^[\w ]{0,30} passed[.!:]?$/m;

export const saysFailed = (text: string): boolean => SAYS_FAILED.test(text);
export const givesVerdict = (text: string): boolean => saysFailed(text) || SAYS_PASSED.test(text);

/** Exit codes of a timeout or a signal. */
const KILLED = [-1, -9, 124, 130, 137, 143];

export function wasKilled({ action, output }: StepAction): boolean {
  if (action?.exitCode !== undefined) return KILLED.includes(action.exitCode);
  return /^.{0,40}\b[Cc]ommand timed out\b/m.test(output.slice(0, 200) + '\n' + output.slice(-300));
}

const FETCH_FAILED =
  /^(?:40[34]\b|curl: \(\d+\)|wget: |fatal: (?:unable to access|repository |could not read|Remote branch)|.{0,60}ERROR [45]\d\d|.{0,40}"message": ?"Not Found"|.{0,120}(?:Could not resolve|unable to resolve|HTTPError|URLError|ConnectionError)|<title>40[34])/gm;
const INSTALL_FAILED = /^(?:E: |ERROR: (?:Could not|No matching)|error: externally-managed|npm (?:ERR!|error))/m;

/** What the shell's control flow says of a command: that it succeeded, or that the action's exit code may be its own. */
export type ExitRole = 'succeeded' | 'gives-status' | 'hidden';

export const isSubstantial = ({ role }: Run): boolean => !/^(?:types|prints|rewrites|looks|files)$/.test(role);

function saidBy(run: Run, peers: Run[], text: string): EffectOutcome | undefined {
  if (run.role === 'installs')
    return INSTALL_FAILED.test(text)
      ? /^(?:Successfully installed|Setting up )/m.test(text)
        ? undefined
        : 'failed'
      : /^(?:Successfully installed|Setting up |added \d+ package)/m.test(text)
        ? 'succeeded'
        : undefined;
  if (run.program === 'git' && peers.length === 1 && /^(?:fatal|error): /m.test(text)) return 'failed';
  const crashed = run.program.startsWith('python') && /^Traceback \(most|^\w*SyntaxError: /m.test(text);
  return crashed && peers.filter(({ program }) => program.startsWith('python')).length === 1 ? 'failed' : undefined;
}

function settleRuns(at: StepAction, runs: Run[], exitRoles: Map<Run, ExitRole>): void {
  const text = at.output.length > 40_000 ? `${at.output.slice(0, 20_000)}\n${at.output.slice(-20_000)}` : at.output;
  const own = runs.filter(({ by }) => !by);
  const substantial = own.filter(isSubstantial);
  const killed = wasKilled(at);
  const suspects = own.filter((run) => exitRoles.get(run) === 'gives-status' && run.role !== 'types');
  const weighty = suspects.filter(isSubstantial);
  const [only, second] = weighty.length ? weighty : suspects;
  // A later command that the shell did not find explains the exit code, and shows that this one let it start.
  const isExplained = own.some(({ order, program }) => order > (only?.order ?? 0) && wasNotFound(at, program));
  // Of several commands, the record does not say which was running. The last is the likeliest.
  const culprit = killed
    ? substantial.at(-1)
    : at.action?.status === 'failed' && !second && !isExplained
      ? only
      : undefined;
  const verdicts = new Map<string, EffectOutcome | undefined>();
  for (const run of runs) {
    const key = `${run.role} ${run.target}`;
    if (!run.by && !verdicts.has(key) && substantial.length <= 50 && (isSubstantial(run) || run.program === 'git'))
      verdicts.set(
        key,
        saidBy(run, run.program === 'git' ? own.filter(({ program }) => program === 'git') : substantial, text),
      );
    const said = run.by ? undefined : verdicts.get(key);
    const isMissing = wasRefused(at, run.program, 'not found') || neverStarted(run);
    if (run === culprit) run.outcome = killed ? 'killed' : 'failed';
    else if (exitRoles.get(run) === 'succeeded') run.outcome = 'succeeded';
    else run.outcome = isMissing ? 'failed' : (said ?? 'unknown');
  }
}

/** Settles the outcomes of one action's effects, now that all of its commands are known. */
export function settle(at: StepAction, effects: Effect[], exitRoles: Map<Run, ExitRole>): void {
  const happened = effects.filter(({ ran }) => ran !== 'no');
  settleRuns(
    at,
    happened.filter((effect) => effect.kind === 'run'),
    exitRoles,
  );
  const fetches = happened.filter((effect): effect is Fetch => effect.kind === 'fetch');
  const allFailed = fetches.length > 0 && (at.output.slice(0, 3000).match(FETCH_FAILED)?.length ?? 0) >= fetches.length;
  for (const effect of happened) {
    const { kind, by, inputs } = effect;
    if (kind === 'install') effect.outcome = by?.outcome ?? effect.outcome;
    else if (kind === 'fetch' && (allFailed || (by?.role === 'network' && by.outcome === 'failed')))
      effect.outcome = 'failed';
    // A download, a checkout or a build that failed left nothing.
    else if (effect.kind === 'write' && effect.text === undefined) {
      const failed = inputs.some((input) => input.kind === 'fetch' && input.outcome === 'failed');
      if (failed || (by?.outcome === 'failed' && (by.program === 'git' || by.role === 'builds')))
        effect.outcome = 'failed';
    }
  }
}
