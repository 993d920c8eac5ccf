import assert from "node:assert/strict";
import { test } from "node:test";
import { expectAccessible, expectText, openPage } from "./support/index.mjs";
import {
  button,
  expectStatus,
  expectValue,
  field,
  inspector,
  picture,
  retype,
  unfold,
} from "./support/playground.mjs";

const QUESTION = "Answer a book's occupancy question";

const tiling = (page) => page.locator("[data-control=tiling]");

async function openSettings(page) {
  const more = button(page, "More settings");
  if ((await more.getAttribute("aria-expanded")) === "false") await more.click();
}

test("a typed image shows the grid over it, and outlasts a new block and a reload", async (t) => {
  const page = await openPage(t);
  await openSettings(page);
  await unfold(page, "2-D and 3-D shapes");
  await retype(field(page, "Image size"), "300x150");
  await expectValue(page, "Threads per block", "16×16");
  await expectText(tiling(page), /19 × 10 = 190 blocks, with 48,640 .* 3,640 idle .* 75 of/);
  await picture(page, "Grid").click();
  await expectText(inspector(page), /covers x from \d+ to \d+, y from/);
  await page.keyboard.press("End");
  await expectText(inspector(page), /x from 288 to 299, y from 144 to 149[^]*184 idle threads/);
  await expectAccessible(page);

  await retype(field(page, "Block x"), "32");
  await page.reload();
  await expectValue(page, "Image size", "300×150");
  await expectText(tiling(page), /10 × 10 = 100 blocks/);

  await retype(field(page, "Image size"), "1000");
  await expectText(tiling(page), /⌈1,000 ÷ 512⌉ = 2 blocks.* 24 idle/);
  await page.keyboard.press("Enter");
  await retype(field(page, "Image size"), "5x0");
  await expectText(page.getByRole("alert"), /at least 1 element/);
  await expectValue(page, "Blocks per grid", "2");
});

test("a book's occupancy question is answered as it is typed, and then run", async (t) => {
  const page = await openPage(t);
  const address = page.url();
  await button(page, "Examples").click();
  await button(page.getByRole("region", { name: "Scenario" }), QUESTION).click();
  const dialog = page.getByRole("dialog", { name: QUESTION });
  const answer = dialog.locator(".book-answer");
  await retype(field(dialog, "Warps per SM"), "64");
  await expectValue(dialog, "Threads per SM", "2048");
  await retype(field(dialog, "Block cap per SM"), "32");
  await retype(field(dialog, "Shared bytes per SM"), "96 KB");
  await retype(field(dialog, "Registers per thread"), "34");
  await expectText(answer, /7 blocks at a time, with 1,792 .* by registers\. .* 87\.5%/);
  await expectText(dialog, /A textbook says 7, but real hardware fits 6/);
  await expectAccessible(page);

  await dialog.getByLabel("Shared memory is given per thread").check();
  await retype(field(dialog, "Shared bytes per thread"), "64");
  await retype(field(dialog, "Threads per block"), "2000");
  await expectText(answer, /No block fits\. A block has from 1 to 1,024 threads/);
  await retype(field(dialog, "Threads per block"), "16x8");
  await expectText(answer, /12 blocks .* by shared memory\. .* 75%/);
  await retype(field(dialog, "Threads per SM"), "1000");
  await expectText(dialog.getByRole("alert"), /choose 992 or 1,024/);
  await page.keyboard.press("Escape");
  assert.equal(page.url(), address);

  await openSettings(page);
  await button(page, QUESTION).click();
  await expectText(answer, /12 blocks/);
  await retype(field(dialog, "Block cap per SM"), "16");
  await page.keyboard.press("Escape");
  await button(page, QUESTION).click();
  await expectValue(dialog, "Block cap per SM", "16");
  await button(dialog, "Run it in the playground").click();
  await expectStatus(page, /96 blocks.*200 µs/);
  await unfold(page, "Registers and shared memory");
  await expectValue(page, "Shared bytes per block", "8192");
  await button(page, "Undo").click();
  await expectValue(page, "Blocks per grid", "72");
});
