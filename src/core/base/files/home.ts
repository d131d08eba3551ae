/** What the product keeps in the home folder. The editor and the command line share it. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** What can be made again. */
export const CACHE_FOLDER = path.join(os.homedir(), '.cache', 'trajectory-review');

/** Second copies of the user's journals. They are apart from the cache, which people delete. */
export const COPIES_FOLDER = path.join(os.homedir(), '.local', 'share', 'trajectory-review');

export const PRIVATE_FILE = 0o600;

/** Makes a folder that only the user can enter, or closes one that is open to others. */
export function privateFolder(folder: string): string {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  fs.chmodSync(folder, 0o700);
  return folder;
}
