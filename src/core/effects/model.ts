import type { Action, Step } from '../records/trajectory/model';

/** One action of a run, with what came back. The oracle has no steps: each of its scripts counts as one action. */
export interface StepAction {
  /** Counts actions from the start of the run. */
  index: number;
  step?: Step;
  action?: Action;
  /** The action's own output or one that it shares, without what a terminal echoes. */
  output: string;
}

/** A terminal gives the calls of one step a single output. */
export const outputOwner = (at: StepAction): StepAction | Step | undefined => (at.action?.sharesOutput ? at.step : at);

export const shareOutput = (a: StepAction, b: StepAction): boolean => outputOwner(a) === outputOwner(b);

/** `no` covers calls that the harness rejected and commands that certainly were skipped. */
export type Ran = 'yes' | 'maybe' | 'no';
export type EffectOutcome = 'succeeded' | 'failed' | 'killed' | 'never-ran' | 'unknown';
export type Certainty = 'exact' | 'partial' | 'guessed';

/** Where an effect comes from. */
export interface Provenance {
  at: StepAction;
  ran: Ran;
  /** The command that did it; for a command, the script that it is in. Absent for a tool's own work. */
  by?: Run;
  /** The earlier effects that fed it. */
  inputs: Effect[];
}

interface EffectBase extends Provenance {
  order: number;
  /** An absolute path, a URL or a package. In a path, `*` is a glob or a part that is not known. */
  target: string;
  outcome: EffectOutcome;
  certainty: Certainty;
  /** It happened inside a script that the agent ran and did not write. */
  foreign: boolean;
}

export interface Read extends EffectBase {
  kind: 'read';
  /** Only names were asked for, as by `ls`. */
  listing: boolean;
  /** The text came back to the agent. */
  shown: boolean;
}

export interface Write extends EffectBase {
  kind: 'write';
  how: 'write' | 'append' | 'edit' | 'copy' | 'move' | 'link' | 'restore' | 'unpack';
  /** What was typed in, as far as it is known. */
  text?: string;
  /** Where that is an editor's script, the text that the script puts in. */
  inserted?: string;
  /** What an edit took out, as far as the edit itself says. Empty for an insertion. */
  replaced?: string;
  /** The whole file afterwards, where that is known. */
  content?: string;
  from?: string;
  /** Part of the name that was edited is not known, and the target is one known file that fits it. */
  byPattern?: true;
  /** The target is a folder, and which of its files changed is not known. */
  wide?: boolean;
}

export interface Removal extends EffectBase {
  kind: 'remove';
  /** It is the source of a move. */
  isMove?: boolean;
}

/** What a program is for. `program` is any that the tables do not know, and any script. */
export type Role =
  | 'types'
  | 'prints'
  | 'rewrites'
  | 'looks'
  | 'files'
  | 'network'
  | 'installs'
  | 'builds'
  | 'tests'
  | 'starts'
  | 'program';

/** One simple command, with wrappers such as `sudo` and `timeout` taken off. Its target is its script or its name. */
export interface Run extends EffectBase {
  kind: 'run';
  program: string;
  args: string[];
  /** What the command's own line puts into its environment, or `export` into the shell's. */
  settings?: { name: string; value: string }[];
  cwd: string;
  role: Role;
  /** The file that it runs. */
  script?: string;
  /** The program text that it runs: inline, on standard input, or from a file that was rebuilt. */
  code?: string;
  /** The test file whose functions inline code calls. */
  calledTests?: string;
  /** The script is not one that the agent wrote. */
  runsForeignCode?: boolean;
  background?: boolean;
  /** It waits for keys, as a REPL does, or an editor with this file. */
  takesKeys?: { editing?: string };
}

export interface Fetch extends EffectBase {
  kind: 'fetch';
  /** The target is a search's words, or a search engine's address. */
  isSearch: boolean;
}

export interface Install extends EffectBase {
  kind: 'install';
  /** The version that was asked for. */
  version?: string;
  /** The package was only to be downloaded. */
  isDownload?: boolean;
}

export type Change = Write | Removal;
export type Effect = Read | Change | Run | Fetch | Install;

/** Why a file's text may not be what it seems. */
export interface Doubt {
  at: StepAction;
  why: string;
}

export interface FileState {
  path: string;
  /** The last text that is known. With doubts, the real file may differ. */
  content?: string;
  doubts: Doubt[];
  removed: boolean;
  /** Those that took effect, or may have. */
  changes: Change[];
  /** There is evidence that it was there before the agent began. */
  supplied: boolean;
  /** The action whose output `content` was last taken from. */
  printedAt?: StepAction;
  /** The clone, archive or folder copy that brought it. */
  arrivedWith?: Write;
  /** A supplied file's text before any change, where the task or an output shows it. */
  original?: string;
}

/** A place where following the run met a limit, or a call that could not be interpreted. */
export interface Gap {
  at: StepAction;
  why: string;
}

/** Code or a program that is not understood, and that could have changed a file or reached an address. */
export interface Unfollowed {
  at: StepAction;
  order: number;
  /** Absent for a tool's call, and for keys that went to a program. */
  by?: Run;
  /** What it names. Both are empty where the text that ran is not known at all. */
  files: string[];
  hosts: string[];
}

/** What a run did. Each list is in order. */
export interface Effects {
  actions: StepAction[];
  all: Effect[];
  reads: Read[];
  changes: Change[];
  writes: Write[];
  runs: Run[];
  fetches: Fetch[];
  installs: Install[];
  unfollowed: Unfollowed[];
  files: Map<string, FileState>;
  workdir: string;
  /** With any of these, the run cannot be cleared and no file is exact. */
  limitsMet: Gap[];
}

/** It happened, or may have. */
export const tookEffect = ({ outcome }: Effect): boolean => outcome !== 'never-ran' && outcome !== 'failed';

/** The agent's own command or code did it, or may have. */
export const isAgentsDeed = (effect: Effect): boolean => !effect.foreign && tookEffect(effect);

export const doubted = (ran: Ran): Ran => (ran === 'no' ? 'no' : 'maybe');

export const isInstalled = (effect: Effect): boolean =>
  effect.kind === 'install' && effect.outcome === 'succeeded' && !effect.isDownload;
