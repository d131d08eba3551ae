import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../../src/core/base/text/format';
import type { Media } from '../../../src/core/records/trajectory/model';
import { Button, Icon, useMore } from '../../controls/basics';
import { attempt } from '../../controls/Toast';
import { classes } from '../../shared/classes';
import { useLoad } from '../../shared/hooks';
import { trialHost } from '../../shared/host';
import { useTrial } from '../context';

function Picture({ step, path }: { step: number; path: string }): VNode {
  const { trial } = useTrial();
  const [isLarge, setLarge] = useState(false);
  const { data, error } = useLoad(() => trialHost.image({ trial, step, path }), path);
  const name = oneLine(path, 200);
  if (error !== undefined)
    return (
      <div class="muted">
        <Icon name="file-media" /> Image {name} {error}
      </div>
    );
  return (
    <button
      type="button"
      class={classes('picture', isLarge && 'large')}
      title={name}
      aria-label={`Image ${name}`}
      aria-pressed={isLarge}
      onClick={() => setLarge(!isLarge)}
    >
      {data && <img src={data} alt="" />}
    </button>
  );
}

export function MediaList({ step, media }: { step: number; media: Media[] }): VNode {
  const { trial } = useTrial();
  const [shown, more] = useMore(media, 6);
  return (
    <div class="media">
      {shown.map(({ type, path }, index) =>
        type === 'image' ? (
          <Picture key={index} step={step} path={path} />
        ) : (
          <Button
            key={index}
            kind="link"
            icon="unmute"
            onClick={() => attempt(trialHost.openMedia({ trial, step, path }))}
          >
            {oneLine(path, 200)}
          </Button>
        ),
      )}
      {more}
    </div>
  );
}
