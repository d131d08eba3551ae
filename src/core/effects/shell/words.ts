import type { HereDoc, ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { LIMITS } from '../../base/files/limits';
import { resolvePath, resolveShape, segmentMatches } from '../files/paths';
import { inHome } from '../home';
import type { Effect } from '../model';

/** A word after expansion. */
export interface Argument {
  /** Where it is not `known`, this keeps the unexpanded parts as they were written. */
  text: string;
  /** The likeliest value, with `*` for what cannot be told. */
  shape: string;
  known: boolean;
  glob?: boolean;
  /** The commands whose output is in it. */
  sources?: Effect[];
  /** Of an array. */
  elements?: Argument[];
}

export interface Scope {
  variable(name: string): Argument | undefined;
  positional: Argument[] | undefined;
  home: string;
  spend(work: number): void;
  /** Follows a command substitution, and gives its output. */
  substitute(script: ParsedScript | undefined): Argument;
}

export const exactly = (text: string): Argument => ({ text, shape: text, known: true });
export const unknown = (sources?: Effect[]): Argument => ({ text: '', shape: '*', known: false, sources });

/** The word without its first letters, such as an option's name. */
export const after = (arg: Argument, start: number): Argument => ({
  ...arg,
  text: arg.text.slice(start),
  shape: arg.shape.slice(start),
});

export function pathOf(cwd: string, { shape, glob }: Argument): string {
  return glob ? resolvePath(cwd, shape) : resolveShape(cwd, shape);
}

function withoutTrailingNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n') end--;
  return text.slice(0, end);
}

