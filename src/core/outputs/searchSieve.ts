import type { Problem } from '../base/files/errors';
import { reporting, wasCut, type Folder } from '../base/files/folder';
import { tryParseJson } from '../base/files/json';
import { LIMITS } from '../base/files/limits';
import { asFields, asList, asString } from '../base/files/values';
import { escapeRegExp } from '../base/text/format';
import { isAgentFile, layoutOf, mayBeText } from '../records/harbor/layout';
import type { TrialSummary } from '../records/harbor/model';
import { trajectoryEntries } from '../records/harbor/trial';
import { isChat } from '../records/trajectory/formats/chat';

/** What can hide a word from a look at raw text: a colour code, as is or escaped, and an escaped letter or digit. */
// eslint-disable-next-line no-control-regex -- ESC is what is looked for
const COLOUR_CODE = /(?:\x1b|\\{1,4}(?:u001[bB]|x1b))\[[\d;]{0,64}m/g;
const ESCAPED_LETTER = /\\u00(?:2[de]|3\d|[4-7][\da-f])/i;

function isWholeAndAlone(text: string): boolean {
  const content = tryParseJson(text);
  if (isChat(content)) return true;
  const {
    steps,
    continued_trajectory_ref: next,
    subagent_trajectories: inner,
    schema_version: version,
  } = asFields(content);
  const refers = (step: unknown): boolean => {
    const { observation } = asFields(step);
    return [asFields(observation).results ?? observation]
      .flat()
      .some((result) => asFields(result).subagent_trajectory_ref);
  };
  return (
    asList(steps).length > 0 &&
    !next &&
    !inner &&
    !asString(version)?.startsWith('ATIF-v2') &&
    !asList(steps).some(refers)
  );
}

/**
 * Reading steps costs several times what parsing their file does, and most trials lack a rare text. The function that
 * is returned says so only where that is certain: the agent's files are whole, and each lacks one of the text's words.
 */
export function compileSieve(text: string): (trial: TrialSummary, folder: Folder) => boolean {
  const words = (text.match(/[\w.-]+/g) ?? [])
    .filter((word) => /[a-z]/i.test(word))
    .map((word) => new RegExp(escapeRegExp(word), 'i'));
  const lacks = (raw: string): boolean => {
    if (words.every((word) => word.test(raw))) return false;
    const hasEscapes = raw.includes('u00');
    const plain = hasEscapes || raw.includes('\x1b') || raw.includes('x1b[') ? raw.replace(COLOUR_CODE, '') : raw;
    const isAbsent = plain === raw || words.some((word) => !word.test(plain));
    return isAbsent && !(hasEscapes && ESCAPED_LETTER.test(plain));
  };
  return (trial, folder) => {
    if (!words.length || trial.files !== 'folder') return false;
    const layout = layoutOf(trial, folder);
    const trajectories = trajectoryEntries(trial, layout).map(({ file }) => file);
    const others = layout.files.filter((file) => isAgentFile(file) && mayBeText(file) && !trajectories.includes(file));
    const refusals: Problem[] = [];
    const isMiss = (file: string, index: number): boolean => {
      const raw = reporting(file, refusals, () => folder.log(file));
      return raw !== undefined && !wasCut(raw) && lacks(raw) && (index >= trajectories.length || isWholeAndAlone(raw));
    };
    const isListed = !layout.unlisted.length && others.length <= LIMITS.listedFiles;
    return trajectories.length > 0 && isListed && [...trajectories, ...others].every(isMiss);
  };
}
