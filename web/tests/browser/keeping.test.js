// Nothing that the user typed is lost: links, drafts, crashes and going offline.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { deflateRawSync } from "node:zlib";

import { browserTests, eventually, example, fixture, Playground, shows } from "../support/playground.js";
import { serveSite } from "../support/site.js";

const test = browserTests();
const buffer = (name) => `cbuffer ${name} { float4 value; };`;

async function typeDraft(app, name) {
  await app.paste(buffer(name));
  await shows(app.pane("Layouts"), new RegExp(`${name} cbuffer`));
}

async function drafts(app, pattern) {
  await app.press("Drafts");
  await shows(app.page.locator(".draft"), pattern);
}

test("the draft is the editor's text after edits anywhere in it", async (app) => {
  const { keyboard } = app.page;
  const texts = ["é", "𝄞", "漢\n", "x", "\n\n"];
  const keys = ["ArrowUp", "ArrowDown", "ArrowLeft", "End", "Shift+ArrowUp", "Backspace", "Delete", "Alt+ArrowDown", "ControlOrMeta+z", "ControlOrMeta+Home"];
  let seed = 7;
  const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  await app.visit();
  await app.open({ "a.hlsl": "// 𝄞 one\r\n// twö\r\n// three 𝄞", "b.hlsl": "// other é\n// file" });
  for (let round = 0; round < 12; round++) {
    if (round % 4 === 3) await app.press(round === 7 ? "a.hlsl" : "b.hlsl");
    await app.editor.focus();
    for (let step = 0; step < 6; step++) {
      await keyboard.press(pick(keys));
      await keyboard.insertText(pick(texts));
      await keyboard.press(pick(keys));
    }
    await app.editor.blur();
  }
  const bothTexts = async () => {
    const found = [];
    for (const name of ["a.hlsl", "b.hlsl"]) {
      await app.press(name);
      await app.editor.press("ControlOrMeta+a");
      await keyboard.press("ControlOrMeta+c");
      found.push(await app.page.evaluate(() => navigator.clipboard.readText()));
    }
    return found;
  };
  const typed = await bothTexts();
  assert.notEqual(typed[0], typed[1]);
  await app.page.reload();
  assert.deepEqual(await bothTexts(), typed);
});

test("a link holds the files, flags and view", async (app) => {
  const bytes = await app.compiled("root-signature");
  await app.open({ "a.hlsl": '#include "b.h"\nRWBuffer<float> data : register(REGISTER, SPACE); // é', "b.h": "#define SPACE space7", "c.dxo": bytes });
  await app.page.getByLabel("DXC flags").fill("-D REGISTER=u5");
  await app.show("Bindings");
  const other = await app.secondTab(await app.link());
  await shows(other.pane("Bindings"), /data .* u5 7/);
  await other.press("c.dxo");
  await shows(other.problems, /Valid and signed/);
  assert.deepEqual(await other.download("Download", other.page.getByRole("banner")), bytes);
});

test("a stored link of format 1 still opens", async (app) => {
  await app.visit(`#${fixture("format-1.dxlens").trim()}`);
  await shows(app.page.locator(".files .tab"), /^sizes\.h main\.hlsl empty\.dxo$/);
  await shows(app.pane("Layouts"), /Scene cbuffer of 96 bytes/);
  await shows(app.pane("Host structs"), /pub struct Scene/);
});

test("a link that is too long offers a file, which opens again", async (app) => {
  const noise = Array.from({ length: 400 }, (_, line) => `// ${createHash("sha256").update(String(line)).digest("hex")}`);
  await app.visit();
  await app.paste([buffer("Long"), ...noise].join("\n"));
  await app.press("Share");
  await shows(app.page.getByRole("dialog"), /too long to be reliable/);
  const file = await app.download("Download as a file");
  await app.visit("#example=arrays");
  await app.open({ "long.dxlens": file });
  await shows(app.pane("Layouts"), /Long cbuffer/);
});

