//! What could be mended. Each gain is the model's time for the same launch without that cost.

use blockwave_base::Ps;
use blockwave_base::text::{count, decimal, duration, plural};
use blockwave_model::{BlockWork, Crowd};
use blockwave_runtime::{LineProfile, Profile, Route, Site};

use crate::lines::{route_words, units};

/// A smaller gain is within the model's error.
const LEAST_GAIN: f64 = 0.08;
const MOST_SHOWN: usize = 4;
/// A tile pays where a block loads each value at least so many times.
const MUCH_REUSE: f64 = 8.0;
/// More threads are advised for a launch that has under this part of those that the GPU can hold.
const FEW_THREADS: u64 = 8;
const SECTOR_BYTES: f64 = 32.0;
const FEW_LANES: f64 = 0.75;
const WARP: f64 = 32.0;
const GOOD_BLOCK: u32 = 256;
/// A thread with a loop of so many rounds has work to give away.
const LONG_LOOP: f64 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    /// `None` for the line of the launch itself.
    pub site: Option<Site>,
    /// What is wrong, and how to mend it. Code stands between backticks.
    pub fault: String,
    pub remedy: &'static str,
    /// Of the launch, once it is mended.
    pub time_ps: Ps,
}

impl Advice {
    pub fn in_words(&self, time_ps: Ps) -> String {
        format!(
            "{} {} By the model, the launch would then take {} in place of {}.",
            self.fault,
            self.remedy,
            duration(self.time_ps),
            duration(time_ps)
        )
    }
}

/// A change, with the mean block and the grid that it would give.
struct Trial {
    fault: String,
    remedy: &'static str,
    work: BlockWork,
    crowd: Crowd,
}

pub(crate) fn all(profile: &Profile, time_ps: Ps) -> Vec<Advice> {
    let of_lines = profile.lines.iter().flat_map(|line| {
        let of_routes = Route::ALL.map(|route| requests(profile, line, route));
        let trials = of_routes.into_iter().chain([
            reuse(profile, line),
            division(profile, line),
            idle_lanes(profile, line),
        ]);
        trials.flatten().map(|trial| (Some(line.site), trial))
    });
    let of_launch = [too_few_threads(profile), small_blocks(profile)]
        .into_iter()
        .flatten();
    let now = profile.model.launch_ps(&profile.work, &profile.crowd);
    let advice = of_lines
        .chain(of_launch.map(|trial| (None, trial)))
        .filter_map(|(site, trial)| {
            let share = profile.model.launch_ps(&trial.work, &trial.crowd) / now;
            (share <= 1.0 - LEAST_GAIN).then_some(Advice {
                site,
                fault: trial.fault,
                remedy: trial.remedy,
                time_ps: (time_ps as f64 * share) as Ps,
            })
        });
    let mut advice: Vec<Advice> = advice.collect();
    advice.sort_by_key(|it| it.time_ps);
    advice.truncate(MOST_SHOWN);
    advice
}

/// The launch without some work, which is given for the whole grid.
fn without(profile: &Profile, saved: BlockWork, fault: String, remedy: &'static str) -> Trial {
    let (work, crowd) = (profile.work, profile.crowd);
    let all_cycles: f64 = profile
        .lines
        .iter()
        .map(|it| it.all_work().chain_cycles)
        .sum();
    let kept = 1.0 - saved.chain_cycles / all_cycles.max(1.0);
    let work = BlockWork {
        chain_cycles: work.chain_cycles * kept,
        load_cycles: work.load_cycles * kept,
        ..work - saved * (1.0 / crowd.blocks as f64)
    };
    Trial {
        fault,
        remedy,
        work,
        crowd,
    }
}

