//! The image that a launch covers, and the grid and the block axis by axis.

use blockwave_sim::scenario::Dim;
use yew::prelude::*;

use super::launch::typed;
use super::{field, hint};
use crate::playground::editor::Editor;
use crate::ui::{Field, parse};

type Axis = fn(&mut Dim) -> &mut u64;

pub fn view(editor: &Editor) -> Html {
    let axes: [(&str, &str, Axis); 3] = [
        ("Grid x", "Block x", |dim| &mut dim.x),
        ("Grid y", "Block y", |dim| &mut dim.y),
        ("Grid z", "Block z", |dim| &mut dim.z),
    ];
    let kernel = editor.kernel();
    let (grid, block) = (kernel.grid().unwrap_or(1.into()), kernel.threads);
    let with = |mut dim: Dim, axis: Axis, text: &str| {
        *axis(&mut dim) = parse::whole(text, 0..=u64::from(u32::MAX))?;
        Ok::<_, String>(dim)
    };
    html! {
        <>
            {image(editor)}
            <div class="two-columns">
                for (grid_label, block_label, axis) in axes {
                    {field(grid_label, *axis(&mut { grid }), "",
                        editor.set_kernel(move |kernel, text| with(grid, axis, text).map(|grid| kernel.set_blocks(grid))))}
                    {field(block_label, *axis(&mut { block }), "",
                        editor.set_kernel(move |kernel, text| with(block, axis, text).map(|block| kernel.set_block_shape(block))))}
                }
            </div>
            {hint("A shape changes how threads are numbered, not how blocks are placed. You can also type 16x16 into Threads per block.")}
        </>
    }
}

fn image(editor: &Editor) -> Html {
    let kernel = editor.kernel();
    if kernel.work.is_some() || kernel.items.is_some() {
        return hint("To launch over an image, choose blocks with a set time and no work items.");
    }
    let set = editor.set_kernel(|kernel, text| {
        match parse::optional(text, parse::shape)? {
            Some(image) if image.count() == 0 => {
                return Err("An image has at least 1 element along each axis.".to_owned());
            }
            Some(image) => kernel.set_image(image),
            None => (kernel.blocks, kernel.image) = (kernel.grid(), None),
        }
        Ok(())
    });
    html! {
        <>
            <div class="image-size"><Field label="Image size" value={kernel.image.map(typed).unwrap_or_default()} {set} has_letters=true /></div>
            {hint("Type 300x150 for a picture, or 1000 for an array. Each element gets a thread, and the grid is worked out.")}
        </>
    }
}
