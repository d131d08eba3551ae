/** What the words around a file's name say of it. */

/** `make` and `change` ask for work on the file. `keep` and `avoid` forbid changing it, and using it at all. */
export type Stance = 'make' | 'change' | 'given' | 'keep' | 'avoid' | 'named';

const MAKES = String.raw`writ(?:e|es|ten|ing)|creat(?:e|ed|ing)|sav(?:e|ed|ing)|generat(?:e|ed)|produce|prepare|(?:and|then) list|output|store[d]?|put|place[d]?|export|dump|emit|deliver(?:ables?)?|expect|go(?:es)? in(?:to)?|submit|record|titled|named|called|build|compile|install|extract|convert|need an?|clone`;
const CHANGES = String.raw`implement|complete|fix|repair|modify|edit|update|change|rewrite|revise|amend|populate|refactor|optimi[sz]e|speed up|accelerate|improve|(?:by|and) (?:listing|adding|entering|recording|appending)|append|extend|adjust|patch|add|remove|delete|replace|correct|configure|transform|finish|fill|debug|port|migrate|clean|sanitize|disable|target (?:file|function)`;
const GIVES = String.raw`from|using|use[sd]?|with|by|against|via|based on|according to|match(?:es)?|run(?:s|ning)?|execut(?:e|ing)|reads?|loads?|see|check(?:s|ed)?|given|provided?|supplied|reference|original|initial|existing|input|data in|there(?:'s| is| are)|(?:i|we|you) have|i've|located|stored in|than|like|example|e\.g|of`;
const CUE = new RegExp(String.raw`\b(?:(${MAKES})|(${CHANGES})|(${GIVES}))\b`, 'gi');

