// Inputs at and past the limits, in real wasm, where the stack is the browser's and `usize` has 32 bits.

import assert from "node:assert/strict";

import { browserTests, shows } from "../support/playground.js";

const test = browserTests();

const times = (count, item, separator = "") => Array.from({ length: count }, (_, index) => item(index)).join(separator);
const nested = (depth, open, core, close) => open.repeat(depth) + core + close.repeat(depth);
const inMain = (body) => `cbuffer Ends { float a; };\nfloat main() : SV_Target { ${body} }`;
const module = (text) => `target triple = "dxil-pc-shadermodel6.0-library"\n${text}\n`;
const LIMIT = /limit/i;

/** Opens a file and then each pane, and returns what the list of problems says. */
async function throughAllPanes(app, name, content) {
  await app.open({ [name]: content });
  await shows(app.page.locator(".files, .crash"), new RegExp(`${name}|dxlens stopped`));
  const fault = await app.page.evaluate(async () => {
    const drawn = async () => {
      do await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
      while (Array.from(document.querySelectorAll(".empty")).some((notice) => notice.textContent === "Reading…"));
    };
    await drawn();
    for (const tab of document.querySelectorAll("[role=tab]")) {
      tab.click();
      await drawn();
    }
    return document.querySelector(".crash pre")?.textContent;
  });
  assert.equal(fault, undefined, name);
  return (await app.problems.allTextContents()).join(" ");
}

/** Makes a test of named inputs, each of which must, or must not, be refused for a limit. */
function limits(title, isRefused, inputs) {
  test(title, async (app) => {
    await app.visit();
    for (const [name, content] of Object.entries(inputs)) {
      const problems = await throughAllPanes(app, name, content);
      assert.equal(LIMIT.test(problems), isRefused, `${name}: ${problems.slice(0, 300)}`);
    }
  });
}

/** Each kind of nesting, where `depth` counts what surrounds it too. */
const nestings = (depth) => ({
  "brackets.hlsl": inMain(`return ${nested(depth, "(", "a", ")")};`),
  "calls.hlsl": inMain(`return ${nested(depth, "abs(", "a", ")")};`),
  "blocks.hlsl": inMain(nested(depth, "{", "return a;", "}")),
  "branches.hlsl": inMain(`${"if (a) ".repeat(depth)}return a; return 0;`),
  "constant.hlsl": `cbuffer C { float a[${nested(depth, "(1+", "1", ")")}]; };`,
  "structs.hlsl": `struct S0 { float a; };\n${times(depth, (i) => `struct S${i + 1} { S${i} s; };\n`)}cbuffer C { S${depth} s; };`,
  "inline-structs.hlsl": `cbuffer C { ${nested(depth, "struct { ", "float a; ", "} s; ")}};`,
  "dimensions.hlsl": `cbuffer C { float a${"[1]".repeat(depth)}; };`,
  "namespaces.hlsl": nested(depth, "namespace n { ", "cbuffer C { float a; };", "}"),
  "macro-calls.hlsl": `#define SAME(x) x\ncbuffer C { ${nested(depth, "SAME(", "float", ")")} a; };`,
  "conditions.hlsl": `#if ${nested(depth, "(", "1", ")")}\ncbuffer C { float a; };\n#endif`,
  "types.ll": module(`@g = global ${nested(depth, "[1 x ", "float", "]")} zeroinitializer`),
  "constants.ll": module(`@g = global i32 ${nested(depth, "add (i32 1, i32 ", "1", ")")}`),
  "metadata.ll": module(`!named = !{!0}\n!0 = ${nested(depth, "!{", "", "}")}`),
});

limits("nesting up to the limit is accepted", false, nestings(250));

limits("deeper nesting is refused by name", true, {
  ...nestings(20_000),
  "lists.yaml": `Parts:\n${"- ".repeat(20_000)}`,
  "named-types.ll": module(`%S0 = type { float }\n${times(20_000, (i) => `%S${i + 1} = type { %S${i} }\n`)}@C.cb = global target("dx.CBuffer", %S20000) poison`),
});

