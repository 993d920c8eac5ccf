import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";

const DIST = new URL("../dist/", import.meta.url);
const MEDIA_TYPES = {
  ".json": "application/json",
  ".html": "text/html; charset=utf-8",
  ".wasm": "application/wasm",
};

/**
 * Serves dist/ on loopback, as a static host would.
 * @param {{port?: number, path?: string}} options Port 0 takes a free one; `path` ends in "/".
 * @returns {Promise<{url: string, close: () => void}>}
 */
export async function serveDist({ port = 0, path = "/" } = {}) {
  const server = createServer(async (request, response) => {
    const wanted = request.url.split("?")[0].replace(/\/$/, "/index.html");
    try {
      const name = (await readdir(DIST)).find((name) => path + name === wanted);
      if (!name) return response.writeHead(404).end("Not found");
      const body = await readFile(new URL(name, DIST));
      response
        .writeHead(200, { "content-type": MEDIA_TYPES[extname(name)] ?? "text/plain" })
        .end(body);
    } catch {
      response.writeHead(503).end("dist/ is missing or being rebuilt");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${path}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