fn requests(profile: &Profile, line: &LineProfile, route: Route) -> Option<Trial> {
    /// What L2 spends on a sector of a store whose lanes are side by side.
    const WRITTEN_SECTOR: f64 = 2.25;
    if route == Route::GlobalAtomic {
        return atomics(profile, line);
    }
    let traffic = line.wasteful[route as usize];
    let (work, requests) = (traffic.work, traffic.requests);
    (route != Route::SharedAtomic && requests > 0.0).then_some(())?;
    let fewest_passes = if route.is_global() {
        traffic.best / 4.0
    } else {
        traffic.best
    };
    let passes = (work.passes - (fewest_passes - requests).max(0.0)).max(0.0);
    let l2_each = if route == Route::GlobalStore {
        WRITTEN_SECTOR
    } else {
        1.0
    };
    let sectors = work.link_sectors.min(traffic.best);
    let needed = BlockWork {
        link_sectors: sectors,
        l2_sectors: sectors * l2_each,
        dram_bytes: sectors * SECTOR_BYTES,
        ..BlockWork::default()
    };
    let saved = BlockWork {
        passes,
        chain_cycles: passes.min(work.chain_cycles),
        ..work - needed
    };
    let (noun, is_alone) = (
        route_words(route).0,
        requests >= line.traffic[route as usize].requests,
    );
    let fault = format!(
        "{} needs {}, where {} would do.",
        if is_alone {
            format!("Each {noun} of a warp")
        } else {
            format!("One {noun} on this line")
        },
        units(traffic.cost / requests, route),
        decimal(traffic.best / requests, 1)
    );
    let remedy = match route.is_global() {
        true => {
            "Let neighbouring threads use neighbouring elements. If they can't, pass the data through shared memory."
        }
        false => {
            "These are bank conflicts. Let neighbouring threads use neighbouring words, or add one column to a tile."
        }
    };
    Some(without(profile, saved, fault, remedy))
}

fn atomics(profile: &Profile, line: &LineProfile) -> Option<Trial> {
    let (traffic, crowd) = (line.traffic[Route::GlobalAtomic as usize], &profile.crowd);
    let (blocks, requests) = (crowd.blocks as f64, traffic.requests);
    let uses_shared = [Route::SharedStore, Route::SharedAtomic]
        .iter()
        .any(|&it| profile.traffic(it).requests > 0.0);
    let is_combined =
        requests <= blocks || uses_shared && requests <= blocks * f64::from(crowd.warps());
    let (fault, remedy, kept) = match is_combined {
        true => (
            "Every block updates the same few places with atomics, so the blocks must take turns.",
            "Launch fewer blocks, and let each thread loop over several elements.",
            crowd.capacity() as f64 / blocks,
        ),
        false => (
            "Many threads update the same few places with atomics, so they must take turns.",
            "Let each block combine its values in shared memory first, and update each place once.",
            blocks / requests,
        ),
    };
    (requests > 0.0 && kept < 1.0).then(|| {
        without(
            profile,
            traffic.work * (1.0 - kept),
            fault.to_owned(),
            remedy,
        )
    })
}

/// From a tile, each load would take one pass and the trips to L2 would be about half as long in all.
fn reuse(profile: &Profile, line: &LineProfile) -> Option<Trial> {
    let traffic = line.traffic[Route::GlobalLoad as usize];
    let fetched = traffic.work.link_sectors * SECTOR_BYTES;
    let is_plain = fetched > 0.0
        && profile.crowd.warps() > 1
        && line.wasteful[Route::GlobalLoad as usize].requests == 0.0;
    (is_plain && traffic.bytes >= MUCH_REUSE * fetched).then(|| {
        let fault = format!(
            "The threads of a block load each value from global memory about {} times.",
            decimal(traffic.bytes / fetched, 0)
        );
        let remedy = "Let the block load a tile into shared memory once, and read it from there.";
        let saved = BlockWork {
            passes: traffic.work.passes,
            chain_cycles: traffic.work.chain_cycles / 2.0,
            ..BlockWork::default()
        };
        without(profile, saved, fault, remedy)
    })
}

