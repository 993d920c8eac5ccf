import { serveDist } from "./static-server.mjs";

const USUAL_PORT = 8080;

const { url } = process.env.PORT
  ? await serveDist({ port: Number(process.env.PORT) })
  : await serveDist({ port: USUAL_PORT }).catch(() => serveDist());
console.log(`Blockwave is at ${url} (Ctrl-C stops it)`);
