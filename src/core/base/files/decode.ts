import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from './errors';

/** A byte-order mark names the encoding. Without one it is `assumed`, and bytes that do not fit become U+FFFD. */
export function decodeText(bytes: Uint8Array, assumed = 'utf-8'): string {
  const text = legacyHookDecode(bytes, assumed);
  if (/^(?:(?:[^\0]\0)+|(?:\0[^\0])+)$/.test(text.slice(0, 16)))
    throw new InputError('seems to be UTF-16 without a byte-order mark; save it as UTF-8');
  return text;
}

/** A text may hold U+FFFD itself, so only its bytes tell whether decoding lost anything. */
export function lostBytes(bytes: Uint8Array, text: string): boolean {
  return text.includes('\ufffd') && !getBOMEncoding(bytes)?.startsWith('utf-16') && !isUtf8(bytes);
}
