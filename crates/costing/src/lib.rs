//! Predicts what nvcc would make of a device function.
//!
//! The machine runs code as it is written, so that every line can be checked and shown. A GPU runs
//! what is left after a compiler has unrolled loops, kept values in registers and joined loads.
//! This crate says how much of each instruction is left. `docs/model.md` lists the rules.

mod chains;
mod loops;
mod memory;
mod numbering;
mod prices;
mod registers;
mod remains;
mod values;

use blockwave_program::{Function, Instruction, Kernel, Program};

pub use prices::{Price, flops};

/// The analysis of a larger function would take too long, so it is priced as it is written.
const MOST_INSTRUCTIONS: usize = 20_000;
const MOST_INSTRUCTIONS_TIMES_REGISTERS: usize = 8_000_000;

#[derive(Clone, Debug, Default)]
pub struct Costing {
    /// For each of the function's instructions, from its entry.
    pub steps: Vec<Step>,
    /// An estimate, for each thread.
    pub registers: u32,
}

/// What a warp pays each time that it comes to an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    pub price: Price,
    /// The part of `price.issued` that goes on dividing integers by a variable.
    pub division: f32,
    pub request: Request,
}

/// What becomes of a load, a store or an atomic.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Request {
    /// The share of its executions that are requests. It is a quarter where four are joined, and 0
    /// where the value is in a register.
    pub share: f32,
    /// The bytes for each lane, after joining.
    pub width: u8,
    /// A loop does it once, so it is no request while its address stays the same.
    pub skips_repeats: bool,
    /// The share of its executions that can't start until the loads before it have ended.
    pub waits: f32,
    /// For an atomic: the compiler knows that all lanes have one address.
    pub is_uniform: bool,
    /// For an atomic: its address follows from `blockIdx`, so other blocks use other places.
    pub follows_block: bool,
    /// For an atomic: it adds a constant 1 to an integer.
    pub is_count: bool,
}

/// What every pass looks at.
struct Subject<'a> {
    program: &'a Program,
    function: &'a Function,
    kernel: Option<&'a Kernel>,
    code: &'a [Instruction],
}

impl Subject<'_> {
    /// Counted from the function's entry, as all positions in this crate are.
    fn target(&self, position: usize) -> Option<usize> {
        let target = self.code[position].target()?;
        Some((target - self.function.entry) as usize)
    }
}

impl Costing {
    pub fn of(program: &Program, function: u32) -> Self {
        let mut kernels = program.callables.iter().filter_map(|it| it.kernel.as_ref());
        let kernel = kernels.find(|kernel| kernel.function == function);
        let function = &program.functions[function as usize];
        let subject = Subject {
            program,
            function,
            kernel,
            code: &program.code[function.entry as usize..function.end as usize],
        };
        let length = subject.code.len();
        if length > MOST_INSTRUCTIONS
            || length * usize::from(function.registers) > MOST_INSTRUCTIONS_TIMES_REGISTERS
        {
            return Self {
                steps: subject.code.iter().map(prices::as_written).collect(),
                registers: registers::USUAL_LIMIT,
            };
        }
        let mut loops = loops::Loops::find(&subject);
        let mut numbered = numbering::number(&subject, &loops);
        loops.unroll(&subject, &mut numbered);
        let plan = memory::plan(&subject, &loops, &mut numbered);
        let mut remains = remains::find(&subject, &loops, &numbered, &plan);
        let in_flight = chains::add(&subject, &loops, &numbered, &mut remains.steps);
        Self {
            registers: registers::estimate(&loops, &remains.lives, plan.array_registers, in_flight),
            steps: remains.steps,
        }
    }
}
