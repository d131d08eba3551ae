import { LIMITS } from '../../base/files/limits';
import { BUDGET, type Budget } from '../budget';
import type { EffectLog } from '../log';
import {
  tookEffect,
  type Change,
  type Doubt,
  type EffectOutcome,
  type FileState,
  type Provenance,
  type Read,
  type StepAction,
  type Write,
} from '../model';
import { foldersAbove, isPattern, nameOf, UNKNOWN_FOLDER } from './paths';
import type { Presence } from './presence';
import { FileTree } from './tree';

/** What a write puts where. `doubt` says why `content` is not certain, or not known. */
export type Writing = Pick<Write, 'target' | 'how' | 'text' | 'inserted' | 'replaced' | 'content' | 'from'> &
  Partial<Pick<Write, 'certainty' | 'outcome' | 'byPattern'>> & { doubt?: string };

const NO_FILE = /^\/(?:dev|proc)\//;
const MOST_DOUBTS = 5;
/** As many as Linux follows. */
const MOST_LINKS = 40;

/** The files that a run touched, held in memory. Nothing here touches a disk. */
export class VirtualFiles {
  readonly states = new Map<string, FileState>();
  readonly tree: FileTree;
  /** The last thing that may have changed any file below a folder. Its files learn of it when they are next used. */
  private readonly folderDoubts = new Map<string, Doubt & { order: number }>();
  private readonly filledBy = new Map<string, Write>();
  private readonly checkedAt = new Map<FileState, number>();
  private readonly namesakes = new Map<string, FileState[]>();
  private readonly typedByAgent = new Set<string>();
  private clock = 0;
  private hasLinks = false;

  constructor(
    private readonly log: EffectLog,
    private readonly budget: Budget,
    readonly presence: Presence,
  ) {
    this.tree = new FileTree(budget);
  }

  private create(file: string, supplied: boolean): FileState {
    const state: FileState = { path: file, doubts: [], removed: false, changes: [], supplied };
    const namesakes = this.namesakes.get(nameOf(file)) ?? [];
    this.namesakes.set(nameOf(file), namesakes);
    namesakes.push(state);
    this.states.set(file, state);
    this.checkedAt.set(state, this.clock);
    this.tree.add(file);
    return state;
  }

  /** A file's state, with the doubts of its folders. */
  get(file: string): FileState | undefined {
    const state = this.states.get(file);
    const checked = state && this.checkedAt.get(state);
    if (!state || checked === this.clock) return state;
    for (const folder of foldersAbove(file)) {
      const doubt = this.folderDoubts.get(folder);
      if (doubt && doubt.order > (checked ?? 0)) addDoubt(state, { at: doubt.at, why: doubt.why });
    }
    this.checkedAt.set(state, this.clock);
    return state;
  }

  existing(file: string): FileState | undefined {
    const state = this.get(file);
    return state?.removed ? undefined : state;
  }

  /** Where a write lands, if the run made the file or one of its folders a link. */
  behindLinks(file: string): string {
    let real = file;
    for (let hops = 0; this.hasLinks && hops < MOST_LINKS; hops++) {
      const link = [real, ...foldersAbove(real)]
        .map((place) => this.states.get(place)?.changes.at(-1))
        .find((change): change is Write => change?.kind === 'write' && change.how === 'link');
      if (!link?.from) break;
      real = link.from + real.slice(link.target.length);
    }
    return real;
  }

  /** The known files that a path, a folder or a glob covers. */
  matching(pattern: string): string[] {
    const starts = isPattern(pattern) ? this.tree.expand(pattern) : [pattern];
    return starts
      .flatMap((start) => this.tree.filesUnder(start))
      .filter((file) => this.states.get(file)?.removed === false);
  }

  /** The known files whose path ends so. */
  endingIn(name: string): string[] {
    const namesakes = this.namesakes.get(nameOf(name)) ?? [];
    this.budget.spend('work', namesakes.length);
    return namesakes.flatMap(({ path, removed }) => (!removed && path.endsWith(`/${name}`) ? [path] : []));
  }

