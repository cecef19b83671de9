// Loads the second module of a program that scripts/split.js has split.

/** A module that only exports the function `f` which it imports: a table takes none but wasm's own functions. */
const WRAPPER = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 2, 7, 1, 1, 101, 1, 102, 0, 0, 7, 5, 1, 1, 102, 0, 0];

function instantiate(bytes: BufferSource, imports: WebAssembly.Imports): WebAssembly.Exports {
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), imports).exports;
}

/** Wasm cannot wait, so code that is called before it has arrived is fetched with the page held. */
function fetchAtOnce(url: URL): BufferSource {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}

/** Makes the first module able to load the rest when it must, and returns the function that loads it ahead. */
export function attachRest(first: WebAssembly.Exports, url: URL): () => Promise<void> {
  const loadAtOnce = () => instantiate(fetchAtOnce(url), { first });
  (first.rest as WebAssembly.Table | undefined)?.set(0, instantiate(Uint8Array.from(WRAPPER), { e: { f: loadAtOnce } }).f);
  let loading: Promise<void> | undefined;
  const loadAhead = async () => void (await WebAssembly.instantiate(await (await fetch(url)).arrayBuffer(), { first }));
  // A debug build is not split.
  return async () => (first.rest ? (loading ??= loadAhead()) : undefined);
}
