// The Code tab: writing a program, running it, and never losing it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import {
  download,
  EDITIONS,
  eventually,
  expectAccessible,
  expectText,
  openPage,
} from "./support/index.mjs";
import {
  button,
  choose,
  expectStatus,
  expectValue,
  field,
  openFile,
  picture,
  retype,
} from "./support/playground.mjs";

const MINE = 'int main() { printf("mine\\n"); }';

const fixture = (name) =>
  readFile(new URL(`../crates/formats/tests/fixtures/${name}`, import.meta.url), "utf8");
const open = (t, options) =>
  openPage(t, { fragment: "tab=code", reducedMotion: "reduce", ...options });
const program = (page) => page.getByRole("textbox", { name: "Program", exact: true });
const output = (page) => page.getByRole("log", { name: "Output" });
const marked = (page) => page.locator(".cm-line[data-mark]");
const run = (page) => button(page, "Run").click();

async function type(page, text) {
  await program(page).press("ControlOrMeta+a");
  await page.keyboard.type(text);
}

async function paste(page, text) {
  await program(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function pick(page, menu, item) {
  await page.locator(".menu > button", { hasText: menu }).click();
  await page.locator(".menu-items").getByRole("button", { name: item }).click();
}

const drop = (locator, files) =>
  locator.evaluate((target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files))
      dataTransfer.items.add(new File([text], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);

for (const edition of EDITIONS) {
  test(`the ${edition} edition starts the editor only when the tab opens, and runs`, async (t) => {
    const page = await open(t, { edition, fragment: "" });
    assert.equal(await page.evaluate(() => "blockwaveEditor" in window), false);
    await page.getByRole("link", { name: "Code", exact: true }).click();
    await run(page);
    await expectText(output(page), /^157 blocks of 256 threads\nnumbers\[12\] = 144\s*$/);
    await expectText(page.locator(".verdict"), /found no mistakes/);
    await picture(page, "Chip").waitFor();
    await picture(page, "Timeline").waitFor();
    const display = await page
      .locator(".cm-scroller")
      .evaluate((it) => getComputedStyle(it).display);
    assert.equal(display, "flex", "CodeMirror's own styles apply");
  });
}

test("a compile error leads to its place, and the keyboard alone mends it", async (t) => {
  const page = await open(t);
  await type(page, 'int main() {\nint count = 7;\nprintf("%d", ount);\n}');
  await page.keyboard.press("Control+Enter");
  await expectText(output(page), /Line 3\s*, column 16: .*ount/s);
  await expectText(marked(page), /printf/);
  await output(page).getByRole("button", { name: "Line 3" }).press("Enter");
  await page.keyboard.type("c");
  await eventually(async () => assert.equal(await marked(page).count(), 0));
  await page.keyboard.press("Control+Enter");
  await expectText(output(page), /^7$/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(".cm-content:focus").count(), 0);
});

for (const colorScheme of ["light", "dark"]) {
  test(`a mistake is told, marked and followed through edits (${colorScheme})`, async (t) => {
    const page = await open(t, { fragment: "tab=code&example=no_guard", colorScheme });
    await run(page);
    const mistakes = page.getByRole("list", { name: "Mistakes" });
    await expectText(mistakes, /Line 5\s*: out of bounds.*thread/is);
    await expectText(mistakes, /block/i);
    await expectAccessible(page);
    await program(page).press("ControlOrMeta+Home");
    await page.keyboard.type("// one\n// two\n");
    await expectText(marked(page), /a\[i\] = i/);
    await expectText(page.locator(".verdict"), /changes since this run/);
    await mistakes.getByRole("button", { name: "Line 5" }).click();
    await page.keyboard.type("  if (i < 1000)");
    await run(page);
    await expectText(page.locator(".verdict"), /found no mistakes\.$/);
  });
}

test("a lone kernel gets a main that can be edited", async (t) => {
  const page = await open(t);
  await paste(page, "__global__ void twice(float *a, int n) { a[threadIdx.x % n] += 0; }");
  await run(page);
  await expectText(program(page), /int main\(.*twice<<</s);
  await expectText(page.locator(".output"), /has added one/);
  await picture(page, "Chip").waitFor();
  await run(page);
  await eventually(async () =>
    assert.doesNotMatch(await page.locator(".output").innerText(), /added/),
  );
});

test("a program gets its arguments, input and files, and gives files back", async (t) => {
  const page = await open(t);
  await paste(
    page,
    `#include "n.h"
    int main(int argc, char **argv) {
      int typed, stored;
      scanf("%d", &typed);
      fscanf(fopen("in.txt", "r"), "%d", &stored);
      printf("%s %d %d %d", argv[1], typed, stored, N);
      FILE *out = fopen("out.txt", "w");
      fputs("written", out);
      fclose(out);
    }`,
  );
  await drop(program(page), { "in.txt": "22\r\n" });
  await page.getByRole("button", { name: /^Input and files.*1 file/ }).click();
  await page.getByRole("textbox", { name: "Standard input" }).pressSequentially("11");
  await page.getByRole("textbox", { name: "Name of a new file" }).pressSequentially("n.h\n");
  await button(page, "n.h").and(page.locator("[aria-pressed=true]")).waitFor();
  await type(page, "#define N 33");
  const args = page.getByRole("textbox", { name: "Arguments" });
  await args.pressSequentially('"a b\n');
  await expectText(output(page), /quote that is not closed/);
  await args.pressSequentially('"\n');
  await expectText(output(page), /^a b 11 22 33$/);
  const saved = await download(page.getByRole("button", { name: "Save out.txt" }));
  assert.equal(saved.buffer.toString(), "written");
});

test("a version 1 link runs, and the run follows the GPU's knobs", async (t) => {
  const page = await open(t, { fragment: (await fixture("program-link-v1.txt")).trim() });
  await run(page);
  await expectText(output(page), /two words: 42, byte 255, 20 SMs/);
  await retype(field(page, "MPS percentage"), "100");
  await expectText(output(page), / 80 SMs/);
  await retype(field(page, "SM count"), "12");
  await expectText(output(page), / 12 SMs/);
});

test("a deadlock says who waits for whom", async (t) => {
  const page = await open(t, { fragment: "tab=code&example=wait_for_last" });
  await run(page);
  await expectText(output(page), /block 0 finished/);
  await page.getByRole("combobox", { name: "GPU model" }).selectOption("9600-gt");
  await expectText(page.locator(".output"), /deadlock.*block/is);
  await page.getByRole("heading", { name: "Who waits for whom?" }).waitFor();
  await expectText(marked(page), /while/);
});

test("a large launch is sampled, says so, and can be run whole and stopped", async (t) => {
  const page = await open(t, { fragment: "tab=code&example=matmul" });
  await retype(page.getByRole("textbox", { name: "Arguments" }), "2048\n");
  await expectText(page.locator(".output"), /values can't be trusted/);
  await button(page, "Run all blocks").click();
  await page.getByRole("progressbar").waitFor();
  await program(page).press("ControlOrMeta+Home");
  await page.keyboard.type("// still typing\n");
  await expectText(program(page), /^\/\/ still typing/);
  await button(page, "Stop").click();
  await expectText(page.locator(".verdict"), /was stopped/);
});

test("endless output, endless recursion and deep nesting each come to a clear end", async (t) => {
  const page = await open(t);
  for (const [source, pattern] of [
    ['int main() { for (;;) puts("again"); }', /was stopped.*left out here/s],
    ["int f(int n) { return f(n + 1) + 1; } int main() { f(0); }", /crashed|stopped/],
    [`int main() { return ${"(".repeat(5000)}1${")".repeat(5000)}; }`, /Line 1\s*, column/],
    [`int main() ${"{".repeat(5000)}${"}".repeat(5000)}`, /Line 1\s*, column/],
  ]) {
    await openFile(page, "wild.cu", source);
    await expectText(page.locator(".output"), /Press Run/);
    await run(page);
    await expectText(page.locator(".output"), pattern);
  }
});

test("each key is saved, for a reload, a later visit and a link", async (t) => {
  const page = await open(t);
  await type(page, `${MINE} // and a comment that is long enough to leave the address behind`);
  await page.reload();
  await expectText(program(page), /mine.*behind$/);
  assert.equal(await button(page, "Undo").count(), 0);

  const later = await page.context().newPage();
  await later.goto(page.url().replace(/#.*/, "#tab=code"));
  await expectText(program(later), /mine.*behind$/);

  await button(page, "Share").click();
  const shared = await page.getByRole("dialog").getByRole("textbox").inputValue();
  for (const url of [shared, page.url()]) {
    await expectText(program(await openPage(t, { url })), /mine.*behind$/);
  }
});

test("an example, a link or a file never loses the student's program", async (t) => {
  const page = await open(t);
  await type(page, MINE);
  for (const [replace, pattern] of [
    [() => pick(page, "Examples", "Two scans"), /inclusive scans/],
    [() => page.evaluate(() => (location.hash = "tab=code&example=hello")), /Printing from/],
    [
      () => drop(program(page), { "b.cu": "\ufeff// dropped\r\nint main() {}" }),
      /^\/\/ dropped\nint/,
    ],
  ]) {
    await replace();
    await expectText(program(page), pattern);
    await button(page, "Undo").click();
    await expectText(program(page), /^int main\(\) \{ printf\("mine/);
  }
  await pick(page, "Examples", "Two scans");
  await page.evaluate(() => history.back());
  await expectText(program(page), /mine/);

  await pick(page, "Examples", "Two scans");
  await pick(page, "Examples", "A lost update");
  await page.reload();
  await pick(page, "Open", "square.cu, 1 line");
  await expectText(program(page), /mine/);
  await openFile(page, "empty.cu", "");
  await expectText(page.getByRole("alert"), /empty\.cu can't be opened/);
  await expectText(program(page), /mine/);
});

test("stored programs open from version 1, and a newer release's are left alone", async (t) => {
  const page = await open(t, { fragment: "" });
  const visit = async (stored) => {
    await page.evaluate((it) => (localStorage["blockwave.programs"] = it), stored);
    const other = await page.context().newPage();
    await other.goto(page.url().replace(/(#.*)?$/, "#tab=code"));
    return other;
  };
  await expectText(program(await visit(await fixture("programs-v1.json"))), /FACTOR/);
  const newer = await visit('{"version":2}');
  await type(newer, MINE);
  await expectText(newer.getByRole("alert"), /left untouched.*newer/s);
  assert.equal(await newer.evaluate(() => localStorage["blockwave.programs"]), '{"version":2}');
});

test("a launch goes to the playground, where the knobs turn, and Back returns", async (t) => {
  const page = await open(t, { fragment: "tab=code&example=transpose" });
  await run(page);
  const second = page.locator(".launch-list tbody th button").nth(1);
  await second.click();
  await button(page, "Open in the playground").click();
  await expectValue(page, "SM count", "132");
  const status = page.getByRole("status");
  for (const [name, value] of [
    ["SM count", "32"],
    ["Blocks per grid", "900"],
    ["Threads per block", "1024"],
    ["MPS percentage", "50"],
  ]) {
    const before = await status.innerText();
    await retype(field(page, name), value);
    await page.keyboard.press("Enter");
    await expectValue(page, name, value);
    await eventually(async () => assert.notEqual(await status.innerText(), before));
  }
  await expectStatus(page, /MPS allows 16 of the 32 SMs/);
  await page.evaluate(() => history.go(-5));
  await eventually(async () => assert.equal(await second.getAttribute("aria-pressed"), "true"));
});

test("the playground's kernel, or a file dropped on it, opens in the Code tab", async (t) => {
  const page = await open(t, { fragment: "sms=4&blocks=10&threads=64" });
  await button(page, "Edit and run it in the Code tab").click();
  await run(page);
  await expectText(output(page), /a\[0\] = 2/);
  await expectText(page.locator(".launch-list"), /kernel<<<10, 64>>>/);
  await expectValue(page, "SM count", "4");
  await page.evaluate(() => history.back());
  await drop(page.getByRole("status"), { "mine.cu": MINE });
  await expectText(program(page), /mine/);
});

test("on a phone, Run, the program and its output are in view together", async (t) => {
  const viewport = { width: 390, height: 844 };
  const page = await open(t, { viewport, hasTouch: true });
  await run(page);
  await expectText(output(page), /144/);
  const { y, height } = await output(page).boundingBox();
  assert.ok(y + height <= viewport.height, `the output ends at ${y + height}`);
  await choose(page, "GPU model", "Classroom GPU");
  assert.equal(await page.locator("html").evaluate((it) => it.scrollWidth - it.clientWidth), 0);
  await expectAccessible(page);
});
