import assert from "node:assert/strict";
import { test } from "node:test";

import { download, expectText, openPage } from "./support/index.mjs";
import {
  button,
  expectDescription,
  expectStatus,
  expectTime,
  field,
  openFile,
  picture,
  seek,
} from "./support/playground.mjs";
import { holdPlayback, playFor } from "./support/time.mjs";

const selected = (page) => page.getByRole("region", { name: "Selected block" });

const expectLine = (page, pattern) => expectText(page.locator(".narration"), pattern);

/** A point at shares of a picture's width and height. */
async function spot(locator, across, down) {
  const { width, height } = await locator.boundingBox();
  return { x: width * across, y: height * down };
}

test("the first screen is playing, and playback leaves the one status alone", async (t) => {
  const page = await openPage(t, { initScript: holdPlayback });
  await button(page, "Pause").waitFor();
  const status = await page.getByRole("status").innerText();
  await playFor(page, 1000);
  await expectLine(page, /^Block 1 goes to SM 1, which has the most free room\.$/);
  await expectTime(page, /t = 0 µs\s+Time stops while blocks move/);
  assert.equal(await page.getByRole("status").innerText(), status);
  await seek(page, 0.9);
  await expectTime(page, /t = 270 µs/);
  assert.equal(await page.getByRole("status").innerText(), status);
});

test("steps go by block and by wave in both directions, by button and by key", async (t) => {
  const page = await openPage(t);
  const chip = picture(page, "Chip");
  await seek(page, 0.1);
  await button(page, "Step forward").click();
  await expectTime(page, /t = 100 µs/);
  await expectDescription(chip, /40 waiting, 31 on the GPU and 1 done. Block 0 has finished/);
  for (let press = 0; press < 3; press++) await chip.press("ArrowRight");
  await expectDescription(chip, /28 on the GPU and 4 done/);
  await chip.press("ArrowLeft");
  await expectDescription(chip, /29 on the GPU and 3 done/);
  await chip.press("Shift+ArrowRight");
  await expectDescription(chip, /8 waiting, 32 on the GPU and 32 done/);
  await button(page, "Step back").click();
  await expectDescription(chip, /9 waiting, 31 on the GPU.*Block 62 goes to SM 6/);
  await button(page, "Previous wave").click();
  await expectDescription(chip, /^At 0 µs: 40 waiting/);
  await chip.press(" ");
  await page.getByRole("combobox", { name: "Speed" }).selectOption({ label: "4×" });
  await button(page, "Play again").waitFor();
  await expectTime(page, /t = 300 µs/);
  await expectLine(page, /All blocks are done/);
});

test("a large chip zooms to a few SMs, and back", async (t) => {
  const page = await openPage(t, { fragment: "gpu=h100-sxm&blocks=3000", reducedMotion: "reduce" });
  await seek(page, 0.2);
  const chip = picture(page, "Chip");
  await button(page, "Zoom to a few SMs").click();
  await chip.click({ position: await spot(chip, 0.17, 0.24) });
  await expectText(selected(page), /SM 0/);
  await button(page, "All SMs").click();
  await button(page, "Zoom to a few SMs").waitFor();
});

test("a paused page asks for no frames", async (t) => {
  const page = await openPage(t, { initScript: holdPlayback });
  const frames = () => page.evaluate(() => window.playback.frames);
  await playFor(page, 300);
  await expectLine(page, /^Block 0 goes/);
  await button(page, "Pause").click();
  await button(page, "Play").waitFor();
  const before = await frames();
  await page.waitForTimeout(400);
  assert.equal(await frames(), before);
});

