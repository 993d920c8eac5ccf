// Runs CUDA programs in the Code tab, and compares them with the command-line tool.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** @typedef {import("playwright-core").Page} Page */

const REPEATS = 9;
const HEAVY_REPEATS = 3;
const SETTLE_MS = 300;
const TARGET_MS = 200;
const TARGET_TIMES_NATIVE = 2.5;
const HEAVY_RUNS = [
  ["matmul", "256"],
  ["reduce", "1000000"],
];

const path = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** 200 lines: twelve kernels, each launched on 4,096 elements and checked on the host. */
function longProgram() {
  const each = (text) => Array.from({ length: 12 }, (_, index) => text(index)).join("");
  return `#include <algorithm>
#include <cmath>
#include <iostream>
#include <vector>

${each(
  (index) => `__global__ void smooth${index}(const float *in, float *out, int n) {
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0.0f;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 4; k++) sum += tile[(threadIdx.x + k) % 256];
  if (i < n) out[i] = sqrtf(sum + ${index});
}

`,
)}template <typename T> struct Buffer {
  T *data;
  Buffer(int n) { cudaMalloc(&data, n * sizeof(T)); }
  ~Buffer() { cudaFree(data); }
};

int main() {
  const int n = 4096;
  const size_t bytes = n * sizeof(float);
  std::vector<float> values(n);
  for (int i = 0; i < n; i++) values[i] = rand() % 100;
  Buffer<float> in(n), out(n);
  float most = 0;

${each(
  (index) => `  cudaMemcpy(in.data, values.data(), bytes, cudaMemcpyHostToDevice);
  smooth${index}<<<n / 256, 256>>>(in.data, out.data, n);
  cudaMemcpy(values.data(), out.data, bytes, cudaMemcpyDeviceToHost);
  for (float value : values) most = std::max(most, value);

`,
)}  std::cout << "The largest value is " << most << std::endl;
}`;
}

/**
 * Runs in the page: from the press of Run until the finished run is painted.
 * @returns {Promise<{outputMs: number, executeMs: number, verdict: string}>}
 */
async function timeRun() {
  let executeMs = 0;
  const add = (slices) =>
    slices.forEach((slice) => (executeMs += slice.name === "execute" ? slice.duration : 0));
  const slices = new PerformanceObserver((list) => add(list.getEntries()));
  slices.observe({ type: "measure" });
  const start = performance.now();
  document.querySelector(".code-bar .primary").click();
  do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  while (!document.querySelector(".verdict"));
  const outputMs = performance.now() - start;
  add(slices.takeRecords());
  slices.disconnect();
  return { outputMs, executeMs, verdict: document.querySelector(".verdict").textContent };
}

/** @param {Page} page */
async function run(page) {
  await page.waitForTimeout(SETTLE_MS);
  const result = await page.evaluate(timeRun);
  if (!result.verdict.includes("no mistakes")) throw new Error(`The run said: ${result.verdict}`);
  return result;
}

function nativeMs(example, args) {
  const start = performance.now();
  const command = ["exec", path(`assets/programs/${example}.cu`), "--all", "--json", "--", args];
  execFileSync(path("target/release/blockwave"), command);
  return performance.now() - start;
}

/** @param {(fragment: string, motion: string, measure: (page: Page) => Promise) => Promise} withPage */
export async function measurePrograms(withPage) {
  const source = longProgram();
  const [firstMs, secondMs] = [[], []];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    await withPage("tab=code", "reduce", async (page) => {
      await page.locator(".cm-content").press("ControlOrMeta+a");
      await page.keyboard.insertText(source);
      firstMs.push((await run(page)).outputMs);
      secondMs.push((await run(page)).outputMs);
    });
  }
  const [first, second] = [firstMs, secondMs].map((times) => median(times).toFixed(0));
  console.log(
    `A program of ${source.split("\n").length} lines, from Run to output: median ${first} ms in a ` +
      `new page, and ${second} ms the second time (target ${TARGET_MS} ms)`,
  );

  for (const [example, args] of HEAVY_RUNS) {
    const [wasm, native] = [[], []];
    await withPage(`tab=code&example=${example}`, "reduce", async (page) => {
      await page.getByRole("textbox", { name: "Arguments" }).fill(args);
      for (let repeat = 0; repeat < HEAVY_REPEATS; repeat++) {
        wasm.push((await run(page)).executeMs);
        native.push(nativeMs(example, args));
      }
    });
    console.log(
      `${example}.cu ${args}: ${median(wasm).toFixed(0)} ms in wasm, ` +
        `${(median(wasm) / median(native)).toFixed(2)} times native (target ${TARGET_TIMES_NATIVE}); ` +
        `${wasm[0].toFixed(0)} ms the first time`,
    );
  }
}