test("a cut, newer or endless link is refused by name, and the page still works", async (app) => {
  const endless = deflateRawSync(Buffer.alloc(300 * 2 ** 20, 32)).toString("base64url");
  const refusals = [[fixture("format-1.dxlens").slice(0, 60), /damaged/], ["v2.abc", /newer format/], [`v1.${endless}`, /limit of 64 MiB/]];
  for (const [fragment, message] of refusals) {
    const tab = await app.secondTab(`#${fragment}`);
    await shows(tab.page.getByRole("alert"), message);
    await shows(tab.pane("Layouts"), /Light cbuffer/);
  }
});

test("a draft survives a reload, an example, a link and a file", async (app) => {
  await app.visit();
  await typeDraft(app, "Earlier");
  await app.paste(buffer("Mine"));
  await app.page.reload();
  await shows(app.pane("Layouts"), /Mine cbuffer/);
  await app.visit("#example=arrays");
  await typeDraft(app, "FromExample");
  await app.visit(`#${fixture("format-1.dxlens").trim()}`);
  await shows(app.pane("Layouts"), /Scene cbuffer/);
  await typeDraft(app, "FromLink");
  await app.page.reload();
  await shows(app.pane("Layouts"), /FromLink cbuffer/);
  await app.open({ "other.hlsl": buffer("FromFile") });
  await drafts(app, /FromFile .*FromLink .*FromExample .*Mine/);
  await app.page.locator(".draft .entry", { hasText: "Mine" }).click();
  await shows(app.pane("Layouts"), /Mine cbuffer/);
});

test("two tabs never write over each other", async (app) => {
  await app.visit();
  await typeDraft(app, "First");
  const other = await app.secondTab();
  await shows(other.pane("Layouts"), /First cbuffer/);
  await typeDraft(other, "Second");
  await app.page.reload();
  await shows(app.pane("Layouts"), /First cbuffer/);
  await drafts(app, /Second .*First/);
  await app.page.locator(".draft", { hasText: "Second" }).getByRole("button", { name: /^Delete/ }).click();
  await shows(app.page.locator(".draft"), /^(?!.*Second).*First/);
});

test("a stored draft of format 1 still opens", async (app) => {
  await app.visit();
  await app.page.evaluate(async ({ summary, project }) => {
    const database = await new Promise((resolve) => (indexedDB.open("dxlens").onsuccess = (event) => resolve(event.target.result)));
    const transaction = database.transaction(["summaries", "projects"], "readwrite");
    transaction.objectStore("summaries").put(summary, summary.id);
    transaction.objectStore("projects").put(project, summary.id);
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, JSON.parse(fixture("draft-1.json")));
  await app.page.reload();
  await shows(app.pane("Layouts"), /Stored cbuffer of 32 bytes/);
});

test("a crash keeps the text, and a reload does not run it again", async (app, errors) => {
  await app.visit();
  // Stands in for a trap: the wasm dies while it draws this one name.
  await app.page.evaluate(() => {
    const create = document.createTextNode;
    document.createTextNode = (text) => {
      if (text === "Fatal") throw new WebAssembly.RuntimeError("unreachable");
      return create.call(document, text);
    };
  });
  await app.paste(`${buffer("Fine")}\n${buffer("Fatal")}`);
  await shows(app.page.getByRole("alert"), /dxlens stopped on this input/);
  assert.match(await app.page.getByLabel("Your text").inputValue(), /cbuffer Fatal/);
  await app.press("Reload");
  await shows(app.editor, /cbuffer Fatal/);
  await shows(app.pane("Layouts"), /^Paused/);
  await app.press("Try again");
  await shows(app.pane("Layouts"), /Fatal cbuffer/);
  assert.ok(errors.splice(0).includes("unreachable"));
});

test("IR that is pasted before the rest of the core has arrived still works", async (app) => {
  await app.page.route(/_rest-/, (route) => route.request().resourceType() === "xhr" && route.continue());
  await app.visit();
  await app.paste(example("lowering.ll"));
  await shows(app.problems, /Valid and signed/);
});

test("the page works offline after the first visit", async ({ page }) => {
  const site = await serveSite();
  const app = new Playground(page, site);
  try {
    await app.visit();
    await eventually(async () => assert.ok(await page.evaluate(() => navigator.serviceWorker.controller !== null)));
  } finally {
    site.close();
  }
  await page.reload();
  await typeDraft(app, "Offline");
  await app.paste(example("lowering.ll"));
  await shows(app.problems, /Valid and signed/);
});
