// The whole timeline: copies, partitions, a program's calls, and profilers' traces.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { eventually, expectAccessible, expectText, openPage } from "./support/index.mjs";
import {
  button,
  choose,
  expectStatus,
  expectValue,
  field,
  inspector,
  openFile,
  retype,
  unfold,
} from "./support/playground.mjs";

const read = (path) => readFile(new URL(`../${path}`, import.meta.url));
const toggle = (page, name) => page.getByRole("checkbox", { name }).click();
const reading = (page) => page.locator(".schedule-reading");
const openTrace = (page, name, buffer) =>
  page
    .getByLabel("Open a profiler's trace")
    .setInputFiles({ name, mimeType: "text/plain", buffer });

async function withExample(t, id, options) {
  const page = await openPage(t, { reducedMotion: "reduce", ...options });
  await openFile(page, `${id}.toml`, await read(`assets/scenarios/${id}.toml`));
  return page;
}

test("a student adds copies, and chunks gain only with streams and pinned memory", async (t) => {
  const page = await openPage(t, { fragment: "v=1&blocks=128", reducedMotion: "reduce" });
  await unfold(page, "Copies and chunks");
  await toggle(page, "Copy data in and out");
  await expectStatus(page, /takes 1,200 µs.*never overlap/s);
  await retype(field(page, "Chunks"), "4");
  await expectStatus(page, /In 4 chunks.*1,200 µs/s);
  await retype(field(page, "Streams"), "4");
  await expectStatus(page, /takes 600 µs/);
  await toggle(page, "Pinned memory");
  await expectStatus(page, /takes 2,000 µs/);
  await page.evaluate(() => history.back());
  await expectStatus(page, /takes 600 µs/);
  await page.reload();
  await expectValue(page, "Streams", "4");
  await expectAccessible(page);
});

test("each bar says what it waited for, and the critical path can be shown", async (t) => {
  const page = await withExample(t, "copies-overlap", { colorScheme: "dark" });
  await button(page, "Earlier bar").click();
  await expectText(reading(page), /to the host in stream 4.*a stream does its work in order/s);
  await toggle(page, "Show the critical path");
  await expectText(reading(page), /5 copies.*and 1 kernel/s);
  await expectAccessible(page);
});

test("the four ways are compared, and each can be watched", async (t) => {
  const page = await withExample(t, "partitions-green");
  await button(page, "Four ways").click();
  const ways = page.getByRole("group", { name: "Four ways of sharing" });
  await expectText(ways, /Green contexts\s+400 µs on 6 SMs\s+70 µs on 2 SMs.*has no MIG/s);
  await expectAccessible(page);
  await ways.getByRole("button", { name: "Time-slicing" }).click();
  await expectStatus(page, /take turns/);
});

test("a green context is rounded up, and a cluster that doesn't fit is refused", async (t) => {
  const page = await withExample(t, "partitions-rounding");
  await expectText(page.locator(".controls"), /asks for 20 gets 24 of the 132 SMs/);
  await retype(field(page, "SMs asked for"), "8");
  await retype(field(page, "Blocks per cluster"), "16");
  await page.getByText("cudaErrorInvalidClusterSize").waitFor();
  await choose(page, "Reserve SMs by", "MIG");
  await expectText(page.locator(".controls"), /A 3g instance has 60 of the 132 SMs/);
});

test("a program's calls and launches are on one timeline", async (t) => {
  const page = await openPage(t, { fragment: "tab=code", reducedMotion: "reduce" });
  await button(page, "Run").click();
  await button(page, "Whole program").click();
  await button(page, "Later bar").click();
  await expectText(reading(page), /The host spends .* on line \d+/);
  await expectAccessible(page);
});

test("a packed trace is ranked, and a launch opens in the playground", async (t) => {
  const page = await openPage(t, { fragment: "v=1&tab=hardware" });
  await openTrace(page, "<b>step.json.gz", await read("assets/traces/encoder.pt.trace.json.gz"));
  await expectStatus(page, /The profiler measured 76 launches/);
  assert.equal(await page.locator(".title").innerText(), "<b>step.json.gz");
  await page.locator(".ranking tbody button").nth(1).click();
  await expectText(inspector(page), /Launch 2 of 76.*192 blocks ÷ \(2 × 132 SMs\)/is);
  await expectAccessible(page);
  await button(page, "Open it in the playground").click();
  await expectValue(page, "SM count", "132");
  await page.evaluate(() => history.back());
  await expectStatus(page, /76 launches/);
});

test("a trace of an unknown GPU asks for one, and a damaged one says so", async (t) => {
  const page = await openPage(t, { fragment: "v=1&tab=hardware" });
  const table = String(await read("crates/formats/tests/fixtures/pastes/hard/nvprof-trace.txt"));
  await openTrace(page, "nvprof.txt", Buffer.from(table.replaceAll("Tesla T4", "Quadro X")));
  await page.getByText("Choose the GPU that it ran on").waitFor();
  await page.getByRole("combobox", { name: "GPU model" }).selectOption("v100");
  await eventually(async () => assert.ok(await page.locator(".ranking tbody tr").count()));
  await openTrace(page, "cut.json", Buffer.from('{"traceEvents": [{"cat": "ker'));
  await page.getByText(/cut.json can't be opened.*ends too early/).waitFor();
});
