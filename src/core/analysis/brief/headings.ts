/** What a heading says of a file or a run. */
import { oneLine } from '../../base/text/format';
import { UNKNOWN_FOLDER } from '../../effects/files/paths';
import type { Change, FileState, Run, StepAction, Write } from '../../effects/model';
import type { Origin } from '../../effects/origin';
import { wasKilled } from '../../effects/outcome';
import type { TrialFacts } from '../facts';
import type { Phrase } from '../summary/model';
import { atSteps, notFollowedAt, proviso, removalVerb } from '../summary/phrases';
import { unsettledAt } from '../unfollowed';

/** As much of a path as tells where it is. */
export function placeName({ conduct: { workdir } }: TrialFacts, path: string): string {
  if (path === `${UNKNOWN_FOLDER}/*`) return 'a file of unknown name';
  // The replay makes such names up.
  if (/^\/tmp\/tmp\.\d+(?:\.file)?$/.test(path)) return 'a temporary file';
  const parts = (path.startsWith(`${workdir}/`) ? path.slice(workdir.length + 1) : path).split('/');
  return oneLine(parts.join('/').length > 40 ? `…/${parts.slice(-2).join('/')}` : parts.join('/'), 70);
}

/** How far such a call got is not known. */
export const inKilledCall = ({ at }: { at: StepAction }): string =>
  wasKilled(at) ? ', in a call that was killed' : '';

/** How and when a file got a text that was not typed into it. `maker` is the program that made it. */
export function madeAt(base: Write, origin: Origin | undefined, maker: Run | undefined): Phrase {
  const made = origin?.write ?? base;
  const verb =
    !maker && /^(?:copy|move)$/.test(made.how)
      ? 'copied'
      : origin?.kind === 'downloaded'
        ? origin.kind
        : `written${!maker || base.certainty === 'guessed' ? proviso(made) : ''}`;
  return [`, ${verb}`, ...atSteps([made]), maker?.outcome === 'failed' ? ', in a run that failed' : ''];
}

/** Why a file may not have been left as it is quoted. */
export const afterwards = ({ conduct }: TrialFacts, file: FileState, last: Change): Phrase => [
  ...(file.removed ? [`, ${removalVerb(last)}`, ...atSteps([last])] : [last.ran === 'yes' ? '' : inKilledCall(last)]),
  ...notFollowedAt(unsettledAt(conduct, file)),
];
