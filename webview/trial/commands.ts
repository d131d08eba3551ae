import { PAGE_COMMANDS, type PageCommand } from '../../src/protocol/pageCommands';
import { pressKey, useKeys } from '../controls/keys';

export function useCommands(own: Partial<Record<PageCommand, () => void>>): void {
  useKeys(Object.fromEntries(Object.entries(own).map(([name, run]) => [PAGE_COMMANDS[name as PageCommand].key, run])));
}

export function runCommand(command: PageCommand): void {
  pressKey(PAGE_COMMANDS[command].key);
}

export function hint(command: PageCommand, text: string = PAGE_COMMANDS[command].title): string {
  return `${text} (${PAGE_COMMANDS[command].key.replace('E', 'Shift+e')})`;
}
