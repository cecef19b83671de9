import init, { mount } from "wasm:playground.js";
import path from "wasm:playground_bg.wasm";

export const ready = init({ module_or_path: new URL(path, import.meta.url) }).then(() => mount);
