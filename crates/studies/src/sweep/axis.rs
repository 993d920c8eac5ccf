//! All that a sweep can vary: the released knobs, and the partitions, clusters and chunks.

use blockwave_base::text::plural;
use blockwave_gpu::Gpu;
use blockwave_gpu::clusters::LARGEST;
use blockwave_gpu::design::Design;
use blockwave_gpu::partitions::{Mig, green_sizes};
use blockwave_scenario::host::has_host;
use blockwave_scenario::{Scenario, Way, set_cluster};

use super::knob::{Knob, doublings, process_of, steps};

const MOST_STREAMS: u64 = 8;
const USUAL_CHUNKS: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axis {
    Knob(Knob),
    GreenSms,
    /// The number in the instance's name.
    Mig,
    Cluster,
    Chunks,
    Streams,
}

impl Axis {
    pub fn all() -> impl Iterator<Item = Self> {
        let further = [
            Self::GreenSms,
            Self::Mig,
            Self::Cluster,
            Self::Chunks,
            Self::Streams,
        ];
        Knob::ALL.into_iter().map(Self::Knob).chain(further)
    }

    /// Its name on the command line and in CSV.
    pub fn id(self) -> &'static str {
        self.names()[0]
    }

    pub fn label(self) -> &'static str {
        self.names()[1]
    }

    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Knob(knob) => [knob.id(), knob.label()],
            Self::GreenSms => ["green", "SMs in a green context"],
            Self::Mig => ["mig", "Size of the MIG instance"],
            Self::Cluster => ["cluster", "Blocks per cluster"],
            Self::Chunks => ["chunks", "Number of chunks"],
            Self::Streams => ["streams", "Number of streams"],
        }
    }

    /// Whether the GPU and the scenario have what it varies.
    pub fn applies(self, scenario: &Scenario, gpu: &Gpu) -> bool {
        let design = Design::of(gpu);
        match self {
            Self::Knob(_) => true,
            Self::GreenSms => design.green.is_some(),
            Self::Mig => design.mig_sms.is_some(),
            Self::Cluster => design.has_clusters,
            Self::Chunks | Self::Streams => has_host(scenario),
        }
    }

    pub(super) fn show(self, value: u64) -> String {
        match self {
            Self::Knob(knob) => knob.show(value),
            Self::GreenSms => plural(value, "SM"),
            Self::Mig => format!("{value}g"),
            Self::Cluster => format!("clusters of {value}"),
            Self::Chunks => plural(value, "chunk"),
            Self::Streams => plural(value, "stream"),
        }
    }

    /// Why it can't take a value at all.
    pub(super) fn refusal(self, value: u64) -> Option<&'static str> {
        match self {
            Self::Knob(Knob::MpsPercent) if !(1..=100).contains(&value) => {
                Some("An MPS percentage is above 0 and at most 100.")
            }
            Self::Mig if mig(value).is_none() => {
                Some("A MIG instance has the size 1, 2, 3, 4 or 7.")
            }
            _ => None,
        }
    }

    /// Where the scenario is on it. `None` where that is no single whole number.
    pub(super) fn value(self, scenario: &Scenario, gpu: &Gpu, kernel: usize) -> Option<u64> {
        let (launch, process) = (
            &scenario.kernels[kernel],
            scenario.processes.get(process_of(scenario, kernel)),
        );
        let value = match self {
            Self::Knob(knob) => return knob.value(scenario, gpu, kernel),
            Self::GreenSms => process?.green_sms?,
            Self::Mig => process?.mig?.slices(),
            Self::Cluster => launch.cluster.unwrap_or(1),
            Self::Chunks => launch.host.as_ref()?.chunks.unwrap_or(1),
            Self::Streams => launch.host.as_ref()?.streams.unwrap_or(1),
        };
        Some(value.into())
    }

    pub(super) fn applied(self, scenario: &Scenario, kernel: usize, value: u64) -> Scenario {
        let (narrow, process) = (
            u32::try_from(value).unwrap_or(u32::MAX),
            process_of(scenario, kernel),
        );
        let mut changed = scenario.clone();
        match self {
            Self::Knob(knob) => return knob.applied(scenario, kernel, value),
            Self::GreenSms => {
                if Way::of(scenario) != Way::Green {
                    // The other processes get what is left.
                    Way::TimeSlice.apply(&mut changed);
                    changed.sharing = None;
                }
                changed.edit_process(process, |it| it.green_sms = Some(narrow));
            }
            Self::Mig => {
                if Way::of(scenario) != Way::Mig {
                    Way::Mig.apply(&mut changed);
                }
                changed.edit_process(process, |it| it.mig = mig(value));
            }
            Self::Cluster => set_cluster(&mut changed.kernels[kernel], narrow),
            Self::Chunks => {
                changed.kernels[kernel].host.get_or_insert_default().chunks = Some(narrow)
            }
            Self::Streams => {
                changed.kernels[kernel].host.get_or_insert_default().streams = Some(narrow)
            }
        }
        changed
    }

    /// In any order, and with the scenario's own value among them.
    pub(super) fn values(self, scenario: &Scenario, gpu: &Gpu, kernel: usize) -> Vec<u64> {
        let mut values: Vec<u64> = match self {
            Self::Knob(knob) => return knob.values(scenario, gpu, kernel),
            Self::GreenSms => {
                let step = green_sizes(gpu).map_or(1, |sizes| sizes.step);
                steps(
                    gpu.sm_count.div_ceil(32).next_multiple_of(step).into(),
                    gpu.sm_count.into(),
                )
                .collect()
            }
            Self::Mig => Mig::ALL.map(|mig| mig.slices().into()).into(),
            Self::Cluster => steps(1, LARGEST.into()).collect(),
            Self::Chunks => doublings(1, USUAL_CHUNKS).chain([3, 6, 12, 24]).collect(),
            Self::Streams => steps(1, MOST_STREAMS).collect(),
        };
        values.extend(self.value(scenario, gpu, kernel));
        values
    }
}

fn mig(slices: u64) -> Option<Mig> {
    Mig::ALL
        .into_iter()
        .find(|mig| u64::from(mig.slices()) == slices)
}
