/** What an instruction says of the files that it names. It is read by its English wording. */
import { nameOf, pathMatches } from '../files/paths';
import type { Sentence } from './sentences';
import { stanceOf, type Stance } from './stance';

export interface Mention {
  /** As written, with `*` for a placeholder. It may be relative. */
  name: string;
  stance: Stance;
  sentence: string;
  /** It is where an example command puts its output. */
  isByproduct: boolean;
}

const PLACEHOLDER = String.raw`(?:\$\([^)\n]{1,40}\)|\{[\w ]{1,40}\}|<[\w-]{1,40}>)`;
const PLACEHOLDERS = new RegExp(PLACEHOLDER, 'g');
const PART = String.raw`(?:[\w.+*-]|${PLACEHOLDER})`;
const PATH = new RegExp(
  String.raw`(?<![\w:/@.>}-])(?:~|\.{1,2})?/?(?:${PART}{1,100}/){0,20}${PART}{1,100}/?(?![\w@(])`,
  'g',
);
const FILE_NAME = /^[\w*][\w.+*-]*\.(?:[a-zA-Z][a-zA-Z\d]{0,9})$/;
const COMMON_EXTENSION =
  /\.(?:txt|md|csv|tsv|jsonl?|ya?ml|toml|xml|html?|css|log|cfg|conf|ini|env|sql|db|sqlite|pdf|png|jpe?g|ppm|svg|mp4|npy|npz|pt|pth|pkl|bin|out|gz|zip|tar|py|pyx|ipynb|sh|[cm]?[jt]sx?|[ch]|cc|cpp|hpp|cu|rs|go|java|rb|pl|R|r|scm|lisp|ml|hs|v|lean|tex|vim|red|cbl|proto|fasta|pem|key|crt|stan|sparql|ics|xlsx|docx|pptx|parquet|dot|patch|diff)$/;

export function mentionsIn(sentences: Sentence[]): Mention[] {
  return sentences.flatMap(({ text, isCode }, at) =>
    Array.from(text.matchAll(PATH)).flatMap(({ 0: written, index }): Mention[] => {
      // Most matches are plain words.
      if (!/[./]/.test(written)) return [];
      const name = written
        .replace(PLACEHOLDERS, '*')
        .replace(/(?<=[\w*/])\.+$/, '')
        .replace(/(?<=.)\/$/, '');
      const isAbsolute = /^~?\/[\w.]/.test(name);
      if (!isAbsolute && !(FILE_NAME.test(nameOf(name)) && COMMON_EXTENSION.test(name)) && !/^\.\/\w/.test(name))
        return [];
      if (/^(?:Node|Next|Nuxt|Vue|React|Express|Three|Chart|D3)\.js$/.test(name)) return [];
      const stance = isCode
        ? 'named'
        : stanceOf(
            text.slice(Math.max(0, index - 200), index),
            name,
            text.slice(index + written.length, index + written.length + 100),
            sentences[at + 1]?.text.slice(0, 60) ?? '',
          );
      const isByproduct = /\w\S* (?:-o|>) $/.test(text.slice(Math.max(0, index - 30), index));
      return [{ name: name.replace(/^\.\//, ''), stance, sentence: text, isByproduct }];
    }),
  );
}

/** A relative name stands for any file whose path ends so. */
export function isNamed(name: string, file: string): boolean {
  return /^[/~]/.test(name)
    ? pathMatches(name, file)
    : pathMatches(name, file.split('/').slice(-name.split('/').length).join('/'));
}
