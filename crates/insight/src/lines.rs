//! What stands beside each line of a kernel.

use blockwave_base::text::{decimal, percent};
use blockwave_model::{BlockWork, Bottleneck, Limit, Resource, Unit};
use blockwave_runtime::{LineProfile, Profile, Route, Site, Traffic};

use crate::amount;

/// Requests are pointed out if they need this many times what they could.
const WASTEFUL: f64 = 1.3;
/// The shortest note leaves out lanes that are nearly all active, and a small share of the time.
const NEARLY_ALL_LANES: f64 = 0.9;
const SMALL_SHARE: f64 = 0.05;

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
        Resource::Common(Bottleneck::Turnover | Bottleneck::Dispatch) => 0.0,
        Resource::Common(_) => work.chain_cycles,
    }
}

/// In global memory they must also lose a sector each. Reading a few single values is no mistake.
pub(crate) fn is_wasteful(route: Route, traffic: Traffic) -> bool {
    traffic.cost > WASTEFUL * traffic.best
        && (!route.is_global() || traffic.cost - traffic.best >= traffic.requests)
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
    let used = Route::ALL
        .into_iter()
        .map(|route| (route, line.traffic[route as usize]));
    let used = used.filter(|it| it.1.requests > 0.0);
    let worst =
        (used.clone()).max_by(|a, b| (a.1.cost / a.1.best).total_cmp(&(b.1.cost / b.1.best)));
    let lanes = line.active_lanes();
    let brief = [
        worst.map(|(route, it)| units(it.cost / it.requests, route)),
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
            .map(|(route, it)| {
                format!(
                    "{} {}",
                    route_words(route).0,
                    units(it.cost / it.requests, route)
                )
            })
            .collect(),
        share,
        is_wasteful: worst.is_some_and(|(route, it)| is_wasteful(route, it)),
        brief: brief.into_iter().flatten().collect::<Vec<_>>().join(" · "),
    }
}
