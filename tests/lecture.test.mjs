// Present mode, a lecturer's own sequence, and embedding.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { download, eventually, expectAccessible, expectText, openPage } from "./support/index.mjs";

const PROJECTOR = { width: 1280, height: 720 };

const button = (page, name) => page.getByRole("button", { name, exact: true });
const question = (page) => page.locator(".present h1");

async function choose(page, item) {
  await button(page, "Present").click();
  await button(page, item).click();
}

async function expectNothingGivenAway(page) {
  await button(page, "Run it").waitFor();
  await expectText(page.locator(".present main"), /^\d+ SMs, before the launch\.$/);
  assert.ok(await page.locator(".chips").isVisible());
}

async function expectNoScrolling(page) {
  const overflows = await page.$$eval("html, .stage, .present header", (parts) =>
    parts.map((part) => part.scrollHeight - part.clientHeight > 1),
  );
  assert.deepEqual(overflows, [false, false, false]);
}

for (const lecture of ["lecture-1", "lecture-2"]) {
  test(`${lecture} is walked with a clicker, and fits a projector`, async (t) => {
    const options = { viewport: PROJECTOR, reducedMotion: "reduce" };
    const page = await openPage(t, { fragment: `present=${lecture}`, ...options });
    const fontPx = await question(page).evaluate((it) => parseFloat(getComputedStyle(it).fontSize));
    assert.ok(fontPx >= 32);
    for (let slide = 1; slide <= 12; slide++) {
      await expectText(page.locator(".present > footer"), new RegExp(` ${slide} of 12`));
      await expectNothingGivenAway(page);
      await page.keyboard.press("PageDown");
      await button(page, "Show results").waitFor();
      assert.equal(await page.locator(".answer").innerText(), "");
      await page.keyboard.press("ArrowRight");
      await expectText(page.locator(".answer"), /\w/);
      await expectNoScrolling(page);
      await page.keyboard.press("PageDown");
    }
    await button(page, "The end").waitFor();
  });
}

test("the playground's run is presented, changed and left", async (t) => {
  const page = await openPage(t, { fragment: "blocks=65", viewport: PROJECTOR });
  await choose(page, "Present this run");
  await expectText(page.locator(".present header"), /65 blocks of 256 threads/);
  await eventually(async () => assert.ok(await page.evaluate(() => !!document.fullscreenElement)));
  await expectNothingGivenAway(page);
  await expectAccessible(page);
  for (const key of ["PageDown", "PageDown"]) await page.keyboard.press(key);
  await expectText(page.getByRole("status"), /300 µs/);
  await expectAccessible(page);

  await page.keyboard.press("b");
  await question(page).waitFor({ state: "hidden" });
  for (const key of ["PageUp", "k"]) await page.keyboard.press(key);
  await page.getByLabel("SM count", { exact: true }).fill("9");
  await expectText(page.getByRole("status"), /200 µs/);
  await page.keyboard.press("PageUp");
  await button(page, "Show results").waitFor();

  await button(page, "Exit").click();
  await expectText(page.getByRole("status"), /300 µs/);
  await eventually(async () => assert.ok(await page.evaluate(() => !document.fullscreenElement)));
});

test("a slide's answer gives way once a knob is turned", async (t) => {
  const page = await openPage(t, { fragment: "present=lecture-1&slide=8", viewport: PROJECTOR });
  await expectNothingGivenAway(page);
  for (const key of ["PageDown", "PageDown", "k"]) await page.keyboard.press(key);
  await expectText(page.locator(".answer"), /300 µs\. The last block runs alone/);
  await page.getByLabel("Blocks per grid", { exact: true }).fill("32");
  await expectText(page.getByRole("status"), /100 µs/);
  assert.equal(await page.locator(".answer").innerText(), "");
});

