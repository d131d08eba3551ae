/** The brief, and how it reads as text. The pages run this too. */
import { formatCount } from '../../base/text/format';
import type { StepRef } from '../../records/trajectory/model';
import type { Phrase } from '../summary/model';
import { phraseText } from '../summary/wording';

/** In the order of reading. */
export const PART_LABELS = {
  failure: 'Failed',
  'handed-in': 'Handed in',
  changed: 'Also changed',
  ran: 'Ran',
  'came-from': 'Came from',
  said: 'Said',
  check: 'Last check',
  claim: 'Claim',
  unseen: 'Not seen',
} as const;

export type PartKind = keyof typeof PART_LABELS;

/** Stands for what is left out: as a line for lines, and in a line for part of it. */
export const CUT = '…';

export interface Excerpt {
  kind: PartKind;
  /** What is known of the lines. It draws no conclusion. */
  heading: Phrase;
  step?: StepRef;
  /** The file that the lines are from. Without it they are the step's. */
  path?: string;
  form: 'code' | 'diff' | 'command' | 'output' | 'prose';
  language?: string;
  /** Verbatim, but for the cuts and a diff's signs. Empty where the heading says all. */
  text: string;
  /** Blank lines and a diff's context are not counted. Of prose, sentences are. */
  linesShown: number;
  linesLeftOut: number;
  /** A short hash of each line of code that is left out, unless they are many. */
  leftOut?: string;
  /** Against another attempt's brief: its text is left out as the same, or is the difference. */
  likeness?: 'same' | 'near';
}

export interface Brief {
  excerpts: Excerpt[];
  /** The instruction's sentences that ask and forbid, verbatim. */
  request: string;
  /** The system prompt, if it is short. */
  system?: string;
  /** Of the excerpts, as text. */
  words: number;
  /** Equal for attempts that left the same, uncut, and came by it in the same way. Absent where something is unseen. */
  sameAs?: string;
}

export const countWords = (text: string): number => text.match(/\S+/g)?.length ?? 0;

export function describeCut({ linesShown, linesLeftOut, form }: Excerpt): string {
  const unit = form === 'prose' ? 'sentences' : 'lines';
  return linesLeftOut ? `${formatCount(linesShown)} of ${formatCount(linesShown + linesLeftOut)} ${unit}` : '';
}

/** Without the indentation that all lines share. */
export function dedented({ text, form }: Pick<Excerpt, 'text' | 'form'>): string {
  const sign = form === 'diff' ? 1 : 0;
  const lines = text.split('\n');
  const indent = Math.min(...lines.filter((line) => line !== CUT).map((line) => line.slice(sign).search(/\S|$/)));
  return lines.map((line) => (line === CUT ? line : line.slice(0, sign) + line.slice(sign + indent))).join('\n');
}

export const labelOf = (excerpts: Excerpt[], { kind }: Excerpt): string =>
  kind === 'changed' && !excerpts.some((each) => each.kind === 'handed-in') ? 'Changed' : PART_LABELS[kind];

/** `margin` is the width of the labels' column. */
export function briefText(excerpts: Excerpt[], margin = 14): string {
  return excerpts
    .flatMap((excerpt, index) => {
      const label = excerpts[index - 1]?.kind === excerpt.kind ? '' : labelOf(excerpts, excerpt);
      const cut = describeCut(excerpt);
      const lines = excerpt.text ? dedented(excerpt).split('\n') : [];
      return [
        `${(label && `${label}${margin ? '' : ': '}`).padEnd(margin)}${phraseText(excerpt.heading)}${cut && ` (${cut})`}`.trimEnd(),
        ...lines.map((line) => ' '.repeat(margin + 2) + line),
      ];
    })
    .join('\n');
}
