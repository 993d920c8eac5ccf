// Prints the licences of the crates inside the tool and the page, for the release archive.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @param {...string} args */
const cargo = (...args) => execFileSync("cargo", args, { encoding: "utf8", maxBuffer: 1 << 26 });

const tree = ["tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"];
const linked =
  cargo(...tree, "--package=blockwave") +
  cargo(...tree, "--package=blockwave-page", "--target=wasm32-unknown-unknown");
const linkedNames = new Set(linked.split("\n").map((line) => line.split(" ", 2).join(" ")));

const { packages } = JSON.parse(cargo("metadata", "--locked", "--format-version=1"));
const cratesByText = new Map();
for (const { name, version, license, authors, source, manifest_path: manifest } of packages) {
  if (!source || !linkedNames.has(`${name} v${version}`)) continue;
  const folder = dirname(manifest);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), "utf8").trim());
  for (const text of texts.length ? texts : [`${license}. By ${authors.join(", ")}.`]) {
    cratesByText.set(text, [...(cratesByText.get(text) ?? []), `${name} ${version}`]);
  }
}
for (const [text, crates] of cratesByText) {
  console.log(`${"=".repeat(80)}\n${crates.join(", ")}\n\n${text}\n`);
}
