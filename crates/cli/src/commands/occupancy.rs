use std::io::{self, Write};

use blockwave_formats::typed;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::launch;
use blockwave_sim::occupancy::{Occupancy, Suggestion, occupancy, suggest, working};
use blockwave_sim::scenario::{Arithmetic, Dim, Kernel};
use blockwave_sim::text::{count, percent, plural};
use serde_json::json;

use crate::arguments::{self, GpuChoice};
use crate::failure::Failure;
use crate::output::Output;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    gpu: GpuChoice,
    /// Per block: a number, or a shape such as 16x16
    #[arg(long, value_parser = typed::dim)]
    threads: Dim,
    /// Per thread; they never limit when left out
    #[arg(long, value_parser = arguments::count)]
    registers: Option<u32>,
    /// Per block, static plus dynamic, without the driver's reserve
    #[arg(long, default_value = "0", value_parser = arguments::count)]
    shared_bytes: u32,
    /// Named barriers that a block uses
    #[arg(long, value_parser = arguments::count)]
    barriers: Option<u32>,
    /// Just divide, as textbooks do, without the hardware's rounding
    #[arg(long)]
    textbook: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<(), Failure> {
    if args.threads.count() == 0 {
        return Err(Failure::Input("--threads must be at least 1.".to_owned()));
    }
    let spec = args.gpu.spec();
    let gpu = Gpu::from_spec(&spec)?;
    let kernel = Kernel {
        threads: args.threads,
        registers: args.registers,
        shared_bytes: args.shared_bytes,
        barriers: args.barriers,
        ..Kernel::timed(1, 1, 1.0)
    };
    let arithmetic = if args.textbook {
        Arithmetic::Textbook
    } else {
        Arithmetic::Hardware
    };
    let answer = Answer {
        fit: occupancy(&gpu, &kernel.needs(), arithmetic),
        suggestion: suggest(&gpu, &kernel.needs()),
        knows_sm_count: spec.compute_capability.is_none() || spec.sm_count.is_some(),
        gpu,
        kernel,
        arithmetic,
    };
    if args.json {
        out.json(&answer.to_json())?;
    } else {
        answer.print(out)?;
    }
    Ok(())
}

struct Answer {
    gpu: Gpu,
    kernel: Kernel,
    arithmetic: Arithmetic,
    fit: Occupancy,
    suggestion: Option<Suggestion>,
    /// A bare compute capability has none, and so no minimum grid.
    knows_sm_count: bool,
}

impl Answer {
    fn to_json(&self) -> serde_json::Value {
        let limits = self.fit.limits.iter();
        json!({
            "blocks_per_sm": self.fit.blocks_per_sm,
            "occupancy": self.fit.share,
            "limits": limits
                .map(|limit| json!({"resource": limit.resource.label(), "blocks": limit.blocks}))
                .collect::<Vec<_>>(),
            "suggested_block_size": self.suggestion.map_or(0, |it| it.block_size),
            "min_grid_size": self.min_grid(),
        })
    }

    fn print(&self, out: &mut Output) -> io::Result<()> {
        let Self { gpu, fit, .. } = self;
        let needs = self.kernel.needs();
        writeln!(
            out,
            "An SM of compute capability {} holds {} at a time. That fills {} of its {} warps, so the occupancy is {}.\n",
            gpu.capability,
            plural(fit.blocks_per_sm, "block"),
            fit.blocks_per_sm * fit.warps_per_block,
            gpu.limits.warps_per_sm(),
            percent(fit.share),
        )?;
        let rows = fit.limits.iter().map(|limit| {
            let binds = limit.blocks == fit.blocks_per_sm;
            [
                limit.resource.label().to_owned(),
                count(limit.blocks) + if binds { " (limits)" } else { "" },
                working(gpu, &needs, self.arithmetic, limit.resource),
            ]
        });
        out.table(&rows.collect::<Vec<_>>())?;
        writeln!(out)?;

        if let Err(error) = launch::check(gpu, 0, &self.kernel, self.arithmetic) {
            writeln!(out, "CUDA would refuse this launch. {error}")?;
        }
        let (other, name) = match self.arithmetic {
            Arithmetic::Hardware => (Arithmetic::Textbook, "A textbook, which doesn't round,"),
            Arithmetic::Textbook => (Arithmetic::Hardware, "The hardware, which rounds,"),
        };
        let blocks = occupancy(gpu, &needs, other).blocks_per_sm;
        if blocks != fit.blocks_per_sm {
            writeln!(out, "{name} gets {}.", plural(blocks, "block"))?;
        }
        let Some(suggestion) = self.suggestion else {
            return writeln!(out, "No block size would launch.");
        };
        let grid =
            (self.min_grid()).map(|grid| format!(", and a grid of at least {}", count(grid)));
        writeln!(
            out,
            "cudaOccupancyMaxPotentialBlockSize suggests {}{}.",
            plural(suggestion.block_size, "thread"),
            grid.unwrap_or_default()
        )
    }

    fn min_grid(&self) -> Option<u32> {
        Some(self.suggestion.filter(|_| self.knows_sm_count)?.min_grid)
    }
}
