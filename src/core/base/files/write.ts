import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { escapeRegExp } from '../text/format';
import { describeError, InputError } from './errors';
import { entriesOf, statOf } from './folder';

/** A temporary name beside `target`, so that renaming it stays on one file system. */
export function temporaryBeside(target: string): string {
  return path.join(path.dirname(target), `.${path.basename(target)}.${randomUUID().slice(0, 8)}.tmp`);
}

/** What interrupted writes of `target` left behind, newest first. */
export function leftoversOf(target: string): string[] {
  const pattern = new RegExp(`^\\.${escapeRegExp(path.basename(target))}\\.[\\da-f]{8}\\.tmp$`);
  return entriesOf(path.dirname(target))
    .filter(({ name }) => pattern.test(name))
    .map(({ name }) => path.join(path.dirname(target), name))
    .sort((a, b) => (statOf(b)?.mtimeMs ?? 0) - (statOf(a)?.mtimeMs ?? 0));
}

export function removeLeftovers(target: string): void {
  for (const leftover of leftoversOf(target)) fs.rmSync(leftover, { recursive: true, force: true });
}

/** Readers see the old file or the new one, never a part. */
export function writeAtomically(file: string, text: string, options: { replace: boolean; mode?: number }): void {
  if (!options.replace && fs.existsSync(file)) throw new InputError(`${file}: already exists`);
  const temporary = temporaryBeside(file);
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(temporary, text, { flag: 'wx', flush: true, mode: options.mode });
    fs.renameSync(temporary, file);
  } catch (error) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    throw new InputError(`${file}: cannot be written (${describeError(error)})`);
  }
}
