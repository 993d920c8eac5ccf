//! The Grid view: the chosen kernel's blocks over its image, with the working.

use blockwave_scene::{Target, tiling};
use blockwave_sim::BlockId;
use blockwave_sim::coverage::Tiling;
use blockwave_state::Run;
use yew::prelude::*;

use crate::run::{Selection, View};
use crate::ui::{Canvas, Gesture, Picture, Pointer, sentence};

pub const NAME: &str = "Grid";

/// For the scenario's kernel at `source`. A flat launch with no image has none.
pub fn view(
    run: &Run,
    source: usize,
    selection: Selection,
    on_select: &Callback<Selection>,
) -> Option<View> {
    let tiling = Tiling::of(run.scenario().kernels.get(source)?)?;
    let kernel = run.kernels().iter().position(|it| it.source == source)?;
    let selected = (selection.block)
        .filter(|id| selection.run == 0 && run.kernels()[id.kernel].source == source)
        .map(|id| id.index);
    let select = on_select.reform(move |index| {
        Selection {
            run: 0,
            ..selection
        }
        .with_block(BlockId { kernel, index })
    });
    let on_pointer = {
        let select = select.clone();
        move |pointer: Pointer| {
            if let (Gesture::Click, Some(Target::Block(id))) = (pointer.gesture, pointer.target) {
                select.emit(id.index);
            }
        }
    };
    let (row, blocks) = (tiling.grid[0], run.kernels()[kernel].grid.count());
    let on_key = Callback::from(move |event: KeyboardEvent| {
        let from = selected.unwrap_or(0);
        let to = match event.key().as_str() {
            "ArrowLeft" => from.checked_sub(1),
            "ArrowRight" => Some(from + 1),
            "ArrowUp" => from.checked_sub(row),
            "ArrowDown" => Some(from + row),
            "Home" => Some(0),
            "End" => Some(blocks - 1),
            _ => return,
        };
        event.prevent_default();
        select.emit(to.filter(|to| *to < blocks).unwrap_or(from));
    });
    let run = run.clone();
    let still = Picture::new(move |size| tiling::draw(&run, kernel, selected, size));
    let body = html! {
        <div class="tiling" data-control="tiling">
            <Canvas name={NAME} {still} {on_pointer} {on_key}
                description="The blocks lie over the image. The arrow keys, Home and End select one." />
            <p>{sentence(&tiling.working(), None)}</p>
        </div>
    };
    Some(View { name: NAME, body })
}
