import type { ComponentChildren, VNode } from 'preact';
import { plainText } from '../../../src/core/base/text/terminal';
import type { Evidence } from '../../../src/core/review/stored';
import { StepLinks } from '../StepLinks';

export function OpinionCard({
  icon,
  who,
  says,
  steps,
  text,
  action,
}: {
  icon: VNode;
  who: string;
  says: ComponentChildren;
  steps: Evidence[];
  text: string;
  action?: ComponentChildren;
}): VNode {
  return (
    <div class="opinion">
      <div class="row wraps">
        {icon} <span class="muted">{plainText(who)}</span> <strong>{says}</strong> <StepLinks items={steps} /> {action}
      </div>
      {text && <p>{plainText(text)}</p>}
    </div>
  );
}
