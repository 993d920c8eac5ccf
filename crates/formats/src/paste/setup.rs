//! Pastes add up: a GPU from one, registers from another. Each value remembers where it came from.

use std::collections::{BTreeMap, BTreeSet};

use blockwave_sim::gpu::{Capability, Gpu};
use blockwave_sim::scenario::{BlockTimes, Dim, Kernel, Scenario};

use super::comparison::{ComparedFigure, compare};
use super::names::shortened;
use super::{Device, PastedKernel, Reading, Speed, Tool, card};
use crate::{FormatError, typed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Capability,
    SmCount,
    Blocks,
    Threads,
    Registers,
    StaticShared,
    DynamicShared,
    BlockTime,
}

/// A field's value as a person would type it, and its source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Known {
    pub text: String,
    pub source: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    fields: BTreeMap<Field, Known>,
    /// The user's own values, which stay until a paste gives others.
    typed: BTreeSet<Field>,
    device_name: Option<String>,
    speed: Speed,
    kernel_name: Option<String>,
    stream: u32,
    cluster: Option<u32>,
    /// What each tool has said of the kernel, with the source that its values have.
    taken: Vec<(PastedKernel, String)>,
    /// Another kernel, whose figures the last one has pushed out.
    dropped: Option<String>,
    /// The kernel that gave the registers. Its shared memory may depend on the GPU.
    compiled: Option<PastedKernel>,
}

impl Field {
    pub const ALL: [Self; 8] = [
        Self::Capability,
        Self::SmCount,
        Self::Blocks,
        Self::Threads,
        Self::Registers,
        Self::StaticShared,
        Self::DynamicShared,
        Self::BlockTime,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Capability => "Compute capability",
            Self::SmCount => "SMs on the GPU",
            Self::Blocks => "Grid size",
            Self::Threads => "Block size",
            Self::Registers => "Registers",
            Self::StaticShared => "Static shared bytes",
            Self::DynamicShared => "Dynamic shared bytes",
            Self::BlockTime => "Time per block in µs",
        }
    }

    /// Where to get it.
    pub fn hint(self) -> &'static str {
        match self {
            Self::Capability | Self::SmCount => "deviceQuery prints it",
            Self::Blocks | Self::Threads | Self::DynamicShared => "it stands in <<<…>>>",
            Self::Registers | Self::StaticShared => "nvcc -Xptxas -v prints it",
            Self::BlockTime => "no tool prints it; any value shows the waves",
        }
    }
}

impl Setup {
    /// Takes the GPU at this position among a reading's, with its speed.
    pub fn take_read_device(&mut self, reading: &Reading, position: usize) {
        let found = reading.paste.devices.get(position);
        if let Some((device, &speed)) = found.zip(reading.speeds.get(position)) {
            self.take_device_from(device, reading.device_sources[position]);
            if speed != Speed::default() {
                self.speed = speed;
            }
        }
    }

    /// Replaces a pasted GPU as a whole, so that two cards never mix.
    pub fn take_device(&mut self, device: &Device) {
        self.take_device_from(device, device.tool.label());
    }

    fn take_device_from(&mut self, device: &Device, source: &str) {
        let sm_count = device
            .sm_count
            .or(device.inferred_sm_count)
            .map(|it| it.to_string());
        let agrees = |field, value: &Option<String>| {
            let known = self
                .fields
                .get(&field)
                .filter(|_| !self.typed.contains(&field) || field == Field::Capability);
            value
                .as_ref()
                .zip(known)
                .is_none_or(|(value, known)| *value == known.text)
        };
        let is_same_card = (device.name.is_none() || device.name == self.device_name)
            && agrees(Field::Capability, &device.capability)
            && agrees(Field::SmCount, &sm_count);
        if !is_same_card {
            self.forget_pasted(&[Field::Capability, Field::SmCount]);
            self.device_name.clone_from(&device.name);
            self.speed = Speed::default();
        }
        self.offer(Field::Capability, device.capability.as_ref(), source);
        if !self.fields.contains_key(&Field::SmCount) {
            self.offer(
                Field::SmCount,
                device.inferred_sm_count,
                "the waves, by inference",
            );
        }
        self.offer(Field::SmCount, device.sm_count, source);
    }

    /// Takes a GPU that the user chose in place of a pasted one.
    pub fn take_gpu(&mut self, gpu: &Gpu, source: &str) {
        self.replace(Field::Capability, &gpu.capability.to_string(), source);
        self.replace(Field::SmCount, &gpu.sm_count.to_string(), source);
        self.device_name = gpu.preset.map(str::to_owned);
    }

