//! What the dialog has gathered, and what of the user's own a paste has replaced.

use std::collections::BTreeMap;
use std::rc::Rc;

use blockwave_formats::paste::{Field, Reading, Setup};
use blockwave_sim::Scenario;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::scenario::{BlockTimes, Kernel};
use blockwave_state::Shared;
use blockwave_state::work::Pasted;
use yew::Reducible;

const TYPED: &str = "you";
const PLAYGROUND: &str = "the playground";
const ASSUMED: &str = "an assumption; any value shows the waves";

#[derive(Clone, Default)]
pub struct Draft {
    pub setup: Setup,
    /// Typed values that are no longer in `setup`.
    pub replaced: BTreeMap<Field, String>,
    /// The last text that was taken in.
    taken: Option<Shared<Pasted>>,
}

pub enum Change {
    /// The dialog opens over this kernel.
    Open(Kernel),
    Type(Field, String),
    /// The box now holds this, or nothing.
    Read(Option<Shared<Pasted>>),
    PickDevice(Shared<Pasted>, usize),
    PickKernel(Shared<Pasted>, usize),
    FillMissing(Rc<Gpu>, Kernel),
    Restart(Kernel),
    Undo,
    DismissUndo,
}

impl Reducible for Draft {
    type Action = Change;

    fn reduce(self: Rc<Self>, change: Change) -> Rc<Self> {
        let mut new = (*self).clone();
        let Self {
            setup,
            replaced,
            taken,
        } = &mut new;
        match change {
            Change::Open(kernel) => follow_block_time(setup, &kernel),
            Change::Type(field, text) => {
                setup.set(field, &text, TYPED);
                replaced.remove(&field);
                return new.into();
            }
            Change::Read(pasted) => {
                if let Some(pasted) = &pasted {
                    take_news(setup, &pasted.reading, taken.as_ref().map(|it| &it.reading));
                }
                *taken = pasted;
            }
            Change::PickDevice(pasted, at) => setup.take_read_device(&pasted.reading, at),
            Change::PickKernel(pasted, at) => {
                let kernel = &pasted.reading.paste.kernels[at];
                // A profiled kernel brings the GPU that it ran on.
                if let Some(device) = kernel.device {
                    setup.take_read_device(&pasted.reading, device);
                }
                // An earlier choice may have pushed out what the other tools say of it.
                let paste = &pasted.reading.paste;
                let others = paste.undisputed_positions().into_iter();
                for at in others
                    .filter(|&it| paste.kernels[it].may_be(kernel))
                    .chain([at])
                {
                    setup.take_read_kernel(&pasted.reading, at);
                }
            }
            Change::FillMissing(gpu, kernel) => setup.fill_missing(&gpu, &kernel, PLAYGROUND),
            Change::Restart(kernel) => {
                *setup = Setup::default();
                follow_block_time(setup, &kernel);
            }
            Change::Undo => {
                for (field, text) in std::mem::take(replaced) {
                    setup.set(field, &text, TYPED);
                }
                return new.into();
            }
            Change::DismissUndo => replaced.clear(),
        }
        for field in Field::ALL {
            let before = self.setup.get(field);
            let is_typed = before.source == TYPED && !before.text.trim().is_empty();
            if is_typed && setup.get(field).text != before.text {
                replaced.insert(field, before.text);
            }
        }
        new.into()
    }
}

impl Draft {
    /// `scenario` with the pasted GPU, and the pasted kernel in place of the one at `index`. What no
    /// paste speaks of stays as the user set it.
    pub fn applied_to(&self, scenario: &Scenario, index: usize) -> Result<Scenario, String> {
        let mut pasted = self.setup.scenario().map_err(|error| error.to_string())?;
        let mut scenario = scenario.clone();
        let [old, new] = [&scenario.gpu, &pasted.gpu].map(|it| Gpu::from_spec(it).ok());
        let is_same_card = old.zip(new).is_some_and(|(old, new)| {
            (old.capability, old.sm_count) == (new.capability, new.sm_count)
                && (new.preset.is_none() || new.preset == old.preset)
        });
        if !is_same_card || self.setup.speed().label().is_some() {
            scenario.gpu = pasted.gpu;
        }
        let (old, new) = (&mut scenario.kernels[index], pasted.kernels.remove(0));
        let is_same_launch = (old.grid(), old.threads) == (new.blocks, new.threads);
        if !is_same_launch || self.setup.get(Field::BlockTime).source == TYPED {
            // These describe the blocks of the launch that goes.
            old.image = None;
            (old.elements, old.work, old.wait, old.items) = (None, None, None, None);
            (old.blocks, old.threads, old.block_us) = (new.blocks, new.threads, new.block_us);
        }
        old.name = new.name.or(old.name.take());
        (old.registers, old.barriers) = (new.registers, new.barriers);
        old.shared_bytes = new.shared_bytes;
        scenario.title = None;
        Ok(scenario)
    }
}

/// No tool prints it, so it is the playground's until the user types one here.
fn follow_block_time(setup: &mut Setup, kernel: &Kernel) {
    match kernel.block_us {
        _ if setup.get(Field::BlockTime).source == TYPED => {}
        Some(BlockTimes::Equal(us)) => setup.set(Field::BlockTime, &us.to_string(), PLAYGROUND),
        _ => setup.set(Field::BlockTime, "100", ASSUMED),
    }
}

/// Takes what needs no choosing and was not in the text before, so that editing one line of a
/// text doesn't bring back the values of the others.
fn take_news(setup: &mut Setup, reading: &Reading, before: Option<&Reading>) {
    let has_new_gpus = before.is_none_or(|before| {
        (&before.paste.devices, &before.speeds) != (&reading.paste.devices, &reading.speeds)
    });
    if has_new_gpus {
        let positions = 0..reading.paste.undisputed_devices().count();
        positions.for_each(|position| setup.take_read_device(reading, position));
    }
    for position in reading.paste.undisputed_positions() {
        let kernel = &reading.paste.kernels[position];
        if !before.is_some_and(|it| it.paste.undisputed_kernels().any(|old| old == kernel)) {
            setup.take_read_kernel(reading, position);
        }
    }
}
