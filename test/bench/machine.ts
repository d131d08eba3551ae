import { Worker } from 'node:worker_threads';

const WATCH = `
  const { workerData: longest } = require('node:worker_threads');
  let last = performance.now();
  setInterval(() => {
    longest[0] = Math.max(longest[0], performance.now() - last);
    last = performance.now();
  }, 5);`;

/** A timer on a thread with nothing to do. Its longest gap is a stall of the machine, which stops the host too. */
export function watchMachine() {
  const longest = new Float64Array(new SharedArrayBuffer(8));
  new Worker(WATCH, { eval: true, workerData: longest }).unref();
  return function takeLongestStall() {
    const [stall] = longest;
    longest[0] = 0;
    return stall;
  };
}
