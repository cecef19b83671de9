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

test("the source may be any kind of text, in a code block as docs tools mark it up", async (app) => {
  const block = '<div><pre><div class="buttons">Copy</div><code><span class="linenos">1</span>cbuffer Marked // a<br>{ <span>float</span> a; };</code></pre></div>';
  const html = `<dxlens-layout>${block}</dxlens-layout>
    <dxlens-layout><pre>${example("padded-types.ll").toString().replaceAll("<", "&lt;")}</pre></dxlens-layout>
    <dxlens-layout><pre>StructuredBuffer<float4> lost;</pre></dxlens-layout>`;
  await onDocsPage(app, html, async () => {
    for (const [index, pattern] of [/^Marked cbuffer of 16/, /Fog cbuffer of 80/, /the tag <float4>.*&lt;/].entries()) {
      const widget = app.page.locator("dxlens-layout").nth(index);
      await widget.scrollIntoViewIfNeeded();
      await shows(widget.locator(".view, .notice").first(), pattern);
    }
  });
});

test("an edit is hidden from the page's shortcuts, and survives a move but not new flags", async (app) => {
  await onDocsPage(app, `${layout("Small", "editable")}<p></p>`, async () => {
    const widget = app.page.locator("dxlens-layout");
    await app.paste("cbuffer Kept { half a; };");
    await app.page.evaluate(() => addEventListener("keydown", () => (document.title = "Turned the page")));
    await widget.locator(".cm-content").press("ArrowLeft");
    assert.equal(await app.page.title(), "Docs");
    await widget.evaluate((element) => document.body.append(element));
    await shows(widget.locator(".view"), /Kept cbuffer/);
    await widget.evaluate((element) => ["-Zpr", "-enable-16bit-types"].forEach((flags) => element.setAttribute("flags", flags)));
    await shows(widget.locator(".view"), /Small cbuffer.* 2 2 b half/);
  });
});

test("a crash keeps the text of the widget that was being edited, and leaves the others", async (app) => {
  await onDocsPage(app, layout("Edited", "editable") + layout("Other"), async () => {
    await app.paste("cbuffer Precious { half a; };");
    await shows(app.page.locator(".view").last(), /Other cbuffer/);
    await app.page.locator(".cm-content").focus();
    await app.page.evaluate(() => dispatchEvent(new CustomEvent("dxlens-panic", { detail: "out of luck" })));
    assert.equal(await app.page.getByLabel("Your text").inputValue(), "cbuffer Precious { half a; };");
    await shows(app.page.locator(".view"), /Other cbuffer/);
  });
});

test("widgets run under the content security policy that the docs give", async (app) => {
  const { origin } = new URL(app.site.url);
  const policy = `default-src 'none'; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}; style-src 'unsafe-inline'; img-src data:`;
  const refused = [];
  app.page.on("console", (message) => message.text().includes("Content Security Policy") && refused.push(message.text()));
  const html = `<meta http-equiv="Content-Security-Policy" content="${policy}"><dxlens-playground>cbuffer Strict { float a; };</dxlens-playground>`;
  await onDocsPage(app, html, async () => {
    await shows(app.page.locator(".widget"), /Strict cbuffer/);
    assert.deepEqual(refused, []);
  });
});

test("the playground widget shows all its panes in a narrow column", async (app) => {
  const html = [750, 360].map((width) => `<dxlens-playground style="width:${width}px">cbuffer Slim { float a; };</dxlens-playground>`);
  await onDocsPage(app, html.join(""), async () => {
    for (const widget of await app.page.locator("dxlens-playground").all()) {
      await widget.scrollIntoViewIfNeeded();
      await shows(widget.locator(".widget"), /Slim cbuffer/);
      assert.equal(await widget.locator(".workspace").evaluate((panes) => panes.scrollHeight - panes.clientHeight), 0);
    }
  });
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
