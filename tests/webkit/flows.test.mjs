// The main flows in WebKit. `./dev webkit` gives them a display.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { blockwave } from "../support/exercises.mjs";
import { EDITIONS, eventually } from "../support/index.mjs";
import { KEYS, openWebKit } from "../support/webkit.mjs";

const STATUS = "[role=status]";

/** Waits until the chip has many pixels in the colour that the theme gives to this ink. */
function expectChipInk(page, ink) {
  const count = (ink) => {
    const probe = document.body.appendChild(document.createElement("p"));
    probe.style.color = `var(${ink})`;
    const wanted = getComputedStyle(probe).color.match(/\d+/g).map(Number);
    probe.remove();
    const canvas = [...document.querySelectorAll("[aria-label=Chip] canvas")].at(-1);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let pixels = 0;
    for (let at = 0; at < data.length; at += 4) {
      if ([...wanted, 255].every((part, index) => data[at + index] === part)) pixels++;
    }
    return { pixels, wanted };
  };
  return eventually(async () => {
    const { pixels, wanted } = await page.evaluate(count, ink);
    assert.ok(pixels > 1000, `${pixels} pixels are ${wanted}`);
    return wanted;
  });
}

for (const edition of EDITIONS) {
  test(`${edition}: a knob changes the run, and Back and a reload keep their places`, async (t) => {
    const page = await openWebKit(t, { edition });
    await page.expectText(STATUS, /300 µs/);
    await page.type("[role=spinbutton]", /^Blocks per grid/, `128${KEYS.enter}`);
    await page.expectText(STATUS, /400 µs/);
    await eventually(async () => assert.match(await page.send("GET", "/url"), /blocks=128/));
    await page.send("POST", "/back", {});
    await page.expectText(STATUS, /300 µs/);
    await page.send("POST", "/forward", {});
    await page.expectText(STATUS, /400 µs/);
    await page.send("POST", "/refresh", {});
    await page.expectText(STATUS, /400 µs/);
  });
}

test("the chip is painted in each theme's colours, and a sweep is plotted", async (t) => {
  const page = await openWebKit(t);
  const first = await expectChipInk(page, "--well");
  await page.click("button", /^Switch to the/);
  await eventually(async () => assert.notDeepEqual(await expectChipInk(page, "--well"), first));
  const selection = () => getComputedStyle(document.querySelector(".canvas")).webkitUserSelect;
  assert.equal(await page.evaluate(selection), "none");
  await page.click("button", /^Details$/);
  await page.click("button", /^Sweep$/);
  await page.expectText(".sweep-reading", /from 300 µs/);
});

test("a scenario file is opened, and a console client is watched", async (t) => {
  const page = await openWebKit(t);
  const file = new URL("../../assets/scenarios/streams-jetson-tx2.toml", import.meta.url);
  await page.act("input[type=file]", /^Open/, "value", { text: fileURLToPath(file) });
  await page.expectText(STATUS, /12(\.0+)? s/);

  await page.evaluate(() => (location.hash = "v=1&gpu=v100&blocks=1280&threads=256&us=100"));
  await page.click("button", /^Open the MPS console/);
  await page.type("textarea", /^Command$/, `nvidia-cuda-mps-control -d${KEYS.enter}`);
  await page.click("button", /^Uniform limit/);
  await page.expectText("[role=log]", /multiProcessorCount: 20/);
  await page.click("button", /^Watch it run$/);
  await page.expectText(STATUS, /MPS allows 20 of the 80 SMs/);
});

test("pasted tool output is read", async (t) => {
  const page = await openWebKit(t);
  await page.click("button", /^More settings$/);
  await page.click("button", /Paste from your CUDA tools/);
  await page.type("textarea", /^Tool output/, "ptxas info : Used 37 registers, 4096 bytes smem");
  await page.expectText("dialog[open]", /From ptxas/);
});

test("a lesson hides its run until a prediction is made", async (t) => {
  const page = await openWebKit(t, { fragment: "v=1&tab=lessons&lesson=waves" });
  await page.click("button", /^Next$/);
  await page.expectText(STATUS, /hidden for now/);
  await page.click("button.choice");
  await page.expectText(STATUS, /\d µs/);
});

test("an exercise is solved, and stays solved after a reload", async (t) => {
  const options = ["exercises", "--json", "--kind", "waves", "--seed", "7"];
  const [{ parts }] = JSON.parse(blockwave(...options));
  const page = await openWebKit(t, { fragment: "v=1&tab=exercises&kind=waves&problem=7" });
  await page.type(".part input", /^/, parts.map(({ answer }) => answer).join(KEYS.tab));
  await page.click("button", /^Check$/);
  await page.expectText(".outcome", /^Solved/);
  await page.send("POST", "/refresh", {});
  await page.expectText("nav", /1 solved/);
});

test("a lecture is stepped with a clicker", async (t) => {
  const page = await openWebKit(t, { fragment: "present=lecture-1" });
  await page.click("button", /^Run it/);
  await page.expectText(".present .next", /Show results/);
  await page.press(KEYS.pageDown);
  await page.expectText(".answer", /\d/);
  await page.press(KEYS.pageDown);
  await page.expectText(".present > footer", / 2 of 12/);
});

test("a recording plays beside its simulation", async (t) => {
  const page = await openWebKit(t);
  await page.click("a", /^Real hardware$/);
  await page.expectText(STATUS, /Measured total[^]*Simulated total/);
});

test("a program is typed and run", async (t) => {
  const page = await openWebKit(t, { fragment: "tab=code" });
  await page.click("button", /^Open$/);
  await page.click("button", /^Start an empty program$/);
  await page.click("[role=textbox]", /^Program$/);
  await page.press('int main() { printf("%d", 6 * 7); }');
  await page.click("button", /^Run$/);
  await page.expectText("[role=log]", /42/);
});
