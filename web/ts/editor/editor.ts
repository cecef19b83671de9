// CodeMirror behind the few calls that src/editor.rs makes. Offsets here are UTF-16.

import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type StateEffect } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";

import { element } from "../crash";
import type { Listener } from "../host";
import { Hint, hints, linked, linkedMark, recolour, syntaxColours } from "./marks";

type Problem = [from: number, to: number, severity: "error" | "warning" | "note", message: string, rule: string];

const LINE_COMMENTS: Record<string, string> = { c: "//", llvm: ";", yaml: "#" };
const PLACEHOLDER = "Paste HLSL, LLVM IR, a DXIL listing, container YAML\nor a hex dump, or drop a compiled shader.";

/** Long texts take longer to analyse, so they wait for a longer pause in typing. */
function debounceMilliseconds(length: number): number {
  return Math.min(20 + length / 10_000, 600);
}

export class Editor {
  private readonly view: EditorView;
  /** The files that are not showing, with their undo history. */
  private readonly parked = new Map<number, EditorState>();
  private readonly extensions: Extension;
  private file = -1;
  private language = "c";
  private timer?: number;
  private edited = false;
  private moved = false;
  private replaced = false;
  /** How much of the start and of the end of the text the wasm has from the last edit. Whole lines, so no character is cut. */
  private reported = { head: 0, tail: 0 };

  constructor(
    parent: Element,
    private readonly listener: Listener,
  ) {
    this.extensions = [
      lineNumbers(),
      history(),
      search({ top: true }),
      placeholder(PLACEHOLDER),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      linked.field,
      hints.field,
      syntaxColours(listener, () => this.language === "c"),
      hoverTooltip((_view, position) => this.explain(position)),
      EditorState.languageData.of(() => [{ commentTokens: { line: LINE_COMMENTS[this.language] } }]),
      EditorView.clipboardInputFilter.of((text) => text.replace(/^\uFEFF/, "")),
      EditorView.contentAttributes.of({ "aria-label": "Source. Escape and then Tab leaves the editor.", tabindex: "0" }),
      EditorView.updateListener.of((update) => this.updated(update)),
      EditorView.domEventHandlers({ blur: () => this.flush() }),
    ];
    this.view = new EditorView({ parent, root: parent.getRootNode() as Document | ShadowRoot });
    addEventListener("beforeunload", this.flush);
  }

  /** Shows a file. Its text is needed only the first time, and `keep` lists the files that still exist. */
  show(file: number, text: string, editable: boolean, keep: Uint32Array): void {
    this.parked.set(this.file, this.view.state);
    this.file = file;
    this.reported = { head: 0, tail: 0 };
    this.edited = this.moved = this.replaced = false;
    const extensions = [this.extensions, EditorState.readOnly.of(!editable)];
    const known = this.parked.get(file);
    // `keep` is a view of the wasm's memory, which may move as soon as the editor calls the wasm.
    for (const id of this.parked.keys()) if (id === file || !keep.includes(id)) this.parked.delete(id);
    this.view.setState(known?.doc.length ? known : EditorState.create({ doc: text, extensions }));
  }

  text(): string {
    return this.view.state.doc.toString();
  }

  annotate(language: string, problems: Problem[], labels: [from: number, to: number, label: string][]): void {
    // The offsets are of a text that has changed since; fresh ones follow.
    if (this.edited) return;
    const effects: StateEffect<unknown>[] = [hints.set.of(labels.map(([position, , label]) => this.hint(position, label)))];
    if (language !== this.language) effects.push(recolour.of(null));
    this.language = language;
    const diagnostics = problems.map(([from, to, severity, message, source]): Diagnostic => {
      return { from: this.clamp(from), to: this.clamp(to), severity: severity === "note" ? "info" : severity, message, source };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics), { effects });
  }

  highlight(ranges: [from: number, to: number][], reveal: boolean): void {
    if (this.edited) return;
    const marks = ranges.filter(([from, to]) => from < this.clamp(to)).map(([from, to]) => linkedMark.range(from, this.clamp(to)));
    this.view.dispatch({ effects: linked.set.of(marks) });
    if (reveal && ranges[0]) this.scrollTo(this.clamp(ranges[0][0]));
  }

  /** Makes one edit that the user can undo. */
  replace(edits: [from: number, to: number, insert: string][]): void {
    const changes = edits.map(([from, to, insert]) => ({ from, to, insert }));
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  /** Reports at once what is waiting for the debounce. */
  readonly flush = (): void => {
    clearTimeout(this.timer);
    const { edited, moved, replaced } = this;
    this.edited = this.moved = this.replaced = false;
    const cursor = moved ? this.view.state.selection.main.head : undefined;
    if (replaced) this.listener("replaced");
    if (edited) this.listener("edit", [this.file, ...this.takeChange(), cursor]);
    else if (moved) this.listener("cursor", cursor);
  };

  destroy(): void {
    clearTimeout(this.timer);
    removeEventListener("beforeunload", this.flush);
    this.view.destroy();
  }

  /** Copying all of a long listing to the wasm would add a third to the time of its analysis. */
  private takeChange(): [head: number, between: string, tail: number] {
    const [{ head, tail }, { doc }] = [this.reported, this.view.state];
    this.reported = { head: doc.length, tail: doc.length };
    return [head, doc.sliceString(head, doc.length - tail), tail];
  }

  private updated(update: ViewUpdate): void {
    if (!update.docChanged && !update.selectionSet) return;
    const { doc } = update.state;
    update.changes.iterChangedRanges((oldFrom, oldTo, from, to) => {
      this.replaced ||= oldFrom === 0 && oldTo === update.startState.doc.length;
      this.reported.head = Math.min(this.reported.head, doc.lineAt(from).from);
      this.reported.tail = Math.min(this.reported.tail, doc.length - doc.lineAt(to).to);
    });
    this.edited ||= update.docChanged;
    this.moved ||= update.selectionSet;
    clearTimeout(this.timer);
    this.timer = setTimeout(this.flush, debounceMilliseconds(this.edited ? doc.length : 0));
  }

  private explain(position: number) {
    const answer = this.edited ? undefined : (this.listener("hover", position) as [number, number, string] | undefined);
    if (!answer) return null;
    const [pos, end, text] = answer;
    return { pos, end, above: true, create: () => ({ dom: element("div", { className: "explanation" }, text) }) };
  }

  private hint(position: number, label: string) {
    const line = this.view.state.doc.lineAt(this.clamp(position));
    return Decoration.widget({ widget: new Hint(label), side: 1 }).range(line.to);
  }

  /** Scrolls the editor alone: `scrollIntoView` would move the page around it too. */
  private scrollTo(position: number): void {
    const { top, height } = this.view.lineBlockAt(position);
    const scroller = this.view.scrollDOM;
    if (top < scroller.scrollTop || top + height > scroller.scrollTop + scroller.clientHeight) {
      scroller.scrollTop = top - scroller.clientHeight / 3;
    }
  }

  private clamp(position: number): number {
    return Math.min(position, this.view.state.doc.length);
  }
}
