//! How an MPS percentage becomes a number of SMs.

use blockwave_base::text::{decimal, plural};

use crate::device::Gpu;

impl Gpu {
    pub fn has_mps(&self) -> bool {
        self.design.mps.clients > 0
    }

    /// A clause that says why the GPU has no MPS, if it has none.
    pub fn why_no_mps(&self) -> Option<String> {
        let capability = self.capability;
        (!self.has_mps()).then(|| match capability.at_least(3, 5) {
            true => format!(
                "MPS doesn't run on a Jetson before compute capability 7.0, and this one has \
                 {capability}"
            ),
            false => format!("MPS needs compute capability 3.5 and this GPU has {capability}"),
        })
    }

    pub fn has_mps_percent(&self) -> bool {
        self.design.mps.has_percentages
    }

    /// How many clients one MPS server takes with any driver.
    pub fn mps_client_limit(&self) -> u32 {
        self.design.mps.clients
    }

    /// The same with drivers after CUDA 13.0.
    pub fn mps_client_limit_of_newer_drivers(&self) -> u32 {
        self.design.mps.clients_with_newer_drivers
    }

    /// A clause that gives both limits.
    pub fn mps_client_rule(&self) -> String {
        let limit = self.mps_client_limit();
        let rule = format!("MPS serves at most {limit} clients on this GPU");
        match self.mps_client_limit_of_newer_drivers() {
            newer if newer > limit => format!("{rule} ({newer} with drivers after CUDA 13.0)"),
            _ => rule,
        }
    }

    /// The SMs that a client capped at `percent` sees: all of them where percentages don't exist.
    pub fn mps_sm_count(&self, percent: f64) -> u32 {
        if !self.has_mps_percent() || percent >= 100.0 {
            return self.sm_count;
        }
        let sms = self.sms_in_whole_tpcs(percent);
        let fewest = self.design.mps.fewest_tpcs * self.sms_per_tpc;
        sms.max(fewest).min(self.sm_count)
    }

    /// The working behind [`Self::mps_sm_count`].
    pub fn mps_working(&self, percent: f64) -> String {
        let all = plural(self.sm_count, "SM");
        if !self.has_mps_percent() {
            return format!(
                "MPS percentages need compute capability 7.0 and this GPU has {}, so the process \
                 keeps its {all}.",
                self.capability
            );
        }
        if percent >= 100.0 {
            return format!("100% sets no cap, so the process may use {all}.");
        }
        let exact = percent * f64::from(self.sm_count) / 100.0;
        let rounded = self.sms_in_whole_tpcs(percent);
        let mut working = format!("{}% of {all} is {}", decimal(percent, 3), decimal(exact, 4));
        if exact - f64::from(rounded) > 1e-6 {
            working += &match self.sms_per_tpc {
                1 => format!(", rounded down to {rounded}"),
                sms => format!(
                    ". MPS gives out whole TPCs (texture processing clusters) of {sms} SMs, so it rounds that down to {rounded}"
                ),
            };
        }
        match self.mps_sm_count(percent) {
            sms if sms > rounded => {
                format!("{working}. A client gets at least {}.", plural(sms, "SM"))
            }
            _ => working + ".",
        }
    }

    fn sms_in_whole_tpcs(&self, percent: f64) -> u32 {
        // The nudge keeps a product that should be whole from falling just short of it.
        let tpcs = percent * f64::from(self.sm_count) / f64::from(100 * self.sms_per_tpc) + 1e-9;
        tpcs as u32 * self.sms_per_tpc
    }
}
