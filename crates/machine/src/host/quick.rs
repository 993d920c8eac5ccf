//! The host's inner loop. It leaves all that is rare to the loop around it.

use blockwave_program::{Address, Instruction, Register, pointer};

use crate::memory::Memory;

/// As many registers as an instruction can name, so that no index needs a check.
pub(super) type Window = [u64; 1 << Register::BITS];

#[inline(always)]
pub(super) fn address(registers: &Window, at: Address) -> u64 {
    let step = registers[usize::from(at.index)].wrapping_mul(at.scale.into());
    (registers[usize::from(at.base)].wrapping_add(step)).wrapping_add(at.offset.into())
}

/// Runs up to `steps` instructions, and gives where it stopped and how many steps are left. `frame`
/// is empty in a function that has called itself.
#[inline(never)]
pub(super) fn run(
    code: &[Instruction],
    mut pc: usize,
    mut steps: u64,
    registers: &mut Window,
    frame: &[u32],
    memory: &mut Memory,
) -> (usize, u64) {
    macro_rules! register {
        ($number:expr) => {
            registers[usize::from($number)]
        };
    }
    while steps > 0 {
        let mut next = pc + 1;
        match code[pc] {
            Instruction::Move { to, from } => register!(to) = register!(from),
            Instruction::Unary { op, to, from } => register!(to) = op.run([register!(from), 0, 0]),
            Instruction::Binary {
                op,
                to,
                left,
                right,
            } => {
                if register!(right) == 0 && op.is_integer_division() {
                    break;
                }
                register!(to) = op.run([register!(left), register!(right), 0]);
            }
            Instruction::MulAdd {
                op,
                to,
                left,
                right,
                addend,
            } => {
                register!(to) = op.run([register!(left), register!(right), register!(addend)]);
            }
            Instruction::Compare {
                op,
                to,
                left,
                right,
            } => {
                register!(to) = op.run([register!(left), register!(right), 0]);
            }
            Instruction::Jump { target } => next = target as usize,
            Instruction::Branch {
                op,
                left,
                right,
                when,
                target,
            } => {
                if op.run([register!(left), register!(right), 0]) == u64::from(when) {
                    next = target as usize;
                }
            }
            Instruction::Frame { to, slot } => match frame.get(usize::from(slot)) {
                Some(variable) => register!(to) = pointer::to_object(variable + 1),
                None => break,
            },
            Instruction::Load { access, to, at } => {
                match memory.quick_host_load(address(registers, at), access.scalar) {
                    Some(value) => register!(to) = value,
                    None => break,
                }
            }
            Instruction::Store { access, from, at } => {
                let pointer = address(registers, at);
                if memory
                    .quick_host_store(pointer, access.scalar, register!(from))
                    .is_none()
                {
                    break;
                }
            }
            Instruction::Unset { flag, .. } if register!(flag) != 0 => {}
            _ => break,
        }
        (pc, steps) = (next, steps - 1);
    }
    (pc, steps)
}
