// Run as a program, this tells ./dev by its exit status whether a browser is installed.

import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const PROGRAMS = {
  chromium: [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ],
  firefox: ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
  webkit: ["WebKitWebDriver"],
};

/**
 * @param {"chromium" | "firefox" | "webkit"} browser
 * @returns {string | undefined} The path in $CHROMIUM, $FIREFOX or $WEBKIT, or else the first on PATH.
 */
export function findBrowser(browser) {
  const folders = process.env.PATH.split(delimiter);
  const candidates = PROGRAMS[browser].flatMap((name) =>
    folders.map((folder) => resolve(folder, name)),
  );
  return process.env[browser.toUpperCase()] ?? candidates.find(existsSync);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  process.exitCode = findBrowser(process.argv[2]) ? 0 : 1;
}
