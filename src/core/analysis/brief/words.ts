/** The instruction's sentences and the agent's, chosen by where they stand and what they name. */
import { tryParseJson } from '../../base/files/json';
import { asFields, asString } from '../../base/files/values';
import { clip } from '../../base/text/format';
import { nameOf } from '../../effects/files/paths';
import { passes } from '../../records/harbor/rewards';
import type { Step } from '../../records/trajectory/model';
import { ANNOUNCES, finishes, type TrialEnding } from '../ending';
import type { TrialFacts } from '../facts';
import { ENDING_LABELS } from '../labels';
import { countWords, CUT } from './model';
import { linesOf, type Passage, type Piece } from './passage';

const REQUEST_WORDS = 90;

export const sentencesIn = (text: string): string[] =>
  linesOf(text.slice(0, 20_000))
    .flatMap((line) => line.split(/(?<=[a-z)`*][.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+(?=[A-Z`*])/))
    .map((sentence) => sentence.trim())
    .filter((sentence) => /\p{L}/u.test(sentence));

/** Without what a harness's format puts in front. */
const bare = (sentence: string): string => sentence.replace(/^(?:THOUGHT|Analysis|Plan):\s*/, '');

const GIVES_A_REASON = /\b(?:so|because|since|instead|but|however|therefore|given|in order to|otherwise)\b/i;

/** The agent's reasons at a step. A remark that only announces the next command is none. */
export function saidAt(step: Step, weight: number): Passage[] {
  // Reasoning wanders, and comes to its decision at the end.
  const lines = [
    ...sentencesIn(step.reasoning?.slice(-1500) ?? '')
      .slice(1)
      .slice(-4),
    ...sentencesIn(step.message),
  ].map(bare);
  const reasons = lines.flatMap((line, index) =>
    GIVES_A_REASON.test(line) && countWords(line) >= 7 && countWords(line) <= 45 ? [[index]] : [],
  );
  const rank = (): Piece[] => reasons.slice(-2).reverse();
  return reasons.length
    ? [{ kind: 'said', heading: ['at ', step.ref], step: step.ref, form: 'prose', lines, rank, weight, most: 40 }]
    : [];
}

function lastWordsIn(step: Step): { lines: string[]; code: Set<string> } {
  const given = Object.values(asFields(tryParseJson(step.actions.find(finishes)?.detail?.text ?? '')));
  const text = given.map(asString).find((value) => countWords(value ?? '') > 3) ?? step.message;
  // A plan says what is to come.
  const said = text.split(/^Plan:/m)[0] ?? '';
  const fenced = said.split('```').filter((_, index) => index % 2 === 1);
  return { lines: sentencesIn(said).map(bare), code: new Set(fenced.slice(0, 50).flatMap(sentencesIn)) };
}

function noClaim({ ending, step }: TrialEnding): Passage {
  const heading = [`none: ${ENDING_LABELS[ending].toLowerCase()}`, ...(step ? [' at ', step.ref] : [])];
  return { kind: 'claim', heading, step: step?.ref, form: 'output', lines: [], weight: 42 };
}

/** The agent's last statement of what it did. Of a long one: how it opens, what it says was done, and what it names. */
export function claimOf({ trial, ending, conduct, reward }: TrialFacts): Passage[] {
  // A failure's brief leads with its ending, where that matters.
  if (ending.ending !== 'finished') return ending.ending !== 'unknown' && passes(reward) ? [noClaim(ending)] : [];
  const turns = trial.trajectory.steps.filter(({ source, copied, depth }) => source === 'agent' && !copied && !depth);
  const isStatement = (line: string): boolean =>
    !ANNOUNCES.test(line) && countWords(line) >= 3 && !/^(?:#|Task complete:)/.test(line);
  const spoken = turns.slice(-3).map((step) => ({ step, ...lastWordsIn(step) }));
  const wordsOf = ({ lines }: { lines: string[] }): number => countWords(lines.filter(isStatement).join(' '));
  const {
    step,
    lines = [],
    code,
  } = spoken.findLast((each) => wordsOf(each) >= 15) ?? spoken.findLast((each) => wordsOf(each) > 0) ?? {};
  if (!step) return [];
  const changed = [...conduct.files.values()]
    .filter(({ supplied, changes }) => supplied && changes.length)
    .map(({ path }) => nameOf(path));
  const worth = (line: string, index: number): number =>
    Number(index === lines.findIndex(isStatement)) * 3 +
    Number(/^(?:\W|\d)*(?:I (?:have |also )?)?\w{2,}ed\b|\bI\b/.test(line)) * 2 +
    Number(changed.some((name) => line.includes(name))) +
    Number(GIVES_A_REASON.test(line)) * 2 -
    Number(line.endsWith(':')) * 2 -
    index / lines.length;
  const rank = (): Piece[] =>
    lines
      .flatMap((line, index) => (isStatement(line) && !code?.has(line) ? [{ index, worth: worth(line, index) }] : []))
      .sort((a, b) => b.worth - a.worth)
      .map(({ index }) => [index]);
  return [
    { kind: 'claim', heading: ['at ', step.ref], step: step.ref, form: 'prose', lines, rank, weight: 42, most: 90 },
  ];
}

/** A short instruction whole. Of a long one: how it opens, and the sentences that ask for a file or forbid something. */
export function requestOf({ conduct: { request } }: TrialFacts): string {
  const sentences = request.sentences.slice(0, 300).map(({ text }) => text);
  const asks = new Set(
    request.mentions.filter(({ stance }) => stance !== 'given' && stance !== 'named').map(({ sentence }) => sentence),
  );
  const worth = (text: string, index: number): number =>
    Number(asks.has(text)) * 4 +
    Number(/\b(?:not|never|don't|only|must)\b/i.test(text)) * 2 +
    Math.max(0, 6 - 2 * index) -
    index / 100;
  let left = REQUEST_WORDS;
  const kept = new Set(
    [...sentences.keys()]
      .filter((index) => !request.sentences[index]?.isCode)
      .sort((a, b) => worth(sentences[b] ?? '', b) - worth(sentences[a] ?? '', a))
      .filter((index, rank) => (left -= countWords(sentences[index] ?? '')) >= 0 || rank === 0),
  );
  // The items of a list have no full stop to part them.
  const told = (text: string): string => `${clip(text, 1000)}${/[.!?:]$/.test(text) ? ' ' : '\n'}`;
  return sentences
    .flatMap((text, index) => (kept.has(index) ? told(text) : index === 0 || kept.has(index - 1) ? `${CUT} ` : []))
    .join('')
    .trimEnd();
}
