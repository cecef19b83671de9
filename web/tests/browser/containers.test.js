// Compiled shaders: opening, inspecting, editing and validating them.

import assert from "node:assert/strict";
import path from "node:path";

import { browserTests, eventually, inTemporaryFolder, shows } from "../support/playground.js";

const test = browserTests();

test("a dropped container shows its listing, parts and bindings", async (app) => {
  const bytes = await app.compiled("lowering");
  await app.visit("#example=packing");
  const dataTransfer = await app.page.evaluateHandle((numbers) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(numbers)], "square.cso"));
    return transfer;
  }, [...bytes]);
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await shows(app.page.locator(".files .tab"), /^square\.cso$/);
  await shows(app.editor, /Input signature/);
  await shows(app.problems, /Valid and signed/);
  await shows(await app.show("Bindings"), /u0 .*Threads 64 × 1 × 1/);
  assert.match(await app.copy("Copy", await app.show("Listing")), /call float @dx\.op\.unary\.f32\(i32 24,.*; Sqrt/);

  const parts = await app.show("Parts");
  await parts.locator(".row", { hasText: "PSV0" }).click();
  await shows(parts, /▾ PSV0 .*PartHeader|▾ PSV0 .*PSVInfo/);
});

test("the hex descends into bitcode records", async (app) => {
  await app.visit("#example=lowering");
  await app.find("fmul");
  await shows(app.pane("Listing").locator(".linked"), /fmul.*fmul/);
  await shows(app.pane("Container").getByRole("status"), /DXIL.*FUNCTION.*BINOP/i);
});

test("an edited listing assembles, and keeps the original's root signature", async (app) => {
  await app.open({ "tile.dxo": await app.compiled("root-signature") });
  await shows(app.page.locator(".notice"), /container's listing/);
  await app.replace("i32 8, i32 8, i32 1", "i32 4, i32 2, i32 1");
  await shows(app.page.locator(".notice"), /assembled from this listing/);
  await shows(await app.show("Bindings"), /Threads 4 × 2 × 1/);
  await shows(app.problems, /Valid and signed/);
  await shows(await app.show("Root signature"), /7 of 64 DWORDs/);
});

test("copied arrays and hex dumps paste back as the same container", async (app) => {
  const bytes = await app.compiled("root-signature");
  for (const entry of ["Copy as a C array", "Copy as a Rust array", "Copy as hex"]) {
    await app.press("Export");
    await app.paste(await app.copy(entry));
    await shows(app.page.getByLabel("Kind of input").locator("option:checked"), /Hex dump/);
    await shows(app.problems, /Valid and signed/);
    assert.deepEqual(await app.download("Download", app.page.getByRole("banner")), bytes);
  }
  await app.press("Export");
  const part = await app.download("Download RTS0");
  const start = bytes.indexOf("RTS0") + 8;
  assert.deepEqual(part, bytes.subarray(start, start + bytes.readUInt32LE(start - 4)));
});

test("YAML prints in LLVM's spellings, and an edited copy builds a container", async (app) => {
  await app.visit("#example=root-signature");
  await app.page.getByLabel("Spelling").selectOption("LLVM 22");
  await shows(app.pane("YAML"), /ParameterType: Constants32Bit/);
  await app.page.getByLabel("Spelling").selectOption("Lossless");
  await app.press("Edit a copy");
  await shows(app.page.locator(".files [aria-current=true]"), /root-signature\.yaml/);
  await app.replace("Num32BitValues:  4", "Num32BitValues: 20");
  await shows(await app.show("Root signature"), /23 of 64 DWORDs/);
  await shows(app.problems, /Valid and signed/);
});

test("the hex goes to an offset, finds text and bytes, and moves with the keys", async (app) => {
  await app.visit();
  const hex = app.pane("Container");
  await hex.getByLabel("Go to offset").fill("0x1c");
  await shows(hex.getByRole("status"), /0x1c Header\.PartCount = 3/);
  await hex.getByLabel("Bytes of the container").press("ArrowLeft");
  await shows(hex.getByRole("status"), /0x18 Header\.FileSize/);
  await hex.getByLabel("Find bytes or text").fill("RTS0");
  await shows(hex.locator(".linked"), /^52 54 53 30$/);
  await hex.getByLabel("Find bytes or text").fill("ff ff 7f 7f");
  await shows(hex.getByRole("status"), /MaxLOD/);
});

test("a cut container shows what precedes the damage, and a wrong digest is reported", async (app) => {
  const bytes = await app.compiled("root-signature");
  await app.open({ "cut.dxo": bytes.subarray(0, bytes.length - 40) });
  await shows(app.problems, /error .*(byte|offset)/);
  await shows(app.pane("Container"), /44 58 42 43/);
  await app.open({ "forged.dxo": Buffer.concat([bytes.subarray(0, 4), Buffer.alloc(16, 7), bytes.subarray(20)]) });
  await shows(app.problems, /error .*digest/);
  bytes[bytes.indexOf("RTS0") + 12] = 200;
  await app.open({ "lying.dxo": bytes });
  await shows(await app.show("Root signature"), /cannot be read/);
  await shows(app.problems, /RTS0\.Parameters/);
});

test("a long container renders only the rows in sight", async (app) => {
  const size = 48 * 2 ** 20;
  const bytes = Buffer.alloc(size);
  bytes.write("DXBC");
  [1, size, 1, 36, Buffer.from("PRIV").readUInt32LE(), size - 44].forEach((word, index) => bytes.writeUInt32LE(word, 20 + 4 * index));
  bytes.write("last", size - 4);
  await app.visit();
  await app.press("Maximise Container");
  await inTemporaryFolder({ "long.dxo": bytes }, (folder) => app.open(path.join(folder, "long.dxo")).then(() => app.page.getByRole("button", { name: "PRIV" }).waitFor()));
  const rows = app.pane("Container").getByLabel("Bytes of the container");
  await rows.evaluate((element) => (element.scrollTop = element.scrollHeight));
  await shows(rows, /2fffff0 .*6c 61 73 74/);
  assert.ok((await rows.locator(".row").count()) < 100);
});

test("a fault is underlined and explained, and mending it signs the container", async (app) => {
  await app.visit("#example=validation");
  await shows(app.problems, /not signed/);
  await shows(app.editor.locator(".cm-lintRange-error"), /rawBufferVectorStore/);
  await app.problems.locator("summary", { hasText: "RawBufferVectorStore" }).first().click();
  await shows(app.problems.locator("details[open]"), /Sm\.Opcode: \w+/);
  await app.replace("i32 1, i32 8}", "i32 1, i32 9}");
  await app.replace("i32 6, i32 8}", "i32 6, i32 9}");
  await shows(app.problems, /Valid and signed/);
});

test("the editor explains opcodes and metadata operands on hover", async (app) => {
  const cases = [["root-signature", "RootCBV", /ShaderVisibility = 0 \(All\)/], ["validation", "%bound =", /CreateHandleFromBinding/], ["validation", '!"cs"', /major/i]];
  for (const [name, line, explanation] of cases) {
    await app.visit(`#example=${name}`);
    await eventually(async () => {
      await app.page.mouse.move(0, 0);
      await app.editor.locator(".cm-line", { hasText: line }).locator(".number").first().hover();
      assert.match(await app.page.locator(".explanation").innerText({ timeout: 1500 }), explanation);
    });
  }
});
