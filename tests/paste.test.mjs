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
    await expectText(page.getByRole("status"), /160 blocks at a time/);
  });
}

test("the playground fills in what is missing, when asked", async (t) => {
  const page = await openPage(t);
  const { dialog, paste, click } = await openDialog(page);
  await paste("ptxas info : Used 128 registers");
  await click("Take what is missing");
  await expectText(dialog, /From the playground/);
  await click("Run it in the playground");
  await expectText(page.getByRole("status"), /16 blocks at a time/);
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

/** @param {import("playwright-core").Page} page @param {string} name @param {string} text */
async function type(page, name, text) {
  await page.getByRole("spinbutton", { name, exact: true }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(text);
  await page.keyboard.press("Tab");
}

test("a paste keeps typed values that it doesn't speak of, and offers back the others", async (t) => {
  const page = await openPage(t);
  const { dialog, paste, click } = await openDialog(page);
  await type(page, "Grid size", "400");
  await type(page, "Block size", "64");
  await paste("scale<<<grid, 128>>>(a);");
  await expectField(page, "Block size", "128");
  await expectField(page, "Grid size", "400");
  await expectText(dialog.getByRole("alert"), /you had typed: Block size \(64\)\./);
  await click("Undo");
  await expectField(page, "Block size", "64");

  await dialog.getByRole("textbox", { name: "Tool output" }).press("End");
  await page.keyboard.type(" // mine");
  await expectField(page, "Block size", "64");
  await click("Start again");
  await expectField(page, "Grid size", "");
  await click("Undo");
  await expectField(page, "Grid size", "400");
});

test("running a paste keeps the playground's other settings, and can be undone", async (t) => {
  const page = await openPage(t, { fragment: "v=1&blocks=50&us=250&mps=50" });
  const { click } = await openDialog(page);
  await click("Try an example");
  await expectField(page, "Time per block in µs", "250");
  await click("Run it in the playground");
  await expectField(page, "Blocks per grid", "391");
  await expectField(page, "MPS percentage", "50");
  await page.getByRole("button", { name: "Undo" }).click();
  await expectField(page, "Blocks per grid", "50");
  await expectField(page, "SM count", "8");
});

test("among 9,000 pasted kernels, one is found by its name", async (t) => {
  const page = await openPage(t);
  const { dialog, paste } = await openDialog(page);
  const entry = (_, at) =>
    `ptxas info : Compiling entry function '_Z4stepILi${at}EEvPf' for 'sm_75'\n` +
    `ptxas info : Used ${at === 8765 ? 99 : 20} registers\n`;
  await paste(Array.from({ length: 9000 }, entry).join(""));
  await dialog.getByRole("textbox", { name: "Find a kernel" }).pressSequentially("step<8765");
  await expectText(dialog, /9,000 kernels/);
  // Firefox leaves a menu's options out of the dialog's text.
  const menu = dialog.getByRole("combobox", { name: "Kernel from ptxas" });
  await menu.locator("option", { hasText: "Choose one of 1…" }).waitFor({ state: "attached" });
  await menu.selectOption({ index: 1 });
  await expectField(page, "Registers", "99");
});

test("a GPU's guessed speed is called a guess until it is set", async (t) => {
  const page = await openPage(t, { fragment: "v=1&cc=6.0&sms=56&kernel=vector-add&n=10000000" });
  const notes = page.getByRole("complementary", { name: "Explanation" });
  await expectText(notes, /guess at this GPU's memory bandwidth \(86 GB\/s\), clock/);
  await page.getByText("This GPU's limits").click();
  await type(page, "Bandwidth in GB/s", "732");
  await type(page, "Cores per SM", "64");
  await page.reload();
  await expectText(notes, /guess at this GPU's clock \(1,085 MHz\)\./);
});

test("a link that was saved in a file opens", async (t) => {
  const page = await openPage(t);
  const buffer = Buffer.from("https://example.org/blockwave/#v=1&sms=3&blocks=50\n");
  const file = { name: "link.txt", mimeType: "text/plain", buffer };
  await page.locator("input[type=file]").first().setInputFiles(file);
  await expectField(page, "SM count", "3");
  await eventually(() => assert.match(page.url(), /sms=3/));
  await page.evaluate(() => history.back());
  await expectField(page, "SM count", "8");
});

test("pasting only a GPU keeps the real kernel, and ends the guess", async (t) => {
  const page = await openPage(t, { fragment: "v=1&cc=6.1&kernel=vector-add&n=1000000" });
  const { paste, click } = await openDialog(page);
  await paste(`CUDA Capability Major/Minor version number: 6.1
    (015) Multiprocessors, (128) CUDA Cores/MP: 1920 CUDA Cores
    GPU Max Clock rate: 1683 MHz
    Memory Clock rate: 4004 Mhz
    Memory Bus Width: 256-bit`);
  await click("Take what is missing");
  await click("Run it in the playground");
  await expectField(page, "SM count", "15");
  await expectText(page.getByRole("status"), /bottleneck/);
  assert.doesNotMatch(await page.getByRole("main").innerText(), /guess/);
});

test("a profiled launch is chosen from a trace, and another kernel's launch pushes it out", async (t) => {
  const page = await openPage(t);
  const { dialog, paste } = await openDialog(page);
  await paste(await fixture("hard/nvprof-trace.txt"));
  await dialog.getByRole("combobox", { name: "Kernel from nvprof" }).selectOption({ index: 1 });
  await expectField(page, "Grid size", "40x30");
  await expectField(page, "Registers", "22");
  await paste(await fixture("hard/helper.txt"));
  await expectField(page, "Grid size", "26");
  await expectField(page, "Registers", "");
  await expectText(dialog, /figures of sobel were dropped, because gamma_fix is another kernel/);
});
