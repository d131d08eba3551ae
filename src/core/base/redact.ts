import os from 'node:os';
import { isFields, mapStrings } from './files/values';
import { isSecretFlag } from './secrets/commands';
import { findSecrets } from './secrets/find';
import { namesSecret, namesServer } from './secrets/names';
import { escapeRegExp, plural } from './text/format';

const HIDDEN = '[REDACTED]';

/** What grep and jq put inside a line, also where it has been drawn as text or escaped for JSON. */
// eslint-disable-next-line no-control-regex
const COLOURING = /(?:\x1b|␛|\\u001b)\[[\d;]{0,64}[mK]/g;

interface Known {
  /** A variable's name, and the folders that it stands for. */
  roots?: Record<string, (string | undefined)[]>;
  secrets?: (string | undefined)[];
  /** Names of tasks and trials. Scores are counted by them, so none is taken for a secret. */
  names?: string[];
}

/** `/home/user` and `/home/agent` are a task container's, and name nobody. */
const HOME =
  /(?<![\w.~-])(?!\/home\/(?:user|agent)(?![\w.-]))(?:\/(?:Users|home)\/[^\s/\\"':]{1,64}|[A-Za-z]:(?:\\{1,2}|\/)Users(?:\\{1,2}|\/)[^\s/\\"':]{1,64})/g;

/** A whole argument such as `api_base=URL`. */
const SETTING = /^([\w-]{1,64})=\S+$/;

const isServerFlag = (argument: unknown): boolean =>
  typeof argument === 'string' && /^--[\w-]+$/.test(argument) && namesServer(argument);

/** Takes secrets and private paths out of text, and counts what it took. */
export class Redactor {
  private secrets = 0;
  private paths = 0;
  private readonly names: Set<string>;
  private readonly roots: [RegExp, string][];

  constructor(private readonly known: Known = {}) {
    this.names = new Set(known.names);
    this.roots = Object.entries({ ...known.roots, HOME: [os.homedir()] })
      .flatMap(([name, folders]) =>
        folders.flatMap((folder) => (folder && folder.length > 3 ? [{ name, folder }] : [])),
      )
      .sort((a, b) => b.folder.length - a.folder.length)
      .map(({ name, folder }) => [new RegExp(`(?<![\\w.~-])${escapeRegExp(folder)}(?![\\w.-])`, 'g'), `\${${name}}`]);
  }

  private hide(): string {
    this.secrets++;
    return HIDDEN;
  }

  withoutSecrets(text: string): string {
    const before = this.secrets;
    let plain = text.replace(COLOURING, '');
    for (const secret of this.known.secrets ?? [])
      if (secret && secret.length > 3) plain = plain.replaceAll(secret, () => this.hide());
    let [result, at] = ['', 0];
    for (const [start, end] of findSecrets(plain)) {
      if (this.names.has(plain.slice(start, end))) continue;
      result += plain.slice(at, start) + this.hide();
      at = end;
    }
    return this.secrets === before ? text : result + plain.slice(at);
  }

  text(text: string): string {
    let result = this.names.has(text) ? text : this.withoutSecrets(text);
    for (const [pattern, variable] of [...this.roots, [HOME, '${HOME}'] as const]) {
      result = result.replace(pattern, () => {
        this.paths++;
        return variable;
      });
    }
    return result;
  }

  /** A copy of parsed JSON. Strings under a key that names a secret or a server, and all values of an `env`, are hidden whole. */
  json(value: unknown, isSecret = false): unknown {
    if (typeof value === 'string')
      return isSecret && value && !/^\$\{\w+\}$/.test(value) && !this.names.has(value)
        ? this.hide()
        : this.text(
            value.replace(SETTING, (whole, name: string) => (namesServer(name) ? `${name}=${this.hide()}` : whole)),
          );
    if (Array.isArray(value))
      return value.map((item, index) =>
        this.json(item, isSecret || isSecretFlag(value[index - 1]) || isServerFlag(value[index - 1])),
      );
    if (!isFields(value)) return value;
    const isNamedSecret = typeof value.name === 'string' && namesSecret(value.name);
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        this.text(key),
        this.json(item, isSecret || namesSecret(key) || namesServer(key) || (isNamedSecret && key === 'value')),
      ]),
    );
  }

  /** Such as "2 secrets and 1 private path". Empty where nothing was taken. */
  summary(): string {
    return [this.secrets && plural(this.secrets, 'secret'), this.paths && plural(this.paths, 'private path')]
      .filter(Boolean)
      .join(' and ');
  }
}

/** The same data with no secret in any of its strings. Most has none, and is searched in one go. */
export function withoutSecrets<T>(data: T): T {
  const strings = new Set<string>();
  mapStrings(data, (text) => (strings.add(text), text));
  const redactor = new Redactor();
  const all = [...strings].join('\n');
  return redactor.withoutSecrets(all) === all ? data : mapStrings(data, (text) => redactor.withoutSecrets(text));
}