    /// Takes the kernel at this position among a reading's, with its stream.
    pub fn take_read_kernel(&mut self, reading: &Reading, position: usize) {
        if let Some((kernel, details)) = reading
            .paste
            .kernels
            .get(position)
            .zip(reading.details.get(position))
        {
            self.take_kernel_from(kernel, details.source);
            self.stream = details.stream.unwrap_or(self.stream);
            if kernel.is_launch() {
                self.cluster = details.cluster.filter(|&blocks| blocks > 1);
            }
        }
    }

    /// Takes what this kernel's tool knows about, and keeps what other tools have said of the same kernel.
    pub fn take_kernel(&mut self, kernel: &PastedKernel) {
        self.take_kernel_from(kernel, kernel.tool.label());
    }

    /// Forgets the figures that this kernel's must not be mixed with.
    fn make_room_for(&mut self, kernel: &PastedKernel) {
        self.dropped = None;
        let clashes =
            |it: &mut (PastedKernel, String)| it.0.tool == kernel.tool || !it.0.may_be(kernel);
        for (earlier, source) in self.taken.extract_if(.., clashes) {
            self.fields.retain(|_, known| known.source != source);
            self.cluster.take_if(|_| earlier.is_launch());
            self.compiled.take_if(|it| it.tool == earlier.tool);
            if earlier.tool != kernel.tool {
                self.dropped = earlier.display_name();
            }
        }
    }

    fn take_kernel_from(&mut self, kernel: &PastedKernel, tool: &str) {
        self.make_room_for(kernel);
        self.kernel_name = kernel.display_name().or(self.kernel_name.take());
        let source = match kernel.display_name() {
            Some(name) => format!("{tool}, {}", shortened(&name)),
            None => tool.to_owned(),
        };
        self.taken.push((kernel.clone(), source.clone()));
        if kernel.tool == Tool::LaunchCode {
            self.forget_pasted(&[Field::Blocks, Field::Threads, Field::DynamicShared]);
        }
        self.offer(Field::Blocks, kernel.blocks.map(shape), &source);
        self.offer(Field::Threads, kernel.threads.map(shape), &source);
        self.offer(Field::Registers, kernel.registers, &source);
        self.offer(Field::StaticShared, kernel.printed_shared_bytes, &source);
        self.offer(Field::DynamicShared, kernel.dynamic_shared_bytes, &source);
        if kernel.registers.is_some() {
            // Only ptxas counts barriers, and only Nsight Compute has a profile.
            let earlier = self.compiled.take().filter(|earlier| {
                earlier.tool != kernel.tool && earlier.display_name() == kernel.display_name()
            });
            let mut compiled = kernel.clone();
            if let Some(earlier) = earlier {
                compiled.barriers = compiled.barriers.or(earlier.barriers);
                compiled.profile = compiled.profile.or(earlier.profile);
            }
            self.compiled = Some(compiled);
        }
    }

    /// Takes a value from the user. Empty text makes it missing again.
    pub fn set(&mut self, field: Field, text: &str, source: &str) {
        self.replace(field, text, source);
        if !text.trim().is_empty() {
            self.typed.insert(field);
        }
    }

    /// What the pastes say of the GPU's speed.
    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// Takes from another run only what is still missing.
    pub fn fill_missing(&mut self, gpu: &Gpu, kernel: &Kernel, source: &str) {
        if self
            .missing()
            .starts_with(&[Field::Capability, Field::SmCount])
        {
            self.take_gpu(gpu, source);
        }
        for field in self.missing() {
            let text = match field {
                Field::Capability => gpu.capability.to_string(),
                Field::SmCount => gpu.sm_count.to_string(),
                Field::Blocks => kernel.grid().map(shape).unwrap_or_default(),
                Field::Threads => shape(kernel.threads),
                Field::Registers => kernel.needs().registers.unwrap_or(0).to_string(),
                Field::StaticShared => kernel.shared_bytes.to_string(),
                // A scenario holds only the sum, which counts as static.
                Field::DynamicShared => "0".to_owned(),
                Field::BlockTime => match kernel.block_us {
                    Some(BlockTimes::Equal(us)) => us.to_string(),
                    _ => continue,
                },
            };
            self.replace(field, &text, source);
        }
    }

    /// With empty text where it is missing.
    pub fn get(&self, field: Field) -> Known {
        let mut known = self.fields.get(&field).cloned().unwrap_or(Known {
            text: String::new(),
            source: String::new(),
        });
        let declared = || {
            self.compiled
                .as_ref()?
                .static_shared_bytes(self.capability().ok())
        };
        if let (Field::StaticShared, Some(bytes)) = (field, declared()) {
            known.text = bytes.to_string();
        }
        known
    }

