/** An edit is a fact only where the record shows that it landed. Any other was tried. */
import type { Change, Write } from '../effects/model';
import type { TrialFacts } from './facts';

const ACTIONS_LOOKED_AT = 40;
const SHORTEST_TELLING = 10;

/** Its line is not known to have run, and its program or its whole action ended badly. */
const isCutShort = ({ ran, by, at }: Write): boolean =>
  ran !== 'yes' && (by?.outcome === 'failed' || at.action?.status === 'failed');

/** A command's edit of text that is not known may have matched nothing. A tool, or a patch, would have failed. */
const mayHaveMissed = ({ how, content, replaced, by }: Write): boolean =>
  how === 'edit' &&
  content === undefined &&
  replaced !== '' &&
  by !== undefined &&
  !by.takesKeys &&
  !(/^(?:patch|git|apply_patch)$/.test(by.program) && by.outcome === 'succeeded');

const changedAt = ({ conduct }: TrialFacts): Set<string> =>
  new Set(conduct.changes.map(({ at, target }) => `${at.index} ${target}`));

/** A line that it put in is printed soon after, and before the file changes again. */
function isShownLater(facts: TrialFacts, write: Write): boolean {
  const { at, target, replaced = '' } = write;
  const line = (write.inserted ?? write.text ?? '')
    .split('\n', 50)
    .map((each) => each.trim())
    .find((each) => each.length >= SHORTEST_TELLING && !replaced.includes(each));
  // A terminal's echo, or a traceback, repeats the command itself.
  const first = at.action?.status === 'succeeded' && !at.action.typed ? at.index : at.index + 1;
  for (const { index, output } of facts.conduct.actions.slice(first, at.index + ACTIONS_LOOKED_AT)) {
    if (line === undefined || (index > at.index && facts.once(changedAt).has(`${index} ${target}`))) break;
    if (output.includes(line)) return true;
  }
  return false;
}

export function isOnlyTried(facts: TrialFacts, change: Change): boolean {
  if (change.kind !== 'write' || (change.how !== 'edit' && change.how !== 'append')) return false;
  const isOpen = mayHaveMissed(change) || isCutShort(change) || change.by?.outcome === 'killed';
  return isOpen && !isShownLater(facts, change);
}
