// Saves a picture of the built one-file edition.

import { launchChromium, ONE_FILE_URL, waitForApp } from "../tests/support/chromium.mjs";

const SETTLE_MS = 1500;

const [path, fragment = "", size = "1440x900", colorScheme = "light"] = process.argv.slice(2);
const [width, height] = size.split("x").map(Number);

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width, height }, colorScheme });
page.on("console", (message) => console.log(message.text()));
page.on("pageerror", (error) => console.log(error));
await page.goto(`${ONE_FILE_URL}#${fragment.replace(/^#/, "")}`);
await waitForApp(page);
await page.waitForTimeout(SETTLE_MS);
await page.screenshot({ path, fullPage: Boolean(process.env.FULL_PAGE) });
await browser.close();
