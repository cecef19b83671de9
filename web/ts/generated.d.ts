// The modules that scripts/bundle.js provides.

declare module "wasm:*.js" {
  export default function init(options: { module_or_path: URL }): Promise<WebAssembly.Exports>;
  export const mount: import("./host").Mount;
}

declare module "wasm:*.wasm" {
  const path: string;
  export default path;
}

declare module "styles:*" {
  const text: string;
  export default text;
}
