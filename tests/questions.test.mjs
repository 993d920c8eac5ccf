// The eight questions of the Examples menu, walked through as a student would.

import assert from "node:assert/strict";
import { test } from "node:test";

import { expectText, openPage } from "./support/index.mjs";
import {
  button,
  choose,
  expectDescription,
  expectFigures,
  expectStatus,
  field,
  inspector,
  seek,
  unfold,
} from "./support/playground.mjs";

async function ask(t, question) {
  const page = await openPage(t, { reducedMotion: "reduce" });
  await button(page, "Examples").click();
  await page.getByRole("button", { name: question }).click();
  const guide = page.getByRole("region", { name: "Example" });
  return { page, show: (title) => guide.getByRole("button", { name: title }).click() };
}

test("1. one slow block holds up a batch, and nothing else", async (t) => {
  const { page, show } = await ask(t, "Does one slow block hold up the rest?");
  const title = page.getByRole("heading", { name: /slots refilled at once/ });
  await expectStatus(page, /refilled.*400 µs/);
  await title.waitFor();
  await unfold(page, "Scheduler");
  await choose(page, "Block scheduler", "Batch");
  await expectStatus(page, /Each batch waits.*900 µs/);
  assert.equal(await title.count(), 0);
  await show("GeForce 9600 GT: one slow block");
  await expectStatus(page, /34\.[23] ms/);
});

test("2. a block can wait for another only if that one can start", async (t) => {
  const { page, show } = await ask(t, "Can one block wait for another?");
  await expectStatus(page, /100 µs/);
  await show("Every resident block waits");
  await expectStatus(page, /Deadlock/);
  await expectText(inspector(page), /who waits for whom[^]*Block 32[^]*can't start/i);
  await unfold(page, "Scheduler");
  await field(page, "How many wait").fill("31");
  await expectText(page.locator(".figure").first(), /\d µs/);
  await show("block 0 waits for block 255");
  await expectStatus(page, /Deadlock.*255/);
});

test("3. persistent blocks win under batch, and not under dynamic", async (t) => {
  const { page, show } = await ask(t, "Would my own scheduling do better?");
  await expectStatus(page, /340 µs/);
  await unfold(page, "Scheduler");
  await choose(page, "Work items", "A fixed stride");
  await expectStatus(page, /stride.*460 µs/);
  await choose(page, "Work items", "Persistent, atomic counter");
  await expectStatus(page, /atomic counter.*340 µs/);
  await show("A block for each item, in batches");
  await expectStatus(page, /1,000 µs/);
  await show("An atomic counter, in batches");
  await expectStatus(page, /340 µs/);
});

test("4. a hair's difference unevens the SMs, and %smid evens the items", async (t) => {
  const { page, show } = await ask(t, /exactly 10 of 400/);
  const chart = (name) => page.getByRole("img", { name });
  await button(page, "Blocks by SM").click();
  await expectDescription(chart("Blocks run by each SM"), /Each SM ran 10 blocks/);
  await show("differ by a hair");
  await expectDescription(chart("Blocks run by each SM"), /Each SM ran from [89] to 1[12] blocks/);
  await show("by %smid");
  await expectDescription(chart("Items done by each SM"), /Each SM ran 10 items/);
});

test("5. kernels overlap by stream and room, and each says why it waits", async (t) => {
  const { page, show } = await ask(t, "Will my kernels overlap?");
  await expectStatus(page, /220 µs/);
  await unfold(page, "Stream and process");
  await button(page, "Kernel B").click();
  await field(page, "Stream").fill("1");
  await expectStatus(page, /400 µs/);
  await show("stuck behind a big one");
  await seek(page, 0.3);
  await expectText(
    inspector(page),
    /Stream 2\s+Kernel B is waiting, because only the kernel at the head of the queue/,
  );
});

test("6. programs take turns, and more of them pay only while the GPU idles", async (t) => {
  const { page, show } = await ask(t, /split the cores or take turns/);
  await expectFigures(page, ["6,000 µs", "4", "50%", "100%"]);
  await seek(page, 0.4);
  await expectText(inspector(page), /is paused/);
  await show("each leave the GPU idle");
  await expectText(
    page.locator("[data-control=tasks]"),
    /\n3\s+11\.2 ms\s+28\.8 ms\s+2\.57×[^]*\n6\s/,
  );
});

test("7. MPS runs them side by side, and its cap reserves nothing", async (t) => {
  const { page, show } = await ask(t, /What does MPS .* change/);
  await expectStatus(page, /3,000 µs/);
  await choose(page, "Share by", "Time-slicing");
  await expectStatus(page, /6,000 µs/);
  await show("100% busy on 2 of 80 SMs");
  await expectText(
    inspector(page),
    /2\.5% of the SMs are in use, while nvidia-smi would print 100%/,
  );
});

test("8. the default that came too late is replayed in the console", async (t) => {
  const { page } = await ask(t, /why do I still see 80 SMs/);
  const dialog = page.getByRole("dialog", { name: "MPS console" });
  await dialog.getByRole("button", { name: /^Show me/ }).click();
  await expectText(dialog.getByRole("log"), /25\.0[^]*multiProcessorCount: 80/);
});

test("kernels and processes are added and removed without a file", async (t) => {
  const page = await openPage(t, { fragment: "blocks=8", reducedMotion: "reduce" });
  await button(page, "Add a kernel").click();
  await expectStatus(page, /2 kernels take 100 µs/);
  await button(page, "Add a process").click();
  await expectStatus(page, /2 processes take turns.*200 µs/);
  await field(page, "MPS percentage").fill("50");
  await expectStatus(page, /MPS.*100 µs/);
  await button(page, "Remove kernel C").click();
  await expectStatus(page, /2 kernels take 100 µs/);
});
