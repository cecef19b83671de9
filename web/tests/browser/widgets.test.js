// Widgets on somebody else's page, served from a second origin.

import assert from "node:assert/strict";

import { browserTests, eventually, example, shows } from "../support/playground.js";
import { serve } from "../support/site.js";

const test = browserTests();
const layout = (name, attributes = "") => `<dxlens-layout ${attributes}><pre>cbuffer ${name} { half a; half b; };</pre></dxlens-layout>`;

/** Runs `body` with a docs page open, and hands it the names of the wasm files that have been fetched. */
async function onDocsPage(app, html, body, files = {}) {
  const script = html.includes("<script") ? "" : `<script type="module" src="${app.site.url}widgets.js"></script>`;
  const docs = await serve((name) => ({ "index.html": `<!doctype html><title>Docs</title>${script}${html}`, ...files })[name]);
  const fetched = [];
  app.page.on("request", (request) => fetched.push(...(request.url().match(/\w+(?=_bg.*\.wasm$)/) ?? [])));
  try {
    await app.page.goto(docs.url);
    await body(fetched);
  } finally {
    docs.close();
  }
}

test("twenty widgets load one small wasm, once, when first scrolled to", async (app) => {
  const widgets = Array.from({ length: 20 }, (_, index) => layout(`Buffer${index}`));
  await onDocsPage(app, `<div style="height:3000px"></div>${widgets.join("")}`, async (fetched) => {
    await app.page.evaluate(() => customElements.whenDefined("dxlens-layout").then(() => new Promise(requestAnimationFrame)));
    assert.deepEqual(fetched, []);
    for (const [index, widget] of (await app.page.locator("dxlens-layout").all()).entries()) {
      await widget.scrollIntoViewIfNeeded();
      await shows(widget.locator(".view"), new RegExp(`Buffer${index} cbuffer of 16 bytes.* 4 4 b`));
    }
    assert.deepEqual(fetched, ["layout"]);
  });
});

test("attributes set flags, theme and editing, and the link carries the edit", async (app) => {
  await onDocsPage(app, layout("Small", 'flags="-enable-16bit-types" theme="dark" editable'), async () => {
    const widget = app.page.locator("dxlens-layout");
    await shows(widget.locator(".view"), / 2 2 b half/);
    assert.equal(await widget.evaluate((element) => getComputedStyle(element).backgroundColor), "rgb(22, 25, 31)");
    const [{ height }, link] = [await widget.boundingBox(), widget.getByRole("link")];
    const before = await link.getAttribute("href");
    await app.paste("cbuffer Grown { half rows[6]; };");
    await shows(widget.locator(".view"), /Grown cbuffer of 96 bytes/);
    assert.ok((await widget.boundingBox()).height > height);
    await eventually(async () => assert.notEqual(await link.getAttribute("href"), before));
    await shows((await app.secondTab(await link.getAttribute("href"))).pane("Layouts"), / 0 82 rows half\[6\]/);
  });
});

test("each kind of widget shows its source, from its text or from a file", async (app) => {
  const files = { "tile.dxo": await app.compiled("root-signature"), "fog.ll": example("padded-types.ll") };
  const html = `<dxlens-root-signature>CBV(b2), SRV(t0)</dxlens-root-signature>
    <dxlens-container src="tile.dxo"></dxlens-container>
    <dxlens-layout src="fog.ll" no-source></dxlens-layout>
    <dxlens-playground>cbuffer Whole { float a; };</dxlens-playground>
    <dxlens-layout src="absent.hlsl"></dxlens-layout>`;
  await onDocsPage(app, html, async () => {
    const expected = [/4 of 64 DWORDs/, /RTS0.*44 58 42 43/, /Fog cbuffer of 80 bytes/, /Whole cbuffer/, /absent\.hlsl answered with status 404/];
    for (const [index, pattern] of expected.entries()) {
      const widget = app.page.locator("body > *").nth(index);
      await widget.scrollIntoViewIfNeeded();
      await shows(widget.locator(".widget, .notice"), pattern);
    }
  }, files);
});

test("the Embed button's snippets work as they are", async (app) => {
  await app.visit("#example=shared-struct");
  await app.press("Embed");
  const snippets = await app.copy("Copy frame") + await app.copy("Copy widget");
  await onDocsPage(app, snippets, async () => {
    await shows(app.page.frameLocator("iframe").getByRole("tabpanel"), /emitter cbuffer of/);
    await shows(app.page.locator("dxlens-layout .view"), /emitter cbuffer of.*particles structured buffer/);
  });
});

test("the guide is made of live widgets, and reads as code without JavaScript", async (app) => {
  const guide = `${app.site.url}guide.html`;
  await app.page.goto(guide);
  const widgets = await app.page.locator("main > [editable]").all();
  for (const widget of widgets) {
    await widget.scrollIntoViewIfNeeded();
    await widget.locator(".card, .hex").first().waitFor();
  }
  await shows(app.page.locator(".problem summary"), /^error [^:]*glow[^:]*:\d+:\d+$/);

  const plain = await app.page.context().browser().newPage({ javaScriptEnabled: false });
  await plain.goto(guide);
  assert.equal(await plain.locator("pre:visible").count(), widgets.length);
  await plain.close();
});
