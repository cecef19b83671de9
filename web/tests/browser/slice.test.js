// IR and HLSL in; hex, YAML and layouts out, with one selection across them.

import assert from "node:assert/strict";

import { browserTests, eventually, example, shows } from "../support/playground.js";

const test = browserTests();
const lit = (locator) => locator.locator(".linked");

test("the first example fills all three panes and says that it has no code", async (app) => {
  await app.visit();
  await shows(app.pane("Container"), /44 58 42 43/);
  await shows(app.pane("YAML"), /Name: RTS0 .* NumRootParameters: 2/);
  await shows(app.pane("Layouts"), /Light cbuffer of 128 bytes/);
  await shows(app.problems, /declared parts and no code/);
});

test("IR with root signature metadata links source, bytes and YAML", async (app) => {
  await app.visit();
  await app.paste(example("root-signature.ll").replace('"RootCBV", i32 0, i32 1,', '"RootCBV", i32 5, i32 77,'));
  await shows(app.pane("Container").locator(".parts"), /DXIL.*RTS0|RTS0.*DXIL/);
  await shows(app.pane("YAML"), /NumRootParameters: 3/);
  await shows(app.pane("Layouts"), /No buffers Declare a cbuffer/);

  await app.find("i32 77");
  await shows(lit(app.pane("Container")), /^4d 00 00 00$/);
  await shows(lit(app.pane("YAML")), /^ ?ShaderRegister: 77$/);

  const visibility = app.pane("YAML").locator(".row", { hasText: /ShaderVisibility: +5/ });
  await visibility.click();
  await shows(lit(app.editor), /5/);
  await shows(app.pane("Container").getByRole("status"), /RTS0\.Parameters\[1\]\.ShaderVisibility = 5 \(Pixel\)/);
  assert.equal(await visibility.locator(".hint").getAttribute("data-label"), "Pixel");
  assert.match(await app.copy("Copy", app.pane("YAML")), /ShaderVisibility: +5\n/);
});

test("IR with padded types shows its layout and links members to the source", async (app) => {
  await app.visit();
  await app.paste(example("padded-types.ll"));
  const layouts = app.pane("Layouts");
  await shows(layouts, /Fog cbuffer of 80 bytes.* 16 12 color float3 .* 32 36 bands float\[3\].*dx\.Padding/);
  await shows(app.pane("Container").locator(".parts"), /DXIL/);
  await shows(app.pane("YAML"), /!dxcontainer/);
  await layouts.locator(".block", { hasText: "color" }).click();
  await shows(lit(app.editor), /color|<3 x float>/);
});

test("HLSL cbuffers follow each edit and link both ways", async (app) => {
  await app.visit();
  await app.paste('#define N 2\ncbuffer A { float one[N]; float2 two; };\n[RootSignature("CBV(b0), SRV(t9)")] [numthreads(1,1,1)] void main() {}');
  const layouts = app.pane("Layouts");
  await shows(layouts, /A cbuffer of 32 bytes.* 20 8 two float2/);
  await app.replace("N 2", "N 5");
  await shows(layouts, / 68 8 two float2/);
  assert.equal(await app.editor.locator(".hint").last().getAttribute("data-label"), "offset 68");

  await app.find("float2 tw");
  await shows(lit(layouts), /^two 68 8 two float2$/);
  await layouts.locator(".block", { hasText: "one[3]" }).click();
  await shows(lit(app.editor), /^one$/);

  await app.find("t9");
  await shows(lit(app.pane("YAML")), /ShaderRegister: 9/);
  await app.find("cbuffer");
  await shows(lit(app.pane("Container")), /^$/);
  await app.pane("Container").getByText("09 00 00 00").click();
  await shows(lit(app.editor), /t9/);
});

test("the layouts scroll to the member under the cursor", async (app) => {
  await app.visit();
  await app.paste(Array.from({ length: 10 }, (_, index) => `cbuffer B${index} { float4 rows${index}[3]; };`).join("\n"));
  await app.find("rows7");
  const block = app.pane("Layouts").locator(".block.linked", { hasText: "rows7[0]" });
  await eventually(async () => assert.ok((await block.boundingBox()).y < app.page.viewportSize().height));
});

test("pointing at a byte names its field, value and meaning", async (app) => {
  await app.visit();
  await app.pane("Container").getByText("44 58 42 43").hover();
  await shows(app.pane("Container").getByRole("status"), /^0x0 Header\.\w+ = DXBC \w+.* u32 1128421444/);
});

test("half-typed input keeps what can be understood and marks the error", async (app) => {
  await app.visit();
  await app.paste("cbuffer Done { float4 kept; };\ncbuffer Half { float3 ");
  await shows(app.pane("Layouts"), /Done cbuffer of 16 bytes/);
  await shows(app.problems, /error .*input:2:/);
  await app.page.locator(".cm-lintRange-error, .cm-lintPoint-error").first().waitFor({ state: "attached" });
});

test("the kind of input is recognised and can be overridden", async (app) => {
  await app.visit();
  await app.paste("CBV(b3)");
  const kind = app.page.getByLabel("Kind of input");
  await shows(kind.locator("option:checked"), /Root signature \(auto\)/);
  await shows(app.pane("YAML"), /ShaderRegister: 3/);
  await kind.selectOption("HLSL");
  await shows(app.pane("YAML"), /No container/);
});

test("text pasted over an example leaves the example's name and flags behind", async (app) => {
  for (const name of ["lowering", "link"]) {
    await app.visit(`#example=${name}`);
    await shows(app.page.locator(".files .tab"), new RegExp(name));
    await app.paste("[numthreads(2, 1, 1)] void main() {}");
    await shows(app.page.locator(".files .tab"), /^input$/);
    await shows(app.problems, /^Declarations checked/);
    assert.match(await app.page.getByLabel("DXC flags").getAttribute("placeholder"), /assuming -T cs_/);
  }
});

test("text that is not ASCII does not shift the highlight", async (app) => {
  await app.visit();
  await app.paste("\uFEFF// größer 𝄞 漢字\r\ncbuffer A { float first; float second; };");
  await app.pane("Layouts").locator(".block", { hasText: "second" }).click();
  await shows(lit(app.editor), /^second$/);
  await app.find("firs");
  await shows(app.pane("Layouts").locator(".block.linked"), /^first$/);
});

test("every example opens with the verdict that it teaches", async (app) => {
  const verdicts = {
    "packing.hlsl": /^Declarations checked [^:]*: function bodies are not compiled\.$/,
    "arrays.hlsl": /^Declarations checked ?$/,
    "shared-struct.hlsl": /^Declarations checked/,
    "quiet-bugs.hlsl": /^Declarations checked.*( warning .*){4}/,
    "unbound.hlsl": /^1 error .*glow/,
    "semantics.hlsl": /^Declarations checked/,
    "link.hlsl": /^Declarations checked/,
    "root-signature.ll": /^Valid and signed/,
    "padded-types.ll": /^Valid and signed/,
    "resources.ll": /^Valid and signed/,
    "lowering.ll": /^Valid and signed/,
    "validation.ll": /errors? .*6\.9/,
  };
  await app.visit();
  for (const [file, verdict] of Object.entries(verdicts)) {
    await app.press("Examples");
    assert.equal(await app.page.locator(".gallery button").count(), Object.keys(verdicts).length);
    await app.page.locator(".gallery button", { hasText: file }).click();
    await shows(app.page.locator(".files .tab"), new RegExp(file));
    await shows(app.problems, verdict);
    assert.equal(await app.page.locator(".empty").count() < 3, true, file);
  }
});
