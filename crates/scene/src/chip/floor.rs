//! Where the SMs stand: in one grid, grouped as the chip is, or a few of them zoomed.

use blockwave_gpu::assumed_gpcs;
use blockwave_sim::Trace;
use blockwave_sim::scenario::Scheduler;
use blockwave_trace::Reasons;

use crate::geometry::Grid;
use crate::reel::MOST_DEALT_SMS;
use crate::{Ink, Label, Rect, Scene};

const SM_ASPECT: f64 = 1.15;
const WIDEST_SM: f64 = 380.0;
const GROUP_HEADING: f64 = 15.0;

pub(super) const MOST_ZOOMED_SMS: u32 = 8;

/// With more slots than this, half as many SMs are zoomed, so that their blocks have numbers.
const MOST_SLOTS_FOR_A_WIDE_ZOOM: u32 = 12;

pub(super) struct Floor {
    pub cells: Vec<Cell>,
    /// The height of each SM's heading.
    pub heading: f64,
    groups: Vec<(String, Rect)>,
}

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub sm: u32,
    pub frame: Rect,
    /// The room for its blocks.
    pub interior: Rect,
}

/// Some SMs that belong together.
struct Group {
    name: String,
    sms: Vec<u32>,
}

impl Cell {
    pub fn radius(&self) -> f64 {
        match self.frame.height {
            ..16.0 => 0.0,
            height => (height * 0.1).min(7.0),
        }
    }
}

/// The sets of SMs that can be zoomed to, in the chip's order. None where the chip is that small.
pub fn zooms(trace: &Trace) -> Vec<Vec<u32>> {
    let size = match trace.slots_per_sm() > MOST_SLOTS_FOR_A_WIDE_ZOOM {
        true => MOST_ZOOMED_SMS / 2,
        false => MOST_ZOOMED_SMS,
    };
    if trace.gpu().sm_count <= 2 * MOST_ZOOMED_SMS {
        return Vec::new();
    }
    let all = || vec![(0..trace.gpu().sm_count).collect()];
    let groups =
        gpcs(trace).map_or_else(all, |groups| groups.into_iter().map(|it| it.sms).collect());
    let split = |sms: &Vec<u32>| {
        let even_size = sms.len().div_ceil(sms.len().div_ceil(size as usize));
        sms.chunks(even_size)
            .map(<[u32]>::to_vec)
            .collect::<Vec<_>>()
    };
    groups.iter().flat_map(split).collect()
}

impl Floor {
    /// With `zoom`, it holds only that SM and its neighbours.
    pub fn new(trace: &Trace, area: Rect, zoom: Option<u32>) -> Self {
        let zoomed = zoom.and_then(|sm| zooms(trace).into_iter().find(|sms| sms.contains(&sm)));
        let groups = zoomed
            .is_none()
            .then(|| gpcs(trace).or_else(|| tpcs(trace)))
            .flatten();
        let (frames, groups) = match groups {
            Some(groups) => grouped(groups, area),
            None => {
                let sms = zoomed.unwrap_or_else(|| (0..trace.gpu().sm_count).collect());
                let grid = fitting(sms.len(), 1, area);
                let frame = |(index, sm)| (sm, grid.spaced_cell(index, 3.5));
                ((0..).zip(sms).map(frame).collect(), Vec::new())
            }
        };
        let heading = match frames[0].1 {
            Rect {
                height: 72.0..,
                width: 100.0..,
                ..
            } => 22.0,
            Rect {
                height: 42.0..,
                width: 40.0..,
                ..
            } => 14.0,
            _ => 0.0,
        };
        let cell = |(sm, frame): (u32, Rect)| {
            let padding = (frame.width.min(frame.height) * 0.07).min(6.0);
            let interior = frame.inset(padding).below((heading - padding).max(0.0));
            Cell {
                sm,
                frame,
                interior,
            }
        };
        Self {
            cells: frames.into_iter().map(cell).collect(),
            heading,
            groups,
        }
    }

