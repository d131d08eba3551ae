import type { Folder } from '../../base/files/folder';
import { LIMITS } from '../../base/files/limits';
import { layoutOf } from '../harbor/layout';
import { stageNames, type Trial } from '../harbor/trial';

/** Where one verifier left its files. */
export interface VerifierPlace {
  directory: string;
  /** The stage, seat or attempt. Absent for the trial's own verifier. */
  stage?: string;
  files: string[];
  /** Its text files, the usual log first. */
  logFiles: string[];
}

function placeAt(folder: Folder, directory: string, stage?: string): VerifierPlace {
  const files = folder.has(directory) ? folder.list(directory, LIMITS.listedFiles).map(({ name }) => name) : [];
  const stdout = `${directory}/test-stdout.txt`;
  const others = files.filter(
    (file) => /\.(?:txt|log|out)$/i.test(file) && file !== stdout && !file.endsWith('/reward.txt'),
  );
  return { directory, stage, files, logFiles: folder.has(stdout) ? [stdout, ...others] : others };
}

/** Each stage's verifier, then the trial's own. Those of attempts or seats count where it has neither. */
export function verifierPlaces({ summary, folder }: Pick<Trial, 'summary' | 'folder'>): VerifierPlace[] {
  if (!folder || summary.files !== 'folder') return [];
  if (summary.terminalBench) {
    const logFiles = ['panes/post-test.txt', 'sessions/tests.log'].filter((file) => folder.has(file));
    return [{ directory: 'verifier', files: [], logFiles }];
  }
  const stages = stageNames(summary, folder).map((stage) => placeAt(folder, `steps/${stage}/verifier`, stage));
  if (folder.has('verifier')) return [...stages, placeAt(folder, 'verifier')];
  if (stages.length) return stages;
  const parts = layoutOf(summary, folder).verifierFolders.map((directory) =>
    placeAt(folder, directory, directory.replace(/\/verifier$/, '')),
  );
  return parts.length ? parts : [placeAt(folder, 'verifier')];
}
