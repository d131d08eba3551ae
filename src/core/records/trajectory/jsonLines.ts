import { InputError } from '../../base/files/errors';
import { reporting } from '../../base/files/folder';
import { parseJson, type ParsedJson } from '../../base/files/json';
import { LIMITS } from '../../base/files/limits';
import { withoutColours } from '../../base/text/terminal';

const MOST_DAMAGED = 10_000;

/** Standard error that does not end its line runs into the next record. JSON that an error merely quotes is no turn. */
function turnAfterNoise(line: string): string | undefined {
  const start = line.indexOf('{"');
  const rest = start === -1 ? '' : withoutColours(line.slice(start));
  return /"type": ?"/.test(rest) && /"(?:message|payload|item)": ?\{/.test(rest) ? rest : undefined;
}

/** Reads a record from each line that opens an object. Other lines are passed over: agents mix in standard error. */
export function parseJsonLines(text: string): ParsedJson | undefined {
  const records: unknown[] = [];
  const broken: number[] = [];
  const forgiven = new Set<string>();
  let number = 0;
  for (const [line] of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    number++;
    const record = /^\{\s?"/.test(line) ? line : turnAfterNoise(line);
    if (record === undefined) continue;
    const json = reporting('', [], () => parseJson(record));
    if (json) records.push(json.value);
    else broken.push(number);
    if (broken.length > MOST_DAMAGED) throw new InputError(`has more damaged lines than the limit of ${MOST_DAMAGED}`);
    for (const note of json?.notes ?? []) forgiven.add(note);
    if (records.length > LIMITS.steps) throw new InputError(`has more records than the limit of ${LIMITS.steps}`);
  }
  if (!records.length) return undefined;
  const lines = `${broken.slice(0, 5).join(', ')}${broken.length > 5 ? ` and ${broken.length - 5} more` : ''}`;
  const notes = broken.length ? [`the JSON on line ${lines} is cut off or damaged; the other lines are shown`] : [];
  return { value: records, notes: [...forgiven, ...notes], cut: broken.length > 0 };
}
