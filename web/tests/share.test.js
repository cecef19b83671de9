// The share link's reader, against seeded damage.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { deflateRawSync, inflateRawSync } from "node:zlib";

import { build } from "esbuild";

import { fixture } from "./support/playground.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1000);
const entryPoints = [fileURLToPath(new URL("../ts/share.ts", import.meta.url))];
const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
const { pack, unpack } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
const link = fixture("format-1.dxlens").trim();

test("a project survives packing", async () => {
  const project = await unpack(link);
  assert.equal(project.files[2].bytes.length, 32);
  assert.deepEqual(await unpack(await pack(project)), project);
});

test("a damaged link gives a whole project or a message", async () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const damage = (bytes) => {
    const copy = Buffer.from(bytes);
    for (let count = below(3); count >= 0; count--) copy[below(copy.length)] = below(2) ? below(256) : copy[below(copy.length)];
    return below(4) ? copy : copy.subarray(0, below(copy.length));
  };
  const packed = Buffer.from(link.slice("v1.".length), "base64url");
  for (let round = 0; round < ROUNDS; round++) {
    const bytes = round % 2 ? damage(packed) : deflateRawSync(damage(inflateRawSync(packed)));
    await unpack(`v1.${bytes.toString("base64url")}`).then(
      ({ files, main }) => assert.ok(files[main] && files.every((file) => typeof file.name === "string" && (file.bytes ?? file.text) !== undefined)),
      (error) => assert.match(error.message, /^The link is damaged/),
    );
  }
});
