import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { download, EDITIONS, eventually, expectText, openPage } from "./support/index.mjs";
import {
  button,
  choose,
  expectFigures,
  expectStatus,
  expectTime,
  expectValue,
  field,
  inspector,
  openFile,
  picture,
  pixels,
  unfold,
} from "./support/playground.mjs";
import { holdPlayback, interruptWith, playFor, slicesSinceInterruption } from "./support/time.mjs";

const OPENING = ["300 µs", "4", "2.25", "75%"];

for (const edition of EDITIONS) {
  test(`each knob changes the figures in the ${edition} edition`, async (t) => {
    const page = await openPage(t, { edition });
    await expectFigures(page, OPENING);
    await field(page, "SM count").fill("4");
    await expectFigures(page, ["500 µs", "4", "4.5", "90%"]);
    await field(page, "Blocks per grid").fill("64");
    await expectFigures(page, ["400 µs", "4", "4", "100%"]);
    await field(page, "Threads per block").fill("32");
    await expectValue(page, "Blocks per grid", "512");
    await expectFigures(page, ["800 µs", "16", "8", "100%"]);
    await field(page, "MPS percentage").fill("50");
    await expectFigures(page, ["1,600 µs", "16", "16", "100%"]);
    await expectStatus(page, /1,600 µs/);
  });

  test(`a real H100 run animates and takes its 200 µs in the ${edition} edition`, async (t) => {
    const page = await openPage(t, { edition, initScript: holdPlayback });
    await openFile(
      page,
      "tail.json",
      await readFile(new URL("fixtures/tail-265x1024.json", import.meta.url)),
    );
    await expectStatus(page, /264 blocks at a time.*take 200 µs/);
    const before = await pixels(picture(page, "Chip"));
    await playFor(page, 2000);
    await expectTime(page, /t = [1-9]/);
    await eventually(async () => assert.notEqual(await pixels(picture(page, "Chip")), before));
    await field(page, "Blocks per grid").fill("264");
    await expectStatus(page, /100 µs/);
  });
}

test("each slider moves its field", async (t) => {
  const page = await openPage(t);
  for (const [slider, name, value] of [
    ["Number of SMs", "SM count", "7"],
    ["Number of blocks", "Blocks per grid", "64"],
    ["Number of threads", "Threads per block", "224"],
    ["MPS cap", "MPS percentage", "99"],
  ]) {
    await page.getByRole("slider", { name: slider }).press("ArrowLeft");
    await expectValue(page, name, value);
  }
});

test("the threads knob shows its sum, and can be freed", async (t) => {
  const page = await openPage(t);
  await field(page, "Threads per block").fill("100");
  await page.getByText("⌈18,432 ÷ 100⌉ = 185 blocks").waitFor();
  await page.getByText("4 warps, 28 idle lanes").waitFor();
  await page.getByRole("checkbox", { name: "Keep n = 18,432 elements" }).uncheck();
  await field(page, "Threads per block").fill("10");
  await page.getByRole("checkbox", { name: "Keep n = 1,850 elements" }).waitFor();
  await expectValue(page, "Blocks per grid", "185");
});

test("a refused launch names CUDA's error and is mended in a click", async (t) => {
  const page = await openPage(t);
  await field(page, "Threads per block").fill("2048");
  await expectStatus(page, /cudaErrorInvalidConfiguration.*cudaErrorInvalidValue.*1,024/);
  await page.getByRole("button", { name: /^Launch 18 blocks of 1,024 threads/ }).click();
  await expectValue(page, "Threads per block", "1024");
  await expectStatus(page, /300 µs/);
});

test("textbook arithmetic shows both answers", async (t) => {
  const page = await openPage(t, { fragment: "gpu=v100&registers=34" });
  await expectText(inspector(page), /why do 6 fit[^]*A textbook says 7, but real hardware fits 6/i);
  await unfold(page, "Registers and shared memory");
  await page.getByRole("checkbox", { name: "Textbook arithmetic" }).check();
  await expectText(inspector(page), /why do 7 fit[^]*A textbook says 7, but real hardware fits 6/i);
});

test("an invented GPU and a 2-D launch can be entered", async (t) => {
  const page = await openPage(t);
  await unfold(page, "This GPU's limits");
  await field(page, "Threads per SM").fill("1,536");
  await field(page, "Blocks per grid").fill("12x8");
  await expectFigures(page, ["200 µs", "6", "2", "100%"]);
  await expectText(inspector(page), /kernel<<<dim3\(12, 8\), 256>>>/);
});

test("a GPU without percentages says so", async (t) => {
  const page = await openPage(t, { fragment: "mps=50" });
  await choose(page, "GPU model", "GeForce GTX 770");
  await page.getByText("so the knob does nothing").waitFor();
  await expectStatus(page, /200 µs/);
});

