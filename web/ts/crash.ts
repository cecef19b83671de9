// What is left when the wasm stops for good: a plain notice that holds the user's text.

import { download } from "./files";

/** The event that the panic hook in src/host.rs raises on the window. */
const PANIC_EVENT = "dxlens-panic";

/** Calls `crashed` once, on a panic or on a trap such as a stack overflow. Returns the function that stops watching. */
export function watchForCrash(crashed: (message: string) => void): () => void {
  const watching = new AbortController();
  const { signal } = watching;
  const report = (message: string) => {
    watching.abort();
    crashed(message);
  };
  const onError = (error: unknown) => {
    if (error instanceof WebAssembly.RuntimeError || (error instanceof Error && error.stack?.includes(".wasm"))) {
      report(error.message);
    }
  };
  addEventListener(PANIC_EVENT, (event) => report((event as CustomEvent<string>).detail), { signal });
  addEventListener("error", (event) => onError(event.error), { signal });
  addEventListener("unhandledrejection", (event) => onError(event.reason), { signal });
  return () => watching.abort();
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function crashNotice(message: string, text: string): HTMLElement {
  return element(
    "div",
    { className: "crash", role: "alert" },
    element("h2", {}, "dxlens stopped on this input"),
    element("p", {}, "This is a fault in dxlens. Your text is kept below."),
    element("pre", {}, message),
    element("textarea", { value: text, readOnly: true, ariaLabel: "Your text" }),
    element(
      "p",
      {},
      element("button", { className: "primary", onclick: () => location.reload() }, "Reload"),
      element("button", { onclick: () => download("input.txt", text) }, "Download the text"),
    ),
  );
}
