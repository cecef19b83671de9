// Holds the release build to its budgets: what a browser really fetches, compressed with brotli.

import { readFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";

import { dist, launch, serve } from "../tests/support/site.js";

const widgetPage = (name, source) => `<script type="module" src="widgets.js"></script><dxlens-${name}>${source}</dxlens-${name}>`;
const LOADS = [
  { title: "The playground's first load", budget: 700, withheld: /_rest-|service-worker/ },
  { title: "With the rest of the core, which is fetched after the first result" },
  { title: "A read-only layout widget", budget: 200, page: widgetPage("layout", "cbuffer A { float a; };") },
  { title: "A read-only root signature widget", page: widgetPage("root-signature", "CBV(b0)") },
];

async function fetchedFiles(browser, html, withheld) {
  const files = new Map();
  const site = await serve((name) => {
    if (html && name === "index.html") return html;
    if (name !== "favicon.ico" && !withheld?.test(name)) files.set(name, readFileSync(path.join(dist, name)));
    return files.get(name);
  });
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.locator(".card").first().waitFor();
  // All three panes must fill from what was served.
  if (!html) await Promise.all([page.locator(".bytes").first().waitFor(), page.getByText("NumRootParameters").waitFor()]);
  await page.waitForLoadState("networkidle");
  await page.close();
  site.close();
  return files;
}

const browser = await launch();
for (const { title, budget, page, withheld } of LOADS) {
  const sizes = Array.from(await fetchedFiles(browser, page, withheld), ([name, bytes]) => [name, brotliCompressSync(bytes).length / 1000]);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  const verdict = budget === undefined ? "" : `, ${total > budget ? "OVER" : "within"} the budget of ${budget} KB`;
  console.log(`${title}: ${total.toFixed(0)} KB${verdict}`);
  for (const [name, size] of sizes.filter((entry) => entry[1] >= 5)) console.log(`  ${size.toFixed(0).padStart(5)} KB  ${name}`);
  if (total > budget) process.exitCode = 1;
}
await browser.close();
