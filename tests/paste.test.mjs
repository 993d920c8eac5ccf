import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { EDITIONS, eventually, expectAccessible, expectText, openPage } from "./support/index.mjs";

/** @param {string} name */
function fixture(name) {
  return readFile(
    new URL(`../crates/formats/tests/fixtures/pastes/${name}`, import.meta.url),
    "utf8",
  );
}

/** @param {import("playwright-core").Page} page */
async function openDialog(page) {
  const name = "Paste from your CUDA tools";
  await page.getByRole("button", { name }).click();
  const dialog = page.getByRole("dialog", { name });
  return {
    dialog,
    paste: (text) => dialog.getByRole("textbox", { name: "Tool output" }).fill(text),
    click: (name) => dialog.getByRole("button", { name }).click(),
  };
}

/** @param {import("playwright-core").Page} page @param {string} name @param {string} value */
function expectField(page, name, value) {
  const field = page.getByRole("spinbutton", { name, exact: true });
  return eventually(async () => assert.equal(await field.inputValue(), value));
}

for (const edition of EDITIONS) {
  test(`${edition}: three pastes add up to a run, with nothing guessed`, async (t) => {
    const page = await openPage(t, { edition });
    const { dialog, paste, click } = await openDialog(page);
    await paste(await fixture("device-query.txt"));
    const gpus = dialog.getByRole("combobox", { name: "GPU" });
    await gpus.waitFor();
    await expectField(page, "SMs on the GPU", "");
    await gpus.selectOption({ index: 1 });
    await paste(await fixture("ptxas.txt"));
    await dialog.getByRole("combobox", { name: "Kernel from ptxas" }).selectOption({ index: 1 });
    await expectText(dialog, /From ptxas, reduce<float, 256>[^]*compiled for sm_86/);

    await click("Run it in the playground");
    await expectText(dialog.getByRole("alert"), /Grid size: This is missing/);
    await paste("reduce<<<400, 256>>>(in, out);");
    await click("Run it in the playground");
    await expectField(page, "SM count", "40");
    await expectField(page, "Blocks per grid", "400");
    await expectText(page.getByRole("status"), /160 blocks fit at once/);
  });
}

test("the playground fills in what is missing, when asked", async (t) => {
  const page = await openPage(t);
  const { dialog, paste, click } = await openDialog(page);
  await paste("ptxas info : Used 128 registers");
  await click("Take what is missing");
  await expectText(dialog, /From the playground/);
  await click("Run it in the playground");
  await expectText(page.getByRole("status"), /16 blocks fit at once/);
});

test("other text gets the list of what is understood, and loses nothing", async (t) => {
  const page = await openPage(t);
  const { dialog, paste, click } = await openDialog(page);
  await click("Try an example");
  await paste("Dear diary");
  await expectText(dialog, /No GPU or kernel was found.*deviceQuery/);
  await expectField(page, "Grid size", "391");
});

for (const colorScheme of ["light", "dark"]) {
  test(`Nsight Compute's figures stand beside ours, accessibly in ${colorScheme}`, async (t) => {
    const page = await openPage(t, { colorScheme });
    const { dialog, paste } = await openDialog(page);
    await expectAccessible(page);
    await paste(await fixture("nsight.txt"));
    const row = (name) => dialog.getByRole("row", { name });
    await expectText(row(/^Waves Per SM/), /7\.72\s+7\.72\s+The same/);
    await expectText(row(/^Block Limit Shared Mem/), /8\s+21\s+.*carve-out in use/);
    await expectAccessible(page);
  });
}
