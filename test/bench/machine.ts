import { Worker } from 'node:worker_threads';

/** From and to, in milliseconds since 1970. */
export type Gap = [number, number];

const WATCH = `
  let last = Date.now();
  setInterval(() => {
    if (Date.now() - last > 50) require('node:worker_threads').parentPort.postMessage([last, Date.now()]);
    last = Date.now();
  }, 5);`;

/** A timer on a thread with nothing to do. Its gaps are stalls of the whole machine, which stop the host too. */
export function watchMachine() {
  const stalls: Gap[] = [];
  new Worker(WATCH, { eval: true }).on('message', (gap) => stalls.push(gap)).unref();
  return function stalledDuring([from, to]: Gap) {
    return stalls.reduce((sum, [start, end]) => sum + Math.max(0, Math.min(to, end) - Math.max(from, start)), 0);
  };
}
