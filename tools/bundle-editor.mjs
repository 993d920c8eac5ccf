// A Trunk hook. It puts the editor into the page as text, which costs the first screen no time:
// the page runs it when the Code tab first opens.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const { outputFiles } = buildSync({
  entryPoints: [fileURLToPath(new URL("../editor/index.js", import.meta.url))],
  bundle: true,
  minify: true,
  target: ["safari16.4", "chrome111", "firefox121"],
  banner: {
    js: "/*! CodeMirror 6. Copyright (C) Marijn Haverbeke and others. MIT licence: https://codemirror.net/ */",
  },
  write: false,
});
const script = outputFiles[0].text;
if (/<\/(script|body|head)|<!--/i.test(script)) {
  throw new Error("The editor holds text that would end an element.");
}

const page = join(process.env.TRUNK_STAGING_DIR, "index.html");
const element = `<script type="text/plain" id="editor-script">${script}</script>\n`;
writeFileSync(
  page,
  readFileSync(page, "utf8").replace(/(?=<\/body>)/, () => element),
);
