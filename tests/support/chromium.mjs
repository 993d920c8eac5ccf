import { chromium } from "playwright-core";

import { findBrowser } from "./find-browser.mjs";

export const ONE_FILE_URL = new URL("../../dist/blockwave.html", import.meta.url).href;

/** @returns {Promise<import("playwright-core").Browser>} */
export function launchChromium() {
  return chromium.launch({
    executablePath: findBrowser("chromium"),
    // Playwright would switch off the limit on address changes that users have.
    ignoreDefaultArgs: ["--disable-ipc-flooding-protection"],
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** @param {import("playwright-core").Page} page */
export async function waitForApp(page) {
  await page
    .locator("#app :is(button, input, [role=alert])")
    .first()
    .waitFor({ state: "attached" });
}
