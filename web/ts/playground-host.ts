// The browser's side of the whole playground: files, links, drafts and the theme.

import type { Drafts } from "./drafts";
import { Editor } from "./editor/editor";
import { chooseFiles, droppedFiles, type NamedBlob, readFiles } from "./files";
import { Host } from "./host";
import { messageOf, type Project } from "./project";
import { isShared, pack, unpack } from "./share";

const PROJECT_FILE = /\.dxlens$/i;

export interface Surroundings {
  /** The address of the full playground. */
  site: URL;
  changed(project: Project, edited: boolean): void;
  /** Told that something else replaces the project; `example` is the name of the example, if it is one. */
  replaced?(example?: string): void;
  /** Told when an analysis starts and when its results are on the page. */
  busy?(busy: boolean): void;
  /** Told that the link or example in the address is no longer what shows. */
  leaveAddress?(): void;
  toggleTheme?(): void;
  drafts?: Drafts;
}

export class PlaygroundHost extends Host {
  constructor(
    private readonly root: HTMLElement,
    private readonly surroundings: Surroundings,
  ) {
    super(Editor, surroundings.changed);
    this.acceptDrops(root);
  }

  replaced(example?: string): void {
    this.surroundings.replaced?.(example);
  }

  busy(busy: boolean): void {
    this.surroundings.busy?.(busy);
  }

  /** Scrolls each pane of cards to the selection, unless some of it is in sight. */
  revealLinked(): void {
    for (const pane of this.root.querySelectorAll(".scroll:has(.linked)")) {
      const sight = pane.getBoundingClientRect();
      const lit = Array.from(pane.querySelectorAll(".linked"), (element) => element.getBoundingClientRect());
      if (lit[0] && !lit.some(({ top, bottom }) => bottom > sight.top && top < sight.bottom)) {
        pane.scrollTop += lit[0].top - sight.top - sight.height / 3;
      }
    }
  }

  toggleTheme(): void {
    this.surroundings.toggleTheme?.();
  }

  chooseFiles(folder: boolean, add: boolean): void {
    this.report(chooseFiles(folder).then((blobs) => this.openFiles(blobs, add)));
  }

  openLink(fragment: string): void {
    this.report(unpack(fragment).then((project) => this.send("project", project)));
  }

  openExample(name?: string): void {
    this.send("example", name);
  }

  share(project: Project): void {
    this.report(pack(project).then((fragment) => this.send("shared", [this.surroundings.site.href, fragment])));
  }

  listDrafts(): void {
    this.report(this.sendDrafts());
  }

  openDraft(id: string): void {
    const opened = (project?: Project) => {
      this.surroundings.leaveAddress?.();
      if (project) this.send("draft", project);
    };
    this.report(this.surroundings.drafts?.open(id).then(opened));
  }

  deleteDraft(id: string): void {
    this.report(this.surroundings.drafts?.remove(id).then(() => this.sendDrafts()));
  }

  private async sendDrafts(): Promise<void> {
    const drafts = (await this.surroundings.drafts?.list()) ?? [];
    const date = (time: number) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    this.send("drafts", drafts.map((draft) => [draft.id, draft.name, date(draft.savedAt), draft.excerpt]));
  }

  private async openFiles(blobs: NamedBlob[], add: boolean): Promise<void> {
    const files = await readFiles(blobs);
    const saved = files.find((file) => PROJECT_FILE.test(file.name))?.text?.trim();
    if (saved !== undefined && isShared(saved)) this.openLink(saved);
    else if (files.length > 0) this.send(add ? "add" : "files", files);
  }

  /** An edit that is still waiting goes first, so that it reaches the project it belongs to. */
  private send(event: string, value: unknown): void {
    this.editor?.flush();
    this.listener(event, value);
  }

  private report(work?: Promise<unknown>): void {
    work?.catch((error) => this.notify(messageOf(error)));
  }

  private acceptDrops(root: HTMLElement): void {
    const listen = (type: "dragover" | "dragleave" | "drop", handle?: (transfer: DataTransfer, target: Element) => void) => {
      const onFiles = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        root.classList.toggle("dropping", type === "dragover");
        handle?.(event.dataTransfer, event.target as Element);
      };
      root.addEventListener(type, onFiles, { capture: true });
    };
    listen("dragover");
    listen("dragleave");
    listen("drop", (transfer, target) => {
      this.report(droppedFiles(transfer).then((blobs) => this.openFiles(blobs, target.closest(".files") !== null)));
    });
  }
}
