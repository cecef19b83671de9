// Puts a view into a widget's shadow root.

import styles from "styles:widget.css";

import { crashNotice, element, watchForCrash } from "../crash";
import { Host, type Mount } from "../host";
import { messageOf, type Project, projectOf } from "../project";
import { pack } from "../share";
import { sourceOf } from "./source";

const HLSL_NAME = /^[^.]*$|\.(hlsli?|fxh?|h)$/i;
/** Text that may be IR, YAML or pasted bytes. Only the whole core can tell, so a false match costs only a download. */
const MAYBE_NOT_HLSL = /^\s*[;%@!$\d]|^(---|Header:|Parts:|(target|source_filename|define|declare|attributes) )|(0x44|68),\s*(0x58|88),|0x43425844/im;

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

/** The widgets of one kind share a program, so a crash in one can leave those after it with nothing to draw them. */
let pastCrash: string | undefined;
watchForCrash((message) => (pastCrash = message));

/** HLSL has a small program for each view that its declarations decide; all else needs the whole core. */
async function programFor(view: string, { kind, files: [file] }: Project): Promise<Mount> {
  const isDeclared = kind === "hlsl" || kind === "root-signature";
  const isHlsl = file?.text !== undefined && (kind ? isDeclared : HLSL_NAME.test(file.name) && !MAYBE_NOT_HLSL.test(file.text));
  if (isHlsl && view === "layout") return (await import("../programs/layout")).ready;
  if (isHlsl && view === "root-signature") return (await import("../programs/root-signature")).ready;
  return (await import("../programs/playground")).complete();
}

async function hostFor(view: string, root: HTMLElement, editable: boolean, site: URL, changed: (project: Project) => void) {
  if (view === "playground") return new (await import("../playground-host")).PlaygroundHost(root, { site, changed });
  return new Host(editable ? (await import("../editor/editor")).Editor : undefined, changed);
}

function frameFor(widget: HTMLElement, view: string): HTMLElement {
  const root = element("div", { className: `widget ${view}-widget` });
  root.classList.toggle("no-source", widget.hasAttribute("no-source"));
  root.style.setProperty("--height", widget.getAttribute("height")?.replace(/^\d+$/, "$&px") ?? "initial");
  // Docs pages turn pages on the arrow keys and search on `s` or `/`, and cannot see the focus in a shadow root.
  root.addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    if (event.defaultPrevented || target.isContentEditable || target.matches("input, select, textarea")) event.stopPropagation();
  });
  return root;
}

async function run(widget: HTMLElement, shadow: ShadowRoot, site: URL): Promise<() => void> {
  const view = widget.localName.slice("dxlens-".length);
  const editable = (widget.getAttribute("editable") ?? String(view === "playground")) !== "false";
  const project = projectOf(await sourceOf(widget), widget.getAttribute("flags") ?? "");
  project.kind = widget.getAttribute("kind") ?? "";
  // The link opens the playground with the same pane in front.
  project.view = view === "root-signature" ? view : "";

  const root = frameFor(widget, view);
  const link = element("a", { className: "open-link", target: "_blank" }, "Open in dxlens");
  const relink = async (current: Project) => void (link.href = `${site.href}#${await pack(current)}`);
  const [mount, host] = await Promise.all([programFor(view, project), hostFor(view, root, editable, site, relink), relink(project)]);

  shadow.replaceChildren(root, link);
  const showCrash = (message: string) => root.replaceWith(crashNotice(message, host.text ?? project.files[0]?.text ?? ""));
  const stopWatching = watchForCrash((message) => {
    if (widget.matches(":focus-within") || !root.hasChildNodes()) showCrash(message);
  });
  const remove = mount(root, host, { view, project, editable });
  if (pastCrash !== undefined) {
    await new Promise((drawn) => setTimeout(drawn, 100));
    if (!root.hasChildNodes()) throw new Error(`it stopped on another figure of this page (${pastCrash})`);
  }
  return () => {
    stopWatching();
    remove();
    showSource(shadow);
  };
}

function showSource(shadow: ShadowRoot, ...notice: HTMLElement[]): void {
  shadow.replaceChildren(element("slot", {}), ...notice);
}

/** Starts a widget, and returns the function that stops it. Until it runs, and if it cannot, its source shows. */
export async function start(widget: HTMLElement, site: URL): Promise<() => void> {
  const shadow = widget.shadowRoot ?? widget.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  showSource(shadow);
  try {
    return await run(widget, shadow, site);
  } catch (error) {
    showSource(shadow, element("p", { className: "notice", role: "alert" }, `dxlens could not start: ${messageOf(error)}`));
    return () => undefined;
  }
}
