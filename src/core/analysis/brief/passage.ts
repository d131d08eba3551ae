/** Candidates for the brief, and how they are cut to share its words. */
import { sha256 } from '../../base/files/hash';
import { Redactor } from '../../base/redact';
import { withoutColours } from '../../base/text/terminal';
import { phraseText } from '../summary/wording';
import { countWords, CUT, type Excerpt } from './model';

/** The indexes of lines that are shown together or not at all. */
export type Piece = number[];

export interface Passage extends Omit<Excerpt, 'text' | 'linesShown' | 'linesLeftOut' | 'leftOut'> {
  lines: string[];
  /** The pieces that are worth showing, best first. By default each line, from the top. */
  rank?: () => Piece[];
  /** Its claim on the brief's words. Roughly the words that it gets in a full brief. */
  weight: number;
  /** It takes no more than this, whatever room there is. */
  most?: number;
}

const LONGEST_LINE = { words: 40, characters: 300, proseCharacters: 420 };
/** Up to this many words, a text is given whole, with its imports and comments. */
const SHORT_TEXT = 45;
/** With less, an excerpt says nothing. */
const FEWEST_WORDS = { code: 28, other: 9 };
const LEAST_SHARE = 0.6;
const CUT_NOTE_WORDS = 4;
const MOST_LINES = 20_000;
const MOST_MARKS = 400;

export const markOf = (line: string): string => sha256(line).slice(0, 4);

/** A private key is known by its first and last lines, so it must go before lines are chosen. */
export function linesOf(text: string): string[] {
  const plain = withoutColours(text);
  const safe = plain.includes('PRIVATE KEY') ? new Redactor().withoutSecrets(plain) : plain;
  return safe.trimEnd().split(/\r?\n/);
}

/** Of a long line, the start and the end. */
function clipped(line: string, isProse: boolean): string {
  const most = isProse ? LONGEST_LINE.proseCharacters : LONGEST_LINE.characters;
  const words = line.length > 60 && !isProse ? line.slice(0, 2000).match(/\s*\S+/g) : undefined;
  const length = Math.min(most, words?.slice(0, LONGEST_LINE.words).join('').length ?? most);
  if (line.trimEnd().length <= length + 12) return line.trimEnd();
  const wholeWords = (part: string, edge: RegExp): string => part.replace(edge, '') || part;
  const [head, tail] = [line.slice(0, length * 0.7), line.trimEnd().slice(-length * 0.3)];
  return `${wholeWords(head, /\s+\S{0,30}$/)} ${CUT} ${wholeWords(tail, /^\S{0,30}\s+/)}`;
}

/** One passage, as more and more of it is taken. */
class Cutting {
  readonly headingWords: number;
  readonly wanted: number;
  private most: number;
  private readonly taken = new Set<number>();
  private readonly isProse: boolean;
  private pieces: Piece[] | undefined;
  private readonly words = new Map<number, number>();
  spent = 0;

  constructor(readonly passage: Passage) {
    this.isProse = passage.form === 'prose';
    this.headingWords = countWords(phraseText(passage.heading));
    this.most = passage.most ?? Infinity;
    this.wanted = this.measure();
  }

  private counts(line: string): boolean {
    return this.passage.form === 'diff' ? /^[-+]\s*\S/.test(line) : /\S/.test(line) && line !== CUT;
  }

  private wordsIn(index: number): number {
    const words = this.words.get(index) ?? countWords(clipped(this.passage.lines[index] ?? '', this.isProse));
    this.words.set(index, words);
    return words;
  }

  private ranked(): Piece[] {
    const { lines, rank, form } = this.passage;
    const each = (): Piece[] => lines.slice(0, 300).flatMap((line, index) => (this.counts(line) ? [[index]] : []));
    const isShort = form === 'code' && lines.length <= 20 && countWords(lines.join(' ')) <= SHORT_TEXT;
    return (this.pieces ??= !rank || lines.length > MOST_LINES ? each() : isShort ? [...rank(), ...each()] : rank());
  }

  /** The words that it would take whole. */
  private measure(): number {
    let words = 0;
    for (const index of new Set(this.ranked().slice(0, 400).flat())) words += this.wordsIn(index);
    // To cut a line or two off a file saves nothing, and leaves a doubt.
    if (this.passage.form === 'code' && words <= this.most * 1.15) this.most = Infinity;
    return Math.min(words, this.most);
  }

