//! How a request's addresses lie in relation to one another.
//!
//! An instruction usually has the same pattern each time. So its bounds, its sectors and its bank
//! conflicts are worked out once, and the next request is only compared with it.

use blockwave_program::{Instruction, Program, Register};

use super::forms::Slope;
use super::rows::{ALL_LANES, LANES, Row, first_lane, lanes};

const SECTOR_BYTES: u32 = 32;
const BANKS: u32 = 32;
const BANK_BYTES: u32 = 4;
pub(super) const HALF: usize = LANES / 2;
/// Lanes that are further apart are taken in several groups.
pub(super) const WIDEST_SPAN: u64 = 1 << 30;
/// How far to look for the uses of a loaded value.
const LOOK_AHEAD: usize = 24;

/// For each lane, the bytes from the lowest address. An idle lane has those of some active lane.
pub(crate) type Spread = [u32; LANES];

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
    /// Sectors, by where in a sector the lowest address lies. 0 where it is not known yet.
    sectors: [u8; SECTOR_BYTES as usize],
    passes: [u8; BANK_BYTES as usize],
    width: u8,
}

/// The last pattern of each instruction.
#[derive(Debug, Default)]
pub(crate) struct Patterns(Vec<Option<Box<Pattern>>>);

impl Patterns {
    #[inline(always)]
    pub(super) fn take(&mut self, program: &Program, pc: u32) -> Box<Pattern> {
        let kept = self.0.get_mut(pc as usize).and_then(Option::take);
        kept.unwrap_or_else(|| self.first(program, pc as usize))
    }

    #[cold]
    fn first(&mut self, program: &Program, pc: usize) -> Box<Pattern> {
        self.0.resize(program.code.len(), None);
        let is_test = match program.code[pc] {
            Instruction::Load { to, .. } => is_only_compared(&program.code[pc + 1..], to),
            _ => false,
        };
        Box::new(Pattern {
            is_test,
            ..Pattern::default()
        })
    }

    #[inline(always)]
    pub(super) fn put(&mut self, pc: u32, pattern: Box<Pattern>) {
        self.0[pc as usize] = Some(pattern);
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
        self.width = 0;
        true
    }

    /// Its passes through shared memory's banks, or else its sectors.
    #[inline(always)]
    pub fn cost(&mut self, is_shared: bool, start: u64, width: u8) -> u64 {
        if width != self.width {
            (self.sectors, self.passes, self.width) =
                (Default::default(), Default::default(), width);
        }
        let known = match is_shared {
            true => self.passes[start as usize % self.passes.len()],
            false => self.sectors[start as usize % self.sectors.len()],
        };
        match known {
            0 => self.work_out(is_shared, start as u32).into(),
            _ => known.into(),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, is_shared: bool, start: u32) -> u8 {
        if !is_shared {
            let (skew, mut sectors) = (start % SECTOR_BYTES, 0);
            self.each_distinct(skew, SECTOR_BYTES, |_| sectors += 1);
            self.sectors[skew as usize] = sectors;
            return sectors;
        }
        // A wide element lies in several banks, which then work as one.
        let (skew, unit) = (start % BANK_BYTES, u32::from(self.width).max(BANK_BYTES));
        let banks = (BANKS * BANK_BYTES / unit).max(1);
        let mut loads = [0; BANKS as usize];
        self.each_distinct(skew, unit, |index| {
            loads[(index & (banks - 1)) as usize] += 1
        });
        self.passes[skew as usize] = loads.into_iter().fold(1, u8::max);
        self.passes[skew as usize]
    }

    /// Visits each aligned piece of `unit` bytes that a lane uses, once.
    #[inline(always)]
    fn each_distinct(&self, skew: u32, unit: u32, mut visit: impl FnMut(u32)) {
        let (mut table, mut taken) = ([0; u64::BITS as usize], 0u64);
        for lane in lanes(self.mask) {
            let index = (self.offsets[lane] + skew) >> unit.ilog2();
            let mut slot = (index.wrapping_mul(0x9e37_79b9) >> 26) as usize;
            while taken >> slot & 1 != 0 && table[slot] != index {
                slot = (slot + 1) % table.len();
            }
            if taken >> slot & 1 == 0 {
                (table[slot], taken) = (index, taken | 1 << slot);
                visit(index);
            }
        }
    }
}
