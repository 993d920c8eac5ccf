// The page in a sandboxed frame on another site, as learning platforms show it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test } from "node:test";

import { blockwave, button, fillIn, link } from "./support/exercises.mjs";
import { download, eventually, expectText, openPage, siteUrl } from "./support/index.mjs";
import { expectStatus, field } from "./support/playground.mjs";

const SANDBOXES = ["allow-scripts", "allow-scripts allow-same-origin"];
const PACK = new URL("../crates/course/tests/fixtures/pack-v1.toml", import.meta.url);

/** What the browser says when it ignores a request. A blocked form is not among these. */
const IGNORED = /Download is disallowed|Ignored call to 'print|Blocked opening/;

/** Serves a course page on another port, and gives the frame in it. */
async function openFramed(t, sandbox, fragment = "") {
  const source = `${await siteUrl()}#${fragment}`.replaceAll("&", "&amp;");
  const course = createServer((_, response) => {
    response.writeHead(200, { "content-type": "text/html" }).end(
      `<!doctype html><link rel="icon" href="data:,">
       <iframe sandbox="${sandbox}" src="${source}" width="1400" height="860"></iframe>`,
    );
  });
  await once(course.listen(0, "127.0.0.1"), "listening");
  t.after(() => course.close().closeAllConnections());
  const host = `http://127.0.0.1:${course.address().port}/`;
  const page = await openPage(t, { edition: "site", host, allowErrors: IGNORED });
  return page.frameLocator("iframe");
}

const copiedText = (frame) => frame.getByRole("textbox", { name: "The file's text" }).inputValue();

for (const sandbox of SANDBOXES) {
  test(`${sandbox}: the playground runs, has a history, and offers a file as text`, async (t) => {
    const frame = await openFramed(t, sandbox, "v=1&blocks=64&threads=256&us=100");
    await expectStatus(frame, /200 µs/);
    await field(frame, "Blocks per grid").fill("128");
    await field(frame, "Blocks per grid").press("Enter");
    await expectStatus(frame, /400 µs/);

    await button(frame, "More").click();
    await button(frame, "Save as JSON").click();
    const advice = frame.getByRole("dialog", { name: "Did the file arrive?" });
    assert.equal(JSON.parse(await copiedText(frame)).kernels[0].blocks, 128);
    await button(advice, "Copy").click();
    await expectText(advice, /Copied\./);
    await button(advice, "Close").click();

    await button(frame, "More").click();
    await button(frame, "Chip as PNG").click();
    assert.match(await advice.getByLabel("Address").inputValue(), /blocks=128/);
    await button(advice, "Close").click();

    await frame.locator("body").evaluate(() => history.back());
    await expectStatus(frame, /200 µs/);
  });

  test(`${sandbox}: an exercise is checked by a click and by Enter`, async (t) => {
    const frame = await openFramed(t, sandbox, "v=1&tab=exercises&kind=waves&problem=7");
    const options = ["exercises", "--json", "--kind", "waves", "--seed", "7"];
    const [{ parts }] = JSON.parse(blockwave(...options));
    await fillIn(frame, [{ ...parts[0], answer: "987654" }]);
    await button(frame, "Check").click();
    await expectText(frame.locator(".outcome"), /Try again/);
    await fillIn(frame, parts);
    await frame.locator(".part input").last().press("Enter");
    await expectText(frame.locator(".outcome"), /^Solved/);
    if (!sandbox.includes("allow-same-origin")) {
      await expectText(frame.locator("#app"), /site around Blockwave.* blocks the page's storage/);
    }
  });

  test(`${sandbox}: a pack is answered, and its answer file can be copied out`, async (t) => {
    const frame = await openFramed(t, sandbox, "v=1&tab=exercises&teach=hand-out");
    const buffer = await readFile(PACK);
    const pack = { name: "pack.toml", mimeType: "text/plain", buffer };
    await frame.getByLabel("Open a pack").setInputFiles(pack);
    await link(frame, "Try it as a student").click();
    await frame.getByLabel("Student id").pressSequentially("s1234");
    await button(frame, "Start").click();
    await button(frame, "Save answer file").click();
    assert.equal(JSON.parse(await copiedText(frame)).student, "s1234");
    await expectText(frame.getByRole("main"), /Check that the file arrived/);
  });

  test(`${sandbox}: a teacher can remove a problem, and is told why printing fails`, async (t) => {
    const frame = await openFramed(t, sandbox, "v=1&tab=exercises&teach=build");
    await frame.getByLabel("Title").fill("Week 3");
    await button(frame, "Add generated problems").click();
    await button(frame, "Add your own problem").click();
    await frame.getByLabel("Question").fill("How many waves?");
    await frame
      .getByRole("button", { name: /^Remove/ })
      .last()
      .click();
    await frame.getByLabel("Question").waitFor({ state: "detached" });

    await frame.getByRole("link", { name: /^\d\. Print/ }).click();
    await frame.getByRole("button", { name: /^Print / }).click();
    await frame.getByRole("dialog", { name: "Printing is blocked here" }).waitFor();
  });

  test(`${sandbox}: a new tab and full screen give the address instead`, async (t) => {
    const embedded = await openFramed(t, sandbox, "v=1&blocks=64&threads=256&us=100&embed=1");
    await link(embedded, "Open in Blockwave").click();
    assert.match(await embedded.getByLabel("Address").inputValue(), /blocks=64(?!.*embed)/);

    const slides = await openFramed(t, sandbox, "present=lecture-1");
    await button(slides, "Full screen").click();
    const advice = slides.getByRole("dialog", { name: "Full screen is blocked here" });
    await button(advice, "Copy").press("Escape");
    await advice.waitFor({ state: "hidden" });
    await button(slides, "Run it").click();
  });
}

test("a frame that allows downloads gets its file", async (t) => {
  const frame = await openFramed(t, "allow-scripts allow-downloads");
  await button(frame, "More").click();
  const saved = await download(button(frame, "Save as JSON"));
  assert.equal(saved.buffer.toString(), await copiedText(frame));
});

test("an iPhone, which has no full screen, fills its window and says how to get more", async (t) => {
  const viewport = { width: 844, height: 390 };
  const initScript = () => {
    delete Element.prototype.requestFullscreen;
    for (const name of ["fullscreenEnabled", "fullscreenElement", "exitFullscreen"]) {
      delete Document.prototype[name];
    }
  };
  const page = await openPage(t, { fragment: "present=lecture-1", viewport, initScript });
  await button(page, "Full screen").click();
  await expectText(page.getByRole("dialog"), /Add to Home Screen/);
  await button(page, "Close").click();
  await eventually(async () =>
    assert.deepEqual(await page.locator(".present").boundingBox(), { x: 0, y: 0, ...viewport }),
  );
  await button(page, "Exit").click();
  await expectStatus(page, /µs/);
});
