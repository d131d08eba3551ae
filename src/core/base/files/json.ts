import { InputError } from './errors';
import { LIMITS } from './limits';

export interface ParsedJson {
  value: unknown;
  /** What had to be forgiven, in words for the user. */
  notes: string[];
  /** The text broke off; `value` holds the whole list items before the break. */
  cut: boolean;
}

/** The index of the quote that closes the string opened at `start`, or -1. */
export function stringEnd(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text.charCodeAt(before) === 92) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return -1;
}

const tooDeep = (): InputError => new InputError(`nested deeper than the limit of ${LIMITS.jsonDepth} levels`);

/** Runs before JSON.parse, which would exhaust memory on a file of brackets. */
function checkShape(text: string): void {
  let depth = 0;
  let containers = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 34) {
      at = stringEnd(text, at);
      if (at === -1) return;
    } else if (code === 123 || code === 91) {
      if (++depth > LIMITS.jsonDepth) throw tooDeep();
      if (++containers > LIMITS.jsonContainers) {
        throw new InputError(`more objects and lists than the limit of ${LIMITS.jsonContainers}`);
      }
    } else if (code === 125 || code === 93) depth--;
  }
}

function checkDepth(value: object, depth: number): void {
  if (depth > LIMITS.jsonDepth) throw tooDeep();
  for (const item of Array.isArray(value) ? (value as unknown[]) : (Object.values(value) as unknown[]))
    if (typeof item === 'object' && item) checkDepth(item, depth + 1);
}

/** False for most records, which have too few brackets to reach the limit. */
function mayNestTooDeep(text: string): boolean {
  let brackets = 0;
  for (const bracket of '{[') {
    for (let at = text.indexOf(bracket); at !== -1; at = text.indexOf(bracket, at + 1))
      if (++brackets > LIMITS.jsonDepth) return true;
  }
  return false;
}

/** Text of up to this length cannot exhaust memory, and walking its value is far quicker than scanning it first. */
const HARMLESS_LENGTH = 2_000_000;

function parseWithinLimits(text: string): unknown {
  if (text.length > HARMLESS_LENGTH) checkShape(text);
  const value: unknown = JSON.parse(text);
  if (text.length <= HARMLESS_LENGTH && typeof value === 'object' && value && mayNestTooDeep(text))
    checkDepth(value, 1);
  return value;
}

/** Rewrites what Python and people write into JSON: NaN, Infinity, trailing commas and comments. */
function repair(text: string, notes: Set<string>): string {
  const pieces: string[] = [];
  const oddity = /"|-?Infinity|NaN|,(?=\s{0,400}[\]}])|\/\/[^\n]*/g;
  let copied = 0;
  for (let match = oddity.exec(text); match; match = oddity.exec(text)) {
    const [found] = match;
    if (found === '"') {
      const end = stringEnd(text, match.index);
      if (end === -1) break;
      oddity.lastIndex = end + 1;
      continue;
    }
    const isNumber = found !== ',' && !found.startsWith('/');
    notes.add(isNumber ? 'NaN or Infinity was read as unknown' : 'a trailing comma or comment was skipped');
    pieces.push(text.slice(copied, match.index), isNumber ? 'null' : '');
    copied = oddity.lastIndex;
  }
  return pieces.join('') + text.slice(copied);
}

/** Ends broken text after the last whole item of its root list, or of a list in its root object. */
function closeAfterLastItem(text: string): string | undefined {
  const open: string[] = [];
  let end = 0;
  let closers = '';
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      at = stringEnd(text, at);
      if (at === -1) break;
    } else if (char === '{' || char === '[') open.push(char === '{' ? '}' : ']');
    else if (char === '}' || char === ']') {
      open.pop();
      if (open.length <= (open[0] === ']' ? 1 : 2)) [end, closers] = [at + 1, open.toReversed().join('')];
      if (open.length === 0) break;
    }
  }
  return end ? text.slice(0, end) + closers : undefined;
}

function syntaxError(text: string, error: unknown): { message: string; position: number } {
  const detail = error instanceof Error ? error.message : String(error);
  const found = /at position (\d+)/.exec(detail)?.[1];
  const position = found === undefined ? text.length : Number(found);
  if (/end of JSON input/.test(detail) || (found !== undefined && position >= text.trimEnd().length)) {
    return { message: 'the JSON is cut off before its end', position };
  }
  if (found === undefined)
    return { message: `not valid JSON (${detail.slice(0, 120).replace(/\s+/g, ' ')})`, position };
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < position; at = text.indexOf('\n', at + 1)) line++;
  return {
    message: `not valid JSON at line ${line} (${detail.replace(/ (?:in JSON )?at position.*/s, '')})`,
    position,
  };
}

/** Strict JSON within the limits, or undefined. For JSON that arrives inside a string. */
export function tryParseJson(text: string): unknown {
  try {
    return parseWithinLimits(text);
  } catch {
    return undefined;
  }
}

export function parseJson(text: string, options: { salvage?: boolean } = {}): ParsedJson {
  try {
    return { value: parseWithinLimits(text), notes: [], cut: false };
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (text.trim() === '') throw new InputError('the file is empty');
  }
  const notes = new Set<string>();
  const repaired = repair(text, notes);
  checkShape(repaired);
  try {
    return { value: JSON.parse(repaired), notes: [...notes], cut: false };
  } catch (error) {
    const { message, position } = syntaxError(repaired, error);
    const closed = options.salvage ? closeAfterLastItem(repaired.slice(0, position)) : undefined;
    const value = closed === undefined ? undefined : tryParseJson(closed);
    if (value === undefined) throw new InputError(message);
    return { value, notes: [...notes, `${message}; the whole steps before that are shown`], cut: true };
  }
}