test("a block selected in any view tells its story", async (t) => {
  const page = await openPage(t);
  await seek(page, 0.5);
  const [chip, timeline] = [picture(page, "Chip"), picture(page, "Timeline")];
  await chip.click({ position: await spot(chip, 0.18, 0.24) });
  await expectText(
    selected(page),
    /block 32[^]*Waited 100 µs[^]*SM 0[^]*100.* to 200 µs[^]*8,192 to 8,447/i,
  );
  await timeline.click({ position: { x: 90, y: 26 } });
  await expectText(selected(page), /^block 0/i);
  await button(page, "Table").click();
  await button(page, "Block 43").click();
  await expectText(selected(page), /SM 3[^]*i = 43 \* 256 \+ threadIdx\.x/);
  await field(page, "Find block").fill("71");
  await expectText(page.locator("tr[aria-current]"), /71\s+7\s+200\s+200\s+300/);
});

test("the keyboard selects a block and opens its SM", async (t) => {
  const page = await openPage(t, { fragment: "registers=32&shared=4096" });
  await seek(page, 0.1);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await picture(page, "Chip").press(key);
  await expectDescription(
    picture(page, "SM 1"),
    /4 blocks, 32 of 32 warps.*32,768 of 65,536.*16 KiB of 64 KiB/,
  );
  await picture(page, "SM 1").press("Escape");
  await picture(page, "Chip").waitFor();
});

test("the timeline scrubs, zooms and pans", async (t) => {
  const page = await openPage(t);
  await seek(page, 0.5);
  const timeline = picture(page, "Timeline");
  const { x, y, width, height } = await timeline.boundingBox();
  const drag = async (from, to) => {
    await page.mouse.move(x + from, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + to, y + height / 2, { steps: 3 });
    await page.mouse.up();
  };
  await drag(200, 5);
  await expectTime(page, /t = 0 µs/);
  await button(page, "Zoom in").click();
  await expectDescription(timeline, /from 0 µs to 150 µs/);
  await timeline.press("Shift+ArrowRight");
  await expectDescription(timeline, /from 30 µs to 180 µs/);
  await drag(width - 20, 0);
  await expectDescription(timeline, /from 150 µs to 300 µs/);
  await button(page, "Show the whole run").click();
  await expectDescription(timeline, /from 0 µs to 300 µs/);
});

test("on a phone, taps select and two fingers zoom", async (t) => {
  const page = await openPage(t, {
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
    initScript: holdPlayback,
  });
  await button(page, "Pause").tap();
  const timeline = picture(page, "Timeline");
  await timeline.tap({ position: { x: 130, y: 26 } });
  await expectText(selected(page), /^block 0/i);
  const { x, y } = await timeline.boundingBox();
  const touch = await page.context().newCDPSession(page);
  const fingers = (type, spread) =>
    touch.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: spread ? [-1, 1].map((side) => ({ x: x + 200 + side * spread, y: y + 90 })) : [],
    });
  await fingers("touchStart", 20);
  for (const spread of [40, 60, 80]) await fingers("touchMove", spread);
  await fingers("touchEnd");
  await expectDescription(timeline, /from [1-9][\d.]* µs to/);
});

test("pictures export as SVG and PNG, with names kept as text", async (t) => {
  const page = await openPage(t);
  const kernel = { blocks: 8, threads: 256, block_us: 100 };
  const kernels = [
    { ...kernel, name: "<b>&" },
    { ...kernel, name: "<img src=x onerror=alert(1)>" },
  ];
  await openFile(page, "names.json", JSON.stringify({ version: 1, title: "<i>Mine</i>", kernels }));
  await page.getByRole("heading", { name: "<i>Mine</i>" }).waitFor();
  await expectStatus(page, /200 µs/);
  await button(page, "More").click();
  const svg = (await download(button(page, "Chip as SVG"))).buffer.toString();
  const labels = await page.evaluate((svg) => {
    const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [...parsed.querySelectorAll("text")].map((text) => text.textContent);
  }, svg);
  assert.ok(labels.includes("<b>&, stream 0") && labels.includes("SM 7"));
  assert.match(svg, /fill="rgb\(/);
  await button(page, "More").click();
  const png = await download(button(page, "Timeline as PNG"));
  assert.equal(png.buffer.subarray(1, 4).toString(), "PNG");
  assert.ok(png.buffer.length > 5000);
});
