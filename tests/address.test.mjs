// The state's own rules have native tests in crates/state. These check its ties to the browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, expectText, openPage } from "./support/index.mjs";
import { button, expectStatus, expectValue, field } from "./support/playground.mjs";

const expectFragment = (page, fragment) =>
  eventually(async () => assert.equal(await page.evaluate(() => location.hash), fragment));

test("an unknown tab gets a message, and unknown keys outlast an edit", async (t) => {
  const page = await openPage(t, { fragment: "tab=sweep&utm_source=mail" });
  await expectText(page.getByRole("alert"), /no tab called “sweep”/);
  await button(page, "Dismiss").click();
  await expectFragment(page, "#v=1&utm_source=mail");
  await field(page, "SM count").fill("4");
  await expectFragment(page, "#v=1&sms=4&blocks=72&threads=256&us=100&utm_source=mail");
});

test("what is tried in a lesson stays out of the address, and out of the playground", async (t) => {
  const fragment = "v=1&sms=4&blocks=72&threads=256&us=100&lesson=waves&tab=lessons";
  const page = await openPage(t, { fragment });
  await field(page, "SM count").fill("3");
  await page.getByRole("button", { name: "Put it back" }).waitFor();
  await expectFragment(page, `#${fragment}`);
  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await expectValue(page, "SM count", "4");
  await expectStatus(page, /500 µs/);
});
