/** Where a failed trial differs from a passing side, starting from what its verifier said. */
import { isSourceFile, withoutComments } from '../../base/text/comments';
import { unifiedDiff } from '../../base/text/diff';
import { oneLine } from '../../base/text/format';
import { isScratch, isUnder, nameOf } from '../../effects/files/paths';
import { isAgentsDeed, type Change, type Effects, type Run } from '../../effects/model';
import { originOf } from '../../effects/origin';
import { formatStep, type StepRef } from '../../records/trajectory/model';
import type { TestResult } from '../../records/verifier/model';
import { commandIn, commandOf } from '../brief/commands';
import type { Failure } from '../diagnoses/failure';
import type { TrialFacts } from '../facts';
import { isInfrastructure } from '../labels';
import { listed } from '../summary/phrases';
import { foundChanges } from '../supplied';
import type { RebuiltFile, Side } from './sides';

/** A difference that the failure points at. Its `lines` are the passing side's, after `-`, and the failed side's, after `+`. */
export interface MarkedLines {
  message: string;
  /** The failed side's step. */
  step?: StepRef;
  lines: string;
}

export interface Difference {
  test?: string;
  error: string;
  /** The deliverables that the failing test is about. */
  concerns: string[];
  mark?: MarkedLines;
}

/** Any of more changed lines could be the one that matters. */
const FEW_LINES = 8;
const signed = (sign: string, text: string): string =>
  text
    .trim()
    .split('\n', FEW_LINES)
    .map((line) => sign + line)
    .join('\n');

/** The file's own text, or else that of the program that computed it, whatever its name. */
export function makerOf({ effects, files }: Side, path: string): RebuiltFile | undefined {
  const state = effects.files.get(path);
  const { by } = (state && originOf(state, effects.files)) ?? {};
  if (!by) return undefined;
  const content = by.code ?? (by.at.action && commandIn(by.at, { program: by.program, file: path }));
  const steps = files.get(by.script ?? '')?.steps ?? [by.at.step?.ref ?? []].flat();
  const name = by.script ?? (by.program.startsWith('python') ? 'inline.py' : 'inline.sh');
  return content === undefined ? undefined : { path: name, content, exact: true, steps, doubts: [], fragments: [] };
}

/** The command that a diagnosis cites: of its step's, the one that installs or sets something, unless both ran it. */
function deedOf({ conduct }: TrialFacts, { message, steps: [step] }: Failure, passing: Side): MarkedLines {
  const runs = conduct.runs.filter(
    ({ at, by }) => !by && step && at.step && formatStep(at.step.ref) === formatStep(step),
  );
  const run = runs.findLast(
    ({ role, settings }) => role === 'installs' || settings?.some(({ name }) => message.includes(` ${name} `)),
  );
  const command = run ? commandOf(run) : runs[0]?.at.action?.command;
  const isSame = ({ program, args }: Run): boolean =>
    run?.role === 'installs' && program === run.program && args.join(' ') === run.args.join(' ');
  const isOwn =
    command && !passing.commands.some(({ text }) => text.includes(command)) && !passing.effects.runs.some(isSame);
  return { message, step, lines: isOwn ? signed('+', command) : '' };
}

const editOf = ({ at, by, target }: Change): string =>
  !at.action ? '' : by ? commandOf(by, target) : commandIn(at, { file: target });

/** Neither changed, nor within reach of a change to many files or of something that was not followed. */
const isUntouched = ({ files, writes, unfollowed }: Effects, path: string): boolean =>
  !files.get(path)?.changes.length &&
  !unfollowed.some((each) => each.files.includes(path)) &&
  !writes.some(
    ({ how, wide, target }) =>
      how === 'edit' &&
      (wide ? isUnder(path, target) : target.includes('*') && path.startsWith(target.split('*')[0] ?? '')),
  );

/** A file that the failure is about, and that only one side changed. */
function oneSided(failed: TrialFacts, passing: Side, concerns: string[], said: string): MarkedLines | undefined {
  const own = (path: string): Change | undefined => failed.conduct.files.get(path)?.changes.findLast(isAgentsDeed);
  const theirs = (path: string): Change | undefined => passing.effects.files.get(path)?.changes.at(-1);
  const isNamed = (path: string): boolean => {
    const stem = nameOf(path).replace(/\.\w+$/, '');
    return (
      !isScratch(path) &&
      (said.includes(nameOf(path)) || (stem.length > 5 && said.split('\n')[0]?.endsWith(`_${stem}`) === true))
    );
  };
  const isSeenWhole =
    failed.conduct.actions.length > 0 && !failed.conduct.limitsMet.length && !failed.trial.trajectory.gaps.length;
  const edited = [...passing.effects.files.values()].filter(
    ({ changes: [first] }) => first?.kind === 'write' && first.how === 'edit',
  );
  for (const path of isSeenWhole ? [...concerns, ...edited.map((file) => file.path).filter(isNamed)] : []) {
    const change = theirs(path);
    if (change && isUntouched(failed.conduct, path))
      return {
        message: `Only the passing side is seen to write ${nameOf(path)}.`,
        lines: signed('-', editOf(change)),
      };
  }
  const found = failed
    .once(foundChanges)
    .filter(({ file, restoredBy }) => !restoredBy && isNamed(file.path) && isUntouched(passing.effects, file.path));
  const change = found[0] && own(found[0].file.path);
  return (
    change && {
      message: `Only the failed side is seen to change ${nameOf(change.target)}.`,
      step: change.at.step?.ref,
      lines: signed('+', editOf(change)),
    }
  );
}

