//! A launch, from `<<<…>>>` to its place on the timeline.

use blockwave_host::{self as host, TaskId};
use blockwave_machine::{
    self as machine, Fault, Kind, LaunchEnd, LaunchResult, LaunchSetup, Space,
};
use blockwave_program::Site;

use super::admission::{Accepted, Configuration, LAUNCH_WORK, accept};
use super::copy_checks::{Side, names_symbol};
use super::errors::{Status, api};
use super::graphs::Work;
use super::kernels::Kernel;
use super::waiting::Printed;
use super::{Job, capture, log, stream_races, tasks};
use crate::limits::{LISTED_LAUNCHES, OUTPUT_BYTES};
use crate::native::{Answer, Call, End};
use crate::process::Process;

/// The budget's units for each unfinished task that a forecast goes through.
const FORECAST_WORK: u64 = 100;

/// A launch with all that it needs to begin.
#[derive(Clone)]
pub struct Order {
    kernel: Kernel,
    asked: Configuration,
    accepted: Accepted,
    arguments: Vec<u64>,
    /// It is given a host pointer in place of a variable on the device, and so fails.
    is_doomed: bool,
}

pub struct Running {
    accepted: Accepted,
    task: TaskId,
    launch: machine::Launch,
}

pub fn configure(process: &mut Process, call: &Call) -> Answer {
    let [gx, gy, gz, bx, by, bz, dynamic_bytes, stream_handle] = call.get();
    process.cuda.configurations.push(Configuration {
        grid: [gx, gy, gz].map(|size| size as u32),
        block: [bx, by, bz].map(|size| size as u32),
        dynamic_bytes,
        stream_handle,
        is_cooperative: false,
    });
    Ok(0)
}

/// It returns nothing to the program, so a failure is a finding unless the program asks for it.
pub fn with_chevrons(process: &mut Process, call: &Call) -> Answer {
    let configuration = process.cuda.configurations.pop().unwrap_or_default();
    api(process, |process| {
        let kernel = Kernel::at(process, call.get::<1>()[0])?;
        let passed = call.after(1);
        let accepted = accept(process, kernel, configuration)?;
        let symbols =
            (0..passed.values.len()).filter(|&it| check_symbol(process, Side::of(&passed, it, 0)));
        let is_doomed = symbols.count() > 0;
        let arguments = passed.values.to_vec();
        ask(
            process,
            Order {
                kernel,
                asked: configuration,
                accepted,
                arguments,
                is_doomed,
            },
        )
    })
}

/// `cudaLaunchKernel`, which has a list of pointers to the arguments.
pub fn with_list(process: &mut Process, call: &Call) -> Answer {
    let [function, list, is_cooperative] = call.get();
    let configuration = Configuration {
        is_cooperative: is_cooperative != 0,
        ..process.cuda.configurations.pop().unwrap_or_default()
    };
    let (program, unchecked) = (process.program.clone(), process.cuda.errors.unchecked.len());
    let code = api(process, |process| {
        let kernel = Kernel::at(process, function)?;
        let mut load = |pointer: u64, size: u32| -> Answer {
            let mut bits = [0; 8];
            process.machine.read(pointer, &mut bits[..size as usize])?;
            Ok(u64::from_le_bytes(bits))
        };
        let declared = program.callables[kernel.callable].kernel.iter();
        let mut arguments = Vec::new();
        for (position, parameter) in (0u64..).zip(declared.flat_map(|it| &it.parameters)) {
            let address = load(list.wrapping_add(8 * position), 8)?;
            arguments.push(match parameter.scalar {
                Some(scalar) => scalar.extend(load(address, scalar.bytes())?),
                None => address,
            });
        }
        let accepted = accept(process, kernel, configuration)?;
        ask(
            process,
            Order {
                kernel,
                asked: configuration,
                accepted,
                arguments,
                is_doomed: false,
            },
        )
    });
    // The program was given the error, and may well have looked at it.
    process.cuda.errors.unchecked.truncate(unchecked);
    code
}

/// Says whether the argument is a variable on the device.
fn check_symbol(process: &mut Process, argument: Side) -> bool {
    let is_symbol = names_symbol(process, argument);
    if is_symbol {
        let array = process.array_in_words(argument.pointer, argument.name);
        let message = format!(
            "The host passes {array} to a kernel. That is a variable on the device, so the host \
             doesn't have its address, and the kernel gets a host pointer."
        );
        let advice =
            "Name the variable in the kernel itself, or get its address with cudaGetSymbolAddress.";
        process.find(Kind::HostPointer, argument.name, message, advice);
    }
    is_symbol
}

fn ask(process: &mut Process, mut order: Order) -> Status {
    let stream = order.accepted.stream;
    if !capture::takes(process, stream)? {
        begin(process, order);
        return Ok(());
    }
    // A graph keeps its own copy of each structure that is passed.
    let program = process.program.clone();
    let declared = program.callables[order.kernel.callable].kernel.iter();
    for (argument, parameter) in order
        .arguments
        .iter_mut()
        .zip(declared.flat_map(|it| &it.parameters))
    {
        if parameter.scalar.is_none() {
            let (memory, bytes) = (&mut process.machine.memory, parameter.bytes.into());
            let Some(copy) = memory.allocate(Space::Host, bytes, order.accepted.site) else {
                return Err(process.out_of_memory().into());
            };
            let result = memory.copy(copy, *argument, bytes);
            process.unless_full(result)?;
            *argument = copy;
        }
    }
    process.machine.budget.spend(LAUNCH_WORK);
    capture::add(process, stream, Work::Launch(Box::new(order)))
}

