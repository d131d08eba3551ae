/** Whether a name stands for a secret goes by the words within it, wherever they stand and however they are joined. */

/** Also at the end of a longer word, as in PGPASSWORD. */
const PLAIN =
  /(?:(?:passw(?:or)?d|passphrase|secret|credential|(?:api|access|private|secret)key)s?|authorization|cookie)$/;
/** These mean other things too. */
const DOUBTFUL = /^(?:keys?|\w*token|pw|auth|\w{0,8}pwd|(?:ssh|db|pg)?pass)$/;
/** After one of these, such a word is most likely that other thing. */
const EVERYDAY = /^(?:(?:reward|sort|cache|primary|foreign|public) keys?|(?:max|num|pad|eos|bos|unk) token|to pass)$/;
const NO_SECRET_AFTER = /^(?:file|path|dir|name|type|len|length|size|count|limit|rate|url|uri|env|sock|sha|hash)$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .match(/[a-z]+/g) ?? [];

/** `sure`: it ends in a word for a secret. `likely`: in one that has other meanings. `maybe`: its value has to decide. */
export type Secrecy = 'sure' | 'likely' | 'maybe';

export function secrecyOf(name: string): Secrecy | undefined {
  const words = wordsOf(name);
  const at = words.findLastIndex((word) => PLAIN.test(word) || DOUBTFUL.test(word));
  const [word, rest] = [words[at], words.slice(at + 1)];
  if (!word || rest.some((each) => NO_SECRET_AFTER.test(each))) return undefined;
  if (rest.some((each) => each !== 'id') || EVERYDAY.test(`${words[at - 1] ?? ''} ${word}`)) return 'maybe';
  if (
    words.some((each) => PLAIN.test(each)) ||
    /^(?:api|pw|\w*pwd)$/.test(word.startsWith('key') ? (words[at - 1] ?? '') : word)
  )
    return 'sure';
  return at > 0 || word.endsWith('token') ? 'likely' : 'maybe';
}

/** Whether the name alone says so, as it must for a flag or a config's key. */
export const saysSecret = (name: string): boolean => /^(?:sure|likely)$/.test(secrecyOf(name) ?? '');

/** Whether a key of a config holds secrets. */
export const namesSecret = (key: string): boolean =>
  saysSecret(key.replace(/s$/i, '')) ||
  (secrecyOf(key) !== undefined && key === key.toUpperCase()) ||
  /^(?:keys?|pass|auth|env|(?:extra_|default_)?headers)$/i.test(key);

/** Whether a key of a config says which server was used. That can name a company's own network. */
export const namesServer = (key: string): boolean =>
  /(?:^| )(?:api (?:base|url)|base ur[il]|endpoints?|proxy|server|gateway|host(?:name)?s?)(?: ur[il])?$/.test(
    wordsOf(key).join(' '),
  );
