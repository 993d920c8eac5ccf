// Drives WebKitGTK, the engine of Safari, through WebDriver. Playwright drives only its own build.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

import { ONE_FILE_URL } from "./chromium.mjs";
import { findBrowser } from "./find-browser.mjs";
import { eventually, siteUrl } from "./index.mjs";

export const KEYS = { enter: "\uE007", tab: "\uE004", pageDown: "\uE00F" };

const ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf";
const COMMAND_TIMEOUT_MS = 60_000;

let driver;

after(async () => (await driver)?.stop());

/**
 * Opens the app in a fresh profile. The test fails if the page then logs an error or panics.
 * @param {import("node:test").TestContext} t
 * @param {{edition?: "site" | "file", fragment?: string}} [options]
 * @returns {Promise<WebKitPage>}
 */
export async function openWebKit(t, { edition = "file", fragment = "" } = {}) {
  const { url } = await (driver ??= startDriver());
  const { sessionId } = await request("POST", `${url}/session`, { capabilities: {} });
  const page = new WebKitPage(`${url}/session/${sessionId}`);
  t.after(async () => {
    const problems = await page.evaluate(() => window.problems).finally(() => page.send("DELETE"));
    if (problems?.length) throw new Error(problems.join("\n"));
  });
  await page.send("POST", "/window/rect", { width: 1440, height: 960 });
  const address = edition === "site" ? await siteUrl() : ONE_FILE_URL;
  await page.send("POST", "/url", { url: `${address}#${fragment}` });
  await page.evaluate(() => {
    window.problems = [];
    console.error = (...words) => window.problems.push(words.join(" "));
    addEventListener("error", ({ message }) => window.problems.push(message));
  });
  await eventually(() => page.find("#app button"));
  return page;
}

/** Parts are named by a CSS selector and, among its matches, a pattern for the label or the text. */
class WebKitPage {
  constructor(session) {
    this.session = session;
  }

  send(method, path = "", body = undefined) {
    return request(method, this.session + path, body);
  }

  evaluate(inPage, ...args) {
    return this.send("POST", "/execute/sync", { script: `return (${inPage})(...arguments)`, args });
  }

  async find(selector, name = /^/) {
    const element = await this.evaluate(
      (selector, source) =>
        [...document.querySelectorAll(selector)].find((element) => {
          const label = element.getAttribute("aria-label") ?? element.labels?.[0]?.textContent;
          const text = (label ?? element.textContent).trim();
          // A menu's item opens the picker of a hidden file input.
          const isUsable = element.getClientRects().length > 0 || element.type === "file";
          return isUsable && new RegExp(source).test(text);
        }),
      selector,
      name.source,
    );
    if (!element) throw new Error(`There is no ${selector} named ${name}.`);
    return element;
  }

  async act(selector, name, action, body) {
    const element = await this.find(selector, name);
    await this.send("POST", `/element/${element[ELEMENT_KEY]}/${action}`, body);
  }

  click(selector, name) {
    return eventually(() => this.act(selector, name, "click", {}));
  }

  /** Types over what a field holds, key by key. */
  async type(selector, name, text) {
    await this.click(selector, name);
    await this.evaluate(() => document.activeElement.select());
    await this.press(text);
  }

  /** Presses each key of a text in turn. */
  press(text) {
    const stroke = (value) => ["keyDown", "keyUp"].map((type) => ({ type, value }));
    const actions = [...text].flatMap(stroke);
    return this.send("POST", "/actions", { actions: [{ type: "key", id: "keys", actions }] });
  }

  /** Waits until some match of the selector has this text. */
  expectText(selector, pattern) {
    return eventually(async () => {
      const text = await this.evaluate(
        (selector) => [...document.querySelectorAll(selector)].map((it) => it.innerText).join("\n"),
        selector,
      );
      if (!pattern.test(text)) throw new Error(`${selector} doesn't match ${pattern}: ${text}`);
    });
  }
}

async function startDriver() {
  const port = await freePort();
  const home = mkdtempSync(join(tmpdir(), "blockwave-webkit-"));
  const program = spawn(findBrowser("webkit"), [`--port=${port}`], {
    stdio: "ignore",
    env: {
      ...process.env,
      XDG_CACHE_HOME: home,
      XDG_DATA_HOME: home,
      // A virtual display has no GPU, and no desktop to ask about assistive technology.
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
      NO_AT_BRIDGE: "1",
      GDK_BACKEND: "x11",
    },
  });
  const exited = once(program, "exit");
  const stop = async () => {
    program.kill();
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  };
  const url = `http://127.0.0.1:${port}`;
  await eventually(() => request("GET", `${url}/status`)).catch(async (error) => {
    await stop();
    throw error;
  });
  return { url, stop };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function request(method, url, body) {
  const signal = AbortSignal.timeout(COMMAND_TIMEOUT_MS);
  const response = await fetch(url, { method, body: JSON.stringify(body), signal });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}
