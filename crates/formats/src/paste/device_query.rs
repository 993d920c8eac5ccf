//! The `deviceQuery` sample, in its wordings since CUDA 2.

use super::{Device, Reading, Speed, Tool, text};
use crate::typed;

/// No memory that a GPU shares with its CPU has a faster clock. A DGX Spark prints more, because it
/// gives the rate of transfers, which is twice the clock.
const FASTEST_SHARED_MEMORY_MHZ: f64 = 6000.0;

/// What is printed of one GPU's speed.
#[derive(Default)]
struct Printed {
    speed: Speed,
    memory_mhz: Option<f64>,
    bus_bits: Option<u32>,
    is_integrated: bool,
}

pub(super) fn read(output: &str, reading: &mut Reading) {
    let mut device = Device::new(Tool::DeviceQuery);
    let mut printed = Printed::default();
    let mut major = None;
    for line in output.lines() {
        let Some((label, value)) = line.rsplit_once(':') else {
            continue;
        };
        let label = label.trim_end().to_ascii_lowercase();
        let number = leading_number(value).and_then(text::to_whole);
        printed.read(&label, value);
        let is = |wanted: &str| label.ends_with(wanted);
        if let Some(name) = device_name(line) {
            finish(&mut device, &mut printed, reading);
            device.name = Some(name.to_owned());
        } else if is("major/minor version number") {
            if device.capability.is_some() {
                finish(&mut device, &mut printed, reading);
            }
            device.capability = text::capability(value);
        } else if is("major revision number") {
            major = number;
        } else if is("minor revision number") {
            device.capability = major
                .zip(number)
                .map(|(major, minor)| format!("{major}.{minor}"));
        } else if is("number of multiprocessors") || is("multiprocessors x cores/mp = cores") {
            device.sm_count = number;
        } else if let Some((before, _)) = label.split_once(") multiprocessors") {
            device.sm_count = before.rsplit('(').next().and_then(text::whole);
        } else if is("threads per multiprocessor") {
            device.threads_per_sm = number;
        } else if is("number of threads per block") {
            device.threads_per_block = number;
        } else if is("registers available per block") {
            device.registers_per_block = number;
        } else if is("shared memory per multiprocessor") {
            device.shared_bytes_per_sm = number;
        } else if is("shared memory per block") {
            device.shared_bytes_per_block = number;
        }
    }
    finish(&mut device, &mut printed, reading);
}

impl Printed {
    fn read(&mut self, label: &str, value: &str) {
        let is = |wanted: &str| label.ends_with(wanted);
        let whole = || leading_number(value).and_then(text::to_whole);
        if is("memory clock rate") {
            self.memory_mhz = megahertz(value);
        } else if is("clock rate") || is("clock speed") {
            self.speed.clock_mhz = megahertz(value).and_then(|mhz| text::to_whole(mhz.round()));
        } else if is("memory bus width") {
            self.bus_bits = whole();
        } else if is("l2 cache size") {
            self.speed.l2_bytes = whole();
        } else if is("sharing host memory") {
            self.is_integrated = value.trim().eq_ignore_ascii_case("yes");
        } else if let Some(before) = label.strip_suffix(") cuda cores/mp") {
            self.speed.cores_per_sm = before.rsplit('(').next().and_then(text::whole);
        }
    }

    fn into_speed(self) -> Speed {
        let bandwidth_gbs = self.memory_mhz.zip(self.bus_bits).map(|(mhz, bits)| {
            let is_doubled = self.is_integrated && mhz > FASTEST_SHARED_MEMORY_MHZ;
            let transfers = if is_doubled { mhz } else { 2.0 * mhz };
            transfers * f64::from(bits) / 8.0 / 1000.0
        });
        // A driver that doesn't know a figure prints 0.
        Speed {
            bandwidth_gbs: bandwidth_gbs.filter(|gbs| gbs.is_normal()),
            clock_mhz: self.speed.clock_mhz.filter(|mhz| *mhz > 0),
            cores_per_sm: self.speed.cores_per_sm.filter(|cores| *cores > 0),
            ..self.speed
        }
    }
}

fn finish(device: &mut Device, printed: &mut Printed, reading: &mut Reading) {
    let speed = std::mem::take(printed).into_speed();
    let device = std::mem::replace(device, Device::new(Tool::DeviceQuery));
    if device.capability.is_some() || device.sm_count.is_some() {
        reading.add_device(device, speed, Tool::DeviceQuery.label());
    }
}

/// From `Device 0: "Tesla T4"`.
fn device_name(line: &str) -> Option<&str> {
    let (index, name) = line.split_once("Device ")?.1.split_once(':')?;
    text::whole(index)?;
    Some(name.trim().trim_matches(['"', '\'']))
}

fn leading_number(value: &str) -> Option<f64> {
    let end = value.find(|c: char| c.is_alphabetic() || c == '(' || c == '-');
    typed::printed(&value[..end.unwrap_or(value.len())])
}

/// From `1683 MHz (1.68 GHz)` or `1.84 GHz`.
fn megahertz(value: &str) -> Option<f64> {
    let unit = value.trim_start_matches(|c: char| !c.is_alphabetic());
    let scale = match unit.get(..3)?.to_ascii_lowercase().as_str() {
        "ghz" => 1000.0,
        "mhz" => 1.0,
        _ => return None,
    };
    Some(leading_number(value)? * scale)
}