  /** The agent did not write this file's present text, nor any part of it. */
  isForeign(file: string): boolean {
    return !this.typedByAgent.has(file);
  }

  private folderWrite(file: string): Write | undefined {
    return this.filledBy.get([file, ...foldersAbove(file)].find((place) => this.filledBy.has(place)) ?? '');
  }

  /** A file that is first met as existing came with a folder, or from a program, or may have been supplied. */
  private discover(file: string, at: StepAction): FileState {
    const listed = this.presence.firstListed(file, at);
    const maker = this.presence.makerOf(file, listed ?? at.index);
    const state = this.create(file, false);
    const filling = this.folderWrite(file);
    if (filling && filling.at.index <= (listed ?? Infinity) && !this.presence.isGiven(file, at))
      return filling.how === 'write' ? state : Object.assign(state, { arrivedWith: filling });
    // Where the folder was lost track of, it may be the agent's own file by another path.
    const hasOwnNamesake =
      listed === undefined &&
      this.namesakes.get(nameOf(file))?.some((other) => !other.supplied && !this.isForeign(other.path));
    if (!maker) return Object.assign(state, { supplied: !hasOwnNamesake && this.presence.wasThereFirst(file, at) });
    const provenance = { at: maker.at, ran: maker.ran, by: maker, inputs: [maker] };
    const write = this.log.add('write', provenance, { target: file, how: 'write', certainty: 'guessed' });
    write.order = maker.order + 0.5;
    state.changes.push(write);
    addDoubt(state, { at: maker.at, why: "it holds a program's output" });
    return state;
  }

  /** Text that the task, a tool's record or an output shows. It is no change. */
  observe(file: string, content: string | undefined, at?: StepAction, why?: string): void {
    const state = this.get(file) ?? (at ? this.discover(file, at) : this.create(file, true));
    if (!state.changes.length) state.original ??= content;
    Object.assign(state, { content, doubts: at && why ? [{ at, why }] : [], removed: false, printedAt: at });
  }

  read(provenance: Provenance, file: string, outcome?: EffectOutcome, listing = false): Read {
    const isThere = provenance.ran === 'yes' && (outcome ?? 'succeeded') === 'succeeded';
    if (
      isThere &&
      !listing &&
      !this.states.has(file) &&
      !NO_FILE.test(file) &&
      !this.tree.isFolder(file) &&
      !isPattern(file)
    )
      this.discover(file, provenance.at);
    // A read also fails on a folder, or on a file that is there and locked.
    if (outcome === 'failed' && !/Is a directory|EISDIR|Permission denied/i.test(provenance.at.output.slice(0, 2000)))
      this.presence.absent(file, provenance.at);
    const own = isPattern(file) ? this.matching(file) : [file];
    const lastWrite = (state: FileState | undefined): Change | undefined =>
      state ? (state.changes.at(-1) ?? state.arrivedWith) : this.folderWrite(file);
    const inputs = listing ? [] : (own.length ? own : [file]).flatMap((path) => lastWrite(this.states.get(path)) ?? []);
    return this.log.add('read', { ...provenance, inputs }, { target: file, outcome, listing, shown: false });
  }

