/** Lenient views of parsed JSON. A value of the wrong shape is unknown, never zero. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const NO_FIELDS: Fields = Object.freeze({});

export function asFields(value: unknown): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** A word of a fixed vocabulary, such as a role or a status, however it was typed. */
export function asKeyword(value: unknown): string | undefined {
  return asName(asName(value)?.normalize('NFKC').trim().toLowerCase().replace(/\.$/, ''));
}

/** A string with something in it. */
export function asName(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

const ISO_TIME = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?$/;

export function hasZone(time: string): boolean {
  return time.length > 10 && /(?:Z|[+-]\d\d(?::?\d\d)?)$/.test(time.slice(-6));
}

/** Milliseconds since 1970. A time without a zone is read as UTC, so that every machine shows the same. */
export function asTime(value: unknown): number | undefined {
  if (typeof value !== 'string' || !ISO_TIME.test(value)) return undefined;
  const zone = value.length === 10 ? '' : !hasZone(value) ? 'Z' : /[+-]\d\d$/.test(value) ? ':00' : '';
  const time = Date.parse(value + zone);
  return Number.isNaN(time) ? undefined : time;
}

export function secondsBetween(start: string | undefined, end: string | undefined): number | undefined {
  const [from, to] = [asTime(start), asTime(end)];
  return from === undefined || to === undefined ? undefined : (to - from) / 1000;
}

/** The sum of the known values; unknown when none is known. */
export function sumKnown(values: Iterable<number | undefined>): number | undefined {
  let sum: number | undefined;
  for (const value of values) if (value !== undefined) sum = (sum ?? 0) + value;
  return sum;
}

/** Looks up a key that came from a file, which may be `constructor` or `__proto__`. */
export function lookUp<T>(table: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Code-point order, as Python sorts. JavaScript's own order differs past U+FFFF. */
export function byCodePoint(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    if (a.charCodeAt(at) !== b.charCodeAt(at)) return (a.codePointAt(at) ?? 0) - (b.codePointAt(at) ?? 0);
  }
  return a.length - b.length;
}

export function keysOf<T extends string>(table: Record<T, unknown>): [T, ...T[]] {
  return Object.keys(table) as [T, ...T[]];
}

/** A copy of data that JSON can hold, with each string replaced. */
export function mapStrings<T>(data: T, replace: (text: string) => string): T {
  if (typeof data === 'string') return replace(data) as T;
  if (Array.isArray(data)) return data.map((item: unknown) => mapStrings(item, replace)) as T;
  if (!isFields(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([key, item]) => [key, mapStrings(item, replace)])) as T;
}
