import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { assignedSecrets, type Span } from './assignments';
import { flaggedSecrets, secretArguments } from './commands';

/** Secrets in HTTP's own places for them. */
const BY_CONTEXT = [
  /authorization(?:\\?["'])?\]? ?[:=,] ?(?:\\?["'])?(?:basic|bearer|token|digest|bot|api-?key) (?![$[<{*])(?<secret>[^\s"'\\,;()]{1,2000})/dgi,
  /\bBearer (?<secret>[\w.~+/=-]{12,2000})/dgi,
  /:\/\/(?!(?<=ssh:\/\/)[\w.-]{1,64}@|:?\$):?(?<secret>[^\s/"'<>]{1,500})@/dgi,
];

/** Tokens that secretlint does not know, or knows only whole. A quotation may have cut one short. */
const BY_SHAPE = [
  /(?<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:[\w+/=\s:,\\]|-(?!----)){0,20000}(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?)/dg,
  /(?:(?<![A-Za-z\d])|(?<=\\n))(?<secret>sk-[\w*-]{16,300}|[sr]k_live_\w{16,200}|gh[pousr]_\w{20,300}|github_pat_\w{20,300}|glpat-[\w-]{16,100}|(?:AKIA|ASIA)[A-Z\d]{16}|xox[abprs]-[\w-]{10,200}|hf_[A-Za-z\d]{20,100}|AIza[\w-]{30,60}|eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000})/dg,
];

/** Such as `sk-learn-classifier`: words, where a key has random characters. */
const WORDS = /^sk(?:-(?:[a-z]{1,15}\d{0,3}|\d{1,4}))+(?:__\w{1,10})?$/;

/** The rules left out read files, obey comments in the text, or hide a whole address for its password. */
const TOKEN_RULES = rules.filter(
  ({ meta }) => !/gcp|aws|filter-comments|basicauth|connection-string|privatekey/.test(meta.id),
);

/** The rules are synchronous and secretlint's runner is not, so they are called directly. */
function knownTokens(content: string): Span[] {
  const spans: Span[] = [];
  const context = { createTranslator: () => () => ({}), report: ({ range }: { range: Span }) => spans.push(range) };
  for (const rule of TOKEN_RULES) void rule.create(context as never, {}).file?.({ content } as never);
  return spans;
}

/** In order, and none overlapping another. */
export function findSecrets(text: string): Span[] {
  const found = [...BY_CONTEXT, ...BY_SHAPE].flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(({ indices, groups }): Span[] => {
      const span = indices?.groups?.secret;
      return span && !(BY_SHAPE.includes(pattern) && WORDS.test(groups?.secret ?? '')) ? [span] : [];
    }),
  );
  const finders = [assignedSecrets, secretArguments, flaggedSecrets, knownTokens];
  const merged: [number, number][] = [];
  for (const [start, end] of [...found, ...finders.flatMap((find) => find(text))].sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
