/** A trajectory as a page draws it. */
import type { ActionKind, ActionStatus, Media, Usage } from '../../core/records/trajectory/model';

export type MarkdownNode =
  string | { tag: string; props?: { class?: string; value?: number }; children: MarkdownNode[] };

/** A text, with its elements if it is shown as Markdown. */
export interface Prose {
  text: string;
  markdown?: MarkdownNode[];
}

/** A piece of a step's text. A long one comes as its first and last lines, and the page asks for the rest. */
export interface FieldView extends Prose {
  key: string;
  style: 'markdown' | 'code' | 'diff' | 'output' | 'caption';
  language?: string;
  label?: string;
  /** With `isTask`, the text is not the field's start but the instruction within it. */
  folded?: { lines: number; chars: number; tail: string; isTask?: boolean };
}

/** An action, or a result without a call. */
export interface PartView {
  kind: ActionKind | 'result';
  tool: string;
  line: string;
  status?: ActionStatus;
  exitCode?: number;
  notes: string[];
  fields: FieldView[];
  media: Media[];
}

export interface StepView {
  index: number;
  source: string;
  line: string;
  /** Names the document or the compaction that starts here. */
  divider?: string;
  /** Seconds since the first step. */
  elapsed?: number;
  timestamp?: string;
  usage?: Usage;
  resultOf?: number;
  missingSubagents?: string[];
  fields: FieldView[];
  media: Media[];
  parts: PartView[];
}

/** A few bytes for every step: enough to lay out the list and the timeline before any page of steps arrives. */
export interface Skeleton {
  ids: number[];
  /** One digit for each part: its kind's index in PART_KINDS. */
  parts: string[];
  /** From 0 to 9, by how much text the step has. */
  sizes: number[];
  /** Only the steps that are not plain, by index. */
  special: Record<
    number,
    { document?: string; title?: string; pointer?: string; depth?: number; copied?: true; failed?: true }
  >;
}

export interface TextWindow extends Prose {
  /** The text is too long to show whole. */
  partial: boolean;
  /** Which occurrence in `text` is the one that was asked for. */
  occurrence: number;
}

/** Offset, length, colour, and Shiki's font-style bits. */
export type ColourSpan = [number, number, string, number];
