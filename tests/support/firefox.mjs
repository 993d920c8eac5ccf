import { mkdtempSync, rmSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { firefox } from "playwright-core";

import { findBrowser } from "./find-browser.mjs";

let downloads;

/**
 * Drives an ordinary Firefox through WebDriver BiDi. package.json holds playwright-core at 1.64,
 * since 1.66 sends a command that Firefox ESR 153 lacks.
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launchFirefox() {
  downloads = mkdtempSync(join(tmpdir(), "blockwave-downloads-"));
  process.once("exit", () => rmSync(downloads, { recursive: true, force: true }));
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: findBrowser("firefox"),
    downloadsPath: downloads,
    firefoxUserPrefs: {
      // Automation relaxes this, which would hide what fails from file: addresses.
      "security.fileuri.strict_origin_policy": true,
      "browser.download.dir": downloads,
      "browser.download.folderList": 2,
    },
  });
}

/**
 * Takes the one file that Firefox has saved, since the driver sends no download event.
 * @returns {Promise<{name: string, buffer: Buffer}>} Rejects until the file is whole.
 */
export async function takeDownload() {
  const names = await readdir(downloads);
  if (names.length !== 1 || names[0].endsWith(".part")) throw new Error(`Saved so far: ${names}`);
  const path = join(downloads, names[0]);
  const buffer = await readFile(path);
  if (buffer.length === 0) throw new Error(`${names[0]} is still empty`);
  await rm(path);
  return { name: names[0], buffer };
}
