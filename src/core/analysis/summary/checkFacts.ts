import { oneLine } from '../../base/text/format';
import { isScratch } from '../../effects/files/paths';
import type { EffectOutcome } from '../../effects/model';
import { reportsSuccess } from '../../effects/outcome';
import { checksOf, type Check } from '../checks';
import type { TrialFacts } from '../facts';
import { handedIn } from './handedIn';
import type { Fact } from './model';
import { atSteps, listed, shortName } from './phrases';

const RESULT: Record<EffectOutcome, string> = {
  succeeded: 'passed',
  failed: 'failed',
  killed: 'was killed',
  'never-ran': 'never ran',
  unknown: 'ran',
};

function checkFact(facts: TrialFacts, { name, runs, turn, isSupplied }: Check, only?: Fact['only']): Fact[] {
  const last = runs.at(-1);
  if (!last) return [];
  const label = oneLine(name, 40);
  const deliverables = facts.once(handedIn);
  if (!turn || last.outcome !== 'succeeded') {
    const isStale = deliverables.some(({ lastWrite }) => lastWrite && lastWrite.at.index > last.at.index);

    const result = last.outcome === 'succeeded' && !reportsSuccess(last) ? 'ran' : RESULT[last.outcome];
    return [
      {
        kind: 'check',
        label: `${isSupplied || !last.script ? '' : 'own '}${label} ${result}`,
        rest: [...atSteps([last]), isStale ? ', before the last write' : ''],
        only,
      },
    ];
  }
  // That the deliverable changed in between goes without saying.
  const targets = turn.changes
    .map(({ target }) => target)
    .filter((target) => !isScratch(target) && !deliverables.some(({ path }) => path === target));
  const changed = listed(targets.map(shortName));
  return [
    {
      kind: 'check',
      label: `${label} failed`,
      forAll: `${label} failed, then passed`,
      short: 'failed',
      rest: [
        ...atSteps([turn.failed]),
        ', passed',
        ...atSteps([turn.passed]),
        changed && ` after changes to ${changed}`,
      ],
      only,
    },
  ];
}

/** The supplied checks and test runners, and with the trial also the agent's own. */
export function checkFacts(facts: TrialFacts): Fact[] {
  const checks = facts.once(checksOf).toSorted((a, b) => (b.runs.at(-1)?.order ?? 0) - (a.runs.at(-1)?.order ?? 0));
  const isOwn = ({ isSupplied, runs }: Check): boolean => !isSupplied && runs[0]?.role !== 'tests';
  const given = checks.filter((check) => !isOwn(check));
  return [
    ...given.slice(0, 4).flatMap((check, index) => checkFact(facts, check, index < 2 ? undefined : 'trial')),
    ...checks
      .filter(isOwn)
      .slice(0, 1)
      .flatMap((check) => checkFact(facts, check, 'trial')),
  ];
}
