import { editBlindly, put } from '../files/operations';
import type { Run, StepAction } from '../model';
import { notFollowed } from '../unfollowed';
import type { World } from '../world';
import { typedBy } from './terminal';

const LEAVES = /^C-[xdz]\n?$|(?::(?:w?q|x)a?!?|^ZZ|^\W?(?:exit|quit|q)(?:\(\))?;?)\s*$/m;
const SAVES = /^C-[os]\n?$|:(?:w|x)[qa!]{0,3}\s*$|^ZZ$/m;

/** A program that has the terminal. What is typed into it is no shell command. */
export class Foreground {
  private typed = '';
  private hasLeft = false;

  constructor(
    private readonly world: World,
    private readonly run: Run,
  ) {}

  /** False where the program has ended, and the keys are the shell's. */
  take(at: StepAction, keys: string): boolean {
    const { world, run } = this;
    const file = run.takesKeys?.editing;
    // On leaving, nano asks whether to save.
    const confirms = this.hasLeft && file !== undefined && /^[yY]\n?$/.test(keys);
    if (this.hasLeft && !confirms) return false;
    // An interrupt ends a job, but neither a REPL nor an editor.
    this.hasLeft ||= LEAVES.test(keys) || (run.program === 'fg' && keys === 'C-c');
    if (keys === 'C-c') return true;
    const provenance = { at, ran: 'yes' as const, by: run, inputs: [] };
    if (!confirms) this.typed += typedBy(keys);
    if (file === undefined) notFollowed(world, provenance, run.cwd, keys);
    else if (confirms || SAVES.test(keys)) {
      const isThere = world.files.existing(file) ?? world.files.presence.isThere(file, at);
      if (isThere) editBlindly(world, provenance, file, run.program, this.typed);
      else put(world, provenance, file, { text: this.typed }, false);
    }
    return true;
  }
}
