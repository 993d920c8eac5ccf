// The playground's parts, as a student would name them.

import assert from "node:assert/strict";

import { eventually, expectText } from "./index.mjs";

export const field = (page, name) => page.getByRole("spinbutton", { name, exact: true });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const picture = (page, name) => page.getByRole("application", { name, exact: true });
export const inspector = (page) => page.getByRole("complementary", { name: "Explanation" });

export const expectStatus = (page, pattern) => expectText(page.getByRole("status"), pattern);
export const expectTime = (page, pattern) => expectText(page.locator(".readout"), pattern);

export const expectValue = (page, name, value) =>
  eventually(async () => assert.equal(await field(page, name).inputValue(), value));

export const expectFigures = (page, values) =>
  eventually(async () =>
    assert.deepEqual(await page.locator(".figure .value").allInnerTexts(), values),
  );

/** Opens a fold, unless the scenario has opened it already. */
export async function unfold(page, summary) {
  const heading = page.locator("summary", { hasText: summary });
  if (!(await heading.evaluate((heading) => heading.parentElement.open))) await heading.click();
}

export const choose = (page, name, label) =>
  page.getByRole("combobox", { name, exact: true }).selectOption({ label });

/** Empties a field with Backspace, and types the text key by key. */
export async function retype(input, text) {
  await input.press("End");
  for (let left = (await input.inputValue()).length; left > 0; left--)
    await input.press("Backspace");
  await input.pressSequentially(text);
}

/** Pauses a share of the way through the run. */
export async function seek(page, share) {
  const playhead = page.getByRole("slider", { name: "Playhead" });
  await playhead.fill(String(Math.round(share * Number(await playhead.getAttribute("max")))));
}

/** What a screen reader is told about a picture. */
export const description = (locator) =>
  locator.evaluate(
    (element) => document.getElementById(element.getAttribute("aria-describedby")).textContent,
  );

export const expectDescription = (locator, pattern) =>
  eventually(async () => assert.match(await description(locator), pattern));

export const pixels = (locator) =>
  locator
    .locator("canvas")
    .last()
    .evaluate((canvas) => canvas.toDataURL());

export const openFile = (page, name, text) =>
  page
    .getByLabel("Open", { exact: true })
    .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
