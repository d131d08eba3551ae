import fs from 'node:fs';
import path from 'node:path';
import { privateFolder } from '../../base/files/home';

/** Copies the made-up sample to where journals can be written beside it. An earlier copy keeps its journals. */
export function copySample(packageRoot: string, destination: string): { folder: string; job: string } {
  const folder = path.join(privateFolder(destination), 'sample');
  fs.cpSync(path.join(packageRoot, 'media', 'sample'), folder, { recursive: true });
  return { folder, job: path.join(folder, 'jobs', 'made-up-job') };
}
