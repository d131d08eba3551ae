/** Parsers that few runs need. Each is bundled by itself and loaded at its first use, so that no thread starts with it. */
import type * as acorn from 'acorn';
import type * as xml from 'fast-xml-parser';
import { createRequire } from 'node:module';
import type * as tap from 'tap-parser';
import type * as yaml from 'yaml';

/** Absent where the source runs unbuilt, in tests. */
declare const IS_BUNDLED: true | undefined;

interface Libraries {
  acorn: typeof acorn;
  'fast-xml-parser': typeof xml;
  'tap-parser': typeof tap;
  yaml: typeof yaml;
}

export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return createRequire(import.meta.url)(typeof IS_BUNDLED === 'undefined' ? name : `./${name}.cjs`) as Libraries[Name];
}
