// Finds what a widget shows: the file that `src` names, or the element's own text.

import { readFile } from "../files";
import type { ProjectFile } from "../project";

/** What documentation tools put into a code block beside the code. */
const DECORATIONS = "button, .buttons, .linenos";
/** What they mark the code itself up with. */
const MARKUP = /^(pre|code|span|div|a)$/;

/** The text without the indentation of the HTML around it. */
function dedent(text: string): string {
  const lines = text.replace(/^\s*\n/, "").trimEnd().split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}

function inlineText(widget: HTMLElement): string {
  const code = document.createElement("div");
  code.append(...Array.from((widget.querySelector("pre") ?? widget).childNodes, (node) => node.cloneNode(true)));
  code.querySelectorAll(DECORATIONS).forEach((decoration) => decoration.remove());
  code.querySelectorAll("br").forEach((lineBreak) => lineBreak.replaceWith("\n"));
  // The browser takes the <T> of `Buffer<T>` for a tag, and the text that is left means something else.
  const stray = Array.from(code.querySelectorAll("*")).find(({ localName }) => !MARKUP.test(localName));
  if (stray) throw new Error(`its source holds the tag <${stray.localName}>. In HTML, write < as &lt;. In Markdown, use a fenced code block.`);
  return dedent(code.textContent);
}

export async function sourceOf(widget: HTMLElement): Promise<ProjectFile> {
  const src = widget.getAttribute("src");
  if (src === null) return { name: "input", text: inlineText(widget) };
  const response = await fetch(src).catch(() => {
    throw new Error(`${src} cannot be fetched. A file on another origin must be served with Access-Control-Allow-Origin.`);
  });
  if (!response.ok) throw new Error(`${src} answered with status ${response.status}`);
  return readFile({ name: new URL(response.url).pathname.split("/").pop() ?? "", blob: await response.blob() });
}
