//! A slide's sweep: taking it from the playground, choosing it, and showing it.

use blockwave_course::sequence::SlideSweep;
use blockwave_sim::sweep::{Axis, Knob, Metric};
use blockwave_state::{Action, Bench};
use yew::prelude::*;

use crate::route::Route;
use crate::ui::select_one;

pub fn of(bench: &Bench, kernels: usize) -> SlideSweep {
    SlideSweep {
        knob: match bench.swept_axis {
            Axis::Knob(knob) => knob,
            // A slide's format has only the knobs.
            _ => Knob::Threads,
        },
        plot: bench.plotted_metric,
        kernel: bench.kernel.min(kernels.saturating_sub(1)),
    }
}

pub fn show(sweep: SlideSweep, route: &Route) {
    route.act(Action::ChooseKernel(sweep.kernel));
    route.act(Action::SweepAxis(Axis::Knob(sweep.knob)));
    route.act(Action::PlotMetric(sweep.plot));
}

pub fn choices(sweep: SlideSweep, on_choose: &Callback<SlideSweep>) -> Html {
    let on_plot = on_choose.reform(move |plot| SlideSweep { plot, ..sweep });
    let on_knob = on_choose.reform(move |knob| SlideSweep { knob, ..sweep });
    html! {
        <div class="actions">
            {select_one("Plot", &Metric::ALL, Metric::label, sweep.plot, on_plot)}
            {select_one("against", &Knob::ALL, Knob::label, sweep.knob, on_knob)}
        </div>
    }
}
