// Starts the app in either edition. bundle.mjs appends this to wasm-bindgen's module.
/* global __wbg_init */
{
  const wasmElement = document.getElementById("wasm");
  const wasmUrl = wasmElement.dataset.url;
  const untouchedPage = document.documentElement.cloneNode(true);

  /** @returns {Promise<string>} The one-file edition's HTML, to hand out with a pack inside. */
  window.blockwaveSource = async () =>
    wasmUrl
      ? (await download("./blockwave.html")).text()
      : `<!doctype html>\n${untouchedPage.outerHTML}`;

  /** @param {string} url */
  const download = async (url) => {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url} could not be loaded (${response.status}).`);
    return response;
  };

  /** @returns {Response} The wasm, from the base 85 that bundle.mjs wrote. */
  const unpack = () => {
    const text = wasmElement.textContent;
    const words = new DataView(new ArrayBuffer((text.length / 5) * 4));
    for (let offset = 0, place = 0; offset < words.byteLength; offset += 4) {
      let word = 0;
      for (const end = place + 5; place < end; place++) {
        const code = text.charCodeAt(place);
        word = word * 85 + code - (code < 60 ? 40 : 41);
      }
      words.setUint32(offset, word);
    }
    const gzipped = words.buffer.slice(0, Number(wasmElement.dataset.bytes));
    return new Response(new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip")));
  };

  /** @param {unknown} error */
  const explainFailure = (error) => {
    const advice =
      wasmUrl && location.protocol === "file:"
        ? "This edition needs a web server. From a disk, open blockwave.html instead."
        : "It needs Safari 16.4, Chrome 111, Firefox 121 or later, with WebAssembly switched on, and all of its files.";
    const message = document.createElement("p");
    message.setAttribute("role", "alert");
    message.textContent = `Blockwave could not start. ${advice} The browser said: ${error}`;
    document.getElementById("app").replaceChildren(message);
  };

  const start = async () => {
    // As bytes, since course servers often give .wasm files the wrong media type.
    const response = wasmUrl ? await download(wasmUrl) : unpack();
    await __wbg_init({ module_or_path: await response.arrayBuffer() });
  };

  // A frame that is sandboxed without allow-same-origin can't fetch the site's own files.
  if (wasmUrl && window.origin === "null" && location.protocol !== "file:") {
    location.replace(`./blockwave.html${location.hash}`);
  } else {
    start().catch(explainFailure);
  }
}
