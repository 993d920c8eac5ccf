//! What stands beside each line of a kernel.

use blockwave_base::text::{decimal, percent};
use blockwave_model::{BlockWork, Bottleneck, Limit, Resource, Unit};
use blockwave_runtime::{LineProfile, Profile, Route, Site, Traffic};

use crate::amount;

/// The shortest note leaves out lanes that are nearly all active, and a small share of the time.
const NEARLY_ALL_LANES: f64 = 0.9;
const SMALL_SHARE: f64 = 0.05;
const NO_CONFLICT: &str = "no conflict";

#[derive(Clone, Debug, PartialEq)]
pub struct LineNote {
    pub site: Site,
    /// How often a warp ran it.
    pub runs: f64,
    pub active_lanes: f64,
    /// Such as `load 4 sectors`, for each request.
    pub requests: Vec<String>,
    /// Of the time that the kernel's code takes.
    pub share: f64,
    pub is_wasteful: bool,
    /// The little that fits beside the line.
    pub brief: String,
}

impl LineNote {
    pub fn in_full(&self) -> String {
        let requests = match &self.requests[..] {
            [] => String::new(),
            all => format!(" For each request: {}.", all.join(", ")),
        };
        format!(
            "Warps ran this line {} times, with {} active lanes on average.{requests} It takes {} of the time.",
            amount(self.runs),
            decimal(self.active_lanes, 1),
            percent(self.share)
        )
    }
}

/// How much of a resource some work takes, in any unit. 0 where no line is to blame.
fn demand(resource: Resource, work: &BlockWork) -> f64 {
    match resource {
        Resource::Instructions(Unit::Any) => work.issued,
        Resource::Instructions(Unit::Integer) => work.integer,
        Resource::Instructions(Unit::Double) => work.double,
        Resource::Instructions(Unit::Special) => work.special,
        Resource::Passes => work.passes,
        Resource::Atomics => work.atomic_cycles,
        Resource::Common(Bottleneck::Link) => work.link_sectors,
        Resource::Common(Bottleneck::L2Cache) => work.l2_sectors,
        Resource::Common(Bottleneck::MainMemory) => work.dram_bytes,
        Resource::Common(Bottleneck::Turnover | Bottleneck::Dispatch) | Resource::Launch => 0.0,
        Resource::Common(_) => work.chain_cycles,
    }
}

pub(crate) fn route_words(route: Route) -> (&'static str, &'static str) {
    match route {
        Route::GlobalLoad => ("load", "sector"),
        Route::GlobalStore => ("store", "sector"),
        Route::GlobalAtomic => ("atomic", "sector"),
        Route::SharedLoad => ("shared load", "pass"),
        Route::SharedStore => ("shared store", "pass"),
        Route::SharedAtomic | Route::Other => ("shared atomic", "pass"),
    }
}

/// Such as `4 sectors` or `1.2 passes`.
pub(crate) fn units(each: f64, route: Route) -> String {
    let (number, noun) = (decimal(each, 1), route_words(route).1);
    let ending = match route.is_global() {
        _ if number == "1" => "",
        true => "s",
        false => "es",
    };
    format!("{number} {noun}{ending}")
}

/// The same for the mean request. A wide one needs several passes at best.
pub(crate) fn for_each_request(traffic: Traffic, route: Route) -> String {
    let each = units(traffic.cost / traffic.requests, route);
    match is_wide(traffic, route) {
        true => format!("{each} ({NO_CONFLICT})"),
        false => each,
    }
}

fn is_wide(traffic: Traffic, route: Route) -> bool {
    !route.is_global() && traffic.best > traffic.requests && !traffic.is_wasteful(route)
}

/// A line has its share of each limit, and the limits weigh as they do in the model's time.
pub(crate) fn notes(profile: &Profile, limits: &[Limit]) -> Vec<LineNote> {
    let mut shares = vec![0.0; profile.lines.len()];
    for limit in limits {
        let demands: Vec<f64> = (profile
            .lines
            .iter()
            .map(|it| demand(limit.resource, &it.all_work())))
        .collect();
        let (total, time) = (demands.iter().sum::<f64>(), limit.time_ps as f64);
        for (share, own) in shares.iter_mut().zip(demands).filter(|_| total > 0.0) {
            *share += own / total * (time * time) * (time * time);
        }
    }
    let whole = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let lanes = f64::from(profile.crowd.threads) / f64::from(profile.crowd.warps());
    let lines = profile
        .lines
        .iter()
        .zip(shares)
        .filter(|it| it.0.runs > 0.0);
    lines
        .map(|(line, share)| note(line, share / whole, lanes))
        .collect()
}

fn note(line: &LineProfile, share: f64, most_lanes: f64) -> LineNote {
    let used = Route::ALL.into_iter().flat_map(|route| {
        let (all, wasteful) = (line.traffic[route as usize], line.wasteful[route as usize]);
        let parts = [wasteful, all + wasteful * -1.0].into_iter();
        // What rounding leaves of the rest is no request.
        parts
            .filter(move |it| it.requests > all.requests * 1e-9)
            .map(move |it| (route, it))
    });
    let waste = |&(route, it): &(Route, Traffic)| {
        if it.is_wasteful(route) {
            it.cost / it.best
        } else {
            0.0
        }
    };
    let worst = used.clone().min_by(|a, b| waste(b).total_cmp(&waste(a)));
    let lanes = line.active_lanes();
    let brief = [
        worst.map(|(route, it)| match is_wide(it, route) {
            true => NO_CONFLICT.to_owned(),
            false => for_each_request(it, route),
        }),
        (lanes < NEARLY_ALL_LANES * most_lanes).then(|| match decimal(lanes, 0) {
            one if one == "1" => "1 lane".to_owned(),
            several => format!("{several} lanes"),
        }),
        (share >= SMALL_SHARE).then(|| format!("{}%", decimal(100.0 * share, 0))),
    ];
    LineNote {
        site: line.site,
        runs: line.runs,
        active_lanes: lanes,
        requests: used
            .map(|(route, it)| format!("{} {}", route_words(route).0, for_each_request(it, route)))
            .collect(),
        share,
        is_wasteful: worst.is_some_and(|(route, it)| it.is_wasteful(route)),
        brief: brief.into_iter().flatten().collect::<Vec<_>>().join(" · "),
    }
}
