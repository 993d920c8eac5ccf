import assert from "node:assert/strict";
import { test } from "node:test";

import { EDITIONS, eventually, expectAccessible, expectText, openPage } from "./support/index.mjs";

const V100 = "v=1&gpu=v100&blocks=1280&threads=256&us=100";

/** @param {import("playwright-core").Page} page */
function partsOf(page) {
  const dialog = page.getByRole("dialog", { name: "MPS console" });
  const command = dialog.getByRole("textbox", { name: "Command" });
  return {
    command,
    log: dialog.getByRole("log"),
    region: (name) => dialog.getByRole("region", { name }),
    click: (name) => dialog.getByRole("button", { name }).click(),
    async type(line) {
      await command.fill(line);
      await command.press("Enter");
    },
  };
}

for (const edition of EDITIONS) {
  test(`${edition}: a default set too late changes nothing until the next server`, async (t) => {
    const page = await openPage(t, { edition, fragment: V100 });
    await page.getByRole("button", { name: "Open the MPS console" }).click();
    const { log, region, click } = partsOf(page);
    await click(/^Show me/);
    await expectText(log, /25\.0[^]*multiProcessorCount: 80[^]*only for the next server/);
    await expectText(region("Daemon"), /25%[^]*waits for the next server/);
    await expectText(region("Server 1001"), /100%/);

    await click(/^End the server/);
    await click(/^Plain/);
    await expectText(region("Clients"), /20 of 80 SMs/);
    await click("Watch it run");
    // 1,280 blocks on 20 SMs that hold 8 each are 8 waves.
    await expectText(page.getByRole("status"), /80\d µs/);
    assert.equal(await page.getByRole("spinbutton", { name: "MPS percentage" }).inputValue(), "25");
  });
}

test("each kind of limit can be tried, and clients that stay share the GPU", async (t) => {
  const page = await openPage(t, { fragment: `${V100}&panel=mps` });
  const { region, click, type, command } = partsOf(page);
  await click(/^Start the daemon/);
  await click(/^Per-context limit/);
  await expectText(region("Clients"), /Context 1, per-context\s*12 of 80/);
  await click(/^Programmatic limit/);
  await expectText(region("Clients"), /Context 1, programmatic\s*22 of 80/);

  await type("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE=50 ./a.out &\n./a.out");
  await expectText(region("Clients"), /80 of 80 SMs[^]*running[^]*40 of 80 SMs/);
  await command.press("ArrowUp");
  await eventually(async () => assert.equal(await command.inputValue(), "./a.out"));
  await click("Watch it run");
  await expectText(page.getByRole("main"), /client 1004[^]*client 1005/);
});

for (const colorScheme of ["light", "dark"]) {
  test(`typed text stays text, and the console is accessible in ${colorScheme}`, async (t) => {
    const page = await openPage(t, { fragment: `${V100}&panel=mps`, colorScheme });
    const { log, click, type } = partsOf(page);
    await expectAccessible(page);
    await click(/^Show me/);
    await type("<b>bold");
    await expectText(log, /Unknown command "<b>bold"/);
    await expectAccessible(page);
  });
}
