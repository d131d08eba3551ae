import type { Comparison, FilePair } from '../../analysis/compare/compare';
import { unifiedDiff } from '../../base/text/diff';
import { code } from '../../base/text/markdown';
import { canaryLines } from '../../records/task/task';
import type { BugFacts } from './bugFacts';
import type { Quoting } from './quoting';

function libraryDifferences(comparison: Comparison, reference: string): string[] {
  return (['imports', 'packages'] as const).flatMap((kind) =>
    (['agentOnly', 'referenceOnly'] as const).flatMap((side) => {
      const names = comparison[kind][side].slice(0, 30).map(code).join(', ');
      const who = side === 'agentOnly' ? 'agent' : reference;
      return names ? [`- Only the ${who} ${kind === 'imports' ? 'imports' : 'installs'} ${names}.`] : [];
    }),
  );
}

function fileDifference({ path, agent, reference }: FilePair, quoteOracle: boolean, quote: Quoting): string[] {
  if (!agent || !reference) return [`- Only the ${agent ? 'agent' : 'oracle'} is seen to write ${code(path)}.`];
  if (agent.content === undefined || reference.content === undefined)
    return [`- Both write ${code(path)}; its text cannot be rebuilt for both.`];
  const caveat = agent.exact && reference.exact ? '' : ' The rebuilt text is inexact.';
  if (agent.content === reference.content) return [`- Both write the same ${code(path)}.${caveat}`];
  const quoted = quoteOracle
    ? quote.block(unifiedDiff(reference.content, agent.content), 3, 'diff')
    : quote.block(agent.content, 2);
  return [
    `- ${code(path)} differs.${caveat} ${quoteOracle ? 'From the oracle (`-`) to the agent (`+`):' : "The agent's version:"}`,
    quoted,
  ];
}

export function oracleSection({ comparison, found, bug }: BugFacts, quote: Quoting): string[] {
  const title = '### Against the oracle';
  if (!comparison || !found)
    return [
      title,
      found ? 'The task ships no solution.' : "The task's files were not available, so the oracle was not compared.",
    ];
  const quoteOracle = bug?.fields.quoteOracle === true;
  const canary = quoteOracle ? canaryLines(found.task) : [];
  return [
    title,
    ...(canary.length
      ? ["The oracle is quoted below, so the task's canary goes along:", quote.block(canary.join('\n'), 100)]
      : []),
    ...libraryDifferences(comparison, 'oracle'),
    ...comparison.files.slice(0, quote.items).flatMap((pair) => fileDifference(pair, quoteOracle, quote)),
    ...(quoteOracle ? [] : ["The oracle's own text is not quoted."]),
  ];
}

export function passingSection({ passing, isBlind }: BugFacts, quote: Quoting): string[] {
  if (!passing) return [];
  const mark = isBlind ? undefined : passing.comparison.difference?.mark;
  const differences = libraryDifferences(passing.comparison, 'passing attempt');
  return [
    '### Against a passing attempt',
    `The failed trial is held against ${code(passing.name)}, which passed.`,
    ...(mark ? [quote.words(mark.message)] : []),
    ...(mark?.lines ? [quote.block(mark.lines, 1, 'diff')] : []),
    differences.join('\n') || 'The two import and install the same libraries.',
  ];
}