test("a sequence is built, kept, saved, opened and walked", async (t) => {
  const page = await openPage(t);
  const slides = page.locator(".builder li");
  await choose(page, "Add this run");
  await page.getByLabel("Question").fill("How long for <72>?");
  await page.getByLabel("Answer").fill("It takes {totl}");
  await expectText(slides, /no figure called "totl"/);
  await page.getByLabel("Answer").fill("It takes {total}.");
  await button(page, "Close").click();
  await page.getByLabel("Blocks per grid", { exact: true }).fill("32");
  await page.reload();
  await choose(page, "Add this run");
  await button(page, "Move slide 2 up").click();
  await expectText(slides.first(), /32 blocks of 256/);
  await expectAccessible(page);
  await slides.last().getByLabel("Answer").fill("From {tail}.");
  await button(page, "Replace by the playground's run").click();
  await expectText(page.getByRole("alert"), /Slide 2's answer doesn't fit that run/);
  await slides.last().getByLabel("Answer").fill("It takes {total}.");
  const file = await download(button(page, "Save as a file"));
  const link = await page.getByLabel("A link that holds the whole sequence").inputValue();
  await button(page, "Start from lecture 2").click();
  await eventually(async () => assert.equal(await slides.count(), 12));
  await button(page, "Undo").click();
  await eventually(async () => assert.equal(await slides.count(), 2));

  const elsewhere = await openPage(t);
  await choose(elsewhere, "Edit, open or present it");
  const newer = Buffer.from(file.buffer.toString().replace("version = 1", "version = 2"));
  await elsewhere.getByLabel("Open a sequence").setInputFiles({ ...file, buffer: newer });
  await expectText(elsewhere.getByRole("alert"), /newer/);
  await elsewhere.getByLabel("Open a sequence").setInputFiles(file);
  await button(elsewhere, "Present it").click();

  for (const hall of [elsewhere, await openPage(t, { fragment: link.split("#")[1] })]) {
    await expectText(question(hall), /What will happen\?/);
    for (let press = 0; press < 5; press++) await hall.keyboard.press("PageDown");
    await expectText(question(hall), /^How long for <72>\?$/);
    await expectText(hall.locator(".answer"), /^It takes 300 µs\.$/);
  }
});

test("without storage, a sequence lasts for the visit and says so", async (t) => {
  const initScript = () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  };
  const page = await openPage(t, { initScript });
  await choose(page, "Add this run");
  await expectText(page.getByRole("alert"), /Save it as a file/);
  await button(page, "Present it").click();
  await button(page, "Exit").click();
  await choose(page, "Edit, open or present it");
  await expectText(page.locator(".builder li"), /72 blocks/);
});

test("a damaged sequence link says so", async (t) => {
  const page = await openPage(t, { fragment: "present=eJxLy" });
  await expectText(page.getByRole("alert"), /damaged or cut short/);
});

test("the Share dialog's snippet embeds a live run in course notes", async (t) => {
  const page = await openPage(t, { fragment: "blocks=65" });
  await button(page, "Share").click();
  const snippet = await page.getByLabel("HTML that embeds it").inputValue();
  const folder = await mkdtemp(join(tmpdir(), "blockwave-notes-"));
  t.after(() => rm(folder, { recursive: true }));
  const notes = join(folder, "notes.html");
  await writeFile(notes, `<!doctype html><title>Notes</title><h1>Waves</h1>${snippet}`);
  await page.setViewportSize({ width: 760, height: 800 });
  await page.goto(pathToFileURL(notes).href);

  const frame = page.frameLocator("iframe");
  await expectText(frame.getByRole("status"), /300 µs/);
  assert.equal(await frame.locator(".masthead").count(), 0);
  assert.ok(await frame.locator("main").evaluate((it) => it.scrollHeight <= it.clientHeight));
  const entries = await page.evaluate(() => history.length);
  await frame.getByLabel("Blocks per grid", { exact: true }).fill("64");
  await expectText(frame.getByRole("status"), /200 µs/);
  assert.equal(await page.evaluate(() => history.length), entries);
  const whole = await frame.getByRole("link", { name: "Open in Blockwave" }).getAttribute("href");
  assert.match(whole, /blocks=64/);
  assert.doesNotMatch(whole, /embed/);
  await button(frame, "Reset").click();
  await expectText(frame.getByRole("status"), /300 µs/);
});
