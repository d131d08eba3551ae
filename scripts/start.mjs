import path from 'node:path';
import { build } from './tools.mjs';

build();
const targets = process.argv.splice(2).map((target) => path.resolve(process.env.INIT_CWD ?? '.', target));
process.argv.push('open', ...targets);
// In this process, so that a signal to it reaches the editor's server.
await import(new URL('../dist/node/cli.mjs', import.meta.url).href);
