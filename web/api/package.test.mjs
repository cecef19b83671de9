// Packs the npm package, installs the tarball outside the repository, and uses it there.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const project = mkdtempSync(join(tmpdir(), "dxlens-package-"));
after(() => rmSync(project, { recursive: true }));
const run = (command) => execSync(command, { cwd: project, encoding: "utf8" }).trim();

writeFileSync(join(project, "package.json"), '{ "type": "module" }');
run(`npm install --offline --no-audit --no-fund ./${run(`npm pack --silent "${here("../../target/npm")}"`)}`);
writeFileSync(join(project, "index.js"), 'export * from "dxlens";');
const dxlens = await import(pathToFileURL(join(project, "index.js")));

const light = "cbuffer Light : register(b0) { float2 size; float3 colour; };";

test("reflects HLSL with includes and flags", () => {
  const options = { flags: "-D COUNT=3", files: { "light.hlsli": light } };
  const { cbuffers, diagnostics } = dxlens.reflect('#include "light.hlsli"\ncbuffer Bones { float4 b[COUNT]; };', options);
  assert.deepEqual(diagnostics, []);
  assert.deepEqual(cbuffers.map(({ name, size }) => [name, size]).sort(), [["Bones", 48], ["Light", 32]]);
});

test("builds a signed container that opens again", () => {
  const { container, signed } = dxlens.build("CBV(b0), SRV(t3)");
  assert.ok(signed);
  assert.equal(dxlens.validate(container).verdict, "valid");
  assert.match(dxlens.yaml(container).text, /ShaderRegister: +3/);
  assert.match(dxlens.rootSignature(container).text, /SRV\(t3/);
  assert.deepEqual(dxlens.diff(container, container), []);
});

test("a faulty shader gives a placed diagnostic, and a wrong argument throws", () => {
  const [{ rule, place }] = dxlens.validate("cbuffer A {\n  flot x;\n};", { name: "a.hlsl" }).diagnostics;
  assert.deepEqual([place.file, place.line, place.column], ["a.hlsl", 2, 3]);
  assert.equal(dxlens.explain(rule).name, rule);
  assert.throws(() => dxlens.reflect(7), /string or a Uint8Array/);
});

test("links stages and mirrors buffers", () => {
  const vertex = "float4 main(out float2 uv : UV) : SV_Position { uv = 0; return 0; }";
  const pixel = (inputs) => `float4 main(${inputs}) : SV_Target { return 0; }`;
  const links = (inputs) => dxlens.link(vertex, pixel(inputs), { flags: "-T vs_6_0" }, { flags: "-T ps_6_0" }).links;
  assert.deepEqual([links("float4 p : SV_Position, float2 uv : UV"), links("float2 uv : UV")], [true, false]);
  assert.match(dxlens.mirror(light, "rust").text, /struct Light/);
});

test("the types hold for a strict TypeScript program", () => {
  const program = `import { reflect, type Member } from "dxlens";
    const members: Member[] = reflect("", { flags: "-Zpr" }).cbuffers[0].members;
    // @ts-expect-error: an offset can be unknown.
    export const offset: number = members[0].offset;`;
  writeFileSync(join(project, "use.ts"), program);
  assert.equal(run(`node "${here("../node_modules/@typescript/native/bin/tsc")}" --strict --noEmit --module nodenext use.ts`), "");
});

test("runs in a browser", async (context) => {
  const browser = await chromium.launch({ executablePath: process.env.CHROME });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(pathname === "/" ? { contentType: "text/html", body: "" } : { path: join(project, pathname) });
  });
  await page.goto("http://localhost/");
  const { exports } = JSON.parse(readFileSync(join(project, "node_modules/dxlens/package.json"), "utf8"));
  const offset = await page.evaluate(async ([entry, source]) => {
    const api = await import(`/node_modules/dxlens/${entry}`);
    await api.default();
    return api.reflect(source).cbuffers[0].members[1].offset;
  }, [exports["."].default.default, light]);
  assert.equal(offset, 16);
});