    /// Spells out what its groups are called.
    pub fn key(&self) -> &'static str {
        match self.groups.first() {
            Some((name, _)) if name.starts_with("GPC") => "GPC means graphics processing cluster.",
            Some((_, rect)) if has_name(*rect) => "TPC means texture processing cluster.",
            _ => "",
        }
    }

    pub fn cell(&self, sm: u32) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.sm == sm)
    }

    pub fn draw_groups(&self, scene: &mut Scene) {
        for (name, rect) in &self.groups {
            scene.fill(*rect, (rect.height * 0.1).min(6.0), Ink::Spent);
            if has_name(*rect) {
                scene.label(
                    Label::new(name, rect.x + 5.0, rect.y + 9.0)
                        .size(10.5)
                        .within(rect.width - 6.0),
                );
            }
        }
    }
}

fn gpcs(trace: &Trace) -> Option<Vec<Group>> {
    // A capped client's recording has the numbers that it saw, not those of its real SMs.
    let has_true_numbers =
        !trace.is_recorded() || trace.processes().iter().all(|it| it.mps_percent.is_none());
    let mut launches = 0..trace.kernels().len();
    let in_clusters =
        launches.find(|&it| Reasons(trace).cluster(it) > Some(trace.gpu().sms_per_tpc));
    let matters = trace.gpu().sm_count > MOST_DEALT_SMS || in_clusters.is_some();
    let assumed = || in_clusters.map(|_| assumed_gpcs(trace.gpu()));
    let all = trace
        .gpu()
        .sms_by_gpc()
        .or_else(assumed)
        .filter(|_| matters && has_true_numbers)?;
    let outside = all.len() - 1;
    let group = |(gpc, sms)| Group {
        name: if gpc == outside {
            "Other SMs".to_owned()
        } else {
            format!("GPC {gpc}")
        },
        sms,
    };
    Some(
        (all.into_iter()
            .enumerate()
            .map(group)
            .filter(|it| !it.sms.is_empty()))
        .collect(),
    )
}

/// TPCs show where the scheduler deals to them, and on a large chip.
fn tpcs(trace: &Trace) -> Option<Vec<Group>> {
    let gpu = trace.gpu();
    let is_large = gpu.sm_count > MOST_DEALT_SMS && gpu.sms_per_tpc > 1;
    let group = |tpc: u32| Group {
        name: format!("TPC {tpc}"),
        sms: (tpc * gpu.sms_per_tpc..gpu.sm_count.min((tpc + 1) * gpu.sms_per_tpc)).collect(),
    };
    (is_large || trace.scheduler() != Scheduler::Dynamic).then(|| {
        (0..gpu.sm_count.div_ceil(gpu.sms_per_tpc))
            .map(group)
            .collect()
    })
}

type Frames = Vec<(u32, Rect)>;

fn grouped(groups: Vec<Group>, area: Rect) -> (Frames, Vec<(String, Rect)>) {
    /// Up to so many SMs of a group stand in one row.
    const MOST_IN_A_ROW: usize = 3;
    let largest = groups.iter().map(|it| it.sms.len()).max().unwrap_or(1);
    let is_row = largest <= MOST_IN_A_ROW;
    let outer = fitting(groups.len(), if is_row { largest } else { 1 }, area);
    let (mut frames, mut rects) = (Vec::new(), Vec::new());
    for (index, Group { name, sms }) in (0..).zip(groups) {
        let rect = outer.spaced_cell(index, 3.0);
        let area = rect
            .below(if has_name(rect) { GROUP_HEADING } else { 0.0 })
            .inset(1.5);
        let inner = match is_row {
            true => Grid {
                area,
                columns: largest as u32,
                rows: 1,
            },
            false => Grid::fitting(largest as u32, area, 1.0),
        };
        frames.extend(
            (0..)
                .zip(sms)
                .map(|(index, sm)| (sm, inner.spaced_cell(index, 1.5))),
        );
        rects.push((name, rect));
    }
    (frames, rects)
}

/// For things that are each so many SMs wide.
fn fitting(count: usize, sms_wide: usize, area: Rect) -> Grid {
    let grid = Grid::fitting(count as u32, area, SM_ASPECT * sms_wide as f64);
    let width = (WIDEST_SM * f64::from(grid.columns) * sms_wide as f64).min(area.width);
    let x = area.x + (area.width - width) / 2.0;
    Grid {
        area: Rect { x, width, ..area },
        ..grid
    }
}

fn has_name(group: Rect) -> bool {
    group.height >= 56.0 && group.width >= 44.0
}
