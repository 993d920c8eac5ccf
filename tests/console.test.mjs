import assert from "node:assert/strict";
import { test } from "node:test";

import { EDITIONS, eventually, expectAccessible, expectText, openPage } from "./support/index.mjs";
import { button, choose, expectStatus, expectValue, openFile } from "./support/playground.mjs";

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
    await expectText(region("Daemon"), /25%[^]*This default is only for the next server/);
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

test("the user's kernels stay until a client is watched, and Undo brings them back", async (t) => {
  const page = await openPage(t);
  const kernels = [100, 200, 400].map((block_us) => ({ blocks: 8, threads: 256, block_us }));
  await openFile(page, "mine.json", JSON.stringify({ version: 1, kernels }));
  await expectStatus(page, /700 µs/);
  const { click } = partsOf(page);
  await button(page, "Open the MPS console").click();
  await click(/^Show me/);
  await click("Back to the playground");
  await expectStatus(page, /700 µs/);

  for (const [client, percent] of [
    [/^Uniform limit/, "25"],
    [/^Plain/, "100"],
  ]) {
    await button(page, "Open the MPS console").click();
    await click(client);
    await click("Watch it run");
    await expectValue(page, "MPS percentage", percent);
  }
  await expectText(page.getByRole("alert"), /replaced your run/);
  await button(page, "Undo").click();
  await expectStatus(page, /700 µs/);
});

test("Watch it run shows the client on screen, whatever happened in between", async (t) => {
  const page = await openPage(t, { fragment: `${V100}&panel=mps` });
  const { region, click } = partsOf(page);
  await click(/^Start the daemon/);
  await click(/^Uniform limit/);
  await click("Watch it run");
  await expectStatus(page, /MPS allows 20 of the 80 SMs/);
  await page.goBack();
  await choose(page, "GPU model", "Tesla T4");
  await button(page, "Open the MPS console").click();
  await expectText(region("Clients"), /10 of 40 SMs/);
  await click("Watch it run");
  await expectStatus(page, /MPS allows 10 of the 40 SMs/);

  await button(page, "Open the MPS console").click();
  await click("Start again");
  await button(page, "Watch it run").waitFor({ state: "detached" });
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
