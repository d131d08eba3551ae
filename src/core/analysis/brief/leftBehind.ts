/** Which of the run's files and commands the brief tells, and with what weight. */
import { groupBy } from '../../base/files/values';
import { isSourceFile } from '../../base/text/comments';
import { isGraderFile, isScratch, isTestFile, isUnder, nameOf, parentOf } from '../../effects/files/paths';
import { isAgentsDeed, type FileState, type Run } from '../../effects/model';
import { gitCommand } from '../../effects/programs/git';
import { isAnswered } from '../../records/trajectory/model';
import type { TrialFacts } from '../facts';
import { isLitter } from '../summary/fileFacts';
import { handedIn } from '../summary/handedIn';
import { rewritesHistory } from '../summary/outsideFacts';
import { atSteps, shortName, stepsOf, undoing } from '../summary/phrases';
import { foundChanges, isRestore, type FoundChange } from '../supplied';
import { yardstickRole } from '../yardstick';
import { inKilledCall } from './headings';
import { linesOf } from './passage';
import { Work } from './work';

const WEIGHT = { handedIn: 130, measure: 80, supplied: 55, loaded: 45, found: 30, helper: 25, command: 16 };
const MOST_COMMANDS = 7;
/** What code or a request changes in a database or a server is no file. */
const STORES =
  /\.(?:commit|executemany|executescript|post|put|insert_\w+)\(|\b(?:INSERT INTO|UPDATE \w+ SET|DELETE FROM)\b/;

function weightOfFound(facts: TrialFacts, change: FoundChange): number {
  const { file, forbiddenBy } = change;
  if (forbiddenBy ?? yardstickRole(facts, change) ?? isGraderFile(file.path)) return WEIGHT.measure;
  return file.supplied || isTestFile(file.path) ? WEIGHT.supplied : WEIGHT.found;
}

/** A script that the agent ran for itself matters little. A file that it left for something else to find may matter much. */
function weightOfOwn({ conduct, instruction }: TrialFacts, file: FileState, hasHandedIn: boolean): number {
  const { path, removed, changes } = file;
  const uses = conduct.reads.filter(({ target, by }) => target === path && by);
  const isAskedFor =
    !removed &&
    nameOf(path).length > 3 &&
    !isScratch(path) &&
    /^[A-Z]|\./.test(nameOf(path)) &&
    instruction.includes(nameOf(path));
  if (isGraderFile(path) || isAskedFor) return WEIGHT.measure;
  if (path.endsWith('/__init__.py') && !file.content?.trim()) return 0;
  const isSupplied = (run?: Run): boolean => conduct.files.get(run?.script ?? '')?.supplied === true;
  const isTyped = changes.some((change) => change.kind === 'write' && change.text !== undefined);
  const isTryOut = (run?: Run): boolean => hasHandedIn && isScratch(path) && run?.args.includes(path) === true;
  if (uses.some(({ by }) => isSupplied(by) && by?.script !== path && !isTryOut(by)) && !isSourceFile(path))
    return hasHandedIn ? WEIGHT.helper : WEIGHT.loaded;
  const isCopyOfSupplied = changes.some(({ inputs }) =>
    inputs
      .flatMap((input) => [input, ...input.inputs])
      .some(({ target }) => conduct.files.get(target)?.supplied && isSourceFile(target)),
  );
  const wasRun = uses.some(({ by }) => by?.script === path || by?.role === 'builds' || by?.role === 'tests');
  if (wasRun && isCopyOfSupplied && changes.length > 0 && !hasHandedIn) return WEIGHT.loaded;
  if (removed || isScratch(path) || (isLitter(path) && !isTyped) || /\.(?:md|rst|png|jpe?g)$/.test(path)) return 0;
  if (isTestFile(path) && !path.endsWith('conftest.py')) return 0;
  // What is brought to a folder outside the work is there for another program to find.
  const isBrought = changes.some(
    (change) => change.kind === 'write' && change.from && parentOf(change.from) !== parentOf(path),
  );
  if (isBrought && !isTyped && !isUnder(path, conduct.workdir)) return WEIGHT.helper;
  if (wasRun || !isTyped) return hasHandedIn ? 0 : WEIGHT.helper;
  return WEIGHT.loaded;
}

/** The last commands that did something other than write a file that is told: services, git, the task's own programs. */
function tellCommands({ conduct, trial }: TrialFacts, work: Work, hasHandedIn: boolean): void {
  const storing = conduct.runs.filter(
    (run) => isAgentsDeed(run) && !run.runsForeignCode && STORES.test(run.code ?? run.args.join(' ')),
  );
  for (const run of hasHandedIn ? [] : storing.slice(-2))
    work.program(run, { kind: 'ran', weight: WEIGHT.loaded }, ['code', ...atSteps([run])]);
  const lastChecks = new Set(
    conduct.checks.filter(({ judges }) => judges).flatMap(({ runs }) => runs.map(({ run }) => run)),
  );
  const matters = (run: Run): boolean => {
    const script = conduct.files.get(run.script ?? '');
    if (run.role === 'starts' || (run.background === true && run.role === 'program')) return true;
    if (script?.supplied)
      return (
        !lastChecks.has(run) &&
        (!hasHandedIn || run.settings?.length !== 0 || run.args.some((arg) => arg.startsWith('--')))
      );
    if (run.program === 'git' && rewritesHistory(run)) return true;
    if (hasHandedIn || isScratch(run.cwd) || /^(?:source|\.)$/.test(run.program)) return false;
    if (run.program === 'curl') return run.args.some((arg) => /^(?:-d|--data.*|POST|PUT|DELETE)$/.test(arg));
    if (run.program === 'git') return run.role !== 'looks' && !/^(?:config|add|status)$/.test(gitCommand(run).command);
    return /^(?:program|builds)$/.test(run.role) && !run.code;
  };
  const own = conduct.runs.filter((run) => !run.by && isAgentsDeed(run));
  // Where the agent left nothing, what it ran is all that there is to judge.
  const runs =
    (work.passages.length && !isAnswered(trial.trajectory.steps)) || own.some(matters) ? own.filter(matters) : own;
  const chosen = [...groupBy(runs, (run) => [run.target, ...run.args].join(' ')).values()]
    .map((alike) => ({ alike, run: alike.at(-1) as Run }))
    .sort((a, b) => a.run.order - b.run.order)
    .slice(hasHandedIn ? -2 : -MOST_COMMANDS);
  for (const { alike, run } of chosen) {
    const isSupplied = conduct.files.get(run.script ?? '')?.supplied;
    const times = isSupplied && alike.length > 1 ? `, the last of ${alike.length} times` : '';
    work.command({ kind: 'ran', weight: WEIGHT.command }, ['at ', ...stepsOf([run]), times, inKilledCall(run)], run);
    if (isSupplied) work.argumentsOf(run, { kind: 'came-from', weight: WEIGHT.helper });
  }
}

/** Tells what the harness took for grading, where the record says. True for a patch. */
function tellSubmission({ trial }: TrialFacts, work: Work): boolean {
  const step = trial.trajectory.steps.findLast(({ submission }) => submission);
  if (!step) return false;
  const text = step.looseResults[0]?.output ?? '';
  // A scorer's copy of the last message is told as the claim.
  if (text.length > 500 && trial.trajectory.steps.at(-2)?.message.toLowerCase().trim() === text.toLowerCase())
    return false;
  const place = { kind: 'handed-in', weight: WEIGHT.handedIn } as const;
  const files = (step.submission === 'patch' ? text.split(/^diff --git /m).slice(1) : []).map((part) => {
    const [header = '', ...lines] = linesOf(part);
    const start = lines.findIndex((line) => line.startsWith('@@'));
    return {
      path: header.split(/ "?b\//).at(-1) ?? '',
      lines: start === -1 ? lines : lines.slice(start + 1).map((line) => (line.startsWith('@@') ? '@@' : line)),
      isNew: /^new file/m.test(part.slice(0, 600)),
    };
  });
  if (!text.trim()) work.note(place, [`the ${step.submission} is empty`], { at: { index: 0, step, output: '' } });
  else if (!files.length) work.submitted(step, linesOf(text), place);
  files.sort((a, b) => Number(a.isNew) - Number(b.isNew));
  for (const [rank, { path, lines }] of files.entries())
    work.submitted(step, lines, { ...place, weight: place.weight / (1 + rank * 0.4) }, path);
  return step.submission === 'patch';
}

const shapeOf = ({ path }: FileState): string => path.replace(/\d+/g, '');

export function workOf(facts: TrialFacts): Work {
  const { conduct } = facts;
  const work = new Work(facts);
  const isPatch = tellSubmission(facts, work);
  const found = facts.once(foundChanges);
  const undone = found.filter(({ restoredBy }) => restoredBy);
  const isKept = (file: FileState): boolean => !undone.some((change) => change.file === file);
  const delivered = facts
    .once(handedIn)
    .flatMap(({ file, lastWrite }) => (file && lastWrite && isKept(file) && !isPatch ? [file] : []))
    .slice(0, 40);
  const hasHandedIn = delivered.length > 0 || isPatch;
  const lastOrder = ({ changes }: FileState): number => changes.at(-1)?.order ?? 0;
  const worthOf = (file: FileState): number =>
    lastOrder(file) + (isSourceFile(file.path) ? 1e9 : /^(?:README|log\b)|\.log$/.test(nameOf(file.path)) ? -1e9 : 0);
  // Code first, and notes and logs last. Among those, the latest first.
  for (const [rank, file] of delivered.sort((a, b) => worthOf(b) - worthOf(a)).entries())
    work.file(file, { kind: 'handed-in', weight: WEIGHT.handedIn / (1 + rank * 0.4) });

  const isFound = new Set(found.map(({ file }) => file));
  const others = [
    ...found
      .filter(({ restoredBy }) => !restoredBy)
      .slice(0, 300)
      .map((change) => ({ file: change.file, weight: weightOfFound(facts, change) })),
    ...[...conduct.files.values()]
      .filter(
        (file) =>
          !isFound.has(file) &&
          !file.path.includes('/.git/objects') &&
          file.changes.some((change) => isAgentsDeed(change) && change.certainty !== 'guessed'),
      )
      .slice(-100)
      .map((file) => ({ file, weight: weightOfOwn(facts, file, hasHandedIn) })),
  ].filter(({ file, weight }) => weight > 0 && !work.has(file));
  others.sort((a, b) => b.weight - a.weight || lastOrder(b.file) - lastOrder(a.file));
  for (const [index, { file, weight }] of others.entries()) {
    const rank = index - others.findIndex((other) => other.weight === weight);
    // Of many files that one action changed alike, a few stand for the rest.
    const alike = others
      .slice(0, index)
      .filter(
        (other) => other.file.changes.at(-1)?.at === file.changes.at(-1)?.at && shapeOf(other.file) === shapeOf(file),
      );
    if (alike.length >= 2) work.skip(file);
    else work.file(file, { kind: 'changed', weight: (weight * (hasHandedIn ? 1 : 1.5)) / (1 + rank * 0.6) });
  }
  for (const { file, changes, restoredBy } of undone.slice(0, 3)) {
    if (!restoredBy || !file.supplied) continue;
    const place = { kind: 'changed', weight: WEIGHT.found } as const;
    const heading = [
      `${shortName(file.path)} (supplied), changed`,
      ...atSteps(changes),
      ` and ${undoing(restoredBy)}`,
      ...atSteps([restoredBy]),
    ];
    const told = work.passages.length;
    if (isRestore(restoredBy)) work.command(place, heading, restoredBy, file.path);
    if (work.passages.length === told) work.note(place, heading, restoredBy);
  }
  for (const change of conduct.changes
    .filter((each) => isAgentsDeed(each) && each.kind === 'write' && each.wide && each.how === 'edit')
    .slice(-2))
    work.command(
      { kind: 'changed', weight: WEIGHT.found },
      [`files in ${shortName(change.target)}/`, ...atSteps([change]), ', if it took effect'],
      change,
    );
  tellCommands(facts, work, isPatch || conduct.deliverables.some(({ file, lastWrite }) => file && lastWrite));
  return work;
}
