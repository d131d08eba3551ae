/** The programs that came with a task, and the files that they take. */
import { groupBy } from '../../base/files/values';
import { isUnder, nameOf, parentOf, resolvePath } from '../../effects/files/paths';
import { isNamed } from '../../effects/instruction/mentions';
import type { Change, Run } from '../../effects/model';
import { isCheck } from '../../effects/outcome';
import { isSourceFile } from '../code';
import type { TrialFacts } from '../facts';

const CHECKER =
  /(?:^|[_.-])(?:check(?:er)?|verify|verifier|validat(?:e|or|ion)|eval(?:uate|uation|uator)?|grade|grader|scor(?:e|er|ing)|bench(?:mark)?|judge|harness|health(?:check)?|audit)(?:[_.-]|$)/i;

export const isChecker = (program: string): boolean => CHECKER.test(nameOf(program));

/** The runs of programs that were supplied with the task. */
export function suppliedRuns({ conduct }: TrialFacts): Run[] {
  return conduct.runs.filter(({ script = '', foreign, ran }) => {
    const file = conduct.files.get(script);
    return !foreign && ran !== 'no' && file !== undefined && file.supplied && !file.arrivedWith;
  });
}

/** Those of them that the instruction names or that check, and so say what counts as done. */
export function measuringRuns(facts: TrialFacts): Run[] {
  const { request, deliverables } = facts.conduct;
  return facts
    .once(suppliedRuns)
    .filter(
      (run) =>
        (isCheck(run) || request.namesProgram(run.target)) && !deliverables.some(({ path }) => path === run.script),
    );
}

/** The instruction names the file, or a folder that holds it, as something given. */
export function isNamedInput({ conduct }: TrialFacts, file: string): boolean {
  return conduct.request.mentions.some(
    ({ name, stance }) =>
      stance !== 'make' &&
      stance !== 'change' &&
      (isNamed(name, file) || (name !== conduct.workdir && name.split('/').length > 2 && isUnder(file, name))),
  );
}

/** The runs of one measuring program with the same arguments. */
interface Consumer {
  runs: Run[];
  script: string;

  given: string[];
  /** Its text, where the task or an output shows it. */
  text?: string;
}

/** The paths that its arguments and settings would be. */
export const pathsGivenTo = ({ args, settings = [], cwd }: Run): string[] =>
  [...args, ...settings.map(({ value }) => value)].map((arg) => resolvePath(cwd, arg));

function consumersOf(facts: TrialFacts): Consumer[] {
  const { files, reads } = facts.conduct;
  const views = groupBy(
    reads.filter(({ shown }) => shown),
    ({ target }) => target,
  );
  const groups = groupBy(facts.once(measuringRuns), (run) => [run.script, ...pathsGivenTo(run)].join('\n'));
  return facts.atMost(500, 'different runs of supplied programs', [...groups.values()]).map((runs) => {
    const [first] = runs as [Run];
    const { script = '' } = first;
    const text = files.get(script)?.original || views.get(script)?.[0]?.at.output;
    return { runs, script, given: pathsGivenTo(first), text };
  });
}

/** The first supplied program that ran after a change and took the changed file: by name, by folder or in its text. */
export function nextConsumer(facts: TrialFacts, { target, order }: Change): Run | undefined {
  const [name, folder] = [nameOf(target).replace(/\*.*/, ''), parentOf(target)];
  const isOwnFolder = folder !== facts.conduct.workdir && folder.split('/').length > 2;
  const isInput = isNamedInput(facts, target);
  const namesIt = (text: string): boolean =>
    (name !== '' && text.includes(name)) || (isOwnFolder && text.includes(folder));
  return facts
    .once(consumersOf)
    .filter(
      ({ script, given, text }) =>
        script !== target && (given.some((path) => isUnder(target, path)) || (text ? namesIt(text) : isInput)),
    )
    .flatMap(({ runs }) => runs.find((run) => run.order > order) ?? [])
    .sort((a, b) => a.order - b.order)[0];
}

/** For each name in them, the first supplied program that the agent was shown, and that checks or that the instruction names. */
function namesInPrograms(facts: TrialFacts): Map<string, string> {
  const { reads, files, request, deliverables } = facts.conduct;
  const texts = new Map<string, string>();
  for (const { target, shown, listing, at } of reads) {
    const file = shown && !listing && !texts.has(target) ? files.get(target) : undefined;
    if (!file?.supplied || file.arrivedWith || deliverables.some(({ path }) => path === target)) continue;
    const text = file.original ?? at.output;
    const isProgram = isSourceFile(target) || (!nameOf(target).includes('.') && text.includes('#!'));
    if (isProgram && (isChecker(target) || request.namesProgram(target))) texts.set(target, text);
  }
  const programs = facts.atMost(200, 'supplied programs', [...texts]).reverse();
  return new Map(
    programs.flatMap(([program, text]) =>
      Array.from(text.matchAll(/\.?\w+(?:[.-]\w+)*/g), ([name]) => [name, program] as const),
    ),
  );
}

/** Such a program whose text names the file. It need not have run since: the verifier may run it. */
export const programNaming = (facts: TrialFacts, file: string): string | undefined =>
  facts.once(namesInPrograms).get(nameOf(file));
