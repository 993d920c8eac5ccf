//! The chip: a queue, the SMs and Done, with blocks travelling between them.

mod blocks;
mod floor;
mod places;
mod tape;
mod view;

use blockwave_sim::{BlockId, Trace, text};

use self::floor::Floor;
use self::places::{Place, Seating};
use self::tape::Tapes;
pub use self::view::Counts;
use self::view::View;
use crate::{
    Anchor, Ink, Label, Moment, Point, Rect, Scene, Size, Target, Tone, is_over_mps_limit,
    kernel_ink,
};

const TITLE_HEIGHT: f64 = 24.0;

/// Trips are left out where there are more slots than this: nobody could follow them.
const MOST_SLOTS_WITH_TRIPS: u32 = 1100;

pub fn draw(trace: &Trace, size: Size, moment: Moment, selected: Option<BlockId>) -> Scene {
    let mut scene = Scene::new(size);
    let [waiting, middle, done] = columns(&scene);
    let floor = Floor::new(trace, middle);
    let seating = Seating::new(trace, floor.interior(0));
    let has_trips = trace.gpu().sm_count * trace.slots_per_sm() <= MOST_SLOTS_WITH_TRIPS;
    let time_ps = moment.time_ps.min(trace.end_ps());
    let places: Vec<Vec<Place>> = (0..trace.gpu().sm_count)
        .map(|sm| seating.places(trace, sm, floor.interior(sm), time_ps))
        .collect();
    let travel_ps = if has_trips { moment.travel_ps } else { 0 };
    let resident = places.iter().flatten().map(|place| place.run);
    let view = View::new(
        trace,
        Moment {
            travel_ps,
            ..moment
        },
        resident,
    );
    let tapes = Tapes::new(&view, waiting, done, floor.has_headings());

    floor.draw(&mut scene, &view, &seating, &places);
    let first_block_shape = scene.shapes.len();
    tapes.draw(&mut scene, &view);
    let (arriving, seated): (Vec<&Place>, Vec<&Place>) = places
        .iter()
        .flatten()
        .partition(|place| view.arrival(&place.run).is_some());
    for place in seated {
        blocks::resident(&mut scene, &view, place);
    }
    scene.group_by_ink(first_block_shape);

    draw_departures(&mut scene, &view, &floor, &seating, &tapes);
    for place in arriving {
        let share = view.arrival(&place.run).unwrap_or(1.0);
        let rect = tapes.waiting_place(place.run.id).towards(place.rect, share);
        blocks::travelling(
            &mut scene,
            trace,
            place.run.id,
            rect,
            kernel_ink(trace, place.run.id.kernel, Tone::Soft),
        );
    }
    draw_titles(&mut scene, view.counts(), middle.x);
    draw_deadlock(&mut scene, &view);
    if let Some(rect) = selected.and_then(|id| scene.place_of(Target::Block(id))) {
        scene.outline(rect.inset(-0.5), blocks::radius(rect), Ink::Warn, 2.5);
    }
    scene
}

/// The empty GPU and the full queue, which give nothing away about the run.
pub fn before_launch(trace: &Trace, size: Size) -> Scene {
    let mut scene = Scene::new(size);
    let [waiting, middle, done] = columns(&scene);
    let floor = Floor::new(trace, middle);
    let view = View::new(trace, Moment::default(), [].into_iter());
    floor.draw_empty(&mut scene, trace);
    Tapes::new(&view, waiting, done, floor.has_headings()).draw_before_launch(&mut scene, &view);
    let first_rounds = trace.kernels().iter().filter(|kernel| kernel.round == 0);
    let waiting = first_rounds.map(|kernel| kernel.grid.count()).sum();
    draw_titles(
        &mut scene,
        Counts {
            waiting,
            ..Counts::default()
        },
        middle.x,
    );
    scene
}

/// Whether any SM is drawn as over the MPS limit.
pub fn has_barred_sms(trace: &Trace) -> bool {
    (0..trace.gpu().sm_count).any(|sm| is_over_mps_limit(trace, sm))
}

/// The room for the queue, the SMs and Done.
fn columns(scene: &Scene) -> [Rect; 3] {
    let body = scene.bounds().below(TITLE_HEIGHT).inset(1.0);
    let side = (body.width * 0.125).clamp(44.0, 120.0);
    let margin = side + (body.width * 0.015).clamp(5.0, 14.0);
    [
        Rect {
            width: side,
            ..body
        },
        Rect::new(
            body.x + margin,
            body.y,
            body.width - 2.0 * margin,
            body.height,
        ),
        Rect {
            x: body.right() - side,
            width: side,
            ..body
        },
    ]
}

fn draw_departures(
    scene: &mut Scene,
    view: &View,
    floor: &Floor,
    seating: &Seating,
    tapes: &Tapes,
) {
    if view.moment.travel_ps == 0 {
        return;
    }
    let trace = view.trace;
    let since_ps = view.moment.time_ps.saturating_sub(view.moment.travel_ps);
    for sm in 0..trace.gpu().sm_count {
        for run in (0..trace.slots_per_sm()).filter_map(|slot| trace.next_run(sm, slot, since_ps)) {
            if let Some(share) = view.departure(&run) {
                let seat = seating.last_seat(trace, &run, floor.interior(sm));
                blocks::travelling(
                    scene,
                    trace,
                    run.id,
                    seat.towards(tapes.done_place(run.id), share),
                    Ink::Spent,
                );
            }
        }
    }
}

fn draw_titles(scene: &mut Scene, counts: Counts, floor_x: f64) {
    let size = if scene.size.width < 480.0 { 11.5 } else { 13.5 };
    let title = |name: &str, count: u64, x: f64| {
        Label::new(format!("{name} {}", text::count(count)), x, 10.0)
            .size(size)
            .strong()
    };
    let waiting = title("Waiting", counts.waiting, 1.0);
    let mut resident = title(
        "Resident",
        counts.resident,
        (floor_x + 3.0).max(waiting.width() + 12.0),
    );
    if counts.paused > 0 {
        resident.text += &format!(", paused {}", text::count(counts.paused));
    }
    scene.label(waiting);
    scene.label(resident);
    scene.label(title("Done", counts.done, scene.size.width - 2.0).anchor(Anchor::End));
}

/// Points from the first waiting block to the one that it waits for.
fn draw_deadlock(scene: &mut Scene, view: &View) {
    let Some(deadlock) = view
        .trace
        .deadlock()
        .filter(|deadlock| deadlock.at_ps <= view.time_ps)
    else {
        return;
    };
    let place = |id| scene.place_of(Target::Block(id));
    let (Some(waiter), Some(setter)) = (
        place(BlockId {
            kernel: deadlock.kernel,
            index: 0,
        }),
        place(deadlock.setter),
    ) else {
        return;
    };
    let (from, to) = (
        Point::new(waiter.x, waiter.centre().y),
        Point::new(setter.right() + 2.0, setter.centre().y),
    );
    let heading = (from.y - to.y).atan2(from.x - to.x);
    let barb = |turn: f64| {
        [
            to,
            Point::new(
                to.x + 9.0 * (heading + turn).cos(),
                to.y + 9.0 * (heading + turn).sin(),
            ),
        ]
    };
    scene.lines(
        vec![[from, to], barb(0.5), barb(-0.5)],
        Ink::Warn,
        2.0,
        false,
    );
    scene.outline(setter, blocks::radius(setter), Ink::Warn, 2.0);
}
