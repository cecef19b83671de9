import init, { mount } from "wasm:root_signature.js";
import path from "wasm:root_signature_bg.wasm";

export const ready = init({ module_or_path: new URL(path, import.meta.url) }).then(() => mount);
