import { stringEnd, tryParseJson } from '../../../base/files/json';
import { asFields, asNumber, asString, isFields, lookUp, type Fields } from '../../../base/files/values';
import type { Action } from '../model';

/** A result without the wrapping that its harness put around it. */
export interface Unwrapped {
  output: string;
  exitCode?: number;
  failed?: boolean;
  truncated?: boolean;
  originalFile?: string;
}

type Envelope = (text: string, action: Action) => Unwrapped | undefined;

const EXIT_KEYS = ['exitCode', 'exit_code', 'return_code', 'returncode'];
const KNOWN_KEYS = new Set([
  ...EXIT_KEYS,
  ...'stdout stderr output text duration_ms stdout_truncated stderr_truncated'.split(' '),
]);

function repeatsWhatIsShown(key: string, item: unknown, action: Action): boolean {
  if (key === 'metadata') return isFields(item) && Object.values(item).every((value) => typeof value === 'number');
  return key === 'command' ? item === action.command : key === 'status' && (item === 'completed' || item === 'failed');
}

function joinStreams(parts: (string | undefined)[]): string {
  return parts.reduce<string>((all, part) => (part ? all + (all && !all.endsWith('\n') ? '\n' : '') + part : all), '');
}

function exitCodeOf(value: Fields): number | undefined {
  return asNumber(
    EXIT_KEYS.map((key) => value[key] ?? asFields(value.metadata)[key]).find((code) => code !== undefined),
  );
}

/** What a script's calls printed comes in the harness's JSON, even where the JSON could have been a file's. */
const isScript = (action: Action): boolean => action.detail?.language === 'javascript';

/** A length cap can cut the JSON inside a string. */
function cutJson(text: string, action: Action): Unwrapped | undefined {
  const opening = /^\{\s?"(?:stdout|text)":\s?"/.exec(text)?.[0];
  if (!opening) return undefined;
  for (let dropped = 0; dropped < 6; dropped++) {
    const value = asFields(tryParseJson(`${text.slice(0, text.length - dropped)}"}`));
    const output = joinStreams([asString(value.stdout ?? value.text), asString(value.stderr)]);
    if (output) return { output, exitCode: exitCodeOf(value), truncated: true };
  }
  if (!isScript(action)) return undefined;
  // The cut fell in a later list or object, which stays as it is.
  const end = stringEnd(text, opening.length - 1);
  const output = asString(tryParseJson(text.slice(opening.length - 1, end + 1)));
  return output ? { output: joinStreams([output, text.slice(end + 2)]), truncated: true } : undefined;
}

const json: Envelope = (text, action) => {
  if (!text.startsWith('{') || (action.kind === 'read' && !isScript(action))) return undefined;
  const value = tryParseJson(text);
  if (!isFields(value)) return cutJson(text, action);
  if (value.status === 'error' && action.kind !== 'shell') return { output: text, failed: true };
  const exitCode = exitCodeOf(value);
  const isWrapper =
    typeof value.stdout === 'string' ||
    (typeof value.output === 'string' && exitCode !== undefined) ||
    (typeof value.text === 'string' && (action.kind !== 'shell' || isScript(action)));
  if (!isWrapper) return undefined;
  const others = Object.entries(value).filter(
    ([key, item]) =>
      !KNOWN_KEYS.has(key) &&
      item !== null &&
      !(key === 'role' && item === 'tool') &&
      !repeatsWhatIsShown(key, item, action),
  );
  const streams = [value.stdout, value.stderr, value.output, value.text].map(asString);
  return {
    output: joinStreams([...streams, ...others.map(([key, item]) => `[${key}] ${JSON.stringify(item)}`)]),
    exitCode,
    truncated: value.stdout_truncated === true || value.stderr_truncated === true,
  };
};

const codex: Envelope = (text) => {
  if (!/^(?:Chunk ID: |Exit code: -?\d+\nWall time|Wall time: |Script (?:completed|failed)\n)/.test(text))
    return undefined;
  const end = text.slice(0, 400).indexOf('\nOutput:');
  if (end === -1) return undefined;
  const header = text.slice(0, end);
  return {
    output: text.slice(end + 9),
    exitCode: asNumber(/(?:exited with code|Exit code:) (-?\d+)/.exec(header)?.[1]),
    // A script that completes says nothing of how its commands ended.
    failed: header.startsWith('Script failed') || undefined,
  };
};

const PYTHON_ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

function unescapePython(literal: string): string {
  return literal.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5}|.)/gs, (_, escape: string) =>
    escape.length > 1
      ? String.fromCodePoint(parseInt(escape.slice(1), 16))
      : (lookUp(PYTHON_ESCAPES, escape) ?? escape),
  );
}

