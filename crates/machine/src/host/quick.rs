//! The host's inner loop. It leaves all that is rare to the loop around it.

use blockwave_program::{Address, Register, pointer};

use super::decoded::{Decoded, KINDS, Kind};
use crate::memory::Memory;

/// As many registers as an instruction can name, so that no index needs a check.
pub(super) type Window = [u64; 1 << Register::BITS];

pub(super) struct Quick<'a> {
    pub code: &'a [Decoded],
    pub pc: usize,
    /// How many more instructions it may run.
    pub steps: u64,
    pub registers: &'a mut Window,
    /// Empty in a function that has called itself.
    pub frame: &'a [u32],
    pub memory: &'a mut Memory,
}

#[inline(always)]
pub(super) fn address(registers: &Window, at: Address) -> u64 {
    let step = registers[usize::from(at.index)].wrapping_mul(at.scale.into());
    (registers[usize::from(at.base)].wrapping_add(step)).wrapping_add(at.offset.into())
}

/// Gives where it stopped, and how many steps are left.
#[inline(never)]
pub(super) fn run(quick: Quick) -> (usize, u64) {
    // A copy that no pointer leads to, so that it stays in the processor's registers.
    let mut quick = Quick { ..quick };
    macro_rules! dispatch {
        ($instruction:expr, $($opcode:literal)*) => {{
            const _: () = assert!([$($opcode),*].len() == KINDS.len());
            match $instruction.opcode {
                $($opcode => quick.execute::<$opcode>($instruction),)*
                _ => None,
            }
        }};
    }
    while quick.steps > 0
        && let Some(instruction) = quick.code.get(quick.pc)
        && let Some(next) = dispatch!(instruction,
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31
            32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59
            60 61 62 63 64 65 66 67 68 69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87
            88 89 90 91 92 93 94 95 96 97 98 99 100 101 102 103 104 105 106 107 108 109 110 111
            112 113 114 115 116 117 118 119 120 121 122 123 124 125 126 127 128 129 130 131 132
            133 134 135 136 137 138 139 140 141 142 143)
    {
        (quick.pc, quick.steps) = (next, quick.steps - 1);
    }
    (quick.pc, quick.steps)
}

impl Quick<'_> {
    /// Gives the next instruction, or `None` having done nothing.
    #[inline(always)]
    fn execute<const OPCODE: usize>(&mut self, instruction: &Decoded) -> Option<usize> {
        let operand = |position: usize| instruction.operands[position];
        let get = |position| self.registers[usize::from(operand(position))];
        let at = || Address {
            base: operand(1),
            index: operand(2),
            scale: operand(3),
            offset: operand(4),
        };
        let (next, target) = (self.pc + 1, instruction.target as usize);
        self.registers[usize::from(operand(0))] = match const { KINDS[OPCODE] } {
            Kind::Rare => return None,
            Kind::Move => get(1),
            Kind::Jump => return Some(target),
            Kind::Frame => pointer::to_object(self.frame.get(usize::from(operand(1)))? + 1),
            Kind::Unset => return (get(0) != 0).then_some(next),
            Kind::Unary(op) => op.run([get(1), 0, 0]),
            Kind::Binary(op) if op.is_integer_division() && get(2) == 0 => return None,
            Kind::Binary(op) => op.run([get(1), get(2), 0]),
            Kind::MulAdd(op) => op.run([get(1), get(2), get(3)]),
            Kind::Compare(op) => op.run([get(1), get(2), 0]),
            Kind::Branch(op, when) => {
                return Some(branch(
                    op.run([get(1), get(2), 0]) == u64::from(when),
                    target,
                    next,
                ));
            }
            Kind::Load(scalar) => {
                (self.memory).quick_host_load(address(self.registers, at()), scalar)?
            }
            Kind::Store(scalar) => {
                let (pointer, value) = (address(self.registers, at()), get(0));
                self.memory.quick_host_store(pointer, scalar, value)?;
                return Some(next);
            }
            Kind::Count(step, test) => {
                self.registers[usize::from(operand(0))] = step.run([get(1), get(2), 0]);
                let Some(then) = self.code.get(next).filter(|_| self.steps > 1) else {
                    return Some(next);
                };
                self.steps -= 1;
                let get = |position: usize| self.registers[usize::from(then.operands[position])];
                let jumps = test.run([get(1), get(2), 0]) != 0;
                return Some(branch(jumps, then.target as usize, next + 1));
            }
        };
        Some(next)
    }
}

/// As a real branch, which the processor predicts. A conditional move would make it wait.
#[inline(always)]
fn branch(jumps: bool, target: usize, next: usize) -> usize {
    if jumps {
        return target;
    }
    std::hint::cold_path();
    next
}
