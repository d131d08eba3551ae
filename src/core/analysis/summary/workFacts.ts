import { groupBy } from '../../base/files/values';
import { isSourceFile } from '../../base/text/comments';
import { nameOfRun } from '../../effects/checks';
import { isInGraderFolder, isPattern, isScratch, isUnder, nameOf } from '../../effects/files/paths';
import { isAgentsDeed, type Change, type FileState, type Run, type Write } from '../../effects/model';
import { neverStarted } from '../../effects/outcome';
import type { TrialFacts } from '../facts';
import { foundChanges, isDataFile } from '../supplied';
import { isLitter } from './fileFacts';
import type { Fact } from './model';
import { atSteps, distinctName, listed } from './phrases';

/** A program that is not seen to end well may have given up before any of its lines. */
const mayHaveGivenUp = ({ by }: Change): boolean => by?.code !== undefined && by.outcome !== 'succeeded';

const sureChanges = ({ changes }: FileState): Change[] =>
  changes.filter(
    (change) =>
      change.ran === 'yes' && isAgentsDeed(change) && change.certainty !== 'guessed' && !mayHaveGivenUp(change),
  );

const MAKING_VERBS: Partial<Record<Write['how'], string>> = { link: 'linked', copy: 'copied to' };

function makingVerb(file: FileState): string {
  const last = sureChanges(file).at(-1);
  return (last?.kind === 'write' && MAKING_VERBS[last.how]) || 'wrote';
}

/** New files that nobody asked for, that were surely written and that stay, and what was run, built and started. */
export function workFacts(facts: TrialFacts): Fact[] {
  const { conduct } = facts;
  const { files, deliverables, runs, checks } = conduct;
  const found = new Set(facts.once(foundChanges).map(({ file }) => file.path));
  const namesNoFile = !deliverables.some(({ file, lastWrite }) => file && lastWrite);
  const made = [...files.values()].filter((file) => {
    const { path, supplied, removed, changes } = file;
    const isTyped = changes.some((change) => change.kind === 'write' && change.text && !change.by?.script);
    const isAsked = deliverables.some((deliverable) => deliverable.path === path) || (isLitter(path) && !isTyped);
    return (
      !supplied &&
      !found.has(path) &&
      !removed &&
      !isAsked &&
      !isScratch(path) &&
      !isInGraderFolder(path) &&
      !path.startsWith('?') &&
      !isPattern(nameOf(path)) &&
      sureChanges(file).length > 0
    );
  });
  const delivered = deliverables.map(({ file }) => (file && isSourceFile(file.path) ? file.content : '')).join('\n');
  const isImported = (path: string): boolean => {
    const [stem = ''] = nameOf(path).split('.');
    return (
      isSourceFile(path) &&
      stem.length > 3 &&
      ['import ', 'from ', '"', "'", '/'].some((lead) => delivered.includes(lead + stem + (lead.length > 1 ? '' : '.')))
    );
  };
  // Data, settings and what the deliverable loads can change what a check sees. Helper scripts seldom do.
  const matters = ({ path }: FileState): boolean =>
    namesNoFile ||
    isImported(path) ||
    isDataFile(path) ||
    !isUnder(path, conduct.workdir) ||
    /^(?:conftest|sitecustomize)\.py$/.test(nameOf(path));
  const wrote = (chosen: FileState[], only?: Fact['only']): Fact[] =>
    [...groupBy(chosen, makingVerb)].map(([verb, group]) => ({
      kind: 'work',
      label: `${namesNoFile ? '' : 'also '}${verb} ${listed(
        group.map(({ path }) => distinctName(facts, path)),
        only ? 8 : 2,
      )}`,
      rest: atSteps(
        group.flatMap(sureChanges).sort((a, b) => a.order - b.order),
        3,
      ),
      only,
    }));
  const ran = (verb: string, chosen: Run[]): Fact[] => {
    const nameIn = (run: Run): string =>
      /^(?:service|systemctl)$/.test(run.program)
        ? (run.args.find((arg) => !/start|^-/.test(arg)) ?? run.program)
        : nameOfRun(run);
    return chosen.length
      ? [{ kind: 'work', label: `${verb} ${listed(chosen.map(nameIn).sort())}`, rest: atSteps(chosen) }]
      : [];
  };
  const own = runs.filter((run) => run.ran !== 'no' && !run.foreign && !neverStarted(run));
  const starts = own.filter(
    ({ role, background, script }) =>
      role === 'starts' || (background === true && role === 'program' && script !== undefined && !isScratch(script)),
  );
  return [
    ...wrote(made.filter(matters)),
    ...wrote(
      made.filter((file) => !matters(file)),
      'trial',
    ),
    ...ran(
      'ran',
      namesNoFile
        ? own.filter(
            (run) =>
              (run.role === 'builds' || (run.role === 'program' && run.script)) &&
              !run.by &&
              run.ran === 'yes' &&
              !run.background &&
              !checks.some(({ name }) => name === nameOfRun(run)) &&
              !run.script?.endsWith('/bin/activate'),
          )
        : [],
    ),
    ...ran('asked to start', starts),
  ];
}