pub fn begin(process: &mut Process, order: Order) {
    let Order {
        kernel,
        asked,
        mut accepted,
        arguments,
        is_doomed,
    } = order;
    process.machine.budget.spend(LAUNCH_WORK);
    if process.cuda.errors.has_fault() {
        return;
    }
    accepted.stream = process
        .cuda
        .graphs
        .run
        .as_ref()
        .map_or(accepted.stream, |run| run.stream);
    let position = Some(process.cuda.log.count).filter(|&it| it < LISTED_LAUNCHES && !is_doomed);
    let kind = host::Kind::kernel(accepted.name(), position, accepted.share);
    let lead_ps = process.cuda.device.launch_lead_ps * u64::from(process.cuda.graphs.run.is_none());
    let task = tasks::submit(
        process,
        host::Request {
            lead_ps,
            ..tasks::request(process, kind, accepted.stream)
        },
    );
    if is_doomed {
        return process.cuda.errors.set_fault(Fault::IllegalAddress, task);
    }
    let start_ps = match process.cuda.kernels_read_clocks {
        true => {
            let timeline = &process.cuda.timeline;
            process
                .machine
                .budget
                .spend(FORECAST_WORK * timeline.unfinished().len() as u64);
            timeline.forecast_start(task)
        }
        false => 0,
    };
    let setup = LaunchSetup {
        gpu: process.cuda.device.gpu.clone(),
        sm_count: process.cuda.device.sm_count,
        callable: kernel.callable,
        grid: asked.grid,
        block: asked.block,
        dynamic_shared_bytes: asked.dynamic_bytes as u32,
        arguments,
        start_ps,
        registers: accepted.shape.registers.unwrap_or(1),
        are_registers_estimated: kernel.are_registers_estimated,
        watched: (process
            .cuda
            .watch
            .filter(|it| it.launch == process.cuda.log.count))
        .map(|it| it.block),
    };
    let launch = machine::Launch::new(&mut process.machine, setup);
    process.cuda.job = Some(Job::Kernel(Box::new(Running {
        accepted,
        task,
        launch,
    })));
}

impl Running {
    pub fn progress(&self) -> (String, f64) {
        (self.accepted.name(), self.launch.progress())
    }

    pub fn advance(&mut self, process: &mut Process, work: u64) -> Answer<bool> {
        let (program, cuda) = (&process.program, &mut process.cuda);
        let heap_bytes = cuda.device.heap_bytes();
        let result = self.launch.step(&mut process.machine, work, &mut |call| {
            cuda.in_kernels.serve(program, heap_bytes, call)
        });
        if cuda.unprinted.bytes + cuda.in_kernels.printed_bytes() > OUTPUT_BYTES {
            self.keep_text(process);
            let message = format!(
                "The program's kernels have printed {} MiB, which is the limit.",
                OUTPUT_BYTES >> 20
            );
            return Err(End::Stop(message.into()));
        }
        if let Some(name) = cuda.in_kernels.unknown.take() {
            return Err(End::Stop(
                format!("Blockwave can't call `{name}` in a kernel.").into(),
            ));
        }
        result.map_or(Ok(false), |result| {
            self.finish(process, result).map(|()| true)
        })
    }

    fn keep_text(&self, process: &mut Process) {
        let [stdout, stderr] = process.cuda.in_kernels.take_text();
        process.cuda.unprinted.add(Printed {
            kernel: self.accepted.name(),
            site: self.accepted.site,
            task: self.task,
            stdout,
            stderr,
        });
    }

    fn finish(&self, process: &mut Process, mut result: LaunchResult) -> Answer<()> {
        if result.replay.is_some() {
            process.cuda.replay = result.replay;
            return Err(End::Stop("The replay is complete.".into()));
        }
        let (accepted, task) = (&self.accepted, self.task);
        if process.cuda.graphs.run.is_some() {
            // A graph has set its launches up beforehand.
            result.duration_ps = result
                .duration_ps
                .saturating_sub(process.cuda.device.launch_lead_ps);
        }
        process.cuda.timeline.set_time(task, result.duration_ps);
        self.keep_text(process);
        for &(pointer, length) in &result.written {
            (process.machine.memory).mark_busy(pointer, length, task as u64, accepted.site);
        }
        stream_races::check(
            process,
            task,
            accepted.site,
            std::mem::take(&mut result.surely_used),
        );
        log::add(process, accepted, task, &result);
        match result.end {
            LaunchEnd::Finished => {}
            LaunchEnd::Faulted(fault, site) => {
                process.cuda.errors.set_fault(fault, task);
                process.note(fault_in_words(&accepted.name(), fault, site));
            }
            LaunchEnd::Halted(halt) => return Err(halt.into()),
            LaunchEnd::Deadlocked(deadlock) => {
                if deadlock.for_block.is_none() {
                    process.note(
                        "Each kernel is executed to its end before the program goes on. \
                         So a kernel that waits for the host, or for a later kernel, is a deadlock \
                         here even where a real GPU would finish it.",
                    );
                }
                return Err(End::Deadlock(Box::new(deadlock)));
            }
        }
        Ok(())
    }
}

fn fault_in_words(kernel: &str, fault: Fault, site: Site) -> String {
    let error = match fault {
        Fault::IllegalAddress => "cudaErrorIllegalAddress",
        Fault::MisalignedAddress => "cudaErrorMisalignedAddress",
        Fault::Assertion => "cudaErrorAssert",
        Fault::Trap => "cudaErrorLaunchFailure",
    };
    format!(
        "`{kernel}` failed on line {} with {error}. The GPU does no more work after that, and \
         CUDA's calls return this error from the next one that waits.",
        site.line
    )
}