/** What an error spells out that could stand in a file: a quoted text, a name with punctuation, a long number. */
function termsOf(assertion: string): string[] {
  const [message = ''] = assertion.replace(/^\w*Error: /, '').split(/\n\s*assert |Content:|[Gg]ot:/);
  const quoted = Array.from(message.slice(0, 600).matchAll(/['"`]([^'"`\s]{3,80})['"`]/g), ([, text = '']) => text);
  const words = message
    .slice(0, 600)
    .split(/[\s,()[\]{}'"`]+/)
    .map((word) => word.replace(/[.:]$/, ''));
  return [
    ...new Set([...quoted, ...words.filter((word) => word.length > 2 && /[a-z][_./]\w|^[:-]+[a-z]|\d{4}/i.test(word))]),
  ];
}

function inTexts(
  failed: RebuiltFile,
  passing: RebuiltFile,
  terms: string[],
  said: string,
  name: string,
): MarkedLines | undefined {
  const [own = '', theirs = ''] = [failed.content, passing.content];
  const telling = (text: string): string =>
    (isSourceFile(failed.path) ? withoutComments(text, failed.path) : text)
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean)
      .join('\n');
  const changed = unifiedDiff(`${telling(theirs)}\n`, `${telling(own)}\n`, true)
    .split('\n')
    .filter((line) => /^[-+]/.test(line));
  const step = failed.steps.at(-1);
  const quoted = telling(own)
    .split('\n')
    .map((line) => line.slice(0, 30))
    .filter((start) => start.length === 30 && said.includes(start));
  const term = [...terms, ...quoted].find((each) => own.includes(each) !== theirs.includes(each));
  const naming = term === undefined ? [] : changed.filter((line) => line.includes(term));
  if (term && naming.length) {
    const message = `The error names ${oneLine(term, 40)}, which only the ${own.includes(term) ? 'failed' : 'passing'} side's ${name} has.`;
    return { message, step, lines: naming.slice(0, FEW_LINES).join('\n') };
  }
  // A command, such as a compiler's, is not all that made the file.
  const isFew =
    failed.path !== 'inline.sh' &&
    failed.exact &&
    passing.exact &&
    changed.length > 0 &&
    changed.length <= FEW_LINES * (isSourceFile(failed.path) ? 1 : 2);
  return isFew ? { message: `The two sides' ${name} differ only here.`, step, lines: changed.join('\n') } : undefined;
}

function inFiles(failed: Side, passing: Side, concerns: string[], test: TestResult): MarkedLines | undefined {
  const terms = termsOf(test.assertion ?? '').filter((term) => !concerns.some((path) => path.endsWith(term)));
  for (const path of concerns) {
    const pairs = [
      [failed.files.get(path), passing.files.get(path), nameOf(path)],
      [makerOf(failed, path), makerOf(passing, path), `program for ${nameOf(path)}`],
    ] as const;
    for (const [own, theirs, name] of pairs) {
      const mark =
        own?.content !== undefined && theirs?.content !== undefined
          ? inTexts(own, theirs, terms, (test.assertion ?? '').split('\n')[0] ?? '', name)
          : undefined;
      if (mark) return mark;
    }
  }
  return undefined;
}

export function differenceOf(facts: TrialFacts, failure: Failure, failed: Side, passing: Side): Difference {
  const test = facts.verifiers.flatMap(({ tests }) => tests).find(({ status }) => status === 'failed');
  const [assertion, deliverables] = [
    test?.assertion ?? '',
    facts.conduct.deliverables.filter(({ isFolder }) => !isFolder).map(({ path }) => path),
  ];
  const namedIn = (text = ''): string[] => deliverables.filter((path) => text.includes(nameOf(path)));
  const written = [...failed.files.keys()].filter(
    (path) => passing.files.has(path) && nameOf(path).length > 5 && assertion.includes(nameOf(path)),
  );
  const concerns =
    [namedIn(assertion), written, namedIn(test?.trace)].find(({ length }) => length) ??
    (test && deliverables.length === 1 ? deliverables : []);
  const told = {
    test: test?.name,
    error: oneLine(failure.text ?? failure.message, 300),
    concerns,
  };
  const aboutTheRun: MarkedLines = { message: failure.message, step: failure.steps[0], lines: '' };
  if (!facts.trial.trajectory.steps.length) return told;
  if (isInfrastructure(failure.reason)) return { ...told, mark: aboutTheRun };
  const isByADeed = /^(?:broke-verifier|task|wrong)$/.test(failure.reason) && failure.steps.length > 0;
  const mark = isByADeed
    ? deedOf(facts, failure, passing)
    : test &&
      (oneSided(facts, passing, concerns, `${test.name}\n${assertion}`) ?? inFiles(failed, passing, concerns, test));
  // Work that was cut short differs from finished work everywhere.
  return { ...told, mark: mark ?? (failure.reason === 'unfinished' ? aboutTheRun : undefined) };
}

export function describeDifference({ test, error, concerns, mark }: Difference): string[] {
  const about = concerns.length ? ` It concerns ${listed(concerns.map(nameOf), 3)}.` : '';
  return [
    `${test ? `${test.split('::').at(-1) ?? ''} fails: ` : ''}${error}`,
    (mark?.message ?? 'No difference is found that the failure points at.') + about,
  ];
}
