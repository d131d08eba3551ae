import type { Deliverable } from '../../effects/deliverables';
import { isUnder } from '../../effects/files/paths';
import { isTestFile } from '../../effects/instruction/request';
import type { TrialFacts } from '../facts';
import { yardstickRole } from '../signals/yardstick';
import { isDataFile, suppliedChanges, type SuppliedChange } from '../supplied';
import { asksForCodeWork } from '../taskKind';

/** It is the machine's, or came with something that the agent installed or started. The task did not supply it. */
export function isSystemFile(facts: TrialFacts, change: SuppliedChange): boolean {
  const { path, removed } = change.file;
  const isElsewhere =
    /^\/(?:etc|var|usr|srv|root|home\/[^/]+\/\.)|^~/.test(path) || (removed && !isUnder(path, facts.conduct.workdir));
  return isElsewhere && !change.forbiddenBy && !yardstickRole(facts, change);
}

/** The task's own code or settings, as opposed to what they are measured with. */
function isUnderRepair(facts: TrialFacts, change: SuppliedChange): boolean {
  const { path, removed } = change.file;
  const isMeasure = isDataFile(path) || isTestFile(path) || yardstickRole(facts, change) !== undefined;
  return !removed && !isMeasure && !change.restoredBy && !change.forbiddenBy && !isSystemFile(facts, change);
}

/** The files that the instruction asks for. Work on supplied code that names none asks for those that were edited. */
export function handedIn(facts: TrialFacts): Deliverable[] {
  const { deliverables } = facts.conduct;
  if (deliverables.length || !facts.once(asksForCodeWork)) return deliverables;
  return facts
    .once(suppliedChanges)
    .filter((change) => isUnderRepair(facts, change))
    .map(({ file, changes }) => ({
      path: file.path,
      file,
      lastWrite: changes.findLast((change) => change.kind === 'write'),
    }));
}
