// What is drawn over the text: syntax colours, the linked selection, and offsets beside members.

import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate, WidgetType } from "@codemirror/view";

import type { Listener } from "../host";

/** How far above the visible text the start of a block comment is looked for. */
const COMMENT_REACH = 50_000;

/** Decorations that the wasm sets, and that follow edits until it sets them again. */
function layer() {
  const set = StateEffect.define<Range<Decoration>[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(decorations, transaction) {
      const effect = transaction.effects.findLast((candidate) => candidate.is(set));
      return effect ? Decoration.set(effect.value, true) : decorations.map(transaction.changes);
    },
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}

export const linked = layer();
export const hints = layer();
export const linkedMark = Decoration.mark({ class: "linked" });

export class Hint extends WidgetType {
  constructor(private readonly label: string) {
    super();
  }

  override eq(other: Hint): boolean {
    return this.label === other.label;
  }

  toDOM(): HTMLElement {
    // The label is drawn by CSS, so that it is never part of the text.
    const hint = Object.assign(document.createElement("span"), { className: "hint" });
    hint.dataset.label = this.label;
    return hint;
  }
}

export const recolour = StateEffect.define();

/** Colours the visible text with the tokens that the wasm finds in it. */
export function syntaxColours(listener: Listener, hasBlockComments: () => boolean): Extension {
  const colour = (view: EditorView) => {
    const marks = view.visibleRanges.flatMap(({ from, to }) => {
      const above = hasBlockComments() ? view.state.sliceDoc(Math.max(0, from - COMMENT_REACH), from) : "";
      const opened = above.lastIndexOf("/*");
      const start = opened > above.lastIndexOf("*/") ? from - above.length + opened : from;
      const tokens = listener("tokens", view.state.sliceDoc(start, to)) as [number, number, string][];
      return tokens.map(([first, end, kind]) => Decoration.mark({ class: kind }).range(start + first, start + end));
    });
    return Decoration.set(marks, true);
  };
  return ViewPlugin.define(
    (view) => ({
      decorations: colour(view),
      update(update: ViewUpdate) {
        const asked = update.transactions.some(({ effects }) => effects.some((effect) => effect.is(recolour)));
        if (asked || update.docChanged || update.viewportChanged) this.decorations = colour(update.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}
