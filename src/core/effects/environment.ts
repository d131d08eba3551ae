import path from 'node:path';
import { Memo } from '../base/files/reads';
import { readTask, readTaskFile, type Task } from '../records/task/task';

const MOST_FILES = 300;
const LONGEST_TEXT = 500_000;
const known = new Memo<Map<string, string | undefined>>(200);

/** The files that a task's Dockerfile copies in, by their path in the container, with their text. */
export function environmentFiles(task: Task): Map<string, string | undefined> {
  return known.get(task.folder.root, () => copiedFiles(readTask(task.folder.root)));
}

function copiedFiles(task: Task): Map<string, string | undefined> {
  const files = new Map<string, string | undefined>();
  const root = task.layout === 'harbor' ? 'environment' : '';
  const listed = task.folder.list(root, MOST_FILES);
  let workdir = '/';
  for (const [, verb = '', rest = ''] of (readTaskFile(task, path.posix.join(root, 'Dockerfile')) ?? '').matchAll(
    /^(WORKDIR|COPY|ADD)[ \t]+(.+)/gim,
  )) {
    const words = rest.split(/[\s,"[\]]+/).filter((word) => word && !word.startsWith('--'));
    const last = words.pop() ?? '';
    const destination = path.posix.resolve(workdir, last);
    if (/^workdir$/i.test(verb)) workdir = destination;
    for (const source of rest.includes('--from')
      ? []
      : words.map((word) => path.posix.join(root, word).replace(/\/$/, ''))) {
      for (const { name, bytes } of listed.filter(
        (file) => source === '.' || `${file.name}/`.startsWith(`${source}/`),
      )) {
        const isIntoFolder = words.length > 1 || /(?:^\.|\/\.?)$/.test(last) || destination === workdir;
        const inside =
          name === source ? (isIntoFolder ? path.posix.basename(name) : '') : path.posix.relative(source, name);
        files.set(path.posix.join(destination, inside), bytes > LONGEST_TEXT ? undefined : readTaskFile(task, name));
      }
    }
  }
  return files;
}
