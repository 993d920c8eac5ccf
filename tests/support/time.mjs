// Keeps a test from missing what the page shows only for a while.

/** @typedef {import("playwright-core").Page} Page */

/** Runs in the page: playback starts as usual, but gets no further than {@link playFor} lets it. */
export function holdPlayback() {
  const FRAME_MS = 100;
  const request = window.requestAnimationFrame;
  let nowMs = 0;
  window.playback = { untilMs: 0, frames: 0 };
  window.requestAnimationFrame = (callback) =>
    request(() => {
      // The first frame only tells the page what the time is.
      if (window.playback.frames++ > 0) nowMs = Math.min(nowMs + FRAME_MS, window.playback.untilMs);
      callback(nowMs);
    });
}

/** @type {(page: Page, ms: number) => Promise<unknown>} */
export const playFor = (page, ms) => page.evaluate((ms) => (window.playback.untilMs += ms), ms);

/**
 * Has the page use a control in the very moment that a progress bar appears.
 * @param {import("playwright-core").Locator} control
 * @param {string} bar The progress bar's name.
 * @param {string} [text] What to type. Without it, the control is clicked.
 */
export function interruptWith(control, bar, text) {
  return control.evaluate(
    (control, [bar, text]) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector(`progress[aria-label="${bar}"]`)) return;
        observer.disconnect();
        window.slices = 0;
        const count = (list) => (window.slices += list.getEntries().length);
        new PerformanceObserver(count).observe({ type: "measure" });
        if (text === undefined) return control.click();
        control.value = text;
        control.dispatchEvent(new Event("input", { bubbles: true }));
      });
      observer.observe(document.body, { subtree: true, childList: true });
    },
    [bar, text],
  );
}

/**
 * Counts the slices of long work since {@link interruptWith} struck, after time for many more.
 * @param {Page} page
 * @returns {Promise<number>}
 */
export async function slicesSinceInterruption(page) {
  await page.waitForFunction(() => "slices" in window);
  await page.waitForTimeout(400);
  return page.evaluate(() => window.slices);
}
