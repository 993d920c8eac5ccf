//! A profiler's trace as a part of a paste.

use super::{Details, PastedKernel, Reading, Speed, Tool};
use crate::profiled::pytorch::{self, Walk};
use crate::profiled::tables::Tables;
use crate::profiled::{Collector, Traced};

/// Takes PyTorch's JSON out of the text, since its names would look like code.
pub(super) fn read_pytorch(source: &mut String, reading: &mut Reading) {
    let Some(start) = Walk::start_in(source) else {
        return;
    };
    let (mut walk, mut found) = (Walk::new(start), Collector::default());
    loop {
        match walk.step(source, &mut found) {
            Ok(true) => {}
            Ok(false) => break,
            Err(error) => return reading.note(error.to_string()),
        }
    }
    source.replace_range(start..walk.at, "\n");
    reading.add_traced(found.finish());
}

pub(super) fn read_tables(output: &str, reading: &mut Reading) {
    let (mut tables, mut found) = (Tables::default(), Collector::default());
    output
        .lines()
        .for_each(|line| tables.take_line(line, &mut found));
    tables.finish(&mut found);
    reading.add_traced(found.finish());
}

impl Reading {
    /// Adds a trace's devices and launches. A device that is only named is the one of that name, if there is one.
    #[doc(hidden)]
    pub fn add_traced(&mut self, traced: Traced) {
        let source = traced
            .launches
            .first()
            .map_or(pytorch::SOURCE, |it| it.source);
        let positions: Vec<usize> = (traced.devices.into_iter())
            .map(|device| {
                let known = self
                    .paste
                    .devices
                    .iter()
                    .position(|it| it.name == device.name);
                let known = known.filter(|_| device.capability.is_none());
                known.unwrap_or_else(|| self.add_device(device, Speed::default(), source))
            })
            .collect();
        traced.notes.into_iter().for_each(|note| self.note(note));
        if source == pytorch::SOURCE && traced.launches.iter().any(|it| it.rough_shared_bytes > 0) {
            self.note("PyTorch's profiler gives only the sum of static and dynamic shared memory. It is listed as static.");
        }
        drop(traced.schedule);
        for launch in traced.launches {
            let kernel = PastedKernel {
                device: launch.device.map(|it| positions[it]),
                registers: launch.registers,
                printed_shared_bytes: launch.static_shared_bytes,
                dynamic_shared_bytes: launch.dynamic_shared_bytes,
                blocks: launch.blocks,
                threads: launch.threads,
                ..PastedKernel::new(Tool::NsightCompute, launch.name.as_deref())
            };
            let details = Details {
                stream: launch.stream,
                duration_us: launch.duration_us,
                ..Details::of(launch.source)
            };
            self.add_kernel(kernel, details);
        }
    }
}