    pub fn missing(&self) -> Vec<Field> {
        let is_missing = |field: &Field| self.get(*field).text.trim().is_empty();
        Field::ALL.into_iter().filter(is_missing).collect()
    }

    /// A doubt about how the pastes fit together.
    pub fn warning(&self) -> Option<String> {
        if let Some((dropped, name)) = self.dropped.as_deref().zip(self.kernel_name.as_deref()) {
            let [dropped, name] = [dropped, name].map(shortened);
            return Some(format!(
                "The figures of {dropped} were dropped, because {name} is another kernel."
            ));
        }
        let arch = self.compiled.as_ref()?.arch.as_ref()?;
        let gpu = self.capability().ok()?;
        (arch.parse() != Ok(gpu)).then(|| {
            format!(
                "The kernel was compiled for {arch}, but the GPU has compute capability {gpu}. \
                 Compiled for that, it may use other amounts."
            )
        })
    }

    /// Fails on the first field that is missing or unusable.
    pub fn scenario(&self) -> Result<Scenario, FormatError> {
        if let Some(field) = self.missing().first() {
            let message = format!("This is missing: {}.", field.hint());
            return Err(FormatError::new(message).in_field(field.label()));
        }
        let small = |text: &str| {
            u32::try_from(typed::whole(text)?).map_err(|_| FormatError::new("This is too large."))
        };
        let dynamic_bytes = self.read(Field::DynamicShared, small)?;
        let kernel = Kernel {
            name: self.kernel_name.as_deref().map(shortened),
            stream: self.stream,
            cluster: self.cluster,
            blocks: Some(self.read(Field::Blocks, typed::dim)?),
            threads: self.read(Field::Threads, typed::dim)?,
            registers: Some(self.read(Field::Registers, small)?).filter(|&count| count > 0),
            shared_bytes: self
                .read(Field::StaticShared, small)?
                .saturating_add(dynamic_bytes),
            barriers: (self.compiled.as_ref()).and_then(|k| k.barriers.filter(|&count| count > 1)),
            ..Kernel::timed(1, 1, self.read(Field::BlockTime, typed::number)?)
        };
        Ok(Scenario {
            gpu: card::spec(
                self.device_name.as_deref().unwrap_or_default(),
                self.capability()?,
                self.read(Field::SmCount, small)?,
                self.speed,
            ),
            kernels: vec![kernel],
            ..Scenario::default()
        })
    }

    /// Nsight Compute's figures beside ours. Empty without a profile, or the GPU and the launch.
    pub fn comparison(&self) -> Vec<ComparedFigure> {
        let figures = || {
            let mut profile = self.compiled.as_ref()?.profile.clone()?;
            // Neither of these bears on occupancy.
            let mut filled = self.clone();
            filled.set(Field::BlockTime, "1", "");
            if self.missing().contains(&Field::SmCount) {
                filled.set(Field::SmCount, "1", "");
                profile.waves = None;
            }
            let scenario = filled.scenario().ok()?;
            let gpu = Gpu::from_spec(&scenario.gpu).ok()?;
            Some(compare(&profile, &gpu, scenario.kernels.first()?))
        };
        figures().unwrap_or_default()
    }

    fn capability(&self) -> Result<Capability, FormatError> {
        let text = self
            .fields
            .get(&Field::Capability)
            .map_or("", |known| &known.text);
        let unknown = |message| FormatError::new(message).in_field(Field::Capability.label());
        text.parse().map_err(unknown)
    }

    fn read<T>(
        &self,
        field: Field,
        parse: impl Fn(&str) -> Result<T, FormatError>,
    ) -> Result<T, FormatError> {
        parse(&self.get(field).text).map_err(|error| error.in_field(field.label()))
    }

    fn replace(&mut self, field: Field, text: &str, source: &str) {
        match (field, &mut self.compiled) {
            (Field::Capability, _) => (self.device_name, self.speed) = (None, Speed::default()),
            (Field::StaticShared, Some(kernel)) => kernel.printed_shared_bytes = None,
            _ => {}
        }
        self.offer(field, Some(text), source);
    }

    fn forget_pasted(&mut self, fields: &[Field]) {
        (self.fields).retain(|field, _| !fields.contains(field) || self.typed.contains(field));
    }

    fn offer(&mut self, field: Field, value: Option<impl ToString>, source: &str) {
        if let Some(value) = value {
            let (text, source) = (value.to_string(), source.to_owned());
            self.fields.insert(field, Known { text, source });
            self.typed.remove(&field);
        }
    }
}

fn shape(dim: Dim) -> String {
    let axes: Vec<String> = dim.axes().iter().map(u64::to_string).collect();
    axes.join("x")
}
