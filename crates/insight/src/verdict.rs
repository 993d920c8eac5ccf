//! Names the bottleneck, and gives the reason.

use blockwave_base::text::{Sentence, count, duration, plural};
use blockwave_model::{Bottleneck, Limit, Resource, Unit};
use blockwave_runtime::{Profile, Route};

use crate::lines::is_wasteful;

pub(crate) const START_UP: &str = "Starting the launch";

fn is_either_wasteful(profile: &Profile, routes: [Route; 2]) -> bool {
    routes
        .into_iter()
        .any(|route| is_wasteful(route, profile.traffic(route)))
}

pub(crate) fn of(profile: &Profile, longest: &Limit) -> (&'static str, Sentence) {
    if longest.time_ps < profile.model.launch_overhead_ps() {
        let sentence = Sentence::new("Most of the time goes on ")
            .strong("starting the launch")
            .text(". With so little work, the way that the kernel is written hardly matters. Try a larger input.");
        return (START_UP, sentence);
    }
    let (crowd, resource) = (&profile.crowd, longest.resource);
    let mut sentence = (Sentence::new("The bottleneck is ").strong(name(resource)))
        .text(format!(". {}", reason(profile, resource)));
    if crowd.blocks < crowd.sm_count.into() {
        let (blocks, sms) = (count(crowd.blocks), plural(crowd.sm_count, "SM"));
        sentence = sentence.text(format!(" There is work for only {blocks} of the {sms}."));
    }
    (resource.label(), sentence)
}

pub(crate) fn name(resource: Resource) -> &'static str {
    match resource {
        Resource::Common(bottleneck) => bottleneck.name(),
        Resource::Instructions(Unit::Any) => "the number of instructions",
        Resource::Instructions(Unit::Integer) => "the number of instructions on integers",
        Resource::Instructions(Unit::Double) => "arithmetic on doubles",
        Resource::Instructions(Unit::Special) => "special functions and conversions",
        Resource::Passes => "L1 and shared memory",
        Resource::Atomics => "atomics",
    }
}

fn reason(profile: &Profile, resource: Resource) -> String {
    let crowd = &profile.crowd;
    let resident = crowd
        .blocks
        .div_ceil(crowd.sm_count.into())
        .min(crowd.room.into());
    let warps = plural(resident * u64::from(crowd.warps()), "warp");
    let is_scattered = is_either_wasteful(profile, [Route::GlobalLoad, Route::GlobalStore]);
    let has_conflicts = is_either_wasteful(profile, [Route::SharedLoad, Route::SharedStore]);
    match resource {
        Resource::Common(Bottleneck::MemoryLatency) => {
            return format!("With {warps}, an SM runs out of work while it waits for loads.");
        }
        Resource::Common(Bottleneck::ChainLatency) => {
            return format!("Instructions wait for earlier results or at barriers, and with {warps} an SM can't fill the gaps.");
        }
        Resource::Common(Bottleneck::StartLatency) => "A block takes longer to start than to do its work.",
        Resource::Common(Bottleneck::Turnover | Bottleneck::Dispatch) => {
            "Blocks end faster than the GPU can start new ones."
        }
        Resource::Common(_) if is_scattered => {
            "A warp's lanes use places that are far apart, so much of each sector is moved in vain."
        }
        Resource::Common(Bottleneck::MainMemory) => "The kernel already moves its data about as fast as main memory can.",
        Resource::Common(_) => "The SMs ask for data as fast as the L2 cache can deliver it.",
        Resource::Instructions(Unit::Any | Unit::Integer) => {
            "The SMs are always busy, so only fewer instructions or more SMs would help."
        }
        Resource::Instructions(_) => "An SM has fewer units for these than for floats, and they are always busy.",
        Resource::Passes if has_conflicts => "Lanes ask the same bank for different words, so a request needs several passes.",
        Resource::Passes if is_scattered => "A warp's lanes use places that are far apart, so a request needs several passes.",
        Resource::Passes => "An SM serves about one load, store or barrier in each cycle, and it is always busy.",
        Resource::Atomics => "Many threads update the same few places, so they must take turns.",
    }
    .to_owned()
}

pub(crate) fn rule(profile: &Profile) -> String {
    let rule = "Each bar is the time that the launch would take if only that limit counted. The longest sets the time";
    match profile.model.launch_overhead_ps() {
        0 => format!("{rule}."),
        overhead_ps => format!(
            "{rule}, and others that come close add to it. So do uneven blocks, and starting the launch takes {} more.",
            duration(overhead_ps)
        ),
    }
}
