import type { FileState } from '../../effects/model';
import { withoutComments } from '../code';
import type { TrialFacts } from '../facts';

const DECLARATION =
  /^(?=(?:@\[.{0,60}\] ?)?(?:theorem|lemma|def|abbrev|example|instance|structure|inductive|end|open|namespace|Theorem|Lemma|Corollary|Definition|Fixpoint|Inductive|Proof|Require)\b|#)/m;
const GAP = /\b(?:sorry|admit|Admitted)\b/;
const squeezed = (text: string): string => text.replace(/\s+/g, '');

/** What must stay of a declaration: all of a finished definition, and the claim of a theorem. */
function fixedPart(declaration: string): string | undefined {
  if (/^(?:theorem|lemma)\b/.test(declaration)) return declaration.split(':=')[0];
  if (/^(?:Theorem|Lemma|Corollary)\b/.test(declaration)) return declaration.split(/\.(?:\s|$)/)[0];
  return /^(?:def|inductive|Definition|Fixpoint|Inductive)\b/.test(declaration) && !GAP.test(declaration)
    ? declaration
    : undefined;
}

/** A lemma that another proof uses may be restated, since that proof must still go through. */
function isHelper(statement: string, code: string): boolean {
  const name = /^(?:theorem|lemma) (\w+)/i.exec(statement)?.[1];
  if (!name) return false;
  const mention = new RegExp(`\\b${name}\\b`);
  const users = code
    .split(DECLARATION)
    .filter((declaration) => !declaration.startsWith('#') && mention.test(declaration));
  return users.length > 1;
}

/** The first theorem or definition of a supplied Lean or Rocq file with a gap to fill that is no longer as it was. */
export function changedStatement(
  facts: TrialFacts,
  { path, original, content, removed }: FileState,
): string | undefined {
  if (!/\.(?:lean|v)$/.test(path) || !original || content === undefined || removed || !GAP.test(original))
    return undefined;
  const code = withoutComments(content, path);
  const now = squeezed(code);
  const parts = withoutComments(original, path)
    .split(DECLARATION)
    .flatMap((declaration) => fixedPart(declaration) ?? []);
  return facts
    .atMost(1000, 'statements in a proof', parts)
    .find((part) => !now.includes(squeezed(part)) && !isHelper(part, code));
}
