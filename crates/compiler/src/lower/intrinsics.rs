//! Functions that the library declares `__native__`. Some are instructions, and the runtime serves the rest.

use blockwave_program::arithmetic::{MulAdd, Unary};
use blockwave_program::maths::Maths;
use blockwave_program::{Argument, Atomic, Barrier, Instruction, Scalar, Shuffle, Special, Vote};

use super::builder::{Value, ZERO};
use super::calls::Passed;
use super::function::Lowering;
use crate::error::{Result, fail};
use crate::token::Position;
use crate::tree::FunctionId;

/// What only a GPU can do.
#[derive(Clone, Copy)]
enum OnDevice {
    Special(Special),
    Barrier(Barrier),
    SyncWarp,
    Fence,
    Shuffle(Shuffle),
    Vote(Vote),
    Atomic(Atomic),
}

fn on_device(name: &str) -> Option<OnDevice> {
    Some(match name {
        "__sm_id" => OnDevice::Special(Special::Sm),
        "__sm_count" => OnDevice::Special(Special::SmCount),
        "__lane_id" => OnDevice::Special(Special::Lane),
        "__warp_id" => OnDevice::Special(Special::Warp),
        "__activemask" => OnDevice::Special(Special::ActiveMask),
        "clock64" => OnDevice::Special(Special::Clock),
        "__global_timer" => OnDevice::Special(Special::GlobalTimer),
        "__syncthreads" => OnDevice::Barrier(Barrier::Plain),
        "__syncthreads_count" => OnDevice::Barrier(Barrier::Count),
        "__syncthreads_and" => OnDevice::Barrier(Barrier::And),
        "__syncthreads_or" => OnDevice::Barrier(Barrier::Or),
        "__syncwarp" => OnDevice::SyncWarp,
        "__threadfence" => OnDevice::Fence,
        "__shuffle_index" => OnDevice::Shuffle(Shuffle::Index),
        "__shuffle_up" => OnDevice::Shuffle(Shuffle::Up),
        "__shuffle_down" => OnDevice::Shuffle(Shuffle::Down),
        "__shuffle_xor" => OnDevice::Shuffle(Shuffle::Xor),
        "__ballot_sync" => OnDevice::Vote(Vote::Ballot),
        "__all_sync" => OnDevice::Vote(Vote::All),
        "__any_sync" => OnDevice::Vote(Vote::Any),
        "__match_any_sync" => OnDevice::Vote(Vote::Match),
        "__atomic_add" => OnDevice::Atomic(Atomic::Add),
        "__atomic_exchange" => OnDevice::Atomic(Atomic::Exchange),
        "__atomic_min" => OnDevice::Atomic(Atomic::Min),
        "__atomic_max" => OnDevice::Atomic(Atomic::Max),
        "__atomic_increment" => OnDevice::Atomic(Atomic::Increment),
        "__atomic_decrement" => OnDevice::Atomic(Atomic::Decrement),
        "__atomic_and" => OnDevice::Atomic(Atomic::And),
        "__atomic_or" => OnDevice::Atomic(Atomic::Or),
        "__atomic_xor" => OnDevice::Atomic(Atomic::Xor),
        "__atomic_swap_if" => OnDevice::Atomic(Atomic::CompareAndSwap),
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    pub fn special(&mut self, which: Special, at: Position) -> Result<Value> {
        self.mark(at);
        self.check_on_device()?;
        Ok(self.out.compute(|to| Instruction::Special { which, to }))
    }

    fn check_on_device(&self) -> Result<()> {
        if self.job.is_device {
            Ok(())
        } else {
            fail(
                self.at,
                "This works only on the GPU, and here host code reaches it.",
            )
        }
    }

    /// `written` is empty where the call came through a pointer.
    pub fn native(
        &mut self,
        id: FunctionId,
        arguments: &[Passed],
        mut written: Vec<Argument>,
        is_used: bool,
    ) -> Result<Value> {
        let function = &self.front().functions[id];
        let (name, result) = (
            self.front().spelling(function.name).to_owned(),
            self.scalar_of(function.result),
        );
        if written.is_empty() {
            written = function
                .parameters
                .iter()
                .map(|it| Argument {
                    scalar: self.scalar_of(it.ty),
                    name: None,
                    element_bytes: None,
                })
                .collect();
        }
        let values: Vec<Value> = arguments.iter().map(|&it| self.passed_value(it)).collect();
        let operands = std::array::from_fn::<_, 4, _>(|position| {
            values.get(position).copied().unwrap_or(ZERO)
        });
        let [first, second, third, _] = operands;
        if let Some(intrinsic) = on_device(&name) {
            self.check_on_device()?;
            return Ok(self.device_instruction(intrinsic, operands, result, is_used));
        }
        if let Some(op) = Maths::named(&name) {
            let second = if values.len() > 1 { second } else { first };
            if let (Value::Constant(a), Value::Constant(b)) = (first, second) {
                return Ok(Value::Constant(op.function()(a, b)));
            }
            let [left, right] = [first, second].map(|it| self.out.register(it));
            return Ok(self.out.compute(|to| Instruction::Maths {
                op,
                to,
                left,
                right,
            }));
        }
        Ok(match (name.as_str(), result) {
            ("__is_device", _) => Value::Constant(self.job.is_device.into()),
            ("__bit_cast", Scalar::I8) => self.unary(Unary::ToI8, first),
            ("__bit_cast", Scalar::U8) => self.unary(Unary::ToU8, first),
            ("__bit_cast", Scalar::I16) => self.unary(Unary::ToI16, first),
            ("__bit_cast", Scalar::U16) => self.unary(Unary::ToU16, first),
            ("__bit_cast", Scalar::I32) => self.unary(Unary::ToI32, first),
            ("__bit_cast", Scalar::U32 | Scalar::F32) => self.unary(Unary::ToU32, first),
            ("__bit_cast", _) => first,
            ("fmaf", _) => self.multiply_add(MulAdd::F32, [first, second, third]),
            ("fma", _) => self.multiply_add(MulAdd::F64, [first, second, third]),
            _ => self.native_call(
                &name,
                &values.into_iter().map(Passed::Value).collect::<Vec<_>>(),
                written,
            ),
        })
    }

    fn device_instruction(
        &mut self,
        intrinsic: OnDevice,
        operands: [Value; 4],
        scalar: Scalar,
        is_used: bool,
    ) -> Value {
        let [first, second, third, fourth] = operands.map(|it| self.out.register(it));
        self.out.compute(|to| match intrinsic {
            OnDevice::Special(which) => Instruction::Special { which, to },
            OnDevice::Barrier(kind) => Instruction::Barrier {
                kind,
                to,
                predicate: first,
            },
            OnDevice::SyncWarp => Instruction::SyncWarp { mask: first },
            OnDevice::Fence => Instruction::Fence,
            OnDevice::Shuffle(mode) => Instruction::Shuffle {
                mode,
                to,
                mask: first,
                value: second,
                lane: third,
                width: fourth,
            },
            OnDevice::Vote(kind) => Instruction::Vote {
                kind,
                to,
                mask: first,
                value: second,
            },
            OnDevice::Atomic(op) => {
                let (value, expected) = if op == Atomic::CompareAndSwap {
                    (third, second)
                } else {
                    (second, third)
                };
                Instruction::Atomic {
                    op,
                    scalar,
                    to: is_used.then_some(to),
                    pointer: first,
                    value,
                    expected,
                }
            }
        })
    }
}
