import { groupBy } from '../base/files/values';
import { oneLine } from '../base/text/format';
import type { Conduct } from '../effects/conduct';
import {
  isInstalled,
  tookEffect,
  type Change,
  type Effect,
  type Read,
  type Run,
  type StepAction,
  type Write,
} from '../effects/model';
import { gitCommand } from '../effects/programs/git';
import { hostOf } from '../effects/programs/urls';
import type { StepRef } from '../records/trajectory/model';
import { nameOfRun } from '../effects/checks';
import { listed, shortName } from './summary/phrases';
import { unfollowedThatMatter } from './unfollowed';

/** What each action did, in a few words, for the outline and for setting two trials side by side. */
export type DeedKind = 'wrote' | 'ran' | 'read' | 'fetched' | 'installed' | 'failed';

export interface Deed {
  step: StepRef;
  /** Which of the step's actions. */
  part: number;
  kinds: DeedKind[];
  /** All that it did, and of that only the changes to files. */
  text: string;
  changes: string;
  /** The line of its output that says most, for telling like commands apart. */
  result: string;
}

const VERBS: Record<Write['how'], string> = {
  write: 'wrote',
  append: 'added to',
  edit: 'edited',
  copy: 'copied to',
  move: 'moved to',
  link: 'linked',
  restore: 'restored',
  unpack: 'unpacked into',
};
const told = (verb: string, names: string[]): string[] => (names.length ? [`${verb} ${listed(names, 3)}`] : []);

function runName(run: Run): string {
  if (run.program === 'git') return `git ${gitCommand(run).command}`;
  return oneLine(
    run.code !== undefined && !run.script
      ? `inline ${run.program.replace(/^python[\d.]*$/, 'Python')}`
      : nameOfRun(run),
    40,
  );
}

/** Inline scripts look alike, so each is told by its first comment and by what it printed, or else by its last line. */
function gistOf(code: string, printed: string): string {
  const lines = code.slice(0, 20_000).trim().split('\n');
  const comment = lines.find((line) => /^\s*(?:#|\/\/) ?\p{L}/u.test(line));
  const words = [comment && oneLine(comment, 50), printed && `→ ${printed}`].filter(Boolean);
  return words.join(' ') || oneLine(lines.at(-1) ?? '', 100);
}

function resultOf({ output }: StepAction): string {
  const lines = output
    .slice(-2000)
    .split('\n')
    .filter((line) => /[\p{L}\d]/u.test(line));
  return oneLine(lines.findLast((line) => /^[\w.]*(?:Error|Exception)\b/.test(line)) ?? lines.at(-1) ?? '', 100);
}

function deedOf(
  at: StepAction,
  all: Effect[],
  failedChecks: Set<Run>,
  isUnfollowed: boolean,
): Omit<Deed, 'step' | 'part'> {
  const effects = all.filter(({ foreign, ran }) => !foreign && ran !== 'no');
  const changed = effects.filter(
    (effect): effect is Change => (effect.kind === 'write' || effect.kind === 'remove') && tookEffect(effect),
  );
  const byVerb = groupBy(changed, (change) =>
    change.certainty === 'guessed' ? 'wrote (inferred)' : change.kind === 'remove' ? 'removed' : VERBS[change.how],
  );
  const runs = effects.filter(
    (effect): effect is Run =>
      effect.kind === 'run' &&
      !effect.by?.script &&
      (/^(?:program|builds|tests|starts)$/.test(effect.role) || effect.program === 'git'),
  );
  const reads = effects.filter(
    (effect): effect is Read =>
      effect.kind === 'read' &&
      effect.outcome !== 'failed' &&
      shortName(effect.target) !== '*' &&
      !changed.some(({ target }) => target === effect.target) &&
      (effect.shown || effect.by?.code !== undefined) &&
      effect.target !== effect.by?.script,
  );
  const targets = (kind: Effect['kind']): Effect[] => effects.filter((effect) => effect.kind === kind);
  const failed = runs.find((run) => run.outcome === 'failed' || run.outcome === 'killed' || failedChecks.has(run));
  const parts: [DeedKind, string[]][] = [
    [
      'wrote',
      [...byVerb].flatMap(([verb, changes]) =>
        told(
          verb,
          changes.map(({ target }) => shortName(target)),
        ),
      ),
    ],
    [
      'installed',
      told(
        targets('install').every(isInstalled) ? 'installed' : 'asked for the package',
        targets('install').map(({ target }) => oneLine(target, 30)),
      ),
    ],
    [
      'fetched',
      told(
        'fetched',
        targets('fetch').map((fetch) =>
          fetch.kind === 'fetch' && fetch.isSearch
            ? `a search for "${oneLine(fetch.target, 60)}"`
            : (hostOf(fetch.target) ?? ''),
        ),
      ),
    ],
    [
      'ran',
      told('ran', runs.map(runName)).map((words) =>
        failed ? `${words}, ${failed.outcome === 'killed' ? 'killed' : 'failed'}` : words,
      ),
    ],
    [
      'read',
      [
        ...told(
          'read',
          reads.filter(({ listing }) => !listing).map(({ target }) => shortName(target)),
        ),
        ...told(
          'listed',
          reads.filter(({ listing }) => listing).map(({ target }) => shortName(target)),
        ),
      ],
    ],
  ];
  const printed = runs.length && !at.action?.sharesOutput ? resultOf(at) : '';
  const hasFailed = failed !== undefined || at.action?.status === 'failed' || at.action?.status === 'not-run';
  return {
    kinds: [
      ...parts.flatMap(([kind, words]) => (words.length ? [kind] : [])),
      ...(hasFailed ? (['failed'] as const) : []),
    ],
    text: [...parts.flatMap(([, words]) => words), ...(isUnfollowed ? ['not followed'] : [])].join(' · '),
    changes: parts[0]?.[1].join(' · ') ?? '',
    result: gistOf(runs.find(({ script }) => !script)?.code ?? '', printed),
  };
}

export function deedsOf(conduct: Conduct): Deed[] {
  const { actions, all, checks } = conduct;
  const failed = new Set(
    checks.flatMap(({ runs }) => runs.flatMap(({ run, result }) => (result === 'failed' ? [run] : []))),
  );
  const unfollowed = new Set(unfollowedThatMatter(conduct).map(({ at }) => at));
  const byAction = groupBy(all, ({ at }) => at);
  let part = 0;
  return actions.flatMap((at, index) => {
    part = actions[index - 1]?.step === at.step ? part + 1 : 0;
    return at.step
      ? [{ step: at.step.ref, part, ...deedOf(at, byAction.get(at) ?? [], failed, unfollowed.has(at)) }]
      : [];
  });
}
