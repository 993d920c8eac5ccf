//! What `torch.cuda.get_device_properties` prints.

use super::{Device, Reading, Speed, Tool};

pub(super) fn read(output: &str, reading: &mut Reading) {
    for printed in output.split("CudaDeviceProperties(").skip(1) {
        // The name may hold brackets and commas.
        let value = |key: &str| printed.split_once(&format!("{key}=")).map(|it| it.1);
        let number = |key: &str| {
            value(key)?
                .split(|c: char| !c.is_ascii_digit())
                .next()?
                .parse::<u32>()
                .ok()
        };
        let device = Device {
            name: value("name")
                .and_then(|it| it.split(['\'', '"']).nth(1))
                .map(str::to_owned),
            capability: number("major")
                .zip(number("minor"))
                .map(|(major, minor)| format!("{major}.{minor}")),
            sm_count: number("multi_processor_count"),
            ..Device::new(Tool::DeviceQuery)
        };
        if printed.contains("'gfx") {
            reading.note("PyTorch's properties of an AMD GPU were not read. Blockwave simulates only NVIDIA's.");
        } else if device.capability.is_some() || device.sm_count.is_some() {
            reading.add_device(device, Speed::default(), "PyTorch");
        }
    }
}
