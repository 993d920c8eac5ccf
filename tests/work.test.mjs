import { test } from "node:test";
import { expectText, openPage } from "./support/index.mjs";

test("a chosen kernel shows its code, its bottleneck and the working", async (t) => {
  const page = await openPage(t);
  const bottleneck = page.locator("[data-control=bottleneck]");
  await page.getByLabel("Kernel", { exact: true }).selectOption({ label: "Vector add" });
  await expectText(page.getByRole("status"), /The bottleneck is memory bandwidth\./);
  await expectText(bottleneck, /221\.18 kB ÷ 64 GB\/s = 3\.46 µs/);
  await expectText(page.locator("[data-control=code]"), /c\[i\] = a\[i\] \+ b\[i\]/);

  await page.getByLabel("Kernel", { exact: true }).selectOption({ label: "Multiply-add chain" });
  await expectText(page.getByRole("status"), /The bottleneck is arithmetic\./);
});

test("a student's own kernel moves its bottleneck as they describe it", async (t) => {
  const page = await openPage(t);
  await page.getByLabel("Kernel", { exact: true }).selectOption({ label: "Describe your own" });
  await expectText(page.getByRole("status"), /arithmetic/);
  await page.getByLabel("Operations", { exact: true }).fill("50");
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("status"), /memory bandwidth/);
  await page.getByLabel("Chained loads").fill("9");
  await page.keyboard.press("Enter");
  await expectText(page.getByRole("alert"), /a chain has at most 4/);
});

test("the page says how far each GPU is calibrated", async (t) => {
  for (const [gpu, expected] of [
    ["h100-sxm", /is calibrated on timings/],
    ["a100", /is uncalibrated/],
  ]) {
    const page = await openPage(t, { fragment: `v=1&gpu=${gpu}&kernel=matmul&n=500` });
    await expectText(page.locator("[data-control=bottleneck]"), expected);
  }
});

test("an opened SM tells resident warps from executing ones", async (t) => {
  const fragment = "v=1&kernel=fma&n=65536&iterations=1000";
  const page = await openPage(t, { fragment, reducedMotion: "reduce" });
  await page.getByRole("button", { name: "Open an SM" }).click();
  await expectText(
    page.locator("[data-control=chip]"),
    /32 of 32 warps.* A warp's time: executing 12\.5%, .*awaiting its turn 75\.\d%/,
  );
});
