// Puts a view into a widget's shadow root.

import styles from "styles:widget.css";

import { crashNotice, element, watchForCrash } from "../crash";
import { readFile } from "../files";
import { Host, type Mount } from "../host";
import { messageOf, type Project, type ProjectFile, projectOf } from "../project";
import { pack } from "../share";

const HLSL_NAME = /^[^.]*$|\.(hlsli?|fxh?|h)$/i;

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

/** The text without the indentation of the HTML around it. */
function dedent(text: string): string {
  const lines = text.replace(/^\s*\n/, "").trimEnd().split("\n");
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n");
}

async function sourceOf(widget: HTMLElement): Promise<ProjectFile> {
  const src = widget.getAttribute("src");
  if (src === null) return { name: "input", text: dedent((widget.querySelector("pre") ?? widget).textContent) };
  const response = await fetch(src);
  if (!response.ok) throw new Error(`${src} answered with status ${response.status}`);
  return readFile({ name: new URL(response.url).pathname.split("/").pop() ?? "", blob: await response.blob() });
}

/** HLSL has a small program for each view that its declarations decide; all else needs the whole core. */
async function programFor(view: string, { kind, files: [file] }: Project): Promise<Mount> {
  const isHlsl = file?.text !== undefined && (kind ? kind === "hlsl" : HLSL_NAME.test(file.name));
  if (isHlsl && view === "layout") return (await import("../programs/layout")).ready;
  if (isHlsl && view === "root-signature") return (await import("../programs/root-signature")).ready;
  return (await import("../programs/playground")).complete();
}

async function hostFor(view: string, root: HTMLElement, editable: boolean, site: URL, changed: (project: Project) => void) {
  if (view === "playground") return new (await import("../playground-host")).PlaygroundHost(root, { site, changed });
  return new Host(editable ? (await import("../editor/editor")).Editor : undefined, changed);
}

async function run(widget: HTMLElement, shadow: ShadowRoot, site: URL): Promise<() => void> {
  const view = widget.localName.slice("dxlens-".length);
  const editable = (widget.getAttribute("editable") ?? String(view === "playground")) !== "false";
  const project = projectOf(await sourceOf(widget), widget.getAttribute("flags") ?? "");
  project.kind = widget.getAttribute("kind") ?? "";
  // The link opens the playground with the same pane in front.
  project.view = view === "root-signature" ? view : "";

  const root = element("div", { className: `widget ${view}-widget` });
  root.classList.toggle("no-source", widget.hasAttribute("no-source"));
  root.style.height = widget.getAttribute("height") ?? "";
  const link = element("a", { className: "open-link", target: "_blank" }, "Open in dxlens");
  const relink = async (current: Project) => void (link.href = `${site.href}#${await pack(current)}`);
  const [mount, host] = await Promise.all([programFor(view, project), hostFor(view, root, editable, site, relink), relink(project)]);

  shadow.replaceChildren(root, link);
  const stopWatching = watchForCrash((message) => {
    if (widget.matches(":focus-within") || !root.hasChildNodes()) root.replaceWith(crashNotice(message, host.text ?? project.files[0]?.text ?? ""));
  });
  const remove = mount(root, host, { view, project, editable });
  return () => {
    stopWatching();
    remove();
  };
}

/** Starts a widget, and returns the function that stops it. Until it runs, and if it cannot, its source shows. */
export async function start(widget: HTMLElement, site: URL): Promise<() => void> {
  const shadow = widget.shadowRoot ?? widget.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  shadow.replaceChildren(element("slot", {}));
  try {
    return await run(widget, shadow, site);
  } catch (error) {
    shadow.append(element("p", { className: "notice", role: "alert" }, `dxlens could not start: ${messageOf(error)}`));
    return () => undefined;
  }
}
