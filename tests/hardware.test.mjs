import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { EDITIONS, eventually, expectAccessible, expectText, openPage } from "./support/index.mjs";
import { button, expectStatus, expectValue, inspector } from "./support/playground.mjs";

const at = (id) => `v=1&tab=hardware&recording=${id}`;
const fixture = (name) =>
  readFileSync(new URL(`../crates/formats/tests/fixtures/${name}`, import.meta.url), "utf8");
const list = (page) => page.getByRole("navigation", { name: "Recordings" });

const open = (page, files) =>
  page.getByLabel("Open recordings").setInputFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "application/json",
      buffer: Buffer.from(text),
    })),
  );

for (const edition of EDITIONS) {
  test(`the tab plays a recording beside its simulation (${edition})`, async (t) => {
    const page = await openPage(t, { edition });
    await page.getByRole("link", { name: "Real hardware" }).click();
    await expectStatus(
      page,
      /Measured total\s200\.3 µs.*Simulated total\s200\.\d µs.*within the 2%/s,
    );
    assert.equal(await page.getByRole("application", { name: /^Chip, / }).count(), 2);
    await expectAccessible(page);
  });
}

test("every recording opens, and only those listed as wrong miss their target", async (t) => {
  const page = await openPage(t, { fragment: at("mps-50-50") });
  const wrong = list(page).locator("section", { hasText: "Where we are wrong" });
  const misses = await wrong.getByRole("button").allTextContents();
  const titles = await list(page).getByRole("button").allTextContents();
  assert.ok(titles.length >= 12 && misses.length > 0);
  for (const title of titles) {
    await button(page, title).click();
    await eventually(async () => assert.equal(await page.locator(".title").innerText(), title));
    const verdict = misses.includes(title) ? /misses the/ : /within the/;
    await expectStatus(page, title.includes("PyTorch") ? /The profiler measured 76/ : verdict);
  }
});

test("a miss is named, drawn and can be taken to the playground", async (t) => {
  const page = await openPage(t, { fragment: at("last-wave-miss"), colorScheme: "dark" });
  await expectText(inspector(page), /kernel B starts \d+ µs late/);
  await button(page, "Differences").click();
  await page.getByRole("img", { name: "Differences" }).waitFor();
  await expectAccessible(page);
  await button(page, "Change it in the playground").click();
  await expectValue(page, "Blocks per grid", "1909");
  await page.goBack();
  await expectStatus(page, /misses the 2%/);
});

test("a block tells its story in both runs", async (t) => {
  const page = await openPage(t, { fragment: at("first-wave-40x256") });
  await expectText(inspector(page), /Every block is on the same SM in both runs/);
  await button(page, "Table").click();
  await page.locator(".table-scroll tbody .link").first().click();
  await expectText(inspector(page), /Measured.*SM 124 on the real GPU.*Simulated.*SM 124.*GPC/s);
});

test("a dropped recording joins the list", async (t) => {
  const page = await openPage(t, { fragment: at("most-room") });
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "mine.recording.json"));
      return transfer;
    },
    fixture("recording-v1.json").replace('"009"', '"<b>mine</b>"'),
  );
  await page.locator("main").dispatchEvent("drop", { dataTransfer });
  await expectText(page.locator(".title"), /^<b>mine<\/b>$/);
  await button(page, "Most room first").click();
  await expectStatus(page, /429\.9 µs/);
  await button(page, "<b>mine</b>").click();
  await expectStatus(page, /Measured total\s100/);
});

test("examiner files open together, and say what was assumed", async (t) => {
  const page = await openPage(t, { fragment: at("most-room") });
  const first = fixture("examiner-stream.json");
  await open(page, { "a.json": first, "b.json": first.replace("First", "Second") });
  await expectText(inspector(page), /First: Spin<<<3, 1024>>>.*Second: Spin.*Jetson TX2/s);
});

test("a bad file or link gets a message, and the last recording stays", async (t) => {
  const page = await openPage(t, { fragment: at("nothing") });
  await expectText(page.getByRole("alert"), /no recording called “nothing”/);
  await open(page, { "notes.json": '{"kernels": []}' });
  await expectText(page.getByRole("alert"), /notes\.json: This is a scenario, not a recording/);
  await expectStatus(page, /200\.3 µs/);
});

test("on a phone the list is a drop-down", async (t) => {
  const viewport = { width: 390, height: 844 };
  const page = await openPage(t, { fragment: at("most-room"), viewport });
  await page.getByRole("combobox", { name: "Recording" }).selectOption("same-stream");
  await expectStatus(page, /402\.2 µs/);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("one's own recording outlasts Back, another tab and a reload", async (t) => {
  const page = await openPage(t, { fragment: at("mps-50-50") });
  const shipped = await page.locator(".title").innerText();
  const expectTitle = (title) =>
    eventually(async () => assert.equal(await page.locator(".title").innerText(), title));
  const mine = { ...JSON.parse(fixture("recording-v1.json")), name: "My run" };
  await open(page, { "mine.json": JSON.stringify(mine) });
  await expectTitle("My run");
  await page.getByRole("link", { name: "Lessons" }).click();
  await page.goBack();
  await page.reload();
  await expectTitle("My run");
  const elsewhere = await openPage(t, { fragment: page.url().split("#")[1] });
  await expectText(elsewhere.getByRole("alert"), /“My run” came from a file/);
  await page.goBack();
  await expectTitle(shipped);
  await button(page, "My run").waitFor();
});

test("recordings that a tab kept in version 1 open", async (t) => {
  const page = await openPage(t, { fragment: at("own:Kept") });
  const kept = readFileSync(new URL("fixtures/kept-recordings-v1.json", import.meta.url), "utf8");
  await page.evaluate((kept) => sessionStorage.setItem("blockwave.recordings", kept), kept);
  await page.reload();
  await expectText(page.locator(".title"), /^Kept$/);
});
