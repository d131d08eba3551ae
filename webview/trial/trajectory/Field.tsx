import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { formatBytes, plural } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import type { FieldView, Prose } from '../../../src/protocol/views/steps';
import { Button } from '../../controls/basics';
import { attempt } from '../../controls/Toast';
import { classes } from '../../shared/classes';
import { useLoad } from '../../shared/hooks';
import { trialHost } from '../../shared/host';
import { Code, Output } from '../../text/Code';
import { CurrentMatch } from '../../text/CurrentMatch';
import { Diff } from '../../text/Diff';
import { Markdown } from '../../text/Markdown';
import { useTrial } from '../context';
import type { Match } from '../pointing';

/** Which long texts are open. It lives above the rows, because rows come and go. */
export interface Folds {
  isOpen(step: number, field: string): boolean;
  toggle(step: number, field: string): void;
  match?: Match;
}

function Body({ field, shown, raw }: { field: FieldView; shown: Prose; raw: boolean }): VNode {
  const { text, markdown } = shown;
  if (field.style === 'markdown') return <Markdown text={text} markdown={markdown} raw={raw} />;
  if (field.style === 'caption') return <div class="text muted">{plainText(text)}</div>;
  if (field.style === 'output') return <Output text={text} />;
  return field.style === 'diff' ? (
    <Diff text={text} language={field.language} />
  ) : (
    <Code text={text} language={field.language} />
  );
}

export function Field({
  step,
  field,
  folds,
  raw = false,
}: {
  step: number;
  field: FieldView;
  folds: Folds;
  raw?: boolean;
}): VNode {
  const { trial } = useTrial();
  const element = useRef<HTMLDivElement>(null);
  const { key, folded, label, style } = field;
  const match = folds.match?.step === step && folds.match.field === key ? folds.match : undefined;
  const wantsAll = folded !== undefined && (folds.isOpen(step, key) || match !== undefined);
  const { query, occurrence = 0 } = match ?? {};
  const whole = useLoad(
    () => (wantsAll ? trialHost.text({ trial, step, field: key, query, occurrence }) : undefined),
    `${String(wantsAll)} ${query ?? ''} ${occurrence}`,
  );
  const size = folded && `${plural(folded.lines, 'line')}, ${formatBytes(folded.chars)}`;
  const foldRow = folded && (
    <div class="fold-row">
      <Button kind="link" icon={whole.data ? 'fold' : 'unfold'} onClick={() => folds.toggle(step, key)}>
        {whole.data ? `Fold (${size ?? ''})` : `Show all (${size ?? ''})`}
      </Button>
      <Button kind="link" onClick={() => attempt(trialHost.openText({ trial, step, field: key }))}>
        Open in editor
      </Button>
      {folded.isTask && !whole.data && <span class="muted">The harness's prompt around the task is folded.</span>}
      {whole.data?.partial && <span class="muted">Too long to show whole here.</span>}
      {whole.error && <span role="alert">{plainText(whole.error)}</span>}
    </div>
  );
  const scrolls = whole.data !== undefined && style !== 'markdown';
  return (
    <div
      ref={element}
      class={classes(
        'field-block',
        style,
        key === 'reasoning' && 'reasoning',
        field.language === 'shellscript' && !label && 'command',
      )}
      data-source="step"
      data-step={step}
      data-field={key}
    >
      {label !== undefined && <div class="field-label text">{plainText(label)}</div>}
      <div class={classes('field-body', scrolls && 'scrolls')} tabIndex={scrolls ? 0 : undefined}>
        <Body field={field} shown={whole.data ?? field} raw={raw || match !== undefined} />
      </div>
      {foldRow}
      {folded?.tail && !whole.data && (
        <div class="field-body">
          <Output text={folded.tail} />
        </div>
      )}
      {match && (!folded || whole.data) && (
        <CurrentMatch within={element} match={match} occurrence={whole.data?.occurrence ?? occurrence} />
      )}
    </div>
  );
}
