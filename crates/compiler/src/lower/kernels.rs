//! What a launch needs to know of a kernel: its parameters and its shared memory.

use std::collections::BTreeSet;

use blockwave_base::text::bytes;
use blockwave_program::{Instruction, Kernel, Parameter};

use super::{Linker, shown};
use crate::error::{Result, fail};
use crate::tree::FunctionId;

const MOST_STATIC_SHARED_BYTES: u64 = 48 << 10;

impl Linker<'_> {
    pub(super) fn kernel(&mut self, front: usize, id: FunctionId, function: u32) -> Kernel {
        let reading = &self.fronts[front];
        let (declared, types) = (&reading.functions[id], &reading.types);
        let parameters = declared.parameters.iter().map(|it| Parameter {
            name: reading.spelling(it.name).to_owned(),
            scalar: types.scalar(it.ty),
            bytes: types.bytes(it.ty).unwrap_or(0) as u32,
            element_bytes: types
                .pointee(it.ty)
                .and_then(|pointee| types.bytes(types.element(pointee)))
                .map(|bytes| bytes as u32),
            alignment: (types.pointee(it.ty))
                .filter(|&pointee| types.bytes(pointee).is_some())
                .map_or(1, |pointee| types.alignment(pointee) as u32),
            is_restricted: it.is_restricted,
            fields: (types.pointee(it.ty)).map_or(Vec::new(), |pointee| {
                shown::fields(reading, types.element(pointee))
            }),
        });
        self.kernel_positions.push((function, declared.at));
        Kernel {
            function,
            parameters: parameters.collect(),
            most_threads: declared.marks.most_threads,
            ..Kernel::default()
        }
    }

    pub(super) fn finish_kernels(&mut self) -> Result<()> {
        self.failed_front = self.fronts.len() - 1;
        for (function, at) in std::mem::take(&mut self.kernel_positions) {
            let variables = self.shared_variables(function);
            let each = variables
                .iter()
                .map(|&it| &self.program.variables[it as usize]);
            let total = each.fold(0u64, |total, it| {
                total.next_multiple_of(it.element_bytes.min(16).next_power_of_two().into())
                    + it.bytes
            });
            if total > MOST_STATIC_SHARED_BYTES {
                let [total, most] = [total, MOST_STATIC_SHARED_BYTES].map(bytes);
                return fail(
                    at,
                    format!(
                        "This kernel declares {total} of shared memory, and the limit is {most}. For more, use `extern __shared__` and opt in."
                    ),
                );
            }
            let kernels = self
                .program
                .callables
                .iter_mut()
                .filter_map(|it| it.kernel.as_mut());
            for kernel in kernels.filter(|it| it.function == function) {
                (kernel.shared_variables, kernel.static_shared_bytes) =
                    (variables.clone(), total as u32);
            }
        }
        Ok(())
    }

    fn shared_variables(&self, kernel: u32) -> Vec<u32> {
        let (mut seen, mut to_visit, mut variables) =
            (BTreeSet::new(), vec![kernel], BTreeSet::new());
        while let Some(number) = to_visit.pop() {
            if !seen.insert(number) {
                continue;
            }
            variables.extend(self.shared.get(&number).into_iter().flatten());
            let function = &self.program.functions[number as usize];
            for instruction in &self.program.code[function.entry as usize..function.end as usize] {
                match instruction {
                    Instruction::Call { function, .. } => to_visit.push(*function),
                    Instruction::CallPointer { .. } => {
                        to_visit.extend(self.program.callables.iter().filter_map(|it| it.device))
                    }
                    _ => {}
                }
            }
        }
        variables.into_iter().collect()
    }
}
