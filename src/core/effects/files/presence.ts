import { isSourceFile } from '../../base/text/comments';
import { givesVerdict } from '../outcome';
import type { Run, StepAction } from '../model';
import { foldersAbove, nameOf, parentOf, resolvePath } from './paths';

/** A year follows a date, so that a size of four digits is not taken for one. */
const LONG_LINE =
  /^[-dl][-rwxsStT]{9}\S? +\d+ .{0,120}? (?:\d\d:\d\d|(?:[A-Z][a-z]{2} {1,2}\d\d?|\d\d? [A-Z][a-z]{2}) {1,2}\d{4}) (\S.{0,255}?)(?: -> .*)?$/;
const BARE_NAMES = /^(?:[│├└─ \u00a0|`-]{0,60} )?([\w./@+~-][\w./@+~ \t*,-]{0,2000})$/;

/** Whether the instruction asks to have a file made, speaks of it or of its folder as being there, or only names it. */
export type Told = (file: string) => 'make' | 'given' | 'in-given-folder' | 'named' | undefined;

interface Listing {
  folder: string;
  at: StepAction;
  /** Everything in the folder was asked for and shown, so what it lacks was absent. */
  whole: boolean;
  /** How many programs had run. */
  makers: number;
}

const stemOf = (file: string): string => /\w*/.exec(nameOf(file))?.[0] ?? '';
const lastTwo = (file: string): string => file.split('/').slice(-2).join('/');

/** The names that an output lists, as `ls`, `find` and `tree` print them: each with its folder's, if that is given. */
function namesIn({ output }: StepAction): Set<string> {
  const names = new Set<string>();
  for (const line of output.split('\n', 5000)) {
    const long = LONG_LINE.exec(line)?.[1];
    for (const name of long ? [long] : (BARE_NAMES.exec(line)?.[1]?.split(/\s+/) ?? []))
      names.add(lastTwo(name.replace(/^\.\/|[*/@]$/g, '')));
  }
  return names;
}

/** What the record shows of whether a file was there before the agent wrote it. */
export class Presence {
  private readonly listings = new Map<string, Listing[]>();
  private readonly deepListings = new Map<string, Listing[]>();
  private readonly listedNames = new Map<StepAction, Set<string>>();
  private readonly absentAt = new Map<string, number>();
  private readonly namedBy = new Map<string, Set<Run>>();
  private readonly makers: Run[] = [];
  /** The stems of the names that programs had in their text, and the paths that they were given, each with the first. */
  private readonly makersWords = new Map<string, number>();

  constructor(private readonly told: Told) {}

  /** The instruction speaks of it as being there, and nothing shows otherwise. */
  isGiven(file: string, at: StepAction): boolean {
    return this.told(file) === 'given' && this.absentBefore(file, at.index) === undefined;
  }

  isNamed(file: string): boolean {
    return nameOf(file).includes('.') && (this.told(file) ?? 'in-given-folder') !== 'in-given-folder';
  }

  isThere(file: string, at: StepAction): boolean {
    return this.isGiven(file, at) || this.firstListed(file, at) !== undefined;
  }

  listed(folder: string, at: StepAction, { deep, whole }: { deep: boolean; whole: boolean }): void {
    const index = deep ? this.deepListings : this.listings;
    const earlier = index.get(folder) ?? [];
    // The first say what was supplied, and the last what has appeared since.
    if (earlier.length >= 8) earlier.splice(4, 1);
    index.set(folder, [...earlier, { folder, at, whole, makers: this.makers.length }]);
  }

  /** It, or a folder with all in it, was seen not to be there. */
  absent(file: string, at: StepAction): void {
    if (!this.absentAt.has(file)) this.absentAt.set(file, at.index);
  }

  /** A program may have made any file, and most likely one that it names. */
  mayMakeFiles(run: Run, code = ''): void {
    if (run.ran === 'no' || this.makers.at(-1) === run) return;
    const text = `${run.args.join(' ')} ${code.slice(0, 100_000)}`;
    for (const [name, stem = ''] of text.matchAll(
      /(?<![\w.-])(\w[\w-]{0,100})[\w.-]{0,100}\.[a-zA-Z]\w{0,11}\b(?!\()/g,
    )) {
      this.names(run, name);
      // A test runner is given the sources that it runs.
      if (run.role !== 'tests' && !this.makersWords.has(stem)) this.makersWords.set(stem, this.makers.length);
    }
    for (const path of run.args.filter(({ length }) => length < 300).map((arg) => resolvePath(run.cwd, arg))) {
      this.names(run, nameOf(path));
      const isOwnPlace = run.role === 'program' && path !== run.cwd && this.told(path) !== 'given';
      if (isOwnPlace && !this.makersWords.has(path)) this.makersWords.set(path, this.makers.length);
    }
    this.makers.push(run);
  }

  private names(run: Run, name: string): void {
    this.namedBy.set(name, (this.namedBy.get(name) ?? new Set<Run>()).add(run));
  }

  private listingsOf(file: string): Listing[] {
    const deep = [...foldersAbove(file)].flatMap((folder) => this.deepListings.get(folder) ?? []);
    return [...(this.listings.get(parentOf(file)) ?? []), ...deep];
  }

  private shows({ at, folder }: Listing, file: string): boolean {
    const names = this.listedNames.get(at) ?? namesIn(at);
    this.listedNames.set(at, names);
    // In a listing of many folders, a bare name may be of any of them.
    const parent = parentOf(file);
    const isPlaced = (): boolean => parent === folder || at.output.includes(nameOf(parent));
    return names.has(lastTwo(file)) || (names.has(nameOf(file)) && isPlaced());
  }

  /** The first action before `at` that listed the file. */
  firstListed(file: string, at: StepAction): number | undefined {
    const earlier = this.listingsOf(file).filter(
      (listing) => listing.at.output !== at.output && listing.at.index < at.index,
    );
    const times = earlier.filter((listing) => this.shows(listing, file)).map((listing) => listing.at.index);
    return times.length ? Math.min(...times) : undefined;
  }

  /** There is evidence that a file which is found at `at` was there before the agent began. */
  wasThereFirst(file: string, at: StepAction): boolean {
    if (this.absentBefore(file, at.index) !== undefined && this.firstListed(file, at) === undefined) return false;
    const listings = this.listingsOf(file).filter((listing) => this.shows(listing, file));
    const makers = Math.min(this.makers.length, ...listings.map((listing) => listing.makers));
    const told = this.told(file);
    if (makers === 0 || told === 'given') return true;
    // Programs seldom leave source behind, or write what the instruction speaks of, without naming the file.
    const isNamed = [stemOf(file), ...foldersAbove(file)].some(
      (name) => (this.makersWords.get(name) ?? Infinity) < makers,
    );
    const mayBeInstalled = /^\/(?:usr\/(?!local\/bin)|etc|var|opt)|-packages\/|\/(?:node_modules|build)\//.test(file);
    return !isNamed && !mayBeInstalled && (isSourceFile(file) || told === 'in-given-folder' || told === 'named');
  }

  /** When the file was seen to be absent, if that was before `time`. */
  absentBefore(file: string, time: number): number | undefined {
    const lacking = this.listingsOf(file).filter((listing) => listing.whole && !this.shows(listing, file));
    const times = [
      ...lacking.map(({ at }) => at.index),
      ...[file, ...foldersAbove(file)].map((place) => this.absentAt.get(place)),
    ];
    return times.find((index) => index !== undefined && index <= time);
  }

  /** The program that must have made a file which is first seen at `time`, if it cannot have been supplied. */
  makerOf(file: string, time: number): Run | undefined {
    const since = this.absentBefore(file, time);
    if (since === undefined && this.told(file) !== 'make') return undefined;
    const naming = [...(this.namedBy.get(nameOf(file)) ?? [])].filter(
      ({ at }) => at.index >= (since ?? 0) && at.index <= time,
    );
    // A file is made before it is used, so later programs that name it more likely read it.
    const first = naming.find(({ outcome }) => outcome !== 'failed') ?? naming.at(-1);
    if (first)
      return naming.findLast(({ target, outcome }) => target === first.target && outcome !== 'failed') ?? first;
    // A file that was never seen absent may have been supplied, so only the task's or the agent's own programs are suspected.
    const mayHaveMade = ({ at, script, code, role }: Run): boolean =>
      at.index <= time &&
      /^(?:program|builds|starts)$/.test(role) &&
      (since !== undefined || role !== 'program' || (script ?? code) !== undefined);
    const suspects = this.makers.slice(-50).filter((run) => mayHaveMade(run) && run.at.index >= (since ?? 0));
    // One that says PASS or FAIL more likely checked the file.
    return suspects.findLast(({ at }) => !givesVerdict(at.output.slice(-2000))) ?? suspects.at(-1);
  }
}
