/** The part of GNU sed's language that agents edit with: `s`, `d`, `a`, `i` and `c`, by line, pattern or range. */

type Address = number | '$' | RegExp;

export interface SedCommand {
  from?: Address;
  to?: Address;
  name: string;
  pattern?: RegExp;
  /** The replacement, or the lines to add. */
  text: string;
}

const CLASSES: Record<string, string> = {
  space: '\\s',
  blank: ' \\t',
  digit: '0-9',
  alpha: 'a-zA-Z',
  alnum: 'a-zA-Z0-9',
};
const TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\[^]|[^]/g;

function bracket(token: string): string | undefined {
  // In brackets sed takes a backslash for itself, except before `n` and `t`.
  if (/\\[^nt]|^\[\^?\]/.test(token)) return undefined;
  const translated = token.replace(/\[:(\w+):\]/g, (whole, name: string) => CLASSES[name] ?? whole);
  return translated.includes('[:') ? undefined : translated;
}

/** Undefined where JavaScript could match otherwise, as with alternatives, of which sed takes the longest. */
function patternOf(source: string, isExtended: boolean, flags = ''): RegExp | undefined {
  const tokens = source.match(TOKEN) ?? [];
  const parts = tokens.map((token, index) => {
    const sign = token.at(-1) ?? '';
    if (token.length > 2) return bracket(token);
    if ('(){}+?|'.includes(sign))
      return isExtended === (token === sign) ? (sign === '|' ? undefined : sign) : `\\${sign}`;
    if (token === '^')
      return index === 0 ? token : /\\\(/.test(tokens[index - 1] ?? '') || isExtended ? undefined : '\\^';
    if (token === '$')
      return index === tokens.length - 1
        ? token
        : /\\\)/.test(tokens[index + 1] ?? '') || isExtended
          ? undefined
          : '\\$';
    if (token === '.') return '[^]';
    return /^\\(?:[<>`']|(?![sSwWbnt])\w)/.test(token) ? undefined : token;
  });
  const translated = parts.join('');
  if (!source || parts.includes(undefined) || /(?<!\\)[)*+?}][*+?{]/.test(translated)) return undefined;
  try {
    return new RegExp(translated, flags);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

const ADDRESS = String.raw`\d+|\$|/(?:\\.|[^\\/\n])+/`;
const HEAD = new RegExp(String.raw`[\s;]*(?:(${ADDRESS})(?:,(${ADDRESS}))?)? *([sdaic])`, 'y');
const SUBSTITUTION = /([/|#@,:!~%])((?:\\[^]|(?!\1)[^\\\n])*)\1((?:\\[^]|(?!\1)[^\\\n])*)\1(g?)(?= *(?:[;\n]|$))/y;
const LINES = / *(?:\\\n|\\(?![nt\\])|(?![\\ ]))((?:\\[^]|[^\\\n])+)/y;
const NOTHING = /(?= *(?:[;\n]|$))/y;

const unescaped = (sign: string): string => (sign === 'n' ? '\n' : sign === 't' ? '\t' : sign);

/** Undefined for a script with anything else in it. */
export function parseSed(script: string, isExtended: boolean): SedCommand[] | undefined {
  const commands: SedCommand[] = [];
  let at = 0;
  const take = (pattern: RegExp): string[] | undefined => {
    pattern.lastIndex = at;
    const match = pattern.exec(script);
    if (match) at = pattern.lastIndex;
    return match ?? undefined;
  };
  const addressOf = (text?: string): Address | undefined =>
    text?.startsWith('/') ? patternOf(text.slice(1, -1), isExtended) : text === '$' ? text : Number(text) || undefined;
  while (/[^\s;]/.test(script.slice(at))) {
    const [head, first, second, name = ''] = take(HEAD) ?? [];
    const rest = head === undefined ? undefined : take(name === 's' ? SUBSTITUTION : name === 'd' ? NOTHING : LINES);
    const [from, to] = [addressOf(first), addressOf(second)];
    if (!rest || (first && !from) || (second && !to)) return undefined;
    const [, delimiter = '', source = '', replacement = '', flags] = rest;
    const text = name === 's' ? replacement : delimiter;
    if (/\\(?![nt\d])\w|\r/.test(text.replaceAll('\\\\', ''))) return undefined;
    const pattern = name === 's' && !source.includes('\\|') ? patternOf(source, isExtended, flags) : undefined;
    if (name === 's' && !pattern) return undefined;
    // A range by number behaves oddly once one of its ends has been deleted.
    const isNumbered = to !== undefined && (typeof from === 'number' || typeof to === 'number');
    if (isNumbered && commands.some((earlier) => /[dc]/.test(earlier.name))) return undefined;
    commands.push({ from, to, name, pattern, text });
  }
  return commands;
}

/** What a command puts in. Without a match, `&` and `\1` stand for nothing. */
export const insertedBy = ({ name, text }: SedCommand, groups: (string | undefined)[] = []): string =>
  text.replace(/\\([^])|&/g, (whole, sign?: string) => {
    if (name !== 's') return sign === undefined ? whole : unescaped(sign);
    return sign === undefined || /\d/.test(sign) ? (groups[Number(sign ?? 0)] ?? '') : unescaped(sign);
  });

function substituted(line: string, pattern: RegExp, command: SedCommand): string {
  let lastEnd = -1;
  return line.replace(pattern, (match: string, ...rest: unknown[]) => {
    const at = rest.at(-2) as number;
    // Unlike JavaScript, sed takes no empty match where the last one ended.
    const isTaken = match !== '' || at !== lastEnd;
    lastEnd = at + match.length;
    return isTaken ? insertedBy(command, [match, ...(rest.slice(0, -2) as string[])]) : '';
  });
}

/** The text after the commands, as `sed -i` leaves it. */
export function runSed(commands: SedCommand[], text: string): string {
  const lines = text ? text.replace(/\n$/, '').split('\n') : [];
  const inRange = new Set<SedCommand>();
  const output: string[] = [];
  let endsWithOwnLine = false;
  for (const [index, original] of lines.entries()) {
    let line: string | undefined = original;
    const appended: string[] = [];
    const isAt = (address: Address): boolean =>
      address instanceof RegExp ? address.test(line ?? '') : index + 1 === (address === '$' ? lines.length : address);
    for (const command of commands) {
      const { from, to, name, pattern } = command;
      const isWithin = inRange.has(command);
      if (!isWithin && from !== undefined && !isAt(from)) continue;
      const isOver =
        to === undefined || (typeof to === 'number' ? index + 1 >= to : (isWithin || to === '$') && isAt(to));
      if (isOver) inRange.delete(command);
      else inRange.add(command);
      if (pattern) line = substituted(line, pattern, command);
      else if (name === 'a') appended.push(insertedBy(command));
      else if (name === 'i' || (name === 'c' && isOver)) output.push(insertedBy(command));
      if (name !== 'd' && name !== 'c') continue;
      line = undefined;
      break;
    }
    output.push(...(line === undefined ? [] : [line]), ...appended);
    endsWithOwnLine = line !== undefined && !appended.length;
  }
  return output.join('\n') + (output.length && (text.endsWith('\n') || !endsWithOwnLine) ? '\n' : '');
}
