import { secrecyOf } from './names';

/** From the first character of a secret to the one after its last. */
export type Span = readonly [start: number, end: number];

/** A name and what joins it to a value, in a shell, a program, a config, a header or an address. */
const NAMED = /(?<![\w.-])(?<name>[\w.-]{2,100})(?:\\?["']\]?)?(?<sign> {0,20}(?::=|=>|=|:) {0,20})(?<quote>\\?["'])?/g;

const QUOTED = /[^\s"'\\,;)][^"'\\\n]{0,500}(?=\\?["']|$)/my;
const BARE = /[^\s"'\\,;()=][^\s"'\\,;()]{0,500}(?![^\s"'\\,;)])/y;
const OF_VARIABLE = /[^\s"'\\;=(][^\s"'\\;]{0,500}(?<![,)])/y;
const IN_ADDRESS = /[^\s"'\\&#)]{1,2000}/y;
const COOKIES = /[\w.-]{1,100}=[^"'\\\n]{1,4000}/y;

const NO_VALUE =
  /^(?:\$(?!\d\w?\$)|[[<{*%]|os\.|process\.|(?:true|false|yes|none|null|undefined|basic|bearer|token|digest)$)/i;
const CODE = /^(?:_*[a-z]+(?:[_.]+[a-z]+){1,9}$|[^[]*\[)/i;
const PATH = /^[~.]*\/[a-z]+(?:\/|$)/;

/** A word for a secret that also means something else counts only with a value that looks drawn at random. */
const looksDrawn = (value: string): boolean =>
  /^\S{12,}$/.test(value) && (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3;

export const isValue = (text: string): boolean => text.length >= 3 && !NO_VALUE.test(text) && !PATH.test(text);

function secretAfter(text: string, match: RegExpExecArray): Span | undefined {
  const { name = '', sign = '', quote } = match.groups ?? {};
  const isInAddress = sign === '=' && /[?&]/.test(text[match.index - 1] ?? '');
  const secrecy = isInAddress && /^(?:key|.*sig(?:nature)?)$/i.test(name) ? 'sure' : secrecyOf(name);
  // A test runner's "PASS: name" is no setting.
  if (!secrecy || (name === 'PASS' && sign.startsWith(':')) || (sign === ':' && !quote && !/cookie$/i.test(name)))
    return undefined;
  const start = match.index + match[0].length;
  const read = (pattern: RegExp): string | undefined => Object.assign(pattern, { lastIndex: start }).exec(text)?.[0];
  const cookies = /cookie$/i.test(name) ? read(COOKIES) : undefined;
  const isVariable = sign === '=' && name === name.toUpperCase();
  const value = cookies ?? read(isInAddress ? IN_ADDRESS : quote ? QUOTED : isVariable ? OF_VARIABLE : BARE);
  if (!value || !isValue(value) || /^(?:basic|bearer|token|digest) /i.test(value)) return undefined;
  // With spaces around its sign, or with a name that may mean something else, a word such as `self.token` is code.
  const isCode =
    !quote && !cookies && CODE.test(value) && (sign.includes(' ') || /_key$|_id$/.test(name) || secrecy === 'maybe');
  const isShortWord = value.length < 8 && !/[a-z]\d|\d[a-z]/i.test(value);
  const isSecret =
    isInAddress ||
    (isVariable && (secrecy === 'sure' || value.length >= (secrecy === 'likely' ? 4 : 8))) ||
    (!isCode &&
      (secrecy === 'sure'
        ? Boolean(quote) || sign === '=' || !isShortWord
        : secrecy === 'likely'
          ? !isShortWord
          : looksDrawn(value)));
  return isSecret ? [start, start + value.length] : undefined;
}

/** The values of names that stand for secrets. */
export function assignedSecrets(text: string): Span[] {
  return [...text.matchAll(NAMED)].map((match) => secretAfter(text, match)).filter((span) => span !== undefined);
}
