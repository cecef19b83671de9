// Times the JavaScript API in Chromium: `bench.mjs time JOB FILE...` prints each file's best time in microseconds.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const [job, ...files] = process.argv.slice(3);
const browser = await chromium.launch({ executablePath: process.env.CHROME });
const page = await browser.newPage();

// An isolated page has a finer clock.
const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
await page.route("**/*", (route) => {
  const [, folder, name] = new URL(route.request().url()).pathname.split("/");
  if (folder === "input") return route.fulfill({ path: files[name] });
  if (folder === "web") return route.fulfill({ path: fileURLToPath(new URL(`../../target/npm/web/${name}`, import.meta.url)) });
  return route.fulfill({ contentType: "text/html", headers, body: "" });
});
await page.goto("http://localhost/");

for (const [index, file] of files.entries()) {
  const [best, ok] = await page.evaluate(async ([job, index]) => {
    const api = await import("/web/dxlens.js");
    await api.default();
    const input = new Uint8Array(await (await fetch(`/input/${index}`)).arrayBuffer());
    const unsigned = input.slice().fill(0, 4, 20);
    const once = {
      assemble: () => api.build(input, { flags: "-Vd" }).container,
      validate: () => api.build(input).signed,
      disasm: () => api.disassemble(input).text,
      rootsig: () => api.build(input, { flags: "-T rootsig_1_1 -E RS" }).signed,
      build: () => api.build(input).signed,
      yaml: () => api.yaml(input).text,
      diff: () => api.diff(input, unsigned).length,
      reflect: () => api.reflect(input).cbuffers.length,
      mirror: () => api.mirror(input, "cpp").text,
    }[job];
    // The engine optimises wasm only once it has run for a while.
    for (const start = performance.now(); performance.now() - start < 1000; ) once();
    let [best, ok] = [Infinity, true];
    for (let run = 0; run < 5; run++) {
      const start = performance.now();
      ok &&= Boolean(once());
      best = Math.min(best, performance.now() - start);
    }
    return [best * 1000, ok];
  }, [job, index]);
  console.log([file, readFileSync(file).length, best.toFixed(1), ok ? "ok" : "failed"].join("\t"));
}
await browser.close();
