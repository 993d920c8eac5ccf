//! How a request's addresses lie in relation to one another.
//!
//! An instruction usually has the same pattern each time. So its bounds, its sectors and its bank
//! conflicts are worked out once, and the next request is only compared with it.

use std::ops::Range;

use blockwave_costing::Request;
use blockwave_program::{Instruction, Program, Register};
use blockwave_replay::{BANK_BYTES, SECTOR_BYTES};

use super::forms::Slope;
use super::ledger::Ledger;
use super::rows::{ALL_LANES, LANES, Row, first_lane};
use super::spread::{Cost, Sorted, Spread, passes};
use crate::profile::{LineProfile, Route, Traffic};

pub(super) const HALF: usize = LANES / 2;
/// Lanes that are further apart are taken in several groups.
pub(super) const WIDEST_SPAN: u64 = 1 << 30;
/// How far to look for the uses of a loaded value.
const LOOK_AHEAD: usize = 24;

const COSTS: usize = (SECTOR_BYTES + BANK_BYTES) as usize;

#[derive(Clone, Debug)]
struct Costs([Cost; COSTS]);

impl Default for Costs {
    fn default() -> Self {
        Self([Cost::default(); COSTS])
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pattern {
    /// From the first active lane's address, and all ones in the active lanes.
    deltas: Row,
    active: Row,
    /// Addresses of this slope are known to fit it.
    pub slope: Option<Slope>,
    pub offsets: Spread,
    /// 0 while it holds no pattern.
    pub mask: u32,
    /// From the first active lane's address to the lowest, wrapping.
    pub lowest: u64,
    /// The largest of the offsets, and all their bits.
    pub span: u32,
    pub offset_bits: u32,
    /// Where each half of the warp goes in even steps of this size. A block 16 wide has two such rows.
    pub stride: Option<u32>,
    /// Whether the instruction loads a value that is only compared.
    pub is_test: bool,
    pub request: Request,
    /// Empty until it is needed.
    pub sorted: Sorted,
    /// By where in a sector the lowest address lies, and then by where in a word of shared memory.
    costs: Costs,
    /// The warp, the object and the lowest address of its last request with this pattern.
    pub last: (u64, u32, u64),
    /// Since the last harvest: in global memory, in shared memory, and the passes in any other.
    pub traffic: [Traffic; 2],
    pub other_passes: f64,
}

/// The last pattern of each instruction.
#[derive(Debug, Default)]
pub(crate) struct Patterns(Vec<Option<Box<Pattern>>>);

impl Patterns {
    #[inline(always)]
    pub(super) fn take(&mut self, program: &Program, ledger: &Ledger, pc: u32) -> Box<Pattern> {
        let kept = self.0.get_mut(pc as usize).and_then(Option::take);
        kept.unwrap_or_else(|| self.first(program, ledger, pc as usize))
    }

    #[cold]
    fn first(&mut self, program: &Program, ledger: &Ledger, pc: usize) -> Box<Pattern> {
        self.0.resize(program.code.len(), None);
        let is_test = match program.code[pc] {
            Instruction::Load { to, .. } => is_only_compared(&program.code[pc + 1..], to),
            _ => false,
        };
        Box::new(Pattern {
            is_test,
            request: ledger.request(pc as u32),
            ..Pattern::default()
        })
    }

    #[inline(always)]
    pub(super) fn put(&mut self, pc: u32, pattern: Box<Pattern>) {
        self.0[pc as usize] = Some(pattern);
    }

    /// Moves what an instruction's requests have cost to its line's traffic.
    pub(super) fn harvest(&mut self, program: &Program, pc: usize, line: &mut LineProfile) {
        let Some(Some(pattern)) = self.0.get_mut(pc) else {
            return;
        };
        let routes = match program.code[pc] {
            Instruction::Atomic { .. } => [Route::GlobalAtomic, Route::SharedAtomic],
            Instruction::Load { .. } | Instruction::Copy { .. } => {
                [Route::GlobalLoad, Route::SharedLoad]
            }
            _ => [Route::GlobalStore, Route::SharedStore],
        };
        for (route, traffic) in routes.into_iter().zip(std::mem::take(&mut pattern.traffic)) {
            line.traffic[route as usize] = line.traffic[route as usize] + traffic;
            if traffic.is_wasteful(route) {
                line.wasteful[route as usize] = line.wasteful[route as usize] + traffic;
            }
        }
        line.traffic[Route::Other as usize].work.passes +=
            std::mem::take(&mut pattern.other_passes);
    }

    /// The first of the loads that are under way together has been given all their wait. They share it.
    pub(super) fn share_waits(&mut self, program: &Program, code: Range<usize>) {
        let all = self
            .0
            .iter_mut()
            .zip(&program.code)
            .take(code.end)
            .skip(code.start);
        let loads = all.filter(|it| matches!(it.1, Instruction::Load { .. }));
        let mut loads: Vec<_> = loads.filter_map(|it| it.0.as_deref_mut()).collect();
        let wait = |it: &Traffic| (it.work.chain_cycles - it.work.passes).max(0.0);
        for group in loads.chunk_by_mut(|_, next| next.request.waits == 0.0) {
            for memory in 0..2 {
                let each = || group.iter().map(|it| &it.traffic[memory]);
                let requests: f64 = each().map(|it| it.requests).sum();
                let mean = each().map(wait).sum::<f64>() / requests.max(f64::MIN_POSITIVE);
                let each = group.iter_mut().map(|it| &mut it.traffic[memory]);
                for own in each.filter(|_| requests > 0.0) {
                    own.work.chain_cycles += mean * own.requests - wait(own);
                }
            }
        }
    }
}

fn is_only_compared(code: &[Instruction], register: Register) -> bool {
    let mut is_compared = false;
    for mut instruction in code.iter().copied().take(LOOK_AHEAD) {
        let mut is_read = false;
        instruction.each_operand(|operand| is_read |= *operand == register);
        match instruction {
            Instruction::Branch { .. } | Instruction::Compare { .. } => is_compared |= is_read,
            _ if is_read => return false,
            _ => {}
        }
        if instruction.result() == Some(register) {
            break;
        }
    }
    is_compared
}

impl Pattern {
    #[inline(always)]
    pub fn fits(&self, pointers: &Row, mask: u32) -> bool {
        if mask != self.mask {
            return false;
        }
        let first = pointers[first_lane(mask)];
        let mut differences = 0;
        if mask == ALL_LANES {
            for (pointer, delta) in pointers.iter().zip(&self.deltas) {
                differences |= pointer.wrapping_sub(first) ^ delta;
            }
        } else if !mask.is_power_of_two() {
            for ((pointer, delta), active) in pointers.iter().zip(&self.deltas).zip(&self.active) {
                differences |= (pointer.wrapping_sub(first) ^ delta) & active;
            }
        }
        differences == 0
    }

    /// Takes on the pattern of these lanes, unless they are too far apart.
    #[inline(never)]
    pub fn adopt(&mut self, pointers: &Row, mask: u32) -> bool {
        self.slope = None;
        if mask != self.mask {
            self.active = std::array::from_fn(|lane| u64::from(mask >> lane & 1).wrapping_neg());
        }
        let first = pointers[first_lane(mask)];
        self.deltas =
            std::array::from_fn(|lane| pointers[lane].wrapping_sub(first) & self.active[lane]);
        let reach = (self.deltas.iter()).fold(0, |all, it| all | it.wrapping_add(WIDEST_SPAN));
        if reach >= 2 * WIDEST_SPAN {
            self.mask = 0;
            return false;
        }
        let deltas = self.deltas.map(|delta| delta as i32);
        let lowest = deltas.into_iter().fold(0, i32::min);
        let offsets = deltas.map(|delta| (delta - lowest) as u32);
        let stride = offsets[1].wrapping_sub(offsets[0]);
        let is_even = |lane: usize| {
            lane.is_multiple_of(HALF) || offsets[lane] == offsets[lane - 1].wrapping_add(stride)
        };
        self.stride = (0..LANES).all(is_even).then_some(stride);
        self.span = offsets.into_iter().fold(0, u32::max);
        self.offset_bits = offsets.into_iter().fold(0, |all, offset| all | offset);
        (self.mask, self.lowest, self.offsets) = (mask, i64::from(lowest) as u64, offsets);
        (self.sorted, self.costs, self.last) = Default::default();
        true
    }

    pub fn sort(&mut self) -> &Sorted {
        if self.sorted.is_empty() {
            self.sorted = Sorted::of(&self.offsets, self.mask);
        }
        &self.sorted
    }

    /// Of a request as the compiler would make it. In global memory, the pattern is sorted afterwards.
    #[inline(always)]
    pub fn cost(&mut self, is_shared: bool, start: u64) -> Cost {
        let place = match is_shared {
            true => SECTOR_BYTES + start % BANK_BYTES,
            false => start % SECTOR_BYTES,
        };
        match self.costs.0[place as usize] {
            Cost { units: 0, .. } => self.work_out(is_shared, start, place as usize),
            known => known,
        }
    }

    #[inline(never)]
    fn work_out(&mut self, is_shared: bool, start: u64, place: usize) -> Cost {
        let width = self.request.width;
        self.costs.0[place] =
            self.cost_with_width(is_shared, start - start % u64::from(width), width);
        self.costs.0[place]
    }

    pub fn cost_with_width(&mut self, is_shared: bool, start: u64, width: u8) -> Cost {
        match is_shared {
            true => passes(&self.offsets, self.mask, start, width),
            false => self.sort().sectors(start, width),
        }
    }

    /// Counts a request, with its passes beyond the first.
    #[inline(always)]
    pub fn tally(&mut self, is_shared: bool, cost: Cost, passes: f64) {
        let (traffic, share) = (
            &mut self.traffic[usize::from(is_shared)],
            f64::from(self.request.share),
        );
        traffic.requests += share;
        traffic.cost += share * f64::from(cost.units);
        traffic.best += share * f64::from(cost.best);
        traffic.bytes += share * f64::from(self.mask.count_ones() * u32::from(self.request.width));
        traffic.work.passes += passes;
    }
}
