//! Fuses a product into the sums that it reaches through variables, as nvcc does.
//!
//! The product is still worked out, so its variable keeps its value. Each sum uses the factors.

use std::collections::{BTreeMap, BTreeSet};

use blockwave_program::arithmetic::{Binary, MulAdd, Unary};
use blockwave_program::{Instruction, Register};

/// How many instructions are searched for the uses of a product.
const REACH: usize = 100;

/// The operations on one type of number.
struct Family {
    multiply: Binary,
    add: Binary,
    subtract: Binary,
    negate: Unary,
    fused: MulAdd,
}

const FAMILIES: [Family; 2] = [
    Family {
        multiply: Binary::MultiplyF32,
        add: Binary::AddF32,
        subtract: Binary::SubtractF32,
        negate: Unary::NegateF32,
        fused: MulAdd::F32,
    },
    Family {
        multiply: Binary::MultiplyF64,
        add: Binary::AddF64,
        subtract: Binary::SubtractF64,
        negate: Unary::NegateF64,
        fused: MulAdd::F64,
    },
];

/// An addition or a subtraction of a product.
struct Sum {
    position: usize,
    to: Register,
    addend: Register,
    negates_addend: bool,
    negates_product: bool,
}

/// The instructions that must go before those at some positions, and how many registers they need.
#[derive(Default)]
pub(super) struct Additions {
    pub before: BTreeMap<usize, Vec<Instruction>>,
    pub registers: usize,
}

/// `joins` are the positions that jumps lead to. The registers from `first_free` are unused.
pub(super) fn fuse(
    code: &mut [(Instruction, u32)],
    joins: &BTreeSet<usize>,
    first_free: Register,
) -> Additions {
    let mut additions = Additions::default();
    // For each pair of registers that holds factors, the last position that needs it.
    let mut pairs: Vec<usize> = Vec::new();
    for position in 0..code.len() {
        let Instruction::Binary {
            op,
            to,
            left,
            right,
        } = code[position].0
        else {
            continue;
        };
        let Some(family) = FAMILIES.iter().find(|it| it.multiply == op) else {
            continue;
        };
        let sums = sums_of(code, joins, family, position, to).unwrap_or_default();
        let Some(last) = sums.last() else {
            continue;
        };
        let pair = (pairs.iter().position(|&until| until < position)).unwrap_or(pairs.len());
        pairs.resize(pairs.len().max(pair + 1), 0);
        pairs[pair] = last.position;
        let factors = [2, 3].map(|it| first_free + 2 * pair as Register + it);
        let keep = |to, from| Instruction::Move { to, from };
        let kept = vec![keep(factors[0], left), keep(factors[1], right)];
        additions.before.insert(position, kept);
        for sum in sums {
            let before = additions.before.entry(sum.position).or_default();
            let mut signed = |from, is_negated, to| {
                let op = family.negate;
                before.extend((Some(Instruction::Unary { op, to, from })).filter(|_| is_negated));
                if is_negated { to } else { from }
            };
            code[sum.position].0 = Instruction::MulAdd {
                op: family.fused,
                to: sum.to,
                left: signed(factors[0], sum.negates_product, first_free),
                right: factors[1],
                addend: signed(sum.addend, sum.negates_addend, first_free + 1),
            };
        }
        additions.registers = 2 + 2 * pairs.len();
    }
    additions
}

/// `None` if the product has any other use, since nvcc then rounds it for all of them.
fn sums_of(
    code: &[(Instruction, u32)],
    joins: &BTreeSet<usize>,
    family: &Family,
    start: usize,
    product: Register,
) -> Option<Vec<Sum>> {
    // The registers that hold it, each with whether it is negated there.
    let mut holders = BTreeMap::from([(product, false)]);
    let (mut sums, mut is_sure) = (Vec::new(), true);
    for (position, &(mut instruction, _)) in code.iter().enumerate().skip(start + 1).take(REACH) {
        is_sure &= !joins.contains(&position);
        let sign = |register| holders.get(&register).copied();
        let mut passed_on = None;
        match instruction {
            Instruction::Move { from, .. } => passed_on = sign(from),
            Instruction::Unary { op, from, .. } if op == family.negate => {
                passed_on = sign(from).map(|is_negated| !is_negated);
            }
            Instruction::Binary {
                op,
                to,
                left,
                right,
            } if op == family.add || op == family.subtract => {
                let subtracts = op == family.subtract;
                let parts = match (sign(left), sign(right)) {
                    (Some(_), Some(_)) => return None,
                    (Some(is_negated), None) => Some((right, subtracts, is_negated)),
                    (None, Some(is_negated)) => Some((left, false, is_negated != subtracts)),
                    (None, None) => None,
                };
                if let Some((addend, negates_addend, negates_product)) = parts.filter(|_| is_sure) {
                    sums.push(Sum {
                        position,
                        to,
                        addend,
                        negates_addend,
                        negates_product,
                    });
                }
            }
            Instruction::Call { first, .. }
            | Instruction::CallPointer { first, .. }
            | Instruction::Native { first, .. } => {
                holders.range(first..).next().is_none().then_some(())?;
            }
            _ => {
                let mut is_used = false;
                instruction.each_operand(|operand| is_used |= holders.contains_key(operand));
                (!is_used).then_some(())?;
            }
        }
        match (instruction.result(), passed_on) {
            (Some(to), Some(is_negated)) => drop(holders.insert(to, is_negated)),
            (Some(to), None) => drop(holders.remove(&to)),
            (None, _) => {}
        }
        if holders.is_empty() {
            break;
        }
    }
    Some(sums)
}
