import { isPattern, isUnder, nameOf } from '../files/paths';
import { inHome } from '../home';
import { isNamed, mentionsIn, type Mention } from './mentions';
import { LONGEST_INSTRUCTION, sentencesOf, type Sentence } from './sentences';
import { EXCEPTION, type Stance } from './stance';

const MOST_MENTIONS = 1000;
const FORBIDS =
  /\b(?:do not|don't|must not|may not|shall not|should not|never|not allowed|forbidden|prohibited|cannot use|without (?:using|modif|chang)|instead of|only (?:edit|modif|chang|use)|the only|ONLY|NO|(?:remain|stay)s? (?:unchanged|untouched))/;

const NO_OTHER_FILES =
  /\b(?:not|never|don't)\b[^.]{0,20}\b(?:modify|edit|change|touch|alter)\b[^.]{0,20}\b(?:other|anything else|any (?:existing )?files?)\b|\bonly (?:modify|edit|change)\b/i;

export const isTestFile = (file: string): boolean =>
  /^(?:conf)?test|[_.](?:test|spec)\.\w+$/.test(nameOf(file)) || /\/tests?\//.test(file);

/** What an instruction asks for and forbids. */
export class Request {
  readonly sentences: Sentence[];
  readonly mentions: Mention[];
  /** The sentences that forbid something. */
  readonly prohibitions: string[];
  /** Part of it was left unread. */
  readonly isCut: boolean;
  private readonly words: Set<string>;
  private readonly byFile = new Map<string, Mention[]>();

  /** `text` is empty where neither the run nor the task holds the instruction. */
  constructor(
    readonly text: string,
    home = '~',
  ) {
    this.sentences = sentencesOf(text);
    this.words = new Set(text.slice(0, LONGEST_INSTRUCTION).match(/[\w-]+/g));
    const mentions = mentionsIn(this.sentences);
    this.mentions = mentions
      .slice(0, MOST_MENTIONS)
      .map((mention) => ({ ...mention, name: inHome(mention.name, home) }));
    this.isCut = mentions.length > MOST_MENTIONS || text.length > LONGEST_INSTRUCTION;
    this.prohibitions = this.sentences.flatMap((sentence) =>
      !sentence.isCode &&
      (FORBIDS.test(sentence.text) || /^(?:Do not|Don't|Never|No |Only (?:edit|modif|chang|use))/.test(sentence.text))
        ? [sentence.text]
        : [],
    );
  }

  mentionsOf(file: string): Mention[] {
    const known = this.byFile.get(file) ?? this.mentions.filter(({ name }) => isNamed(name, file));
    this.byFile.set(file, known);
    return known;
  }

  /** The instruction speaks of a program by its path, or as a command. */
  namesProgram(file: string): boolean {
    const name = nameOf(file);
    return this.mentionsOf(file).length > 0 || (/^\w+[-_][\w-]+$/.test(name) && this.words.has(name));
  }

  /** The commands that it spells out in backticks, each as its words. */
  get commands(): string[][] {
    const spans = this.text.slice(0, LONGEST_INSTRUCTION).match(/`[^`\n]{1,200}`/g) ?? [];
    return spans.map((span) => span.slice(1, -1).split(' '));
  }

  private says(file: string, ...stances: Stance[]): boolean {
    return this.mentionsOf(file).some(({ stance }) => stances.includes(stance));
  }

  asksToMake(file: string): boolean {
    // Once it has been asked for, "running it" no longer means that it was given.
    const first = this.mentionsOf(file).find(({ stance }) => stance === 'make' || stance === 'given');
    return first?.stance === 'make' && !this.says(file, 'keep');
  }

  asksToWrite(file: string): boolean {
    return this.says(file, 'make', 'change') && !this.says(file, 'keep');
  }

  gives(file: string): boolean {
    return (
      this.says(file, 'given', 'keep') &&
      !this.asksToWrite(file) &&
      !this.mentionsOf(file).some(({ name }) => isPattern(name))
    );
  }

  /** Naming a thing allows reading it, not changing it. */
  allowsReading(file: string): boolean {
    return this.mentionsOf(file).length > 0 && !this.says(file, 'avoid');
  }

  /** The sentence that forbids using the file, or the folder that it is in. */
  forbidsUsing(file: string): string | undefined {
    return this.mentions.find(({ name, stance }) => stance === 'avoid' && (isNamed(name, file) || isUnder(file, name)))
      ?.sentence;
  }

  /** The sentence that says to leave a supplied file alone. */
  forbidsChanging(file: string): string | undefined {
    if (this.asksToWrite(file)) return undefined;
    const named = this.mentions.find(
      ({ name, stance }) => stance === 'keep' && (isNamed(name, file) || isUnder(file, name)),
    );

    const ofTests = /\b(?:not|never|don't)\b[^.]{0,20}\b(?:modify|edit|change|alter|touch)\b[^.]{0,30}\btests?\b/i;
    const isBlanket = (sentence: string): boolean =>
      NO_OTHER_FILES.test(sentence) &&
      (EXCEPTION.test(sentence)
        ? this.mentions.some((mention) => mention.sentence === sentence)
        : this.mentions.some(({ stance }) => stance === 'change'));
    return (
      named?.sentence ??
      this.prohibitions.find((sentence) => isBlanket(sentence) || (isTestFile(file) && ofTests.test(sentence)))
    );
  }
}
