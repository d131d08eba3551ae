import { parse, type Command } from 'unbash';
import { reporting } from '../../base/files/folder';
import type { Trial } from './trial';

const FEWEST_WORDS = 12;

/** Sentences, as opposed to a script or settings that are handed to a program. */
const isProse = (text: string): boolean =>
  /^(?:[A-Z][a-z']* |#+ )/.test(text) &&
  /[a-z`'")][.:?](?:\s|$)/.test(text) &&
  text.split(/\s+/).length >= FEWEST_WORDS;

/** The arguments of every command in a syntax tree. */
function argumentsIn(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  if ('type' in node && node.type === 'Command')
    return (node as Command).args.flatMap((arg) => (arg.type === 'Word' ? arg.value : []));
  return Object.values(node).flatMap(argumentsIn);
}

/** Harbor hands an installed agent its instruction as an argument, and logs the command. */
export function launchedWith({ folder, problems }: Trial): string | undefined {
  const log = folder && reporting('trial.log', problems, () => folder.text('trial.log'));
  const entries =
    log
      ?.replaceAll('\r\n', '\n')
      .split(/^Running command: /m)
      .slice(1) ?? [];
  const commands = entries.map((entry) => entry.split(/^Command (?:outputs captured|failed)/m, 1)[0] ?? '');
  return commands
    .flatMap((command) => argumentsIn(parse(command)))
    .findLast(isProse)
    ?.trim();
}
