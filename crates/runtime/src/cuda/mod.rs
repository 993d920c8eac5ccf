//! The CUDA runtime's natives.

mod admission;
mod allocations;
mod copies;
mod copy_checks;
mod device;
mod errors;
mod in_kernels;
mod kernels;
mod launch;
mod log;
mod products;
mod streams;
mod waiting;
mod xorwow;

use blockwave_base::ScenarioError;
use blockwave_machine::Space;
use blockwave_program::NativeCall;
use blockwave_replay::Replay;

pub use waiting::{close, print_what_is_overdue};

use self::copies::Mode::{Async, Sync};
use self::errors::api;
use crate::native::{Answer, Native};
use crate::process::Process;
use crate::timeline::Timeline;
use crate::{Setup, Watch};

/// What the runtime keeps between calls.
pub struct Context {
    pub device: device::Device,
    pub allocations: allocations::Allocations,
    pub log: log::Log,
    pub replay: Option<Replay>,
    watch: Option<Watch>,
    timeline: Timeline,
    events: streams::Events,
    errors: errors::Errors,
    settings: kernels::Settings,
    in_kernels: in_kernels::InKernels,
    unprinted: waiting::Unprinted,
    /// Of launches whose arguments are being worked out, which may launch kernels themselves.
    configurations: Vec<admission::Configuration>,
    /// The host goes on when this is done.
    job: Option<Job>,
}

enum Job {
    Kernel(Box<launch::Running>),
    Product(Box<products::Product>),
}

impl Context {
    pub fn new(setup: &Setup) -> Result<Self, ScenarioError> {
        Ok(Self {
            device: device::Device::new(setup.gpu.clone(), setup.mps_percent)?,
            allocations: Default::default(),
            log: Default::default(),
            timeline: Default::default(),
            events: Default::default(),
            errors: Default::default(),
            settings: kernels::Settings::new(setup.registers.clone()),
            watch: setup.watch,
            replay: None,
            in_kernels: Default::default(),
            unprinted: Default::default(),
            configurations: Vec::new(),
            job: None,
        })
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    pub fn progress(&self) -> Option<(String, f64)> {
        Some(match self.job.as_ref()? {
            Job::Kernel(running) => running.progress(),
            Job::Product(product) => ("cuBLAS".to_owned(), product.progress()),
        })
    }
}

/// Does about `work` units of the GPU's work, and says whether that is done.
pub fn advance(process: &mut Process, work: u64) -> Answer<bool> {
    let Some(mut job) = process.cuda.job.take() else {
        return Ok(true);
    };
    let is_done = match &mut job {
        Job::Kernel(running) => running.advance(process, work)?,
        Job::Product(product) => product.advance(process, work)?,
    };
    process.cuda.job = (!is_done).then_some(job);
    Ok(is_done)
}

#[rustfmt::skip]
pub fn native(name: &str) -> Option<Native> {
    /// A call that returns a `cudaError_t`. Its function may take further arguments.
    macro_rules! api {
        ($function:path $(, $more:expr)*) => {
            |process, call| api(process, |process| $function(process, call $(, $more)*))
        };
    }
    Some(match name {
        "cudaGetLastError" => |process, _| Ok(process.cuda.errors.take_last()),
        "cudaPeekAtLastError" => |process, _| Ok(process.cuda.errors.peek()),
        "__answer" => api!(errors::answer),

        "__attribute_of_device" => device::attribute,
        "__describe_device" => device::describe,
        "cudaDeviceSetLimit" => api!(device::set_limit),
        "cudaDeviceGetLimit" => api!(device::get_limit),
        "cudaDeviceSynchronize" => api!(waiting::for_device),
        "cudaDeviceReset" => waiting::reset,

        "cudaMalloc" | "cudaMallocAsync" => api!(allocations::malloc, Space::Device),
        "cudaMallocManaged" => api!(allocations::malloc, Space::Managed),
        "cudaMallocHost" | "cudaHostAlloc" => api!(allocations::malloc, Space::Pinned),
        "cudaMallocPitch" => api!(allocations::malloc_pitch),
        "cudaFree" => api!(allocations::free_after_waiting, Space::Device),
        "cudaFreeHost" => api!(allocations::free_after_waiting, Space::Pinned),
        "cudaFreeAsync" => api!(allocations::free, Space::Device),
        "cudaHostRegister" => api!(allocations::register),
        "cudaHostUnregister" => api!(allocations::unregister),
        "cudaHostGetDevicePointer" => api!(allocations::mapped_pointer),
        "cudaMemGetInfo" => api!(allocations::info),
        "__memory_type" => allocations::memory_type,

        "cudaMemcpy" => api!(copies::memcpy, Sync),
        "cudaMemcpyAsync" => api!(copies::memcpy, Async),
        "cudaMemcpy2D" => api!(copies::memcpy_2d, Sync),
        "cudaMemcpy2DAsync" => api!(copies::memcpy_2d, Async),
        "cudaMemcpyToSymbol" => api!(copies::with_symbol, 0, Sync),
        "cudaMemcpyToSymbolAsync" => api!(copies::with_symbol, 0, Async),
        "cudaMemcpyFromSymbol" => api!(copies::with_symbol, 1, Sync),
        "cudaMemcpyFromSymbolAsync" => api!(copies::with_symbol, 1, Async),
        "cudaGetSymbolAddress" => api!(copies::symbol_address),
        "cudaGetSymbolSize" => api!(copies::symbol_size),
        "cudaMemset" => api!(copies::memset, Sync),
        "cudaMemsetAsync" => api!(copies::memset, Async),
        "cudaMemset2D" => api!(copies::memset_2d, Sync),
        "cudaMemset2DAsync" => api!(copies::memset_2d, Async),

        "cudaStreamCreateWithPriority" => api!(streams::create),
        "cudaStreamDestroy" => api!(streams::destroy),
        "cudaStreamSynchronize" => api!(streams::synchronise),
        "cudaStreamQuery" => api!(streams::query),
        "cudaStreamWaitEvent" => api!(streams::wait_for_event),
        "cudaEventCreate" => api!(streams::create_event),
        "cudaEventDestroy" => api!(streams::destroy_event),
        "cudaEventRecord" => api!(streams::record),
        "cudaEventSynchronize" => api!(streams::synchronise_event),
        "cudaEventQuery" => api!(streams::query_event),
        "cudaEventElapsedTime" => api!(streams::elapsed),

        "__configure" => launch::configure,
        NativeCall::LAUNCH => launch::with_chevrons,
        "__launch_with_list" => launch::with_list,
        "cudaFuncSetAttribute" => api!(kernels::set_attribute),
        "__describe_kernel" => api!(kernels::describe),
        "cudaOccupancyMaxActiveBlocksPerMultiprocessor" => api!(kernels::active_blocks),
        "cudaOccupancyMaxPotentialBlockSize" => api!(kernels::best_block_size),

        "__matrix_product" => api!(products::start),
        _ => return None,
    })
}
