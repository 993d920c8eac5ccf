// Prints the licences of the crates and npm packages inside the tool and the page, for the release.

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

const namesByText = new Map();

/** @param {string} name @param {string} folder @param {string} fallback For one without a file. */
function note(name, folder, fallback) {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), "utf8").trim());
  for (const text of texts.length ? texts : [fallback]) {
    namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
  }
}

const { packages } = JSON.parse(cargo("metadata", "--locked", "--format-version=1"));
for (const { name, version, license, authors, source, manifest_path: manifest } of packages) {
  if (!source || !linkedNames.has(`${name} v${version}`)) continue;
  note(`${name} ${version}`, dirname(manifest), `${license}. By ${authors.join(", ")}.`);
}

const locked = JSON.parse(readFileSync("package-lock.json", "utf8")).packages;
for (const [folder, { version, license, dev }] of Object.entries(locked)) {
  if (folder && !dev) note(`${folder.replace("node_modules/", "")} ${version}`, folder, license);
}

for (const [text, names] of namesByText) {
  console.log(`${"=".repeat(80)}\n${names.join(", ")}\n\n${text}\n`);
}
