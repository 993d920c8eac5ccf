// What browser tests share. They run against dist/, so build it first.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import axe from "axe-core";

import { serveDist } from "../../tools/static-server.mjs";
import { launchChromium, ONE_FILE_URL, waitForApp } from "./chromium.mjs";
import { launchFirefox, takeDownload } from "./firefox.mjs";

/** @typedef {import("playwright-core").Page} Page */

export const EDITIONS = ["site", "file"];
export const IS_FIREFOX = process.env.TEST_BROWSER === "firefox";

// Only ends a wait for what never comes. Speed is for the benchmarks to judge.
const TIMEOUT_MS = 120_000;
const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

let browser;
let server;

after(async () => {
  await (await browser)?.close();
  (await server)?.close();
});

/**
 * Opens the app in a fresh profile. The test fails if any of its tabs logs an error, panics,
 * breaks the content security policy or asks the network for anything outside the site.
 * @param {import("node:test").TestContext} t
 * @param {object} [options] Others go to Playwright's newContext: viewport, colorScheme, hasTouch…
 * @param {"site" | "file"} [options.edition] The site under a sub-path, or the one file, offline.
 * @param {string} [options.fragment] Without the "#".
 * @param {string} [options.url] A file: address to open in place of the one file.
 * @param {string} [options.host] A page to open instead, which shows the site in a frame.
 * @param {() => void} [options.initScript] Runs in each page before the app does.
 * @param {boolean} [options.isNewcomer] Otherwise the user has opened More settings and Details before.
 * @param {RegExp} [options.allowErrors] Errors that this test causes on purpose.
 * @returns {Promise<Page>}
 */
export async function openPage(t, options = {}) {
  const {
    edition = "file",
    fragment,
    url,
    host,
    initScript,
    isNewcomer,
    allowErrors,
    ...rest
  } = options;
  const address = url ?? (edition === "site" ? await siteUrl() : ONE_FILE_URL);
  browser ??= IS_FIREFOX ? launchFirefox() : launchChromium();
  const context = await (
    await browser
  ).newContext({ viewport: { width: 1440, height: 900 }, ...rest });
  context.setDefaultTimeout(TIMEOUT_MS);

  const problems = [];
  context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("weberror", (error) => problems.push(String(error.error())));
  const isOutside = ({ href, protocol }) =>
    /^(http|ws)/.test(protocol) &&
    href !== host &&
    !(edition === "site" && href.startsWith(address));
  await context.route(isOutside, (route) => {
    problems.push(`Asked the network for ${route.request().url()}`);
    return route.abort();
  });
  t.after(async () => {
    await context.close();
    const unexpected = problems.filter((problem) => !allowErrors?.test(problem));
    assert.deepEqual(unexpected, []);
  });

  if (!isNewcomer) await context.addInitScript(comeBackUnfolded);
  if (initScript) await context.addInitScript(initScript);
  const page = await context.newPage();
  await page.goto(host ?? (fragment ? `${address}#${fragment}` : address));
  await waitForApp(host ? page.frameLocator("iframe") : page);
  return page;
}

/** Runs in the page. A sandboxed frame has no storage, and starts folded. */
function comeBackUnfolded() {
  const unfolded = JSON.stringify({ version: 1, parts: ["details", "settings"] });
  const store = () => {
    try {
      localStorage["blockwave.unfolded"] ??= unfolded;
    } catch {
      // The test opens what it needs.
    }
  };
  // Chromium sometimes empties a file's storage if it is touched before the document is parsed.
  document.addEventListener("readystatechange", store, { once: true });
}

/** @returns {Promise<string>} The site's address, under a sub-path. */
export async function siteUrl() {
  server ??= serveDist({ path: "/courses/gpu/" });
  return (await server).url;
}

/**
 * Repeats a check until it stops throwing, since the page renders after the event that caused it.
 * @template T
 * @param {() => T | Promise<T>} check
 * @returns {Promise<T>}
 */
export async function eventually(check) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

/**
 * Waits until an element's text matches.
 * @param {import("playwright-core").Locator} locator
 * @param {RegExp} pattern
 */
export function expectText(locator, pattern) {
  return eventually(async () => assert.match(await locator.innerText(), pattern));
}

/**
 * Fails on anything that axe-core finds at WCAG 2.2 AA.
 * @param {Page} page
 */
export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate((runOnly) => window.axe.run({ runOnly }), WCAG_22_AA);
  const findings = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
  );
  assert.deepEqual(findings, []);
}

/**
 * Clicks something that saves a file, and gives the file in the shape that setInputFiles takes.
 * @param {import("playwright-core").Locator} locator
 * @returns {Promise<{name: string, mimeType: string, buffer: Buffer}>}
 */
export async function download(locator) {
  const mimeType = "application/octet-stream";
  if (IS_FIREFOX) {
    await locator.click();
    return { ...(await eventually(takeDownload)), mimeType };
  }
  const [saved] = await Promise.all([locator.page().waitForEvent("download"), locator.click()]);
  const buffer = await readFile(await saved.path());
  return { name: saved.suggestedFilename(), mimeType, buffer };
}

/**
 * The text that printing would show.
 * @param {Page} page
 * @returns {Promise<string>}
 */
export async function printedText(page) {
  if (!IS_FIREFOX) {
    await page.emulateMedia({ media: "print" });
    const text = await page.locator("#app").innerText();
    await page.emulateMedia({ media: "screen" });
    return text;
  }
  // Playwright can't put Firefox into print media, so the print rules are switched on directly.
  return page.locator("#app").evaluate((app) => {
    const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
    const forPrint = rules.filter((rule) => rule.media?.mediaText === "print");
    forPrint.forEach((rule) => (rule.media.mediaText = "all"));
    const text = app.innerText;
    forPrint.forEach((rule) => (rule.media.mediaText = "print"));
    return text;
  });
}
