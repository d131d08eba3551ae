import type { VNode } from 'preact';
import { plainText } from '../../src/core/base/text/terminal';
import type { Evidence } from '../../src/core/review/stored';
import { useMore } from '../controls/basics';
import { useTrial } from './context';

/** Steps and ranges, each a way to its first step. */
export function StepLinks({ items }: { items: Evidence[] }): VNode {
  const { steps, goTo } = useTrial();
  const [shown, more] = useMore(items, 12);
  return (
    <span class="step-links">
      {shown.map((item, position) => {
        const [index, label] = [steps.indexOf(item), plainText(steps.label(item))];
        return (
          <button
            key={position}
            type="button"
            class="step-link"
            aria-label={`Go to step ${label}`}
            disabled={index === undefined}
            onClick={() => index !== undefined && goTo(index)}
          >
            {label}
          </button>
        );
      })}
      {more}
    </span>
  );
}
