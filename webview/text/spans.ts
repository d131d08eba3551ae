import Anser from 'anser';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { showInvisible, showInvisibleKeepingColours, withoutColours } from '../../src/core/base/text/terminal';
import type { ColourSpan } from '../../src/protocol/views/steps';
import { useRevision } from '../shared/hooks';
import { trialHost } from '../shared/host';
import { whenNothingIsSelected } from './selection';

/** Keeps the page small whatever the text: what comes after this many coloured pieces is plain. */
const MOST_SPANS = 350;
const LONGEST_HIGHLIGHTED = 12_000;
const BOLD = 2;

function terminalColour({ fg, fg_truecolor: rgb }: Anser.AnserJsonEntry): string {
  const [, bright, name = ''] = /^ansi-(bright-)?(red|green|yellow|blue|magenta|cyan)$/.exec(fg) ?? [];
  const colour = name
    ? `var(--vscode-terminal-ansi${bright ? 'Bright' : ''}${name.charAt(0).toUpperCase()}${name.slice(1)})`
    : /^[\d, ]+$/.test(rgb)
      ? `rgb(${rgb})`
      : undefined;
  // Mixed with the text colour, and with no background or concealment, no colour code can make text unreadable.
  return colour ? `color-mix(in srgb, ${colour} ${name ? 65 : 45}%, var(--vscode-editor-foreground))` : '';
}

/** Terminal output as text that hides nothing, and its colours. */
export function readTerminal(output: string): { text: string; spans: ColourSpan[] } {
  const text = showInvisible(withoutColours(output));
  if (!output.includes('\x1b[')) return { text, spans: [] };
  const spans: ColourSpan[] = [];
  let offset = 0;
  for (const piece of Anser.ansiToJson(showInvisibleKeepingColours(output.slice(0, LONGEST_HIGHLIGHTED)), {
    use_classes: true,
    remove_empty: true,
  })) {
    const [colour, isBold] = [terminalColour(piece), piece.decorations.includes('bold')];
    if ((colour || isBold) && spans.length < MOST_SPANS)
      spans.push([offset, piece.content.length, colour, isBold ? BOLD : 0]);
    offset += piece.content.length;
  }
  return { text, spans };
}

const highlighted = new Map<string, ColourSpan[]>();
const KEPT = 200;
/** Text is painted plain first, and what only flies past is never coloured. */
const SETTLE_MS = 40;

export function useSyntaxColours(text: string, language: string | undefined): ColourSpan[] | undefined {
  const theme = useRevision('themeChanged');
  const head = text.slice(0, LONGEST_HIGHLIGHTED);
  const key = language && `${document.body.dataset.vscodeThemeId ?? ''} ${theme} ${language} ${head}`;
  const [arrived, setArrived] = useState<{ key: string; spans: ColourSpan[] }>();
  // Read once: colours that enter or leave the cache later must not repaint this text.
  const cached = useMemo(() => (key ? highlighted.get(key) : undefined), [key]);
  useEffect(() => {
    if (!key || !language || cached) return undefined;
    const keep = (all: ColourSpan[]): void => {
      const spans = all.slice(0, MOST_SPANS);
      highlighted.set(key, spans);
      for (const oldest of highlighted.keys()) if (highlighted.size > KEPT) highlighted.delete(oldest);
      whenNothingIsSelected(() => setArrived({ key, spans }));
    };
    const timer = setTimeout(
      () => void trialHost.highlight({ text: head, language }).then(keep, () => keep([])),
      SETTLE_MS,
    );
    return () => clearTimeout(timer);
  }, [key, head, language, cached]);
  return cached ?? (arrived?.key === key ? arrived?.spans : undefined);
}
