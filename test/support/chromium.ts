import fs from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

export function findChromium() {
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
  const installed = names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return installed ?? (fs.existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined);
}

export const launchOptions = () => ({
  executablePath: findChromium(),
  args: [
    '--disable-background-networking',
    '--disable-component-update',
    '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1',
  ],
});
