// Panes, themes, small screens, accessibility, and text that looks like markup.

import assert from "node:assert/strict";

import axe from "axe-core";

import { browserTests, eventually, shows } from "../support/playground.js";

const test = browserTests();
const PANES = ["Parts", "Root signature", "Diff", "Listing", "Clang IR", "Host structs", "Bindings", "Signatures", "Container", "YAML", "Layouts"];

async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

test("panes resize, swap, move and maximise", async (app) => {
  await app.visit();
  const box = (title) => app.pane(title).boundingBox();
  const [hex, layouts] = [await box("Container"), await box("Layouts")];
  await app.page.mouse.move(layouts.x - 1, 400);
  await app.page.mouse.down();
  await app.page.mouse.move(layouts.x - 101, 400, { steps: 3 });
  await app.page.mouse.up();
  await eventually(async () => assert.ok((await box("Layouts")).width > layouts.width + 80));
  await app.page.getByRole("separator", { name: "Height of the upper pane" }).press("ArrowDown");
  await eventually(async () => assert.ok((await box("Container")).height > hex.height));

  await app.press("Swap Layouts with Container");
  await eventually(async () => assert.equal((await box("Layouts")).x, hex.x));
  await app.page.getByRole("tab", { name: "Bindings" }).dragTo(app.pane("YAML"));
  await shows(app.page.getByRole("tabpanel"), /Light cbuffer.*3 resources/);

  await app.press("Maximise Layouts");
  await eventually(async () => assert.equal((await box("Layouts")).width, 1440));
  await app.press("Show all panes");
  await app.editor.waitFor();
});

test("tabs and rows work from the keyboard", async (app) => {
  await app.visit();
  await app.page.getByRole("tab", { name: "Layouts" }).press("ArrowRight");
  await app.pane("Bindings").getByRole("row", { name: /albedo/ }).press("Enter");
  await shows(app.editor.locator(".linked"), /^albedo$/);
  await app.pane("YAML").getByRole("group").press("ArrowDown");
  await shows(app.pane("YAML").locator(".linked"), /Size/);
});

test("the theme switches and is remembered", async (app) => {
  const background = () => app.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await app.visit();
  assert.equal(await background(), "rgb(255, 255, 255)");
  await app.press("Switch between light and dark");
  await app.page.reload();
  await app.editor.waitFor();
  assert.equal(await background(), "rgb(22, 25, 31)");
});

test("axe has no serious findings in either theme", async (app) => {
  for (const [colorScheme, examples] of [["light", ["packing", "unbound", "link"]], ["dark", ["packing", "shared-struct", "validation"]]]) {
    await app.page.emulateMedia({ colorScheme });
    for (const name of examples) {
      await app.visit(`#example=${name}`);
      await shows(app.page.locator(".files .tab"), new RegExp(name));
      if (name === "packing") await app.find("numDescriptors = 4");
      assert.deepEqual(await seriousFindings(app.page), [], `${name}, ${colorScheme}`);
    }
  }
  await app.press("Embed");
  await app.page.getByLabel("Frame snippet").waitFor();
  assert.deepEqual(await seriousFindings(app.page), []);
});

test("at 390 pixels every pane can be reached and nothing overflows", async (app) => {
  await app.page.setViewportSize({ width: 390, height: 800 });
  await app.visit();
  for (const title of PANES) {
    const { x, width } = await (await app.show(title)).boundingBox();
    assert.ok(x === 0 && width > 370 && width <= 390, title);
  }
  assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("markup in a name, comment or file name stays text", async (app) => {
  const markup = "<img src=x><b id=injected>";
  const source = `; </pre></textarea>${markup}
target triple = "dxil-unknown-shadermodel6.3-library"
%T = type <{ float }>
@"${markup}.cb" = global target("dx.CBuffer", %T) poison
@"${markup}" = external addrspace(2) global float
!hlsl.cbs = !{!0}
!0 = !{ptr @"${markup}.cb", ptr addrspace(2) @"${markup}"}`;
  const injected = () => app.page.locator("img:not(.cm-widgetBuffer), #injected").count();
  await app.visit();
  await app.open({ [`${markup}.ll`]: source });
  await shows(app.pane("Layouts"), /<img src=x><b id=injected> cbuffer/);
  for (const title of PANES) {
    await app.show(title);
    assert.equal(await injected(), 0, title);
  }
  assert.doesNotMatch((await app.download("SVG")).toString(), /<img|<b /);
  await app.press("Drafts");
  await shows(app.page.locator(".draft"), /<img src=x>/);
  assert.equal(await injected(), 0);
  await app.page.keyboard.press("Escape");
  await app.press("Embed");
  assert.doesNotMatch(await app.page.getByLabel("Widget snippet").inputValue(), /<img|<b /);
});