test("uneven times are seeded, and can be reshuffled", async (t) => {
  const page = await openPage(t);
  await choose(page, "Each block", "varies in a range");
  await expectStatus(page, /uneven/);
  const first = await page.getByRole("status").innerText();
  await page.reload();
  await eventually(async () => assert.equal(await page.getByRole("status").innerText(), first));
  await button(page, "Reshuffle the times").click();
  await eventually(async () => assert.notEqual(await page.getByRole("status").innerText(), first));
});

test("the address is readable, and Back undoes a whole typed number", async (t) => {
  const page = await openPage(t);
  await field(page, "SM count").fill("4");
  await field(page, "Blocks per grid").selectText();
  await field(page, "Blocks per grid").pressSequentially("128");
  await expectStatus(page, /800 µs/);
  await eventually(() => assert.match(page.url(), /#v=1&sms=4&blocks=128&threads=256&us=100$/));
  await page.evaluate(() => history.back());
  await expectValue(page, "Blocks per grid", "72");
  await expectStatus(page, /500 µs/);
  await page.evaluate(() => history.back());
  await expectFigures(page, OPENING);
});

test("a bad field, link or file gets a message, and the last good run stays", async (t) => {
  const page = await openPage(t, { fragment: "sms=4" });
  await field(page, "SM count").fill("2000");
  await expectText(page.getByRole("alert"), /from 1 to 1,024/);
  await field(page, "SM count").press("Escape");
  await expectValue(page, "SM count", "4");

  await page.evaluate(() => (location.hash = "gpu=h100-sxn"));
  await expectText(page.getByRole("alert"), /link can't be opened.*h100-sxm/s);
  await button(page, "Dismiss").click();

  await openFile(page, "mine.json", '{"version": 1, "kernels": [{"blocs": 1, "threads": 1}]}');
  await expectText(page.getByRole("alert"), /mine\.json can't be opened.*blocks/s);
  await expectStatus(page, /500 µs/);
});

for (const format of ["JSON", "TOML"]) {
  test(`a scenario saved as ${format} opens again`, async (t) => {
    const page = await openPage(t, { fragment: "gpu=t4&blocks=500&us=80..120&mps=50" });
    const status = await page.getByRole("status").innerText();
    await button(page, "More").click();
    const saved = await download(button(page, `Save as ${format}`));
    const fresh = await openPage(t);
    await openFile(fresh, saved.name, saved.buffer);
    await eventually(async () => assert.equal(await fresh.getByRole("status").innerText(), status));
  });
}

test("a pinned run plays beside the edited one, and the link holds both", async (t) => {
  const page = await openPage(t);
  await button(page, "More").click();
  await button(page, "Pin to compare").click();
  await field(page, "MPS percentage").fill("50");
  await button(page, "Share").click();
  const link = await page.getByLabel("A link that holds the whole scenario").inputValue();
  const shared = await openPage(t, { fragment: link.split("#")[1] });
  await expectText(
    inspector(shared),
    /1\.67 times as long[^]*MPS percentage\s+50\s+100[^]*Total time\s+500 µs\s+300 µs/,
  );
  await picture(shared, "Timeline, Pinned").waitFor();
});

test("a long run shows progress and gives way to the next edit", async (t) => {
  const page = await openPage(t, { fragment: "gpu=h100-sxm&us=80..120" });
  await expectStatus(page, /a grid of 72 starts/);
  await interruptWith(field(page, "Blocks per grid"), "Simulation", "1");
  await field(page, "Blocks per grid").fill("9000000");
  await expectStatus(page, /a grid of 1 starts/);
  // One for the new run, and one that may have been due already.
  assert.ok((await slicesSinceInterruption(page)) <= 2);
  assert.equal(await page.getByRole("progressbar").count(), 0);
});

test("typing a larger grid loses none of a list of times", async (t) => {
  const page = await openPage(t, { fragment: "blocks=3" });
  await choose(page, "Each block", "follows a list");
  await field(page, "Blocks per grid").selectText();
  await field(page, "Blocks per grid").pressSequentially("12");
  await eventually(async () =>
    assert.match(await page.getByLabel(/^Times in µs/).inputValue(), /^(100, 200, 50(, |$)){4}$/),
  );
});

test("the inspector gains one section and loses another in the same edit", async (t) => {
  const page = await openPage(t, { fragment: "cc=1.0&sms=8&kernel=matmul&n=135" });
  await expectText(inspector(page), /what sets the time/i);
  await page.evaluate(() => (location.hash = "cc=1.0&sms=8&blocks=72&us=100&mps=50"));
  await expectText(inspector(page).locator(".aside-note").first(), /MPS/);
  assert.doesNotMatch(await inspector(page).innerText(), /what sets the time/i);
});
