//! Where the SMs stand, and their frames and headings.

use blockwave_sim::scenario::Scheduler;
use blockwave_sim::{Activity, Trace};

use super::blocks;
use super::places::{Place, Seating};
use super::view::View;
use crate::geometry::Grid;
use crate::{Anchor, Ink, Label, Rect, Scene, Target, is_over_mps_limit};

const SM_ASPECT: f64 = 1.15;
const WIDEST_SM: f64 = 380.0;
const TPC_HEADING: f64 = 15.0;

pub(super) struct Floor {
    /// Of TPCs where the scheduler deals to them, else of SMs.
    groups: Grid,
    sms_per_group: u32,
    shows_tpcs: bool,
    heading: f64,
}

impl Floor {
    pub fn new(trace: &Trace, area: Rect) -> Self {
        let gpu = trace.gpu();
        let shows_tpcs = trace.scheduler() != Scheduler::Dynamic;
        let sms_per_group = if shows_tpcs { gpu.sms_per_tpc } else { 1 };
        let count = gpu.sm_count.div_ceil(sms_per_group);
        let mut groups = Grid::fitting(count, area, SM_ASPECT * f64::from(sms_per_group));
        let width = area
            .width
            .min(WIDEST_SM * f64::from(groups.columns * sms_per_group));
        groups.area = Rect {
            x: area.x + (area.width - width) / 2.0,
            width,
            ..area
        };
        let mut floor = Self {
            groups,
            sms_per_group,
            shows_tpcs,
            heading: 0.0,
        };
        floor.heading = match floor.frame(0) {
            frame if frame.height >= 72.0 && frame.width >= 70.0 => 22.0,
            frame if frame.height >= 42.0 && frame.width >= 40.0 => 14.0,
            _ => 0.0,
        };
        floor
    }

    pub fn has_headings(&self) -> bool {
        self.heading > 0.0
    }

    /// The room for an SM's blocks.
    pub fn interior(&self, sm: u32) -> Rect {
        let frame = self.frame(sm);
        let padding = (frame.width.min(frame.height) * 0.07).min(6.0);
        frame
            .inset(padding)
            .below((self.heading - padding).max(0.0))
    }

    fn frame(&self, sm: u32) -> Rect {
        let group = self.groups.spaced_cell(sm / self.sms_per_group, 3.5);
        if !self.shows_tpcs {
            return group;
        }
        let area = group
            .below(if Self::names_tpc(group) {
                TPC_HEADING
            } else {
                0.0
            })
            .inset(1.5);
        Grid {
            area,
            columns: self.sms_per_group,
            rows: 1,
        }
        .spaced_cell(sm % self.sms_per_group, 1.5)
    }

    fn names_tpc(group: Rect) -> bool {
        group.height >= 56.0 && group.width >= 44.0
    }

    pub fn draw(&self, scene: &mut Scene, view: &View, seating: &Seating, places: &[Vec<Place>]) {
        let trace = view.trace;
        if self.shows_tpcs {
            self.draw_tpcs(scene, trace);
        }
        let first_shape = scene.shapes.len();
        let holds_a_batch = self.shows_tpcs && view.counts().waiting > 0;
        for (sm, places) in (0..).zip(places) {
            let frame = self.frame(sm);
            let is_barred = is_over_mps_limit(trace, sm);
            draw_frame(scene, frame);
            scene.target(frame, Target::Sm(sm));
            if is_barred {
                scene.fill(frame.inset(1.0), 3.0, Ink::Spent);
                scene.hatch(frame.inset(1.0), Ink::Panel);
                say(
                    scene,
                    self.interior(sm),
                    &["over MPS limit", "over limit"],
                    Ink::Muted,
                );
            } else if holds_a_batch && places.is_empty() {
                scene.fill(self.interior(sm), 3.0, Ink::Tail);
                say(
                    scene,
                    self.interior(sm),
                    &["waits for the batch", "waits for batch", "waits"],
                    Ink::Warn,
                );
            } else {
                for seat in seating.empty_seats(trace, self.interior(sm), places) {
                    scene.outline(seat, blocks::radius(seat), Ink::Line, 1.0);
                }
            }
            self.draw_heading(scene, trace, sm, (!is_barred).then_some(&places[..]));
        }
        scene.group_by_ink(first_shape);
    }

    pub fn draw_empty(&self, scene: &mut Scene, trace: &Trace) {
        if self.shows_tpcs {
            self.draw_tpcs(scene, trace);
        }
        for sm in 0..trace.gpu().sm_count {
            draw_frame(scene, self.frame(sm));
            self.draw_heading(scene, trace, sm, Some(&[]));
        }
    }

    fn draw_tpcs(&self, scene: &mut Scene, trace: &Trace) {
        for tpc in 0..trace.gpu().sm_count.div_ceil(self.sms_per_group) {
            let group = self.groups.spaced_cell(tpc, 3.5);
            scene.fill(group, 6.0, Ink::Spent);
            if Self::names_tpc(group) {
                scene.label(
                    Label::new(format!("TPC {tpc}"), group.x + 6.0, group.y + 9.0).size(10.5),
                );
            }
        }
    }

    fn draw_heading(&self, scene: &mut Scene, trace: &Trace, sm: u32, places: Option<&[Place]>) {
        if !self.has_headings() {
            return;
        }
        let (frame, interior) = (self.frame(sm), self.interior(sm));
        let size = if self.heading > 14.0 { 12.0 } else { 9.5 };
        let y = frame.y + self.heading / 2.0 + 1.0;
        let name = Label::new(format!("SM {sm}"), interior.x + 2.0, y)
            .size(size)
            .strong();
        let room = interior.width - name.width() - 6.0;
        scene.label(name);
        let Some(places) = places else { return };
        let present = places
            .iter()
            .filter(|place| place.activity != Activity::Paused);
        let warps: u32 = present
            .map(|place| {
                trace.kernels()[place.run.id.kernel]
                    .occupancy
                    .warps_per_block
            })
            .sum();
        let words = format!("{warps}/{} warps", trace.gpu().limits.warps_per_sm());
        let label = Label::new(words, interior.right() - 2.0, y)
            .size(size - 1.5)
            .anchor(Anchor::End);
        if label.width() <= room {
            scene.label(label);
        }
    }
}

fn draw_frame(scene: &mut Scene, frame: Rect) {
    let is_tiny = frame.height < 16.0;
    let radius = if is_tiny {
        0.0
    } else {
        (frame.height * 0.1).min(7.0)
    };
    scene.fill(frame, radius, Ink::Well);
    scene.outline(frame, radius, Ink::Line, if is_tiny { 0.5 } else { 1.0 });
}

/// Shows the first wording that fits.
fn say(scene: &mut Scene, rect: Rect, wordings: &[&str], ink: Ink) {
    for words in wordings {
        if scene.label_inside(rect, Label::unplaced(*words).size(11.0).ink(ink)) {
            return;
        }
    }
}