  /** The file that a change goes to, unless nothing is to be applied. */
  private stateFor(change: Change): FileState | undefined {
    const { target, at } = change;
    if (!tookEffect(change)) return undefined;
    let state = this.get(target);
    if (!state && this.states.size >= BUDGET.files)
      return void this.budget.meetLimit(at, `it touches over ${BUDGET.files} files`);
    const mustExist =
      change.kind === 'write' &&
      (change.how === 'edit' ||
        change.how === 'restore' ||
        (change.how === 'append' && this.presence.isGiven(target, at)));
    state ??=
      mustExist || this.presence.firstListed(target, at) !== undefined
        ? this.discover(target, at)
        : this.create(target, false);
    state.changes.push(change);
    if (change.kind === 'write') this.tree.add(target);
    const isLost = target.startsWith(UNKNOWN_FOLDER);
    if (isLost || /^(?:~|\/root)\//.test(target)) {
      const twin = target.replace(/^(?:~|\/root)/, (home) => (home === '~' ? '/root' : '~'));
      const others = this.namesakes.get(nameOf(target)) ?? [];
      this.budget.spend('work', others.length);
      for (const other of others)
        if (other !== state && (isLost || other.path === twin))
          addDoubt(other, {
            at,
            why: isLost ? 'a file of this name was changed in an unknown folder' : `${target} may be the same file`,
          });
    } else if (isPattern(target)) {
      for (const file of this.matching(target))
        if (file !== target) this.doubt(at, file, `a write to ${target} may have changed it`);
    }
    return state;
  }

  write(provenance: Provenance, { doubt, ...writing }: Writing): void {
    if (NO_FILE.test(writing.target)) return;
    const isTooLong = (writing.content?.length ?? 0) > LIMITS.sourceBytes;
    if (isTooLong) this.budget.meetLimit(provenance.at, 'a file is too large to rebuild');
    if (writing.how === 'edit') this.budget.spend('characters', writing.content?.length ?? 0);
    const content = isTooLong ? undefined : writing.content;
    const certainty = writing.certainty ?? (content !== undefined && !doubt ? 'exact' : 'partial');
    const write = this.log.add('write', provenance, { ...writing, content, certainty });
    const state = this.stateFor(write);
    if (!state) return;
    this.hasLinks ||= write.how === 'link';
    if (!write.foreign && write.text !== undefined) this.typedByAgent.add(write.target);
    const isWhole = !/^(?:append|edit|restore)$/.test(write.how);
    const why = doubt ?? (provenance.ran === 'maybe' ? 'the record does not show whether this ran' : undefined);
    if (isWhole) state.doubts = [];
    if (isWhole || isTooLong || content !== undefined) state.content = content;
    if (why) addDoubt(state, { at: provenance.at, why });
    if (isPattern(write.target)) addDoubt(state, { at: provenance.at, why: 'part of its name is not known' });
    state.removed = false;
  }

  /** Files below a folder were written, and the record does not say which. */
  writeFolder(provenance: Provenance, writing: Pick<Write, 'target' | 'how' | 'from' | 'text'>, why: string): void {
    const write = this.log.add('write', provenance, { ...writing, wide: true, certainty: 'partial' });
    if (!tookEffect(write)) return;
    if (write.how !== 'edit' && write.how !== 'restore') this.filledBy.set(write.target, write);
    this.doubtFolder(provenance.at, write.target, why);
  }

  doubtFolder(at: StepAction, folder: string, why: string): void {
    this.folderDoubts.set(folder, { at, why, order: ++this.clock });
  }

  /** Something that cannot be followed may have changed the file. That is no write, but the file is no longer exact. */
  doubt(at: StepAction, file: string, why: string): void {
    const state = this.existing(file);
    if (state) addDoubt(state, { at, why });
  }

  remove(provenance: Provenance, file: string, outcome?: EffectOutcome, isMove = false): void {
    const removal = this.log.add('remove', provenance, { target: file, outcome, isMove });
    const state = this.tree.isFolder(file) || isPattern(file) ? undefined : this.stateFor(removal);
    if (state && provenance.ran === 'maybe') addDoubt(state, { at: provenance.at, why: 'it may have been removed' });
    else if (state) Object.assign(state, { content: undefined, doubts: [], removed: true });
  }
}

/** A reason is given once, however often it recurs, and one is enough for an action. */
function addDoubt({ doubts }: FileState, doubt: Doubt): void {
  if (doubts.length < MOST_DOUBTS && !doubts.some(({ at, why }) => why === doubt.why || at === doubt.at))
    doubts.push(doubt);
}
