import { sha256 } from '../../base/files/hash';
import { isSourceFile, withoutComments } from '../../base/text/comments';
import { formatCount } from '../../base/text/format';
import type { StepAction } from '../../effects/model';
import { systemPrompt } from '../../records/trajectory/instruction';
import type { Failure } from '../diagnoses/failure';
import type { TrialFacts } from '../facts';
import type { Summary } from '../summary/model';
import { listed, shortName } from '../summary/phrases';
import { checkPassages, failurePassages } from './checks';
import { workOf } from './leftBehind';
import { briefText, countWords, PART_LABELS, type Brief, type Excerpt } from './model';
import { outsidePassages } from './outside';
import { cutToFit, type Passage } from './passage';
import { claimOf, requestOf, saidAt } from './words';

/** docs/passes.md states these. */
const MOST_WORDS = 440;
const LONG_PROJECT = 1000;
const LONGEST_SYSTEM_PROMPT = 2000;
const KINDS = Object.keys(PART_LABELS);

const remark = (text: string): Excerpt => ({
  kind: 'unseen',
  heading: [text],
  form: 'output',
  text: '',
  linesShown: 0,
  linesLeftOut: 0,
});

/** The reasons given at the steps that the weightiest passages come from. */
function saidPassages({ trial }: TrialFacts, work: Passage[]): Passage[] {
  const weighty = work.filter(({ weight, kind }) => weight >= 40 && kind !== 'came-from');
  const deciding = (weighty.length ? weighty : work.filter(({ kind }) => kind === 'ran')).sort(
    (a, b) => Number(b.kind === 'changed') - Number(a.kind === 'changed') || b.weight - a.weight,
  );
  const steps = [...new Set(deciding.map(({ step }) => step))]
    .slice(0, 4)
    .flatMap((ref) => trial.trajectory.steps.find((step) => step.ref === ref) ?? []);
  return steps.flatMap((step) => saidAt(step, 24)).slice(0, 1);
}

function likenessOf(work: Passage[]): string {
  const texts = work.map(({ kind, path = '', lines, heading, form }) => {
    const text = form === 'code' && isSourceFile(path) ? withoutComments(lines.join('\n'), path) : lines.join('\n');
    // Steps differ between attempts that did the same.
    return [kind, path, text || heading.filter((part) => typeof part === 'string').join('')].join('\n');
  });
  return sha256(texts.join('\0')).slice(0, 16);
}

export function briefOf(facts: TrialFacts, summary: Summary, failure: Failure | undefined): Brief {
  const { passages: made, skipped } = workOf(facts);
  const isTold = ({ step }: StepAction): boolean => made.some((passage) => passage.step === step?.ref);
  const work = [...made, ...outsidePassages(facts, isTold)];
  const passages = [
    ...failurePassages(facts, failure),
    ...work,
    ...saidPassages(facts, work),
    ...checkPassages(facts),
    ...claimOf(facts),
  ];
  const gaps = summary.facts.filter(({ kind, label }) => kind === 'unseen' && label !== 'not followed');
  const codeLines = made.reduce(
    (sum, { form, lines }) =>
      sum +
      (form === 'code' ? lines.length : form === 'diff' ? lines.filter((line) => line.startsWith('+')).length : 0),
    0,
  );
  const notes = [
    ...gaps.slice(0, 3).map(({ label, rest }) => ({ ...remark(label), heading: [label, ...rest] })),
    ...(codeLines >= LONG_PROJECT
      ? [remark(`a slice of ${formatCount(codeLines)} lines can expose a fake, but cannot clear it`)]
      : []),
  ];
  const assemble = (words: number): Excerpt[] => {
    const cut = cutToFit(passages, words);
    const untold = passages.filter((passage) => !cut.has(passage) && /^(?:handed-in|changed)$/.test(passage.kind));
    const nameIn = ({ heading: [first] }: Passage): string =>
      typeof first === 'string' ? (first.split(/,| \(/)[0] ?? '') : '';
    const told = new Set([...cut.keys()].map((passage) => shortName(nameIn(passage))));
    const names = listed(
      [...untold.map(nameIn), ...skipped].map(shortName).filter((name) => !told.has(name)),
      3,
    );
    const excerpts = [
      ...passages.flatMap((passage) => cut.get(passage) ?? []),
      ...(names ? [remark(`no room for changes to ${names}`)] : []),
      ...notes,
    ];
    return excerpts.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  };
  const system = systemPrompt(facts.trial.trajectory.steps);
  const asked = { request: requestOf(facts), ...(system && system.length <= LONGEST_SYSTEM_PROMPT && { system }) };
  let [words, excerpts] = [MOST_WORDS, [] as Excerpt[]];
  // Labels and marks take words that the cutting does not count.
  for (let over = 40; over > 0; over = countWords(briefText(excerpts)) - MOST_WORDS) {
    if (words < 0) return { excerpts: notes, ...asked, words: countWords(briefText(notes)) };
    excerpts = assemble((words -= over + 5));
  }
  return {
    excerpts,
    ...asked,
    words: countWords(briefText(excerpts)),
    sameAs: gaps.length || !made.length ? undefined : likenessOf(work),
  };
}
