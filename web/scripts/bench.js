// Times the release build in Chromium. Usage: npm run bench -- FOLDER
//
// The folder holds medium.ll and large.ll (listings), large.hlsl, and huge.dxo. A row whose input is absent is left out.

import { existsSync } from "node:fs";
import path from "node:path";

import { Playground } from "../tests/support/playground.js";
import { launch, serveSite } from "../tests/support/site.js";

const folder = path.resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? ".");
const [browser, site] = await Promise.all([launch(["--js-flags=--expose-gc", "--enable-precise-memory-info"]), serveSite()]);

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
const report = (measure, result, goal) => console.log(`| ${measure} | ${result} | ${goal} |`);
const milliseconds = (time) => `${time.toFixed(1)} ms`;

/** Runs in the page before its own scripts. */
function instrument() {
  const probe = (window.probe = { edits: [] });
  /** Settles once the frame that shows the page's present state has been painted. */
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => scheduler.postTask(resolve, { priority: "user-blocking" })));
  probe.whenShown = async (isShown) => {
    while (!isShown()) await new Promise((resolve) => new MutationObserver(resolve).observe(document, { childList: true, subtree: true, characterData: true }));
    await painted();
    return performance.now();
  };
  probe.loaded = probe.whenShown(() => document.querySelector(".picture") && document.querySelector(".bytes"));

  // The editor's debounce is its only timer whose callback reaches the wasm; the work is started at the head of a
  // frame, so that no wait for the display is counted, and ends when that frame is painted.
  const schedule = window.setTimeout;
  window.setTimeout = (callback, delay, ...rest) => {
    if (!probe.typing || !/"edit"/.test(callback)) return schedule(callback, delay, ...rest);
    const measured = () => {
      const start = performance.now();
      callback();
      scheduler.postTask(() => probe.edited(performance.now() - start), { priority: "user-blocking" });
    };
    return schedule(() => requestAnimationFrame(measured), delay);
  };
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...parameters) => {
    const result = await instantiate(...parameters);
    probe.memory = result.instance.exports.memory;
    return result;
  };
}

async function withPlayground(body) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(instrument);
  const result = await body(await new Playground(page, site).visit());
  await page.close();
  return result;
}

async function openInput(app, name) {
  await app.open(path.join(folder, name));
  await app.page.getByRole("button", { name }).waitFor();
}

/** Types and deletes a space at the start of the text, and gives the time of each edit. */
async function edit({ page, editor }, count) {
  await editor.press("ControlOrMeta+Home");
  await page.waitForTimeout(500);
  const times = [];
  for (let index = 0; index < count; index++) {
    await page.evaluate(() => void (window.probe.typing = new Promise((resolve) => (window.probe.edited = resolve))));
    await page.keyboard.press(index % 2 ? "Backspace" : "Space");
    times.push(await page.evaluate(() => window.probe.typing));
  }
  return times;
}

async function timeEdits(name, goal) {
  await withPlayground(async (app) => {
    if (name) await openInput(app, name);
    const times = (await edit(app, 70)).slice(10);
    const result = `${milliseconds(percentile(times, 0.95))} (median ${milliseconds(percentile(times, 0.5))})`;
    report(`An edit to repainted panes, ${name ?? "the first example"}, 95th percentile`, result, goal);
  });
}

async function timeHugeContainer(app) {
  await app.page.evaluate(() => {
    const read = Blob.prototype.slice;
    Blob.prototype.slice = function (...range) {
      window.probe.opening ??= performance.now();
      return read.apply(this, range);
    };
    window.probe.opened = window.probe.whenShown(() => document.querySelector(".parts")?.textContent.includes("DXIL"));
    window.probe.settled = window.probe.whenShown(() => document.querySelector(".cm-content")?.textContent.includes("signature:"));
  });
  await openInput(app, "huge.dxo");
  const since = (event) => app.page.evaluate(async (name) => (await window.probe[name]) - window.probe.opening, event);
  report("Opening huge.dxo to first paint", milliseconds(await since("opened")), "300 ms");
  report("The same until its listing, YAML and verdict show", milliseconds(await since("settled")), "");
  await app.show("Listing");
  for (const title of ["Container", "Listing"]) {
    const rate = await app.pane(title).getByRole("group").evaluate(async (rows) => {
      const [frames, start] = [180, await new Promise(requestAnimationFrame)];
      for (let frame = 0; frame < frames; frame++) {
        rows.scrollTop += 120;
        await new Promise(requestAnimationFrame);
      }
      return (1000 * frames) / (performance.now() - start);
    });
    report(`Scrolling its ${title} pane`, `${rate.toFixed(0)} frames a second`, "60");
  }
}

async function measureMemory(app) {
  const used = () => app.page.evaluate(() => (window.gc(), [window.probe.memory.buffer.byteLength, performance.memory.usedJSHeapSize]));
  await edit(app, 200);
  const before = await used();
  await edit(app, 1000);
  const [wasm, script] = (await used()).map((bytes, index) => ((bytes - before[index]) / 1024).toFixed(0));
  report("Growth over a thousand edits", `${wasm} KiB of wasm memory, ${script} KiB of JavaScript heap`, "none");
}

const has = (name) => existsSync(path.join(folder, name));
console.log("| Measure | Result | Goal |\n|---|---|---|");
const loads = [];
for (let run = 0; run < 5; run++) loads.push(await withPlayground((app) => app.page.evaluate(() => window.probe.loaded)));
report("Cold load to first result, median of 5", milliseconds(percentile(loads, 0.5)), "300 ms");
await timeEdits(undefined, "16 ms");
for (const [name, goal] of [["large.hlsl", "16 ms"], ["medium.ll", "16 ms"], ["large.ll", "50 ms"]]) if (has(name)) await timeEdits(name, goal);
if (has("huge.dxo")) await withPlayground(timeHugeContainer);
await withPlayground(measureMemory);
await browser.close();
site.close();
