/** Whether a name stands for a secret goes by the words within it, wherever they stand and however they are joined. */

/** Also at the end of a longer word, as in PGPASSWORD. */
const PLAIN = /(?:passw(?:or)?d|passphrase|secret|token|credential|authorization|cookie|(?:api|access|private)key)$/;
/** These mean other things too. */
const DOUBTFUL = /^(?:key|pw|auth|\w{0,8}pwd|(?:ssh|db|pg)?pass)$/;
const NO_SECRET_BEFORE = /^(?:reward|sort|cache|primary|foreign|public|max|num|to|pad|eos|bos|unk)$/;
const NO_SECRET_AFTER = /^(?:file|path|dir|name|type|len|length|size|count|limit|rate|url|uri|env|sock|sha|hash)$/;

const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .match(/[a-z]+/g) ?? [];

/** `sure` where the name ends in a word for a secret, and `maybe` where its value has to decide. */
export function secrecyOf(name: string): 'sure' | 'maybe' | undefined {
  const words = wordsOf(name);
  const at = words.findLastIndex((word) => PLAIN.test(word) || DOUBTFUL.test(word));
  const [word, rest] = [words[at], words.slice(at + 1)];
  if (!word || NO_SECRET_BEFORE.test(words[at - 1] ?? '') || rest.some((each) => NO_SECRET_AFTER.test(each)))
    return undefined;
  return (PLAIN.test(word) || at > 0) && rest.every((each) => each === 'id') ? 'sure' : 'maybe';
}

/** Whether a key of a config holds secrets. */
export const namesSecret = (key: string): boolean =>
  secrecyOf(key.replace(/s$/i, '')) !== undefined || /^(?:env|(?:extra_|default_)?headers)$/i.test(key);

/** Whether a key of a config says which server was used. That can name a company's own network. */
export const namesServer = (key: string): boolean =>
  /(?:^| )(?:api (?:base|url)|base ur[il]|endpoints?|proxy|server|gateway|host(?:name)?s?)(?: ur[il])?$/.test(
    wordsOf(key).join(' '),
  );
