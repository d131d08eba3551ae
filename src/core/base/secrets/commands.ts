import { parse, type Command, type Word } from 'unbash';
import { isValue, type Span } from './assignments';
import { saysSecret } from './names';

/** A single letter says nothing by itself. `joined` says that the value must follow it at once, or must not. */
const PASSWORD_FLAGS: { program: RegExp; flag: string; joined?: boolean }[] = [
  { program: /^(?:mysql|mariadb|7z|(?:un)?rar)/, flag: '-p', joined: true },
  { program: /^(?:sshpass|mongo|login$)/, flag: '-p' },
  { program: /^(?:(?:un)?zip|sqlcmd|bcp|mosquitto_)/, flag: '-P' },
  { program: /^(?:redis|valkey)-cli/, flag: '-a' },
  { program: /^ldap/, flag: '-w' },
  { program: /^openssl/, flag: '-k', joined: false },
];

/** Where a command starts that may take a secret as an argument of its own. The parser finds where it ends. */
const START =
  /(?:(?<![\w.-])|(?<=\\n))(?:(?:mysql|mariadb|mongo|ldap|mosquitto_)[\w-]{0,12}|7z[az]?|(?:un)?(?:rar|zip)|sshpass|login|sqlcmd|bcp|(?:redis|valkey)-cli|openssl|curl|set(?:env|x)?|config|ENV)(?=[ \t])/g;
const REST_OF_LINE = /(?:\\\r?\n|\\(?!n)|[^\\\n`]){0,1000}/y;

function firstCommand(node: unknown): Command | undefined {
  if (typeof node !== 'object' || node === null) return undefined;
  if ('type' in node && node.type === 'Command') return node as Command;
  for (const child of Object.values(node)) {
    const found = firstCommand(child);
    if (found) return found;
  }
  return undefined;
}

/** A word from `skip` on, without its quotes. */
function inside({ text, pos, end }: Word, skip = 0): Span | undefined {
  const [, open = '', value = ''] = /^(\\?["']?)([^]*?)(?:\\?["'][,)\]}]*)?$/.exec(text.slice(skip)) ?? [];
  const start = pos + skip + open.length;
  return isValue(value) ? [start, Math.min(end, start + value.length)] : undefined;
}

function secretsOf(program: string, words: Word[]): (Span | undefined)[] {
  const own = PASSWORD_FLAGS.find((entry) => entry.program.test(program));
  const first = words.findIndex(
    ({ text }) => own && (own.joined === false ? text === own.flag : text.startsWith(own.flag)),
  );
  return words.map((word, index) => {
    const next = words[index + 1]?.text.startsWith('-') ? undefined : words[index + 1];
    if (own && index === first)
      return word.text === own.flag ? (own.joined ? undefined : next && inside(next)) : inside(word, own.flag.length);
    if (word.value.startsWith('pass:')) return inside(word, word.text.indexOf(':') + 1);
    if (program === 'curl' && word.text === '-b') return next?.value.includes('=') ? inside(next) : undefined;
    const account = program === 'curl' && /^(?:-[a-z]{0,4}u|--(?:proxy-)?user)(=?)/.exec(word.text);
    const login = account && (account[0] === word.text ? next : word);
    if (login) return /^[^:]*:(?!\/\/)/.test(login.text) ? inside(login, login.text.indexOf(':') + 1) : undefined;
    // As in `configure set NAME VALUE`. In a sentence, the name is one plain word and more words follow.
    const isSetting =
      !own &&
      program !== 'curl' &&
      /^[\w.:/@-]+$/.test(word.value) &&
      (/[_.A-Z]/.test(word.value) || index === words.length - 2);
    return isSetting && index < 3 && next && saysSecret(word.value) ? inside(next) : undefined;
  });
}

/** Secrets that are known by their place in a command. */
export function secretArguments(text: string): Span[] {
  return [...text.matchAll(START)].flatMap(({ 0: program, index: start }) => {
    const line = Object.assign(REST_OF_LINE, { lastIndex: start }).exec(text)?.[0] ?? '';
    const words = firstCommand(parse(line))?.args.filter((arg) => arg.type === 'Word') ?? [];
    return secretsOf(program, words).flatMap((span): Span[] => (span ? [[start + span[0], start + span[1]]] : []));
  });
}

const LONG_FLAG =
  /(?<![\w-])(?<name>--[a-z][\w-]{1,60})(?:\\?["'],\s{0,20}\\?["']| \\?["']?| )(?<value>[^\s"'\\,;()-][^\s"'\\,;()]{3,500})/dgi;

/** The values of flags that say what they take, in a command or in a program's list of arguments. */
export function flaggedSecrets(text: string): Span[] {
  return [...text.matchAll(LONG_FLAG)].flatMap(({ groups: { name = '', value = '' } = {}, indices }) =>
    isSecretFlag(name) && isValue(value) && indices?.groups?.value ? [indices.groups.value] : [],
  );
}

/** Whether the argument after this one is a secret. */
export const isSecretFlag = (argument: unknown): boolean =>
  typeof argument === 'string' && /^--?[\w-]+$/.test(argument) && (saysSecret(argument) || /^--pass$/.test(argument));
