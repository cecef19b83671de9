// What the wasm asks of the browser. src/host.rs declares the same interface.

import type { Editor } from "./editor/editor";
import { download } from "./files";
import type { Project } from "./project";

/** Tells the wasm of an event, or asks it a question. */
export type Listener = (event: string, value?: unknown) => unknown;

export interface MountOptions {
  /** `page`, `playground`, or the name of a widget's view. */
  view: string;
  project?: Project;
  /** The example that opens if there is no project; the first by default. */
  example?: string;
  editable: boolean;
  /** Shows the text without analysing it. */
  paused?: boolean;
}

/** Renders into `root`, and returns the function that removes it again. */
export type Mount = (root: Element, host: Host, options: MountOptions) => () => void;

export class Host {
  protected listener: Listener = () => undefined;
  protected editor?: Editor;

  constructor(
    private readonly editorClass: typeof Editor | undefined,
    /** Told of the project after each change; `edited` is false if only the view changed. */
    readonly changed: (project: Project, edited: boolean) => void,
  ) {}

  listen(listener: Listener): void {
    this.listener = listener;
  }

  createEditor(parent: Element, listener: Listener): Editor | undefined {
    return (this.editor = this.editorClass && new this.editorClass(parent, listener));
  }

  /** The text in the editor at this moment. */
  get text(): string | undefined {
    return this.editor?.text();
  }

  notify(message: string): void {
    this.listener("notice", message);
  }

  async copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.listener("copied");
    } catch {
      this.notify("The browser did not allow copying.");
    }
  }

  download(name: string, bytes: Uint8Array): void {
    download(name, bytes.slice());
  }
}
