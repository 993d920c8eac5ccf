import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { download, EDITIONS, expectText, openPage } from "./support/index.mjs";

for (const edition of EDITIONS) {
  test(`the ${edition} edition refuses script and styles that it didn't ship`, async (t) => {
    const page = await openPage(t, { edition, allowErrors: /Content.Security.Policy/ });
    const outcome = await page.evaluate(() => {
      const add = (tag, textContent) =>
        document.head.append(Object.assign(document.createElement(tag), { textContent }));
      add("script", "window.injected = true");
      add("style", "body { opacity: 0.5 }");
      return { ran: "injected" in window, opacity: getComputedStyle(document.body).opacity };
    });
    assert.deepEqual(outcome, { ran: false, opacity: "1" });
  });

  test(`the ${edition} edition gives a working copy of the one file`, async (t) => {
    const page = await openPage(t, { edition });
    const folder = await mkdtemp(join(tmpdir(), "blockwave-"));
    t.after(() => rm(folder, { recursive: true }));
    const path = join(folder, "copy.html");
    await page.getByRole("button", { name: "More", exact: true }).click();
    const saved = await download(page.getByRole("button", { name: "Download as one file" }));
    await writeFile(path, saved.buffer);

    const copy = await openPage(t, { url: pathToFileURL(path).href });
    assert.equal(await copy.getByRole("spinbutton", { name: "SM count" }).inputValue(), "8");
  });

  test(`the ${edition} edition says so where WebAssembly is off`, async (t) => {
    const page = await openPage(t, { edition, initScript: () => delete window.WebAssembly });
    await expectText(page.getByRole("alert"), /could not start.*WebAssembly switched on/);
  });
}

test("the site, opened from a disk, points to the one file", async (t) => {
  const url = new URL("../dist/index.html", import.meta.url).href;
  const page = await openPage(t, { url, allowErrors: /\.wasm|ERR_FAILED/ });
  await expectText(page.getByRole("alert"), /open blockwave\.html instead/);
});
