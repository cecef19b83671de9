// The answers that no compiler gives.

import assert from "node:assert/strict";

import { browserTests, shows } from "../support/playground.js";

const test = browserTests();

test("a gap states its cause, and one click applies a smaller order that can be undone", async (app) => {
  await app.visit();
  await app.paste("cbuffer A\n{\n    float2 a;\n    float3 b;\n    float2 c;\n};");
  const layouts = app.pane("Layouts");
  await shows(layouts, /48 bytes.*a float3 may not cross a 16-byte row.*16 bytes smaller/);
  await app.press("Apply");
  await shows(layouts, /A cbuffer of 32 bytes/);
  await app.editor.press("ControlOrMeta+z");
  await shows(layouts, /A cbuffer of 48 bytes/);
});

test("one struct is compared under each set of rules, and Clang's difference is marked", async (app) => {
  await app.visit("#example=shared-struct");
  await shows(app.pane("Layouts"), /position 16 8 8 .*position is the first to differ/);
  await app.paste("struct Empty {};\nstruct Outer { float a; Empty e; };\ncbuffer A { Outer outer; float b; };");
  await app.press("Rows");
  await shows(app.pane("Layouts"), /in DXC's cbuffer, but .* in Clang's cbuffer/);
});

test("host structs and Clang's IR are printed", async (app) => {
  await app.visit();
  const pane = await app.show("Host structs");
  for (const [language, check] of [["C++", /static_assert\(offsetof\(Light, direction\) == 16/], ["Rust", /#\[repr\(C/], ["C#", /FieldOffset\(16\)/]]) {
    await app.press(language);
    assert.match(await app.copy("Copy", pane), check);
  }
  assert.match(await app.copy("Copy", await app.show("Clang IR")), /dx\.Padding[^]*!hlsl\.cbs/);
});

test("layouts export as an SVG that a browser can read", async (app) => {
  await app.visit();
  const svg = (await app.download("SVG")).toString();
  const labels = await app.page.evaluate((text) => {
    return Array.from(new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("svg svg text"), (label) => label.textContent);
  }, svg);
  assert.deepEqual(labels.filter(Boolean).slice(0, 3), ["size", "direction", "color"]);
});

test("stages that do not link show the mismatch, and link once it is mended", async (app) => {
  await app.visit("#example=link");
  const pane = app.pane("Signatures");
  await shows(pane, /These stages do not link.*TEXCOORD0 1\.xy 0\.xy/);
  await shows(pane.locator(".block.fault"), /^TEXCOORD TEXCOORD$/);
  await app.replace("pixelMain(", "pixelMain(float4 at : SV_Position, ");
  await shows(pane, /These stages link\./);
});

test("a root signature is drawn, printed and proposed", async (app) => {
  await app.visit("#example=unbound");
  const pane = app.pane("Root signature");
  await shows(pane, /3 of 64 DWORDs.*b0, space0 Draw.*t0-t1, space0 albedo, occlusion.*No slot feeds glow/);
  await app.press("C++");
  assert.match(await app.copy("Copy", pane), /D3D12_DESCRIPTOR_RANGE_TYPE_SRV/);
  await app.press("Propose");
  const proposal = await app.copy("Copy", pane);
  await app.replace("cbuffer Draw", `#undef RS\n${proposal}\ncbuffer Draw`);
  await shows(app.problems, /^Declarations checked/);
});

test("warnings carry their names and explanations, and -WX makes them errors", async (app) => {
  await app.visit("#example=quiet-bugs");
  await shows(app.problems, /warning/);
  for (const summary of await app.problems.locator("summary").all()) await summary.click();
  for (const lint of ["IgnoredInitializer", "IgnoredRegister", "MinPrecisionInBuffer", "RootConstantsTooSmall"]) {
    await shows(app.problems, new RegExp(`Lint\\.${lint}: \\w+`));
  }
  await app.page.getByLabel("DXC flags").fill("-WX");
  await shows(app.problems.locator("summary b"), /^(error ?){4}$/);
});

test("an edit is compared with a kept copy, by name and on the hex", async (app) => {
  await app.visit();
  const pane = await app.show("Diff");
  await app.press("Keep a copy");
  await shows(pane, /No differences/);
  await app.replace("float2   size", "float4   size");
  await app.replace("numDescriptors = 4", "numDescriptors = 9");
  await shows(pane.getByRole("table"), /size.*float2.*float4.*NumDescriptors 4 9/);
  await pane.getByRole("row", { name: /NumDescriptors/ }).click();
  await shows(pane.locator(".changed"), /^09 00 00 00$/);
});
