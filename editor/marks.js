// The lines that a run has named. Each mark stays with its line while others are added or removed.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/**
 * `set` takes a list of {line, label, message}. A mark without a label only keeps track of its line.
 * @param {string} attribute Holds the labels of a line.
 */
function kindOfMark(attribute) {
  const set = StateEffect.define();
  const field = StateField.define({
    create: () => [],
    update(before, { effects, changes, startState, newDoc }) {
      const given = effects.find((effect) => effect.is(set));
      if (given) return given.value.map((mark) => ({ ...mark, at: textStart(newDoc, mark.line) }));
      if (changes.empty) return before;
      return before.map((mark) => {
        const at = changes.mapPos(mark.at, 1);
        // An edited line may have been mended, and only the next run can tell.
        const text = (doc, at) => doc.lineAt(at).text.trim();
        const isEdited = text(startState.doc, mark.at) !== text(newDoc, at);
        return { ...mark, at, label: isEdited ? "" : mark.label };
      });
    },
    provide: (field) =>
      EditorView.decorations.compute([field], (state) => decorations(state, field, attribute)),
  });
  return { set, field };
}

export const faults = kindOfMark("data-mark");
/** The figures of one launch. */
export const notes = kindOfMark("data-note");

/** The line that had this number when the marks were set. */
export function lineNow(state, number) {
  const all = [faults, notes].flatMap(({ field }) => state.field(field));
  const mark = all.find(({ line }) => line === number);
  return state.doc.lineAt(mark?.at ?? textStart(state.doc, number));
}

function textStart(doc, number) {
  const line = doc.line(Math.min(Math.max(number, 1), doc.lines));
  return line.to - line.text.trimStart().length;
}

function decorations(state, field, attribute) {
  const byLine = new Map();
  for (const mark of state.field(field).filter(({ label }) => label)) {
    const { from } = state.doc.lineAt(mark.at);
    byLine.set(from, [...(byLine.get(from) ?? []), mark]);
  }
  const ranges = [...byLine].map(([from, own]) => {
    const all = (key) => [...new Set(own.map((mark) => mark[key]))];
    const attributes = { [attribute]: all("label").join(", "), title: all("message").join("\n") };
    return Decoration.line({ attributes, class: own.some((it) => it.warns) ? "warns" : "" }).range(
      from,
    );
  });
  return Decoration.set(ranges, true);
}