  /** Takes the best pieces that fit in so many more words. Each new run of lines costs a word for its cut. */
  take(allowance: number): void {
    const limit = Math.min(this.spent + allowance, this.most);
    let misses = 0;
    for (const piece of this.ranked()) {
      const fresh = piece.filter((index) => !this.taken.has(index));
      const isApart = (index: number): boolean => !this.taken.has(index - 1) && !fresh.includes(index - 1);
      const cost = fresh.reduce(
        (sum, index) => sum + this.wordsIn(index) + Number(isApart(index) && !this.taken.has(index + 1)),
        0,
      );
      // The best piece is shown even if it is long. Beyond a few that do not fit, the rest would be padding.
      if (this.spent + cost > limit && (this.taken.size || cost > limit + 25)) {
        if (++misses > 6 || !this.passage.rank) break;
      } else {
        for (const index of fresh) this.taken.add(index);
        this.spent += cost;
      }
    }
  }

  excerpt(): Excerpt {
    const { kind, heading, step, path, form, language, lines } = this.passage;
    const shown: string[] = [];
    const hidden: string[] = [];
    let [linesShown, linesLeftOut] = [0, 0];
    for (const [index, line] of lines.entries()) {
      // A lone closing bracket or keyword takes no more room than the mark for it.
      const isSlight = /^\s*[)}\]]+[;,]?$/.test(line) || (/^\s*\w+:$/.test(line) && this.taken.has(index + 1));
      const isTaken =
        this.taken.has(index) || (form === 'code' && isSlight && shown.length > 0 && shown.at(-1) !== CUT);
      if (!isTaken && form === 'code' && this.counts(line)) hidden.push(line);
      if (isTaken && /\S/.test(line)) shown.push(clipped(line, this.isProse));
      if (isTaken) linesShown += Number(this.counts(line));
      else {
        linesLeftOut += Number(this.counts(line));
        const isBetween = form !== 'diff' || this.counts(line) || (shown.length > 0 && index < Math.max(...this.taken));
        if (isBetween && /\S/.test(line) && shown.at(-1) !== CUT) shown.push(CUT);
      }
    }
    const text = linesShown ? shown.join(this.isProse ? ' ' : '\n') : '';
    const isFew = hidden.length > 0 && hidden.length <= MOST_MARKS;
    const marks = isFew && { leftOut: hidden.map((line) => markOf(clipped(line, false))).join(' ') };
    return { kind, heading, step, path, form, language, text, linesShown, linesLeftOut, ...marks };
  }
}

/** The words for each unit of weight, where those that want less than their share leave the rest to the others. */
function level(cuttings: { weight: number; wanted: number }[], room: number): number {
  let [left, weights] = [room, cuttings.reduce((sum, { weight }) => sum + weight, 0)];
  for (const { weight, wanted } of cuttings.toSorted((a, b) => a.wanted / a.weight - b.wanted / b.weight)) {
    if (wanted / weight > left / weights) return left / weights;
    [left, weights] = [left - wanted, weights - weight];
  }
  return Infinity;
}

/** Cuts passages to about `words` in all. The lightest are left out while the others would get too little. */
export function cutToFit(passages: Passage[], words: number): Map<Passage, Excerpt> {
  const entries = passages
    .toSorted((a, b) => b.weight - a.weight)
    .filter(({ kind }, rank) => rank < 18 || /^(?:check|claim)$/.test(kind))
    .map((passage) => new Cutting(passage))
    .map((cutting) => ({ cutting, weight: cutting.passage.weight, wanted: cutting.wanted }));
  const roomOf = (): number =>
    entries.reduce(
      (room, { cutting, wanted }) => room - cutting.headingWords - (wanted > 15 ? CUT_NOTE_WORDS : 0),
      words,
    );
  const isStarved = ({ cutting, weight, wanted }: (typeof entries)[number], share: number): boolean =>
    share < LEAST_SHARE ||
    weight * share < Math.min(wanted, FEWEST_WORDS[cutting.passage.form === 'code' ? 'code' : 'other']);
  while (entries.length > 1) {
    const share = level(entries, roomOf());
    // The check and the claim are short, and never give way.
    const yielding = entries.slice(1).filter(({ cutting }) => !/^(?:check|claim|failure)$/.test(cutting.passage.kind));
    const starved = yielding.filter((entry) => isStarved(entry, share));
    const below = yielding.filter(({ weight, wanted }) => weight <= (starved[0]?.weight ?? 0) && wanted > 20);
    const lightest = below.at(-1) ?? starved.at(-1);
    if (!lightest) break;
    entries.splice(entries.indexOf(lightest), 1);
  }
  const share = level(entries, roomOf());
  for (const { cutting, weight, wanted } of entries)
    cutting.take(weight * share >= wanted ? wanted * 1.3 + 2 : weight * share);
  for (const { cutting } of entries)
    cutting.take(entries.reduce((room, entry) => room - entry.cutting.spent, roomOf()));
  return new Map(entries.map(({ cutting }) => [cutting.passage, cutting.excerpt()]));
}

/** Where in the brief something goes, and its claim on the words. */
export type Place = Pick<Passage, 'kind' | 'weight'>;

export const scaled = ({ kind, weight }: Place, factor: number): Place => ({ kind, weight: weight * factor });