/** `${name%.txt}`, `${name##pattern}` and their like. */
function trimmed(value: Argument, operator: string, pattern: string): Argument {
  const { shape } = value;
  if (shape.length > 300 || pattern.length > 50 || /[[\\]/.test(pattern)) return unknown(value.sources);
  const lengths = Array.from({ length: shape.length + 1 }, (_, length) =>
    operator.length > 1 ? shape.length - length : length,
  );
  const atEnd = operator.startsWith('%');
  const piece = (length: number): string => (atEnd ? shape.slice(shape.length - length) : shape.slice(0, length));
  const length = lengths.find((each) => segmentMatches(`x${pattern}`, `x${piece(each)}`)) ?? 0;
  const rest = atEnd ? shape.slice(0, shape.length - length) : shape.slice(length);
  return { ...value, text: rest, shape: rest };
}

function parameter(
  { parameter: name, operation, prefix, index }: ParameterExpansionPart,
  scope: Scope,
): Argument | undefined {
  const value = scope.variable(name);
  if (prefix || (index && name !== 'BASH_SOURCE')) return unknown(value?.sources);
  if (!operation || (operation.type === 'Default' && operation.operator.endsWith('?'))) return value;
  if (operation.type === 'Remove' && value)
    return trimmed(value, operation.operator, expandWord(operation.operand, scope, true).shape);
  if (operation.type !== 'Default' || operation.operator.endsWith('+')) return unknown(value?.sources);
  if (value && !(value.known && value.text === '')) return value;
  const fallback = expandWord(operation.operand, scope, true);
  // The environment may have set it, though it seldom has.
  return value ? fallback : { ...fallback, known: false };
}

function valueOf(part: WordPart, scope: Scope): Argument | undefined {
  if (part.type === 'SimpleExpansion') return scope.variable(part.text.slice(1));
  if (part.type === 'ParameterExpansion') return parameter(part, scope);
  if (part.type !== 'CommandExpansion' && part.type !== 'ProcessSubstitution') return undefined;
  const output = scope.substitute(part.script);
  if (part.type === 'ProcessSubstitution') return { ...unknown(output.sources), shape: '/dev/fd/63' };
  return { ...output, text: withoutTrailingNewlines(output.text), shape: withoutTrailingNewlines(output.shape) };
}

function addText(into: Argument, text: string): void {
  into.text += text;
  into.shape += text;
}

function expandParts(parts: readonly WordPart[], scope: Scope, quoted: boolean, into: Argument): Argument {
  for (const part of parts) {
    if (part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted')
      addText(into, part.value);
    else if (part.type === 'DoubleQuoted') expandParts(part.parts, scope, true, into);
    else if (part.type === 'Glob') {
      into.text += part.text;
      into.shape += part.kind === 'bracket' && !quoted ? '?' : part.text;
      if (!quoted) into.glob = true;
    } else {
      const value = valueOf(part, scope);
      const fits =
        value !== undefined && into.text.length + value.text.length + value.shape.length <= LIMITS.sourceBytes;
      // Unquoted, the shell would split such a value into several words, or drop it.
      const isKnown = fits && value.known && (quoted || /^[^\s*?[]+$/.test(value.text));
      into.text += isKnown ? value.text : part.text;
      into.shape += fits ? value.shape : '*';
      into.known &&= isKnown;
      if (value?.glob) into.glob = true;
      if (value?.sources?.length) into.sources = [...new Set([...(into.sources ?? []), ...value.sources])];
      scope.spend((into.sources?.length ?? 0) + ((value?.text.length ?? 0) >> 10));
    }
  }
  return into;
}

export function expandWord(word: Word, scope: Scope, quoted = false): Argument {
  // Reading `parts` makes the parser build them, which most words do not need.
  const parts = /[$`*?[{(]/.test(word.text) ? word.parts : undefined;
  const value = parts ? expandParts(parts, scope, quoted, exactly('')) : exactly(word.value);
  return word.text.startsWith('~') ? { ...value, shape: inHome(value.shape, scope.home) } : value;
}

export function expandHereDoc({ body, delimiter, operator, closing }: HereDoc, scope: Scope): Argument {
  const unindent = (text: string): string => (operator === '<<-' ? text.replace(/(?<=^|\n)\t+/g, '') : text);
  const unescape = (text: string): string =>
    text.replace(/\\([$`\\\n])/g, (_, char: string) => (char === '\n' ? '' : char));
  const result: Argument = { ...exactly(''), known: closing !== undefined };
  if (delimiter?.quoted) addText(result, unindent(body.text));
  else if (!body.parts) addText(result, unescape(unindent(body.text)));
  else {
    for (const [index, part] of body.parts.entries()) {
      if (part.type !== 'Literal') expandParts([part], scope, true, result);
      // Only the first part starts a line.
      else addText(result, unescape(index ? unindent(` ${part.text}`).slice(1) : unindent(part.text)));
    }
  }
  return result;
}

/** `"$@"`, a lone unquoted variable, and a word with plain `{a,b}` alternatives may each be several words. */
export function expandWords(word: Word, scope: Scope): Argument[] {
  if (/^"?\$[@*]"?$/.test(word.text) && scope.positional) return scope.positional;
  const elements = scope.variable(/^"?\$\{(\w+)\[@]}"?$/.exec(word.text)?.[1] ?? '')?.elements;
  if (elements) return elements;
  const lone = /^\$\{?(\w+)\}?$/.exec(word.text)?.[1];
  const value = lone === undefined ? undefined : scope.variable(lone);
  if (value?.known && !/[*?[]/.test(value.text))
    return value.text
      .split(/\s+/)
      .filter(Boolean)
      .map((text) => ({ ...exactly(text), sources: value.sources }));
  const braces = word.text.includes('{') ? word.parts?.find((part) => part.type === 'BraceExpansion') : undefined;
  const choices =
    braces && /^\{[\w./-]*,[\w./,-]*\}$/.test(braces.text) ? braces.text.slice(1, -1).split(',') : undefined;
  if (!braces || !choices) return [expandWord(word, scope)];
  return choices.map((choice) => {
    const parts = (word.parts ?? []).map((part): WordPart =>
      part === braces ? { ...braces, type: 'Literal', value: choice } : part,
    );
    return expandParts(parts, scope, false, exactly(''));
  });
}
