import type { VNode } from 'preact';
import { groupBy } from '../../src/core/base/files/values';
import { plural } from '../../src/core/base/text/format';
import { plainText } from '../../src/core/base/text/terminal';
import type { SearchUpdate } from '../../src/protocol/views/job';
import { Disclosure, useMore } from '../controls/basics';

function Reason({ why, trials }: { why: string; trials: string[] }): VNode {
  const [shown, more] = useMore(trials, 20);
  return (
    <li>
      {plainText(why)}: <span class="muted">{plainText(shown.join(', '))}</span> {more}
    </li>
  );
}

/** What a search could not look at, so that no hit is not taken for none. */
export function Skipped({ skipped }: Pick<SearchUpdate, 'skipped'>): VNode | null {
  const [reasons, more] = useMore([...groupBy(skipped, ({ why }) => why)], 20);
  const trials = new Set(skipped.map(({ trial }) => trial)).size;
  if (!trials) return null;
  return (
    <Disclosure title={`${plural(trials, 'trial')} could not be searched in full`}>
      {() => (
        <ul class="plain">
          {reasons.map(([why, items]) => (
            <Reason key={why} why={why} trials={items.map(({ trial }) => trial)} />
          ))}
          {more}
        </ul>
      )}
    </Disclosure>
  );
}
