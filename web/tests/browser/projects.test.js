// Whole HLSL files: includes, flags, entry points, bindings and signatures.

import assert from "node:assert/strict";

import { browserTests, eventually, example, inTemporaryFolder, shows } from "../support/playground.js";

const test = browserTests();
const MAIN = '#include "../shared/fog.hlsli"\ncbuffer Sky { float2 sun; Fog fog; float after; };';
const HEADER = "struct Fog { float4 tint; float depth; };";

test("a missing include leaves what depends on it unknown, until the file is added", async (app) => {
  await app.visit();
  await app.paste(MAIN);
  await shows(app.problems, /fog\.hlsli is missing/);
  await shows(app.pane("Layouts"), /0 8 sun float2 .*\? 4 after float/);
  await app.choose({ "fog.hlsli": HEADER }, () => app.press("Add file…"));
  await shows(app.pane("Layouts"), /36 4 after float/);
  await app.pane("Layouts").getByRole("row", { name: /depth/ }).click();
  await shows(app.page.locator(".files [aria-current=true]"), /fog\.hlsli/);
  await shows(app.editor.locator(".linked"), /^depth$/);
  await app.replace("float depth", "float3 depth");
  await shows(app.pane("Layouts"), /44 4 after float/);
});

test("a folder opens with its includes, whatever their encoding", async (app) => {
  const files = {
    "passes/sky.hlsl": Buffer.from(`\uFEFF${MAIN.replace("\n", "\r\n")}`, "utf16le"),
    "shared/fog.hlsli": Buffer.from(`// \xA9 2020\r\n${HEADER}`, "latin1"),
    "sky.png": "",
  };
  await inTemporaryFolder(files, async (folder) => {
    await app.visit();
    await app.open(folder, "A folder…");
    await shows(app.page.locator(".files .tab"), /^passes\/sky\.hlsl shared\/fog\.hlsli$/);
    await shows(app.pane("Layouts"), /36 4 after float/);
  });
});

test("files are made, renamed and closed", async (app) => {
  await app.visit();
  await app.paste('#include "n.h"\ncbuffer A { float4 list[N]; };');
  await app.press("New file");
  await app.paste("#define N 3");
  await app.press("Rename the file");
  await app.page.getByLabel("File name").fill("n.h");
  await app.page.keyboard.press("Enter");
  await shows(app.pane("Layouts"), /A cbuffer of 48 bytes/);
  await app.press("Close the file");
  await shows(app.problems, /n\.h is missing/);
});

test("flags change the layout, and a wrong one is named", async (app) => {
  await app.visit();
  await app.paste("cbuffer A { half one; half two; };");
  await shows(app.pane("Layouts"), /4 4 two/);
  await app.page.getByLabel("DXC flags").fill("-enable-16bit-types");
  await shows(app.pane("Layouts"), /2 2 two half/);
  await app.page.getByLabel("DXC flags").fill("-T nonsense");
  await shows(app.problems, /error .*nonsense/);
});

test("the picker sets the entry point, whose signatures are drawn as grids", async (app) => {
  await app.visit();
  await app.paste(example("link.hlsl"));
  await app.page.getByLabel("Entry point").selectOption("pixelMain (ps)");
  await eventually(async () => assert.equal(await app.page.getByLabel("DXC flags").inputValue(), "-E pixelMain"));
  const signatures = await app.show("Signatures");
  await shows(signatures, /pixelMain input PSIn.* x y z w 0 TEXCOORD .* 0\.xy/);
  await signatures.locator(".block", { hasText: "TEXCOORD" }).click();
  await shows(app.pane("YAML").locator(".linked"), /TEXCOORD/);
});

test("bindings are marked implicit or unused", async (app) => {
  await app.visit();
  await app.paste("Texture2D idle; Texture2D read;\nfloat4 main() : SV_Target { return read[uint2(0, 0)]; }");
  await shows(await app.show("Bindings"), /idle .* unused .*read .* t0 0 implicit/);
  assert.match(await app.copy("Copy", app.pane("Bindings")), /read .*\tt0\t0\timplicit/);
});

test("the table of semantics can be explored by semantic and by point", async (app) => {
  await app.visit();
  const pane = await app.show("Signatures");
  await app.press("Semantics");
  await app.press("SV_ShadingRate");
  await shows(pane.getByRole("table"), /PSIn: pixel shader input a system value.*from shader model 6\.4/);
  await pane.getByLabel("Semantic or point").selectOption("CSIn: compute shader input");
  await shows(pane.getByRole("table"), /SV_GroupIndex read with an operation/);
});

test("copying a long table takes the rows that are not drawn too", async (app) => {
  await app.visit();
  await app.paste(`cbuffer Wide { ${Array.from({ length: 300 }, (_, index) => `float4 m${index};`).join("\n")} };`);
  const pane = await app.show("Layouts");
  await shows(pane, /Show more \(60 of 300 members\)/);
  assert.match(await app.copy("Copy", pane), /^Wide\ncbuffer of 4800 bytes\nOffset\tSize\tMember\n0\t16\tm0 float4\n[^]*\n4784\t16\tm299 float4\n/);
});
