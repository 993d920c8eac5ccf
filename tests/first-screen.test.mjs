// What a newcomer sees, and how the rest opens.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, expectAccessible, expectText, openPage } from "./support/index.mjs";
import {
  button,
  expectDescription,
  expectStatus,
  field,
  inspector,
  picture,
  retype,
  unfold,
} from "./support/playground.mjs";

const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex='0']";
const PHONE = { viewport: { width: 390, height: 844 } };

const open = (t, options) => openPage(t, { isNewcomer: true, reducedMotion: "reduce", ...options });

test("the first screen has at most 28 controls", async (t) => {
  const page = await open(t);
  await picture(page, "Timeline").waitFor();
  const count = await page.locator(CONTROLS).filter({ visible: true }).count();
  assert.ok(count <= 28, `${count} controls`);
  assert.doesNotMatch(await page.locator("main").innerText(), /2\.25|1,024|occupancy/);
  await expectAccessible(page);
});

test("the first screen says what a wave is, and how long a block takes", async (t) => {
  const page = await open(t);
  const premise = page.locator(".premise");
  await expectText(premise, /together are a wave\. .* takes 100 µs, and so does each wave\.$/);
  await retype(field(page, "Blocks per grid"), "10");
  await expectText(premise, /^Here each block takes 100 µs\.$/);
  await expectText(
    page.locator("[data-control=threads]"),
    /2,560 threads in all.*number of blocks/,
  );
});

test("a refused launch leaves the run from before the edit, not a half-typed one", async (t) => {
  const page = await open(t);
  for (const threads of ["2000", "3000"]) {
    await retype(field(page, "Threads per block"), threads);
    await expectStatus(page, /refuses/);
    await expectDescription(picture(page, "Chip"), /40 waiting, 32 on the GPU/);
    await page.keyboard.press("Enter");
  }
});

test("each figure of the sentence opens its working", async (t) => {
  const page = await open(t);
  await expectStatus(
    page,
    /^The GPU holds 32 blocks at a time, so 72 blocks need 3 waves and take 300 µs\.$/,
  );
  for (const [figure, working] of [
    ["32 blocks at a time", /8 × 4 = 32 blocks/],
    ["3 waves", /2 full waves with 8 blocks left over.*25% full.*2\.25 waves/],
    ["300 µs", /3 × 100 = 300 µs/],
  ]) {
    await button(page, figure).click();
    await expectText(page.locator(".working"), working);
  }
  await retype(field(page, "MPS percentage"), "50");
  await expectStatus(
    page,
    /^MPS allows 4 of the 8 SMs, which hold 16 blocks at a time.*5 waves.*500 µs/,
  );
});

test("what a user opens stays open, until they close it", async (t) => {
  const page = await open(t);
  await button(page, "More settings").click();
  await unfold(page, "Registers and shared memory");
  await button(page, "Details").click();
  await page.reload();
  await field(page, "Registers per thread").waitFor();
  await expectText(inspector(page), /why do 4 fit/i);
  await button(page, "Details").click();
  await page.reload();
  await field(page, "Registers per thread").waitFor();
  assert.equal(await inspector(page).count(), 0);
});

test("a link or an example opens what it uses, for that visit", async (t) => {
  const page = await open(t, { fragment: "registers=40" });
  await field(page, "Registers per thread").waitFor();
  await page.evaluate(() => (location.hash = "v=1"));
  await page.reload();
  await button(page, "Examples").click();
  assert.equal(await field(page, "Registers per thread").count(), 0);
  await button(page, "Vector add").click();
  await field(page, "Elements n").waitFor();
  await expectText(inspector(page), /what sets the time/i);
});

test("on a phone, each knob turns with the sentence and the chip in view", async (t) => {
  const page = await open(t, PHONE);
  const expectInView = (locator) =>
    eventually(async () => {
      const { y, height } = await locator.boundingBox();
      assert.ok(y >= 0 && y + height <= PHONE.viewport.height, `from ${y} to ${y + height}`);
    });
  for (const name of ["Number of SMs", "Number of blocks", "Number of threads", "MPS cap"]) {
    const slider = page.getByRole("slider", { name });
    await slider.press("ArrowLeft");
    for (const part of [slider, page.getByRole("status"), picture(page, "Chip")])
      await expectInView(part);
  }
  await retype(field(page, "Threads per block"), "2048");
  await expectText(page.locator("[data-control=threads] .problem"), /1,024/);
  assert.equal(await field(page, "Threads per block").getAttribute("inputmode"), "text");
});
