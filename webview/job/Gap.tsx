import type { VNode } from 'preact';
import { REASON_LABELS, isInfrastructure } from '../../src/core/analysis/labels';
import { keysOf } from '../../src/core/base/files/values';
import { plural } from '../../src/core/base/text/format';
import type { GroupView, RivalView } from '../../src/protocol/views/job';
import type { Fate } from '../../src/protocol/views/tasks';
import { Callout, Table } from '../controls/basics';
import { FATE_LABELS } from './Fates';

const signed = (difference: number): string =>
  difference > 0 ? `+${difference}` : difference < 0 ? `−${-difference}` : '0';

/** What the difference between two jobs is made of. */
export function Gap({ group, rival }: { group: GroupView; rival: RivalView }): VNode {
  const own: Partial<Record<Fate, number>> = Object.fromEntries(
    group.fates.map(([fate, { length }]) => [fate, length]),
  );
  const total = (counts: typeof own, ...fates: Fate[]): number =>
    fates.reduce((sum, fate) => sum + (counts[fate] ?? 0), 0);
  const both = (...fates: Fate[]): [number, number] => [total(own, ...fates), total(rival.fates, ...fates)];
  const passed = both('passed', 'stands-out', 'flagged');
  const unscored: [number, number] = [group.outcomes.reduce((sum, row) => sum + row.unscored, 0), rival.unscored];
  const lost = both(...keysOf(REASON_LABELS).filter(isInfrastructure));
  const gap = passed[0] - passed[1];
  // Only a difference that favours the job in front can explain its lead.
  const explaining = [
    ['Trials without a score', unscored] as const,
    ['Trials lost to the verifier or to infrastructure', lost] as const,
    ['Runs that did not finish', both('unfinished')] as const,
  ].filter(([, [here, there]]) => gap !== 0 && Math.abs(there - here) > 1 && (there - here) / gap >= 0.5);
  const rows = [
    ['Passed', passed] as const,
    ...[...keysOf(REASON_LABELS), 'unread' as const].map((fate) => [FATE_LABELS[fate], both(fate)] as const),
    ['Of all these, without a score', unscored] as const,
  ].filter(([, [here, there]]) => here + there > 0);
  return (
    <>
      {explaining.map(([what, [here, there]]) => (
        <Callout key={what} kind="warning">
          {what}: {here} here, {there} there. That could explain{' '}
          {Math.abs(there - here) >= Math.abs(gap) ? 'all' : 'half or more'} of the gap of{' '}
          {plural(Math.abs(gap), 'pass', 'passes')}.
        </Callout>
      ))}
      <Table
        head={['Where the trials went', 'Here', 'There', 'Difference']}
        rows={rows.map(([label, [here, there]]) => [label, here, there, signed(here - there)])}
      />
    </>
  );
}
