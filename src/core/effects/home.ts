import { outputOf, type Step } from '../records/trajectory/model';

/** Dot files are left out, since every account has the same ones. */
const UNDER_TILDE = /(?<![\w/])~\/(\w[\w.-]{0,100}\w)/g;
const UNDER_A_HOME = /(?<![\w/.])(\/root|\/home\/[\w.-]{1,64})\/(\w[\w.-]{0,100}\w)/g;

/** The folder that `~` stands for, where the run names something both ways and in one home only. */
export function observedHome(steps: Step[], instruction: string): string | undefined {
  const requests = [
    instruction,
    ...steps.flatMap(({ actions }) => actions.map(({ command, path }) => command ?? path ?? '')),
  ];
  const names = new Set(
    requests.flatMap((text) => (text.includes('~/') ? Array.from(text.matchAll(UNDER_TILDE), ([, name]) => name) : [])),
  );
  if (!names.size) return undefined;
  const outputs = steps.flatMap((step) => step.actions.map((action) => outputOf(step, action)?.slice(0, 2000) ?? ''));
  const homes = new Set(
    [...requests, ...outputs].flatMap((text) =>
      Array.from(text.matchAll(UNDER_A_HOME)).flatMap(([, home = '', name]) => (names.has(name) ? [home] : [])),
    ),
  );
  return homes.size === 1 ? [...homes][0] : undefined;
}

export const inHome = (name: string, home: string): string => (/^~(?:\/|$)/.test(name) ? home + name.slice(1) : name);
