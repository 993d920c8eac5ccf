// The lines that a run has named. Each mark stays with its line while others are added or removed.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** Takes a list of {line, label, message}. A mark without a label only keeps track of its line. */
export const setMarks = StateEffect.define();

export const marks = StateField.define({
  create: () => [],
  update(before, { effects, changes, startState, newDoc }) {
    const given = effects.find((effect) => effect.is(setMarks));
    if (given) return given.value.map((mark) => ({ ...mark, at: textStart(newDoc, mark.line) }));
    if (changes.empty) return before;
    return before.map((mark) => {
      const at = changes.mapPos(mark.at, 1);
      // An edited line may have been mended, and only the next run can tell.
      const isEdited = startState.doc.lineAt(mark.at).text.trim() !== newDoc.lineAt(at).text.trim();
      return { ...mark, at, label: isEdited ? "" : mark.label };
    });
  },
  provide: (field) => EditorView.decorations.compute([field], decorations),
});

/** The line that had this number when the marks were set. */
export function lineNow(state, number) {
  const mark = state.field(marks).find(({ line }) => line === number);
  return state.doc.lineAt(mark?.at ?? textStart(state.doc, number));
}

function textStart(doc, number) {
  const line = doc.line(Math.min(Math.max(number, 1), doc.lines));
  return line.to - line.text.trimStart().length;
}

function decorations(state) {
  const byLine = new Map();
  for (const mark of state.field(marks).filter(({ label }) => label)) {
    const { from } = state.doc.lineAt(mark.at);
    byLine.set(from, [...(byLine.get(from) ?? []), mark]);
  }
  const ranges = [...byLine].map(([from, own]) => {
    const all = (key) => [...new Set(own.map((mark) => mark[key]))];
    const attributes = { "data-mark": all("label").join(", "), title: all("message").join("\n") };
    return Decoration.line({ attributes }).range(from);
  });
  return Decoration.set(ranges, true);
}