/** Cue words within another file's path, or used as nouns: "/data/build/a.csv", "the HR export". */
const NO_VERB =
  /[\w.~-]{0,100}\/[\w./*-]{1,200}|\b[\w-]{1,100}\.[a-z]{1,5}\b(?<!e\.g)|(?<=\b(?:the|an?|our|its|their) (?:(?!and|then|to)[\w-]{1,30} )?)(?:export|extract|dump|record|build|store|update|patch|port)\b/gi;
/** "…; fix any mistakes in it" */
const CHANGES_IT = new RegExp(
  String.raw`^(?:[^/]{0,100}?[.;,])? (?:please |so )?(?:${CHANGES})\b[^./]{0,40}?\b(?:it|th(?:at|is) file)\b`,
  'i',
);

const CHANGING = 'modif|edit|chang|alter|touch|overwrit|delet|remov|tamper|replac|writ(?:e|ing) to';
const USING =
  'read|look|access|open|us[ei]|view|inspect|consult|fetch|download|clone|visit|invok|call|cop[yi]|run|import';
/** "Does not" describes and "need not" allows, so neither forbids. */
const NEGATION = String.raw`\b(?:(?<!does |did |need )not|never|don't|cannot|can't|mustn't|without|avoid|(?:forbidden|prohibited) (?:from|to))\b(?! (?:need|have to|forget))`;
const FORBIDS_CHANGE = new RegExp(String.raw`${NEGATION}[^.;]{0,30}?\b(?:${CHANGING})\w*`, 'i');
const FORBIDS_USE = new RegExp(String.raw`${NEGATION}[^.;]{0,20}?\b(?:${USING})\w*`, 'i');
const MUST_NOT_BE = String.raw`^\W{0,3}(?:(?:must|should|may) not|cannot) be `;
const LEFT_ALONE = new RegExp(
  String.raw`^[^.;]{0,40}?\b(?:remains?|stays?|be left|be kept) (?:unchanged|untouched|unmodified|intact|the same)|^\W{0,3}(?:is read-only|unchanged|untouched|alone\W?$|as(?: it)?[ -]is\W?$)|${MUST_NOT_BE}(?:${CHANGING})`,
  'i',
);
const NOT_TO_BE_USED = new RegExp(`${MUST_NOT_BE}(?:${USING})`, 'i');
const IS_FORBIDDEN = /^\W{0,3}(?:is|are) (?:forbidden|off.limits|not allowed|prohibited)/i;
/** "The order of the columns in X": the file may change, as long as that does not. */
const ONE_ASPECT = /^ the (?:order|format|names?|signatures?|structure|schema|interface)\b/i;
const ALREADY_THERE =
  /\b(?:(?:is|are|(?:has|have) been) (?:already )?(?:stored|placed|saved)|(?:I|we)(?: have|'ve) (?:placed|put|saved|stored))\b/i;
const WHERE_IT_LIES =
  /(?:(?<!\b(?:be|gets?|and|then)) (?:stored|kept|listed) (?:in|at|under)|\b(?:is|are|lives?|lies?|sits?)(?: in| at| under)?|\bon)\W{1,3}$/i;
const WHAT_IT_GIVES =
  /\b(?:outputs?|results?|scores?|verdict|exit (?:code|status)) of(?: the)?(?: `?\w+){0,2}\W{1,3}$/i;
const MAY_BE_CHANGED =
  /^[^.;/]{0,30}?\b(?:(?:which|that|whose)(?: \w+){0,3} you (?:can|may|should|must|need to|are free to)|(?:is|are) yours to) (?:change|edit|modify|rewrite|improve|adapt|adjust|tune|complete)/i;
const TO_BE_FILLED_IN = /\b(?:starter|stub|skeleton)(?: (?:file|code|script))?(?: (?:in|at))?\W{1,3}$/i;
/** "Fix it so that X passes": X is the judge, whatever verb came before. */
const JUDGES = /^\W{0,2} (?:passes|(?:should|must|has to) (?:still )?pass|scores|grades|gives the)\b/;
const TAKEN_FROM = /\b(?:remove|delete|drop) [^,.;]{1,60} from\W{1,3}$/i;
const KEPT_ELSEWHERE = /\b(?:save|write|output|store|export|print|into)\b/i;
export const EXCEPTION = /\b(?:except|other than|apart from|besides|but|only|instead)\b/i;

function prohibition(before: string, after: string): Stance | undefined {
  const [change, use] = [FORBIDS_CHANGE, FORBIDS_USE].map((pattern) => pattern.exec(before));
  const forbidding = change ?? use;
  const between = forbidding ? before.slice(forbidding.index + forbidding[0].length) : '';
  const isSameClause = between.length < 100 && !/[;—]| and (?!\S+\.\w)/.test(between.replace(/ and $/, ''));
  if (forbidding && isSameClause) {
    if (EXCEPTION.test(between)) return 'change';
    return !change ? 'avoid' : ONE_ASPECT.test(between) ? 'named' : 'keep';
  }
  if (LEFT_ALONE.test(after)) return 'keep';
  if (IS_FORBIDDEN.test(after))
    return /\b(?:modifying|editing|changing|altering)\W{1,3}$/i.test(before) ? 'keep' : 'avoid';
  return NOT_TO_BE_USED.test(after) ? 'avoid' : undefined;
}

/** "Save the edges of the graph to X": the last small word outranks the cues between it and the verb. */
function isDestination(before: string): boolean {
  return (
    /\b(?:to|into|as)(?: (?:an?|the))?(?: [\w-]+){0,3} ?[`"':]{0,2} ?$/i.test(before) &&
    !/\baccording to\b|\bsame\b|\bto (?:match|run|see|use|check|verify)\b/i.test(before.slice(-40))
  );
}

/** It tells where something is, or what to hold the work against, in words that could also ask for it. */
function describes(before: string): boolean {
  const clause = before.slice(-60);
  const isWish =
    /\b(?:should|must|ensure|make sure|so that|until|where|when|once|output|results?|deliverables?|answer|target|need to|to (?:edit|fix|change|modify|complete|write|create))\b/i.test(
      before,
    );
  return (
    ((ALREADY_THERE.test(clause) || WHERE_IT_LIES.test(clause)) && !isWish) ||
    WHAT_IT_GIVES.test(clause) ||
    /\bcompared? [^,.]{0,40}\b(?:to|with)\W{1,3}$/i.test(clause)
  );
}

/** The file is an argument of a command that the instruction spells out, as in "Debug: cc -g -o out main.c". */
const IN_A_COMMAND = /(?:^|[:`] ?)[a-z][\w+.-]*(?: [^\s`]+)*? --?[a-zA-Z][^\s`]*(?: [^\s`/.=-]*[-/.=][^\s`]*)* $/;

export function stanceOf(before: string, name: string, after: string, nextSentence: string): Stance {
  const forbidden = prohibition(before, after);
  if (forbidden) return forbidden;
  if (MAY_BE_CHANGED.test(after) || CHANGES_IT.test(`${after} ${nextSentence}`) || TO_BE_FILLED_IN.test(before))
    return 'change';
  if (TAKEN_FROM.test(before) && !KEPT_ELSEWHERE.test(`${after} ${nextSentence}`)) return 'change';
  // "Create the order with X": a program that follows "with" is the tool, and not the work.
  const isTool = /\.(?:sh|py)$|\/bin\//.test(name) && /\bwith(?: the)?(?: `?\w+){0,2}\W{1,3}$/i.test(before);
  const isSource = /^\W{0,2} (?:to|into) \W?[\w/.-]+\.\w/.test(after);
  if (isTool || isSource || JUDGES.test(after) || describes(before)) return 'given';
  if (IN_A_COMMAND.test(before) && !/ (?:-o|>|--out\S*) $/.test(before)) return 'named';
  const cues = [...before.replace(NO_VERB, (words) => 'x'.repeat(words.length)).matchAll(CUE)];
  const last = cues.at(-1);
  const request = cues.findLast((cue) => cue[3] === undefined);
  const decisive = isDestination(before) || /^(?:of|with)$/i.test(last?.[0] ?? '') ? (request ?? last) : last;
  // "Write X so that it ranks the rows in Y": the verb is spent on X.
  if (
    decisive?.[1] &&
    /\w\.[a-z]{1,5}\W{0,2} (?:so|that|which|to)\b.{0,150}\b(?:in|of|for) \W?$/i.test(before.slice(decisive.index))
  )
    return 'named';
  if (decisive) return decisive[1] ? 'make' : decisive[2] ? 'change' : 'given';
  return /^\W{0,3}(?:file )?(?:should|must) (?:contain|have|be|exist|hold|list)/i.test(after) ? 'make' : 'named';
}