limits("bombs are refused by name", true, {
  "macros.hlsl": `#define M0 a+\n${times(60, (i) => `#define M${i + 1} M${i} M${i}\n`)}${inMain("return M60 a;")}`,
  "includes.hlsl": '#include "includes.hlsl"\n#include "includes.hlsl"\n',
  "size.yaml": "Parts:\n  - { Name: PRIV, Size: 4000000000 }",
});

limits("long and wide inputs are accepted", false, {
  "chain.hlsl": inMain(`return a${" + a".repeat(50_000)};`),
  "else-if.hlsl": inMain(`${times(3000, (i) => `if (a == ${i}) return a; else `)}return 0;`),
  "members.hlsl": `cbuffer C { ${times(4000, (i) => `float3 m${i}; `)}};`,
  "buffers.hlsl": times(3000, (i) => `cbuffer C${i} : register(b0, space${i}) { float m${i}; };\n`),
  "parameters.hlsl": `DescriptorTable(${times(5000, (i) => `SRV(t${i})`, ", ")})`,
  "line.hlsl": `cbuffer C { float a; }; // ${"x".repeat(2_000_000)}`,
  "nodes.ll": module(`!named = !{!0}\n${times(50_000, (i) => `!${i} = !{!${(i + 1) % 50_000}}\n`)}`),
});

test("sizes too large to draw leave the page working", async (app) => {
  await app.visit();
  const inputs = {
    "doubling.hlsl": `struct S0 { float a; };\n${times(60, (i) => `struct S${i + 1} { S${i} a, b; };\n`)}cbuffer C { S60 s; }; StructuredBuffer<S30> all;`,
    "arrays.hlsl": "cbuffer C { float a[2000000000]; float3 b[65536][65536][65536]; }; Texture2D t[4000000000] : register(t4000000000);",
    "semantics.hlsl": "float4 main(float a[100000000] : A) : SV_Target { return a[0]; }",
    "padding.ll": module('%S = type <{ target("dx.Padding", 4000000000), [4000000000 x float] }>\n@C.cb = global target("dx.CBuffer", %S) poison'),
    "ranges.hlsl": "RootConstants(num32BitConstants = 4294967295, b0), DescriptorTable(SRV(t4294967290, numDescriptors = 4294967294, offset = 4294967290))",
  };
  for (const [name, content] of Object.entries(inputs)) await throughAllPanes(app, name, content);
  await app.paste("cbuffer After { float a; };");
  await shows(await app.show("Layouts"), /After cbuffer of 16 bytes/);
});

test("a container whose counts and offsets lie is shown with the field at fault", async (app) => {
  const sound = await app.compiled("root-signature");
  const offsets = Array.from({ length: sound.readUInt32LE(28) }, (_, index) => sound.readUInt32LE(32 + index * 4));
  const part = (name) => offsets.find((offset) => sound.toString("latin1", offset, offset + 4) === name) + 8;
  const lies = {
    "Header.PartCount": 28,
    "Header.PartOffsets": 32,
    "ISG1.PartHeader.Size": part("ISG1") - 4,
    PSV0: part("PSV0"),
    "RTS0.Parameters": part("RTS0") + 4,
    "RTS0.RootParametersOffset": part("RTS0") + 8,
    "DXIL.DXILOffset": part("DXIL") + 16,
    "DXIL.DXILSize": part("DXIL") + 20,
  };
  for (const [field, offset] of Object.entries(lies)) {
    const bytes = Buffer.from(sound);
    bytes.writeUInt32LE(0xffff_fffc, offset);
    const problems = await throughAllPanes(app, `at-${offset}.dxo`, bytes);
    assert.ok(problems.includes(`cannot read ${field}`), `${field}: ${problems}`);
  }
});
