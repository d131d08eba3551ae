import type { Budget } from '../budget';
import { foldersAbove, nameOf, segmentMatches } from './paths';

const USUAL_FOLDERS = '/app /tmp /root /home /opt /usr/bin /usr/local/bin /bin /etc /tests /workspace'.split(' ');

/** Which paths are known and which of them are folders. A look costs only as much as it finds. */
export class FileTree {
  private readonly children = new Map<string, Set<string>>();

  constructor(private readonly budget: Budget) {
    for (const folder of USUAL_FOLDERS) this.addFolder(folder);
  }

  isFolder(file: string): boolean {
    return this.children.has(file);
  }

  addFolder(folder: string): void {
    if (!this.children.has(folder)) this.children.set(folder, new Set());
    this.add(folder);
  }

  add(file: string): void {
    let child = file;
    for (const folder of foldersAbove(file)) {
      const known = this.children.get(folder);
      if (known) return void known.add(child);
      this.children.set(folder, new Set([child]));
      child = folder;
    }
  }

  /** The path itself if it is no folder, else everything below it that is none. */
  filesUnder(start: string): string[] {
    const [pending, files] = [[start], [] as string[]];
    for (const entry of pending) {
      this.budget.spend('work');
      const children = this.children.get(entry);
      if (children) for (const child of children) pending.push(child);
      else files.push(entry);
    }
    return files;
  }

  /** The known files and folders that a glob names. */
  expand(pattern: string): string[] {
    const [root = '', ...segments] = pattern.split('/');
    let found = [root || '/'];
    for (const segment of segments) {
      found = found.flatMap((folder) => {
        const children = this.children.get(folder) ?? new Set<string>();
        const exact = `${folder === '/' ? '' : folder}/${segment}`;
        if (!/[*?]/.test(segment)) return children.has(exact) ? [exact] : [];
        this.budget.spend('work', children.size);
        return [...children].filter((child) => segmentMatches(segment, nameOf(child)));
      });
    }
    return found;
  }

  forget(folder: string): void {
    const pending = [folder];
    for (const entry of pending) {
      for (const child of this.children.get(entry) ?? []) pending.push(child);
      if (!USUAL_FOLDERS.includes(entry) && entry !== '/') this.children.delete(entry);
    }
  }
}