fn division(profile: &Profile, line: &LineProfile) -> Option<Trial> {
    (line.division > 0.0).then(|| {
        let share = line.division / line.work.issued;
        let saved = BlockWork { special: line.work.special, passes: 0.0, ..line.work * share };
        let fault = "A GPU has no instruction for `/` or `%` on integers, so dividing by a variable takes 10 to 20 others.";
        let remedy = "Work out the index without a division, or divide by a constant.";
        without(profile, saved, fault.to_owned(), remedy)
    })
}

fn idle_lanes(profile: &Profile, line: &LineProfile) -> Option<Trial> {
    let most = f64::from(profile.crowd.threads) / f64::from(profile.crowd.warps());
    let share = line.lanes / line.steps.max(1.0) / most;
    (line.runs > 0.0 && share < FEW_LANES).then(|| {
        let fault = format!(
            "On average, only {} of a warp's lanes are active here. The line still takes the same time as with all of them.",
            decimal(line.active_lanes(), 0)
        );
        let remedy = "Arrange the work so that the threads of a warp take the same path.";
        without(profile, line.work * (1.0 - share), fault, remedy)
    })
}

/// The same work in a grid of good blocks that has `factor` times the threads.
fn regrouped(profile: &Profile, factor: f64) -> (BlockWork, Crowd) {
    let (old, work) = (profile.crowd, profile.work);
    let threads = old.blocks as f64 * f64::from(old.threads) * factor;
    let crowd = Crowd {
        threads: GOOD_BLOCK,
        blocks: (threads / f64::from(GOOD_BLOCK)).ceil() as u64,
        room: profile.model.room_for(GOOD_BLOCK),
        ..old
    };
    let each = work * (old.blocks as f64 / crowd.blocks as f64);
    // Lanes that were idle now share each instruction.
    let filled = f64::from(old.threads) / f64::from(old.warps()) / WARP;
    let work = BlockWork {
        link_sectors: each
            .link_sectors
            .min(each.dram_bytes / SECTOR_BYTES)
            .max(each.link_sectors * filled),
        l2_sectors: each
            .l2_sectors
            .min(each.dram_bytes / SECTOR_BYTES)
            .max(each.l2_sectors * filled),
        dram_bytes: each.dram_bytes,
        footprint_bytes: work.footprint_bytes,
        atomic_cycles: each.atomic_cycles,
        barriers: work.barriers,
        chain_cycles: work.chain_cycles / factor,
        load_cycles: work.load_cycles / factor,
        far_waits: work.far_waits / factor,
        ..each * filled
    };
    (work, crowd)
}

fn too_few_threads(profile: &Profile) -> Option<Trial> {
    let crowd = &profile.crowd;
    let threads = crowd.blocks.saturating_mul(crowd.threads.into());
    let held =
        u64::from(profile.model.room_for(GOOD_BLOCK) * GOOD_BLOCK) * u64::from(crowd.sm_count);
    let most_runs = profile.lines.iter().map(|it| it.runs).fold(0.0, f64::max);
    let rounds = most_runs / crowd.blocks as f64 / f64::from(crowd.warps());
    (threads < held / FEW_THREADS && rounds >= LONG_LOOP).then(|| {
        let (work, crowd) = regrouped(profile, rounds.min(held as f64 / threads as f64));
        Trial {
            fault: format!("The launch has {}, and the GPU can hold {}.", plural(threads, "thread"), count(held)),
            remedy: "If the rounds of the kernel's loop don't need each other's results, share them among more threads.",
            work,
            crowd,
        }
    })
}

fn small_blocks(profile: &Profile) -> Option<Trial> {
    let Crowd {
        threads, blocks, ..
    } = profile.crowd;
    (threads < GOOD_BLOCK / 2 && blocks > profile.crowd.capacity()).then(|| {
        let (work, crowd) = regrouped(profile, 1.0);
        Trial {
            fault: format!(
                "Blocks of {} are too small to keep an SM busy.",
                plural(threads, "thread")
            ),
            remedy: "Use fewer blocks, of 256 threads each.",
            work,
            crowd,
        }
    })
}
