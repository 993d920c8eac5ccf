//! A sweep as CSV: a row for each value of its knob.

use blockwave_sim::Ps;
use blockwave_sim::sweep::{Outcome, Point, Sweep};

use crate::sheet;

const COLUMNS: [&str; 11] = [
    "outcome",
    "total_us",
    "grid_blocks",
    "blocks_per_sm",
    "occupancy",
    "slot_use",
    "measured_us",
    "serial_us",
    "suggested",
    "plateau",
    "note",
];

/// The first column is named after the knob. A cell that doesn't apply is empty.
pub fn sweep_csv(sweep: &Sweep) -> String {
    let heading = std::iter::once(sweep.axis().id())
        .chain(COLUMNS)
        .map(str::to_owned);
    let mut rows: Vec<Vec<String>> = vec![heading.collect()];
    let (suggested, plateau) = (sweep.suggested(), sweep.plateau());
    for (position, point) in sweep.points().iter().enumerate() {
        let (outcome, note) = outcome_and_note(point);
        let figures = point.figures();
        let mark = |is_marked: bool| is_marked.then(|| "yes".to_owned());
        let cells: [Option<String>; COLUMNS.len()] = [
            Some(outcome.to_owned()),
            figures.map(|figures| microseconds(figures.total_ps)),
            figures.map(|figures| figures.blocks.to_string()),
            figures.map(|figures| figures.blocks_per_sm.to_string()),
            figures.map(|figures| share(figures.occupancy)),
            figures.map(|figures| share(figures.slot_use)),
            point.measured_ps.map(microseconds),
            sweep.serial_ps(point).map(microseconds),
            mark(suggested == Some(position)),
            mark(plateau.iter().any(|run| run.contains(&position))),
            note.map(str::to_owned),
        ];
        rows.push(
            std::iter::once(point.value.to_string())
                .chain(cells.map(Option::unwrap_or_default))
                .collect(),
        );
    }
    sheet::to_csv(rows)
}

fn outcome_and_note(point: &Point) -> (&'static str, Option<&str>) {
    match &point.outcome {
        Some(Outcome::Finished(_)) => ("finished", None),
        Some(Outcome::Deadlock) => ("deadlock", None),
        Some(Outcome::LaunchError(reason)) => ("launch-error", Some(reason)),
        Some(Outcome::NotSimulated(reason)) => ("not-simulated", Some(reason)),
        None => ("not-simulated", None),
    }
}

fn microseconds(time_ps: Ps) -> String {
    super::microseconds(time_ps).to_string()
}

fn share(value: f64) -> String {
    ((value * 1e4).round() / 1e4).to_string()
}
