import { Budget } from './budget';
import { Presence, type Told } from './files/presence';
import { VirtualFiles } from './files/virtualFiles';
import { EffectLog } from './log';

/** What everything that follows a run writes to. */
export interface World {
  budget: Budget;
  log: EffectLog;
  files: VirtualFiles;
}

export function newWorld(told: Told): World {
  const budget = new Budget();
  const log = new EffectLog(budget);
  return { budget, log, files: new VirtualFiles(log, budget, new Presence(told)) };
}
