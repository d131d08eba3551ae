/** Which of the agent's own files a run or a text means. */
import { isScratch, nameOf, parentOf } from '../../effects/files/paths';
import { isAgentsDeed, type FileState, type Run, type Write } from '../../effects/model';
import type { TrialFacts } from '../facts';

const IMPORT =
  /^[ \t]{0,40}(?:from|import) [\w.]{0,200}?(\w{1,80})(?: |$)|(?:require\(|from )['"]\.[./\w]{0,200}?(\w{1,80})['"]/gm;

const ownFiles = ({ conduct }: TrialFacts): FileState[] =>
  [...conduct.files.values()].filter(({ supplied, changes }) => !supplied && changes.some(isAgentsDeed)).slice(-300);

/** Where the run's folder was lost track of, the agent's own file of that name is meant. */
export function scriptOf(facts: TrialFacts, { script }: Run): FileState | undefined {
  const file = facts.conduct.files.get(script ?? '');
  if (script === undefined || file?.supplied || file?.changes.some(isAgentsDeed)) return file;
  return facts.once(ownFiles).findLast(({ path }) => nameOf(path) === nameOf(script)) ?? file;
}

/** Modules, headers and data. */
export function ownFilesIn(facts: TrialFacts, text: string): FileState[] {
  const imports = Array.from(text.matchAll(IMPORT), (match) => match[1] ?? match[2] ?? '');
  return facts.once(ownFiles).filter(({ path }) => {
    const name = nameOf(path);
    return (
      (name.length > 3 && text.includes(name.includes('.') && !isScratch(path) ? name : path)) ||
      imports.includes(name.replace(/\.(?:py|[jt]s)$/, ''))
    );
  });
}

const wideCopies = ({ conduct }: TrialFacts): Write[] =>
  conduct.writes
    .filter((write) => write.wide && write.how === 'copy' && isAgentsDeed(write) && isScratch(parentOf(write.target)))
    .slice(-50);

/** A copy by a pattern, or of a folder, leaves no file that is known by name. */
export const wideCopiesIn = (facts: TrialFacts, text: string): Write[] =>
  facts.once(wideCopies).filter(({ target }) => text.includes(target));
