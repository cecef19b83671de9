import init, { mount } from "wasm:playground.js";
import firstPath from "wasm:playground_bg.wasm";
import restPath from "wasm:playground_rest.wasm";

import { attachRest } from "./rest";

const loader = init({ module_or_path: new URL(firstPath, import.meta.url) }).then((first) =>
  attachRest(first, new URL(restPath, import.meta.url)),
);

/** Settles when all that HLSL needs is there. */
export const started = loader.then(() => mount);

/** Fetches the code for IR, bitcode and validation too. */
export async function complete(): Promise<typeof mount> {
  await (await loader)();
  return mount;
}
