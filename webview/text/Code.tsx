import type { ComponentChild, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { showInvisible } from '../../src/core/base/text/terminal';
import type { ColourSpan } from '../../src/protocol/views/steps';
import { readTerminal, useSyntaxColours } from './spans';

/** The part of `text` from `start` to `end`, with its colours. */
export function paint(text: string, spans: ColourSpan[] = [], start = 0, end = text.length): ComponentChild[] {
  const pieces: ComponentChild[] = [];
  let at = start;
  for (const [offset, length, colour, fontStyle] of spans) {
    const [from, to] = [Math.max(offset, at), Math.min(offset + length, end)];
    if (from >= to) continue;
    const style = {
      color: `color-mix(in srgb, ${colour} var(--ink), var(--vscode-editor-foreground))`,
      fontStyle: fontStyle & 1 ? 'italic' : undefined,
      fontWeight: fontStyle & 2 ? 'bold' : undefined,
    };
    pieces.push(text.slice(at, from), <span style={style}>{text.slice(from, to)}</span>);
    at = to;
  }
  return [...pieces, text.slice(at, end)].filter((piece) => piece !== '');
}

export function Code({ text, language }: { text: string; language?: string }): VNode {
  const visible = useMemo(() => showInvisible(text), [text]);
  const spans = useSyntaxColours(visible, language);
  return useMemo(() => <pre class="text">{paint(visible, spans)}</pre>, [visible, spans]);
}

export function Output({ text }: { text: string }): VNode {
  return useMemo(() => {
    const terminal = readTerminal(text);
    return <pre class="text">{paint(terminal.text, terminal.spans)}</pre>;
  }, [text]);
}
