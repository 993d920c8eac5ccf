// The line that a warp is on, and the lines that it should stop at.

import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, gutterLineClass, GutterMarker } from "@codemirror/view";

/** Takes the start of a line, or null. */
export const setPointer = StateEffect.define();

export const pointer = StateField.define({
  create: () => Decoration.none,
  update(before, { effects, changes }) {
    const given = effects.find((effect) => effect.is(setPointer));
    if (!given) return before.map(changes);
    const line = Decoration.line({ class: "stepped" });
    return given.value === null ? Decoration.none : Decoration.set(line.range(given.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

class Breakpoint extends GutterMarker {
  elementClass = "breakpoint";
}

const toggle = StateEffect.define();

export const breakpoints = StateField.define({
  create: () => RangeSet.empty,
  update(before, { effects, changes, startState }) {
    const line = effects.find((effect) => effect.is(toggle))?.value;
    if (!line) return before.map(changes);
    return hasBreakpoint(startState, line)
      ? before.update({ filter: (at) => at < line.from || at > line.to })
      : before.update({ add: [new Breakpoint().range(line.from)] });
  },
  provide: (field) => gutterLineClass.from(field),
});

export function hasBreakpoint(state, { from, to }) {
  const first = state.field(breakpoints).iter(from);
  return first.value !== null && first.from <= to;
}

export function toggleBreakpoint(view, position) {
  view.dispatch({ effects: toggle.of(view.state.doc.lineAt(position)) });
  return true;
}
