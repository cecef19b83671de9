// Serves the built site, and starts the browser. The tests and the benchmark share it.

import { accessSync, constants } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const dist = fileURLToPath(new URL("../../../dist", import.meta.url));

const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
const BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];

/** Serves `read(name)` under `prefix` on a free local port, to any origin. */
export async function serve(read, prefix = "/") {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(prefix.length) || "index.html";
    const body = pathname.startsWith(prefix) ? await read(name) : undefined;
    const headers = { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream", "access-control-allow-origin": "*" };
    response.writeHead(body === undefined ? 404 : 200, headers).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}${prefix}`, close };
}

/** Serves the site from a sub-path, as a static host may. */
export function serveSite() {
  return serve((name) => readFile(path.join(dist, name)).catch(() => undefined), "/tools/dxlens/");
}

function isProgram(file) {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function launch(args = []) {
  const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) => BROWSERS.map((name) => path.join(folder, name)));
  const executablePath = process.env.CHROME || onPath.find(isProgram);
  if (!executablePath) throw new Error("No browser was found. Set CHROME to the path of Chrome or Chromium.");
  return chromium.launch({ executablePath, args });
}
