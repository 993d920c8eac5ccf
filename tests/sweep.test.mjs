import assert from "node:assert/strict";
import { test } from "node:test";
import { EDITIONS, download, expectAccessible, expectText, openPage } from "./support/index.mjs";
import { button, expectValue, field } from "./support/playground.mjs";
import { interruptWith, slicesSinceInterruption } from "./support/time.mjs";

/** Opens the Sweep view, and names its parts. */
async function openSweep(t, options) {
  const page = await openPage(t, options);
  await button(page, "Sweep").click();
  const view = page.locator("[data-control=sweep]");
  return {
    page,
    view,
    plot: view.getByRole("application", { name: "Sweep" }),
    reading: view.locator(".sweep-reading"),
    against: (label) => view.getByLabel("against").selectOption(label),
  };
}

for (const edition of EDITIONS) {
  test(`${edition}: every knob and figure can be plotted`, async (t) => {
    const { view, reading, against } = await openSweep(t, { edition });
    for (const [knob, expected] of [
      ["Threads per block", /from 300 µs at 48 threads to 14\.4 ms at 1 thread\./],
      ["Blocks per grid", /from 100 µs at 1 block to 400 µs at 97 blocks\./],
      ["SM count", /from 200 µs at 9 SMs to 1,800 µs at 1 SM\./],
      ["MPS percentage", /from 300 µs at 75% to 1,800 µs at 1%\./],
      ["Registers per thread", /from 300 µs at 8 registers to 900 µs at 136 registers\./],
      ["Shared memory per block", /from 300 µs at 0 bytes to 900 µs at 33 KiB\./],
      ["Number of tasks", /from 300 µs at 1 task to 2,400 µs at 8 tasks\./],
    ]) {
      await against(knob);
      await expectText(reading, expected);
    }
    await against("Registers per thread");
    await view.getByLabel("Plot").selectOption("Occupancy");
    await expectText(reading, /^Occupancy runs from 25% at 136 registers to 100%/);
    await view.getByLabel("Plot").selectOption("Average fullness");
    await expectText(reading, /^Average fullness runs from 75%/);
  });
}

test("a click or the keyboard loads a point, and Back undoes it", async (t) => {
  const { page, view, plot, reading } = await openSweep(t);
  await expectText(reading, /Pick a point/);
  const { width, height } = await plot.boundingBox();
  await plot.click({ position: { x: width - 15, y: height / 2 } });
  await expectValue(page, "Threads per block", "1024");
  await expectValue(page, "Blocks per grid", "18");

  await plot.press("Home");
  await plot.press("ArrowRight");
  await expectText(view.locator("[aria-live]"), /^2 threads: 7,200 µs$/);
  await plot.press("Enter");
  await expectText(page.getByRole("status"), /7,200 µs/);
  await page.goBack();
  await expectValue(page, "Threads per block", "1024");
});

test("the block-size sweep has the suggestion, the plateau and the reported times", async (t) => {
  const fragment = "v=1&gpu=maxwell-5sm&kernel=matmul&n=900";
  const { view, reading } = await openSweep(t, { fragment });
  await view.getByRole("button", { name: "Use a size that was timed" }).click();
  await expectText(reading, / 1,024 threads are within 10% .* suggests 1,024 threads\./);
  await expectText(view, /1,024 threads: [\d.]+ ms \(reported: 43\.4 ms\)/);
  const file = await download(view.getByRole("button", { name: "Save as CSV" }));
  assert.equal(file.name, "sweep-threads.csv");
  assert.match(String(file.buffer), /^1024,finished,[\d.]+,977,.*,43435,,yes,yes,$/m);
});

const LONG_SWEEP = "v=1&gpu=h100-sxm&blocks=40000&threads=256&us=80..120";

test("a long sweep shows progress and gives way to the next edit", async (t) => {
  const page = await openPage(t, { fragment: LONG_SWEEP });
  await expectText(page.getByRole("status"), /40,000/);
  await interruptWith(field(page, "Blocks per grid"), "Sweep progress", "10");
  await button(page, "Sweep").click();
  await expectText(page.getByRole("status"), /a grid of 10 starts at once/);
  await expectText(page.locator(".sweep-reading"), /Pick a point/);
});

test("a sweep stops when its view is left", async (t) => {
  const page = await openPage(t, { fragment: LONG_SWEEP });
  await interruptWith(button(page, "Table"), "Sweep progress");
  await button(page, "Sweep").click();
  // One may have been due already.
  assert.ok((await slicesSinceInterruption(page)) <= 1);
});

test("a sweep's axes outlast a visit to another view", async (t) => {
  const { page, view, reading, against } = await openSweep(t);
  await against("SM count");
  await button(page, "Table").click();
  await view.waitFor({ state: "detached" });
  await button(page, "Sweep").click();
  await expectText(reading, /from 200 µs at 9 SMs/);
});

for (const colorScheme of ["light", "dark"]) {
  test(`a sweep of a real kernel is accessible in ${colorScheme}`, async (t) => {
    const fragment = "v=1&kernel=vector-add&n=18432";
    const { page, reading } = await openSweep(t, { fragment, colorScheme });
    await expectText(reading, /Pick a point/);
    await page.getByText("The model's constants").click();
    await expectAccessible(page);
    assert.equal(await page.getByRole("status").count(), 1);
  });
}
