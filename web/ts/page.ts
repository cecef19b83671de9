// Starts the playground as a page of its own, or inside an iframe with `?embed`.

import styles from "styles:playground.css";

import { crashNotice, element, watchForCrash } from "./crash";
import { Drafts } from "./drafts";
import type { Surroundings } from "./playground-host";
import { complete, started } from "./programs/playground";
import { messageOf, type Project } from "./project";
import { isShared, pack, unpack } from "./share";

const THEME = "dxlens.theme";
/** Set while the core runs. If it is still there at the next load, the input crashed or hung the page. */
const BUSY = "dxlens.busy";
const EXAMPLE = "example=";

const site = new URL(".", location.href);
const root = document.getElementById("app") as HTMLElement;
const fragment = () => location.hash.slice(1);

/** Makes a reload find the draft, and not the link or example that it began as. */
function leaveAddress(): void {
  if (location.hash) history.replaceState(null, "", location.pathname);
}

/** The playground in a frame: it stores nothing, and links to the full page. */
function framed(): Surroundings {
  const link = element("a", { className: "open-link", target: "_blank", href: site.href + location.hash }, "Open in dxlens");
  root.after(link);
  return { site, changed: (project) => void pack(project).then((packed) => (link.hash = packed)) };
}

/** The playground as a page, which keeps drafts and the theme. Rejects if the browser refuses storage. */
async function stored(notify: (message: string) => void): Promise<Surroundings> {
  const page = document.documentElement;
  const drafts = await Drafts.connect();
  page.dataset.theme = localStorage.getItem(THEME) ?? "";
  return {
    site,
    drafts,
    leaveAddress,
    changed(project, edited) {
      if (!edited && !drafts.isOpen) return;
      leaveAddress();
      drafts.save(project).catch(() => notify("The browser could not store this draft. Share or download it to keep it."));
    },
    replaced(example) {
      drafts.leave();
      if (example !== undefined) history.replaceState(null, "", `#${EXAMPLE}${example}`);
    },
    busy: (busy) => (busy ? sessionStorage.setItem(BUSY, "yes") : sessionStorage.removeItem(BUSY)),
    toggleTheme() {
      const dark = page.dataset.theme ? page.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      localStorage.setItem(THEME, (page.dataset.theme = dark ? "light" : "dark"));
    },
  };
}

function exampleName(): string | undefined {
  return fragment().startsWith(EXAMPLE) ? fragment().slice(EXAMPLE.length) : undefined;
}

/** What the address asks for, or else the last draft. */
async function firstProject({ drafts }: Surroundings, notices: string[]): Promise<Project | undefined> {
  if (exampleName() !== undefined) return undefined;
  if (isShared(fragment())) {
    try {
      return await unpack(fragment());
    } catch (error) {
      notices.push(messageOf(error));
    }
  }
  return drafts?.resume();
}

async function start(): Promise<void> {
  // The editor's code runs while the wasm is compiled and the drafts are opened.
  const hostModule = import("./playground-host");
  const embedded = new URLSearchParams(location.search).has("embed");
  const notices: string[] = [];
  const unstored = (): Surroundings => {
    notices.push("The browser refuses storage, so drafts are not kept.");
    return { site, changed: () => undefined };
  };
  const surroundings = embedded ? framed() : await stored((message) => host.notify(message)).catch(unstored);
  const project = await firstProject(surroundings, notices);
  // The first example is HLSL; anything else may need all of the core.
  const mount = await (project || exampleName() ? complete() : started);
  const host = new (await hostModule).PlaygroundHost(root, surroundings);
  const paused = surroundings.busy !== undefined && sessionStorage.getItem(BUSY) !== null;

  watchForCrash((message) => {
    surroundings.busy?.(true);
    root.replaceWith(crashNotice(message, host.text ?? project?.files[project.main]?.text ?? ""));
  });
  root.replaceChildren();
  mount(root, host, { view: embedded ? "playground" : "page", project, example: exampleName(), editable: true, paused });
  // The wasm starts to listen in a microtask.
  setTimeout(() => notices.forEach((notice) => host.notify(notice)));
  addEventListener("hashchange", () => {
    if (isShared(fragment())) host.openLink(fragment());
    else if (exampleName() !== undefined) host.openExample(exampleName());
  });
  // The first result is painted before the rest of the core is fetched. If that fails, it is tried again when needed.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  await complete().catch(() => undefined);
  if (surroundings.drafts && isSecureContext) navigator.serviceWorker.register("service-worker.js").catch(() => undefined);
}

document.head.append(element("style", {}, styles));
start().catch((error) => (root.textContent = `dxlens could not start: ${messageOf(error)}`));
