// Editing as a person does it: key by key, with mistakes, and with Back.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, expectText, openPage } from "./support/index.mjs";
import {
  button,
  choose,
  expectStatus,
  expectValue,
  field,
  openFile,
  retype,
  unfold,
} from "./support/playground.mjs";

const back = (page) => page.evaluate(() => history.back());
const fragment = (page) => page.evaluate(() => location.hash);
const expectFragment = (page, pattern) =>
  eventually(async () => assert.match(await fragment(page), pattern));
const openScenario = (page, scenario) => openFile(page, "mine.json", JSON.stringify(scenario));
const timed = (more) => ({ blocks: 8, threads: 256, block_us: 100, ...more });

test("one edit is one step of history, however it is typed", async (t) => {
  const page = await openPage(t);
  await retype(field(page, "Blocks per grid"), "400");
  await expectStatus(page, /1,300 µs/);
  await page.keyboard.press("Home");
  await page.keyboard.type("1");
  await page.keyboard.press("Enter");
  await retype(field(page, "Blocks per grid"), "8");
  await back(page);
  await expectValue(page, "Blocks per grid", "1400");
  await back(page);
  await expectValue(page, "Blocks per grid", "72");
  await expectStatus(page, /300 µs/);
});

test("a refused entry leaves the run and the history as they were", async (t) => {
  const page = await openPage(t);
  await retype(field(page, "SM count"), "4");
  await expectFragment(page, /sms=4/);
  const before = await fragment(page);
  await retype(field(page, "MPS percentage"), "150");
  await page.keyboard.press("Tab");
  await expectText(page.getByRole("alert"), /at most 100/);
  await expectStatus(page, /500 µs/);
  await eventually(async () => assert.equal(await fragment(page), before));
  await back(page);
  await expectValue(page, "SM count", "8");
  await expectValue(page, "MPS percentage", "100");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("Escape takes back what was typed", async (t) => {
  const page = await openPage(t, { fragment: "sms=4" });
  await retype(field(page, "SM count"), "32");
  await expectStatus(page, /100 µs/);
  await page.keyboard.press("Escape");
  await expectValue(page, "SM count", "4");
  await expectStatus(page, /500 µs/);
});

test("a range and a list survive the keys on the way", async (t) => {
  const page = await openPage(t, { fragment: "blocks=3&us=200..400" });
  await retype(field(page, "Shortest"), "2000");
  await page.getByRole("alert").waitFor();
  await expectFragment(page, /us=200\.\.400/);
  await retype(field(page, "Shortest"), "0.3 ms");
  await expectFragment(page, /us=300\.\.400/);

  await choose(page, "Each block", "follows a list");
  const list = page.getByLabel(/^Times in µs/);
  await retype(list, "");
  await page.keyboard.press("Escape");
  await eventually(async () => assert.equal(await list.inputValue(), "350, 700, 175"));
  await list.press("End");
  for (let key = 0; key < 6; key++) await page.keyboard.press("Backspace");
  await page.keyboard.type("1, 9");
  await page.keyboard.press("Enter");
  await eventually(async () => assert.equal(await list.inputValue(), "350, 701, 9"));
});

test("a long drag is one step, and the address has its end", async (t) => {
  const page = await openPage(t);
  const box = await page.getByRole("slider", { name: "MPS cap" }).boundingBox();
  const moveTo = (share, steps) =>
    page.mouse.move(box.x + box.width * share, box.y + box.height / 2, { steps });
  await moveTo(0.99, 1);
  await page.mouse.down();
  for (const share of [0.05, 0.95, 0.05, 0.5]) await moveTo(share, 70);
  await page.mouse.up();
  const percent = await field(page, "MPS percentage").inputValue();
  await expectFragment(page, new RegExp(`mps=${percent}$`));
  await back(page);
  await expectValue(page, "MPS percentage", "100");
});

test("a key held on a slider is one step", async (t) => {
  const page = await openPage(t);
  await page.getByRole("slider", { name: "MPS cap" }).focus();
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("ArrowLeft");
  await page.keyboard.up("ArrowLeft");
  await expectValue(page, "MPS percentage", "95");
  await back(page);
  await expectValue(page, "MPS percentage", "100");
});

test("Keep n keeps the size of a 2-D launch", async (t) => {
  const page = await openPage(t, { fragment: "blocks=10x10&threads=16x16" });
  for (const [threads, blocks] of [
    ["24x24", "7×7"],
    ["8x8", "20×20"],
    ["512", "50"],
  ]) {
    await retype(field(page, "Threads per block"), threads);
    await page.keyboard.press("Enter");
    await expectValue(page, "Blocks per grid", blocks);
    await page.getByRole("checkbox", { name: "Keep n = 25,600 elements" }).waitFor();
  }
});

test("an edit that drops work items says so, and can be undone", async (t) => {
  const page = await openPage(t);
  await openScenario(page, { kernels: [timed({ items: { count: 500, schedule: "atomic" } })] });
  await choose(page, "Kernel", "Vector add");
  await expectText(page.getByRole("alert"), /no work items/);
  await button(page, "Undo").click();
  await expectStatus(page, /500 items/);
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("Reset in an embedded page clears a refused entry", async (t) => {
  const page = await openPage(t, { fragment: "embed=1" });
  await retype(field(page, "SM count"), "0");
  await page.getByRole("alert").waitFor();
  await button(page, "Reset").click();
  await expectValue(page, "SM count", "8");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("two kernels can't get one name, and an empty process can be removed", async (t) => {
  const page = await openPage(t);
  await button(page, "Add a process").click();
  await unfold(page, "Stream and process");
  await retype(page.getByLabel("Kernel name"), "A");
  await expectText(page.getByRole("alert"), /Another kernel is called “A”/);
  await button(page, "Kernel B").waitFor();
  await choose(page, "Process", "p0");
  await button(page, "Remove p1").click();
  await page.getByRole("combobox", { name: "Share by" }).waitFor({ state: "detached" });
  await expectStatus(page, /2 kernels take/);
});

test("the headline agrees with the table of tasks, also after quick edits", async (t) => {
  const page = await openPage(t);
  await openScenario(page, { processes: [{ cpu_us: 1, repeat: 4 }], kernels: [timed()] });
  await unfold(page, "CPU work and rounds");
  await retype(field(page, "CPU work"), "1600");
  await expectStatus(page, /6,800 µs/);
  const rows = page.locator("[data-control=tasks] tbody tr");
  await eventually(async () => assert.equal(await rows.count(), 6));
  await expectText(rows.first(), /^1\s+6,800 µs/);
});

test("finding a block scrolls the table to it", async (t) => {
  const page = await openPage(t);
  await button(page, "Table").click();
  await retype(field(page, "Find block"), "47");
  const table = await page.getByRole("region", { name: "Table of blocks" }).boundingBox();
  await eventually(async () => {
    const row = await page.locator("tr[aria-current]").boundingBox();
    assert.ok(row.y > table.y && row.y + row.height <= table.y + table.height);
  });
});

test("a dialog opens with the keyboard in its first field", async (t) => {
  const page = await openPage(t);
  for (const name of [/^Share$/, /^Paste/, /MPS console/]) {
    await page.getByRole("button", { name }).click();
    await page.locator("dialog[open] :is(input, textarea):focus").waitFor();
    await page.keyboard.press("Escape");
  }
});
