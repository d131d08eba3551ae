export const TALLY = /^(?:\d+ (?:subtests? )?\w+(?:, )?){1,12} in [\d.]+ ?s/;

/** The words between two runs of `fill`, as in `=== FAILURES ===`. */
export function bannerTitle(line: string, fill: string): string | undefined {
  if (!line.startsWith(fill) || !line.endsWith(fill)) return undefined;
  const [start, end] = [line.indexOf(' '), line.lastIndexOf(' ')];
  const isFill = (edge: string): boolean => edge.replaceAll(fill, '') === '';
  if (end <= start || !isFill(line.slice(0, start)) || !isFill(line.slice(end + 1))) return undefined;
  const title = line.slice(start + 1, end);
  return title.startsWith(`${fill} `) ? undefined : title;
}

const QUIET_PROGRESS = /^[.FEsxX]{1,300} {1,300}\[ {0,2}\d+%\]$/;

interface InnerRun {
  from: number;
  to: number;
  /** It began within a test's captured output. */
  captured: boolean;
}

/**
 * Marks the lines of pytest runs that a test itself started. A run is nested only if the one around it also ends:
 * otherwise the first crashed and the next is a run of its own.
 */
export function nestedLines(lines: string[]): Uint8Array {
  const nested = new Uint8Array(lines.length);
  const open: InnerRun[] = [];
  let ended: InnerRun[] = [];
  let [inRun, captured] = [false, false];
  const mark = ({ from, to }: InnerRun): unknown => nested.fill(1, from, to + 1);
  lines.forEach((line, index) => {
    const banner = bannerTitle(line, '=');
    if (bannerTitle(line, '-')?.startsWith('Captured ')) captured = true;
    else if (banner === 'test session starts' || (captured && QUIET_PROGRESS.test(line))) {
      if (inRun || captured) open.push({ from: index, to: index, captured });
      else inRun = true;
      captured = false;
    } else if (TALLY.test(banner ?? line) || /^no tests ran in /.test(banner ?? line)) {
      const inner = open.pop();
      if (inner) {
        while ((ended.at(-1)?.from ?? -1) > inner.from) ended.pop();
        ended.push({ ...inner, to: index });
        captured = inner.captured;
      } else if (inRun && !banner) nested[index] = 1;
      else {
        ended.forEach(mark);
        [ended, inRun, captured] = [[], false, false];
      }
    }
  });
  // pytest prints captured output just before its own end. So the last tally is its own, and an inner run was cut short.
  const last = ended.pop();
  if (last?.captured) [...ended, { ...last, to: last.from }].forEach(mark);
  return nested;
}