/** Harbor writes Codex's list of text parts as Python prints it. */
const pythonList: Envelope = (text, action) => {
  const opening = "{'type': 'input_text', 'text': ";
  if (!text.startsWith(`[${opening}`) || !text.endsWith('}]')) return undefined;
  const literals = text.slice(opening.length + 1, -2).split(`}, ${opening}`);
  if (!literals.every((literal) => /^['"]/.test(literal) && literal.endsWith(literal.charAt(0)))) return undefined;
  const output = joinStreams(literals.map((literal) => unescapePython(literal.slice(1, -1))));
  return codex(output, action) ?? { output };
};

const miniSweAgent: Envelope = (text) => {
  const header = /^<returncode>(-?\d+)<\/returncode>\n?(?:<output>\n?)?/.exec(text);
  if (!header) return undefined;
  const body = text.slice(header[0].length);
  const output = body.endsWith('</output>') ? body.slice(0, -9) : body;
  return { output, exitCode: Number(header[1]), truncated: body.includes('<elided_chars>') };
};

const exitTrailer: Envelope = (text, action) => {
  const trailer = action.kind === 'shell' && /\(exit(?:_code=| )(-?\d+)\)$/.exec(text.slice(-24));
  if (!trailer) return undefined;
  const echo = `$ ${action.command ?? ''}\n`;
  const output = text.slice(text.startsWith(echo) ? echo.length : 0, -trailer[0].length);
  return { output, exitCode: Number(trailer[1]) };
};

/** Grok Build's. */
const exitHeader: Envelope = (text, action) => {
  const header = action.kind === 'shell' && /^exit: (-?\d+)(?:\n|$)/.exec(text);
  return header ? { output: text.slice(header[0].length), exitCode: Number(header[1]) } : undefined;
};

/** OpenHands, Gemini CLI and OpenClaw state the code among other lines, which stay. */
const exitLine: Envelope = (text, action) => {
  if (action.kind !== 'shell') return undefined;
  const line =
    /[Cc]ommand (?:(?:finished|completed) with exit|exited with) code (-?\d+)\.?[\])]?$|\nExit Code: (-?\d+)\n(?:Signal|Background|Process)/;
  const match = line.exec(text.slice(-200));
  return match ? { output: text, exitCode: Number(match[1] ?? match[2]) } : undefined;
};

/** A subagent's answer is recorded as one JSON text part on each line. */
function withoutTextParts(output: string): string {
  const textOf = (line: string): string => {
    const { type, text, ...rest } = asFields(line.startsWith('{"type"') && tryParseJson(line));
    return type === 'text' && typeof text === 'string' && !Object.keys(rest).length ? text : line;
  };
  return output.split('\n').map(textOf).join('\n');
}

/** Harbor appends a copy of the output, and metadata that the model never saw, to Claude Code's results. */
const claudeCode: Envelope = (text, action) => {
  const failure = '[error] tool reported failure';
  const failed = text.endsWith(failure);
  let output = failed ? text.slice(0, -failure.length).trimEnd() : text;
  const lastLine = output.endsWith('}') ? output.slice(output.lastIndexOf('\n') + 1) : '';
  const hasMetadata = lastLine.startsWith('[metadata] {');
  if (!failed && !hasMetadata) return undefined;
  if (hasMetadata) output = output.slice(0, -lastLine.length).trimEnd();
  const copy = output.indexOf('\n\n[stdout]\n');
  if (copy !== -1 && output.slice(copy + 11).trim() === output.slice(0, copy).trim()) output = output.slice(0, copy);
  const exit = failed ? /^Exit code (-?\d+)\n?/.exec(output) : null;
  return {
    output: exit ? output.slice(exit[0].length) : output,
    exitCode: asNumber(exit?.[1]),
    failed,
    originalFile:
      action.kind === 'edit' ? asString(asFields(tryParseJson(lastLine.slice(11))).originalFile) : undefined,
  };
};

const ENVELOPES = [claudeCode, json, codex, pythonList, miniSweAgent, exitTrailer, exitHeader, exitLine];

export function unwrap(recorded: string, action: Action): Unwrapped {
  const text = recorded.replace(/^EXECUTION RESULT of \[\w+\]:\n/, '');
  let unwrapped: Unwrapped | undefined;
  for (const envelope of ENVELOPES) unwrapped ??= envelope(text, action);
  unwrapped ??= { output: text };
  return action.kind === 'delegate' ? { ...unwrapped, output: withoutTextParts(unwrapped.output) } : unwrapped;
}
