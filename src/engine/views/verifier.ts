import { clip } from '../../core/base/text/format';
import { firstErrorLine, splitLog, type LogBlock } from '../../core/records/verifier/logLines';
import type { Verifier } from '../../core/records/verifier/model';
import type { VerifierView } from '../../protocol/views/trial';
import type { OpenTrial } from '../openTrials';
import { LONGEST_SHOWN } from '../requests/trajectory';

const STATUS_ORDER = ['failed', 'other', 'pending', 'skipped', 'passed'];

export function logOf(open: OpenTrial, file: string): { blocks: LogBlock[]; landing?: number; chars: number } {
  return open.memo(`log ${file}`, () => {
    const verifier = open.verifiers.find(({ logFiles }) => logFiles[0] === file);
    const text = verifier?.log ?? open.trial.folder?.log(file) ?? '';
    const failures = verifier?.tests.flatMap(({ logLine }) => logLine ?? []).sort((a, b) => a - b) ?? [];
    const allPassed = verifier !== undefined && verifier.counts.total > 0 && verifier.counts.failed === 0;
    const landing = failures[0] ?? (allPassed || !verifier ? undefined : firstErrorLine(text)?.line);
    return { blocks: splitLog(text, new Set([...failures, landing ?? -1])), landing, chars: text.length };
  });
}

/** pytest pads its headings to 80 columns, which would wrap in a side pane. */
function withShortRules(line: string): string {
  return line.length < 300 && /^([=_-])\1{3,} .* \1{4,}$/.test(line)
    ? line.replace(/^(.)\1+|([=_-])\2+$/g, (rule) => rule.slice(0, 4))
    : line;
}

export function blockText({ lines }: LogBlock): string {
  const text = lines.map((line) => withShortRules(line.replace(/\r$/, ''))).join('\n');
  return text.length > LONGEST_SHOWN
    ? `${text.slice(0, LONGEST_SHOWN)}\n[${text.length - LONGEST_SHOWN} more characters. Open the file to read them.]`
    : text;
}

/** Failures first. */
export function testViews({ tests }: Verifier): VerifierView['tests'] {
  return tests
    .map(({ name, status, assertion, logLine }) => ({
      name: clip(name, 500),
      status,
      assertion: assertion && clip(assertion, 4000),
      logLine,
    }))
    .sort((a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status));
}
