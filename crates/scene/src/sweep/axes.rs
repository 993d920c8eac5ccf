//! Which scale and which words suit each axis of a sweep.

use blockwave_sim::sweep::{Knob, Metric, Sweep};
use blockwave_sim::{Ps, text};

use super::scale::Scale;

/// Times that span more than this factor get a logarithmic axis.
const WIDE_SPAN: f64 = 12.0;
const HEADROOM: f64 = 1.1;

pub(super) fn knob_scale(sweep: &Sweep) -> Scale {
    let values: Vec<f64> = sweep
        .points()
        .iter()
        .map(|point| point.value as f64)
        .collect();
    let [low, middle, high] = [0, values.len() / 2, values.len().saturating_sub(1)]
        .map(|position| values.get(position).copied().unwrap_or(1.0));
    let is_crowded_low = sweep.knob() == Knob::Blocks && middle * 8.0 < high;
    if sweep.knob() == Knob::Threads || is_crowded_low {
        Scale::logarithmic(low.max(1.0), high, 2.0)
    } else {
        Scale::linear(high)
    }
}

pub(super) fn metric_scale(sweep: &Sweep, metric: Metric, x: Scale) -> Scale {
    if metric != Metric::Time {
        return Scale::linear(1.0);
    }
    let times = sweep.points().iter().flat_map(|point| {
        [
            point.figures().map(|figures| figures.total_ps),
            point.measured_ps,
            sweep.serial_ps(point),
        ]
    });
    let times_ps: Vec<Ps> = times.flatten().collect();
    let [low, high] = [times_ps.iter().min(), times_ps.iter().max()]
        .map(|time_ps| time_ps.map_or(1.0, |time_ps| *time_ps as f64));
    // Time that grows in proportion to its knob should look straight.
    let is_proportional = matches!(sweep.knob(), Knob::Blocks | Knob::Tasks) && !x.is_logarithmic();
    if high > low * WIDE_SPAN && low > 0.0 && !is_proportional {
        Scale::logarithmic(low / 1.5, high * 1.3, 10.0)
    } else {
        Scale::linear(high * HEADROOM)
    }
}

/// Round times read best in the largest unit that they fill.
pub(super) fn tick_label(metric: Metric, tick: f64) -> String {
    let units = [(1e12, "s"), (1e9, "ms")];
    match units.iter().find(|(unit_ps, _)| tick >= *unit_ps) {
        Some((unit_ps, unit)) => format!("{} {unit}", text::decimal(tick / unit_ps, 2)),
        None => metric.show(tick),
    }
}

pub(super) fn axis_title(label: &str, scale: Scale) -> String {
    format!(
        "{label}{}",
        if scale.is_logarithmic() {
            " (log scale)"
        } else {
            ""
        }
    )
}
