//! The `deviceQuery` sample, in its wordings since CUDA 2.

use super::{Device, Paste, Tool, text};

pub(super) fn read(output: &str, paste: &mut Paste) {
    let mut device = Device::new(Tool::DeviceQuery);
    let mut major = None;
    for line in output.lines() {
        let Some((label, value)) = line.rsplit_once(':') else {
            continue;
        };
        let label = label.trim_end().to_ascii_lowercase();
        let number = leading_number(value);
        let is = |wanted: &str| label.ends_with(wanted);
        if let Some(name) = device_name(line) {
            finish(&mut device, paste);
            device.name = Some(name.to_owned());
        } else if is("major/minor version number") {
            if device.capability.is_some() {
                finish(&mut device, paste);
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
    finish(&mut device, paste);
}

fn finish(device: &mut Device, paste: &mut Paste) {
    let device = std::mem::replace(device, Device::new(Tool::DeviceQuery));
    if device.capability.is_some() || device.sm_count.is_some() {
        paste.devices.push(device);
    }
}

/// From `Device 0: "Tesla T4"`.
fn device_name(line: &str) -> Option<&str> {
    let (index, name) = line.split_once("Device ")?.1.split_once(':')?;
    text::whole(index)?;
    Some(name.trim().trim_matches(['"', '\'']))
}

fn leading_number(value: &str) -> Option<u32> {
    let end = value.find(|c: char| c.is_alphabetic() || c == '(');
    text::whole(&value[..end.unwrap_or(value.len())])
}
