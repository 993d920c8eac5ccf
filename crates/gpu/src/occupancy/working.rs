//! The arithmetic behind each occupancy limit, in words.

use blockwave_base::text::{bytes, count, plural};

use super::allocation::{Allocation, RegisterRule};
use super::{BlockNeeds, Resource};
use crate::{Arithmetic, Gpu, WARP_SIZE};

/// How `resource` comes to its number of blocks, or why it admits none.
pub fn working(
    gpu: &Gpu,
    needs: &BlockNeeds,
    arithmetic: Arithmetic,
    resource: Resource,
) -> String {
    let allocation = Allocation::new(gpu, needs, arithmetic);
    match resource {
        Resource::Warps => warps(&allocation),
        Resource::Registers => registers(&allocation),
        Resource::SharedMemory => shared_memory(&allocation, arithmetic),
        Resource::BlockCap => format!(
            "An SM holds at most {}, however small they are.",
            plural(gpu.limits.blocks_per_sm, "block")
        ),
        Resource::Barriers => barriers(&allocation),
    }
}

fn warps(block: &Allocation) -> String {
    let (threads, limits) = (block.needs.threads, block.limits);
    if !(1..=limits.threads_per_block).contains(&threads) {
        return format!(
            "A block has from 1 to {}, and this one asks for {}.",
            plural(limits.threads_per_block, "thread"),
            count(threads)
        );
    }
    let rounding = match threads % WARP_SIZE {
        0 => String::new(),
        _ => format!(
            " ({}, in whole warps of {WARP_SIZE})",
            plural(threads, "thread")
        ),
    };
    format!(
        "An SM holds {} and a block needs {}{rounding}, so {}.",
        plural(limits.warps_per_sm(), "warp"),
        block.warps,
        division(limits.warps_per_sm().into(), block.warps)
    )
}

fn registers(block: &Allocation) -> String {
    let limits = block.limits;
    let per_thread = block.needs.registers.unwrap_or(0);
    if block.registers_per_block == 0 {
        return "No register count is given, so registers set no limit.".to_owned();
    }
    if per_thread > limits.registers_per_thread {
        return format!(
            "A thread has at most {} registers, and this one asks for {}.",
            limits.registers_per_thread,
            count(per_thread)
        );
    }
    let taken = registers_taken(block, per_thread.into());
    if block.registers_checked() > limits.registers_per_block.into() {
        let total = match block.registers {
            RegisterRule::PerWarp { checked_partitions } => format!(
                " With its warps counted in groups of {checked_partitions}, a block needs {} × {} = {}.",
                count(block.warps.next_multiple_of(checked_partitions)),
                count(block.registers_per_warp),
                count(block.registers_checked())
            ),
            _ => String::new(),
        };
        let most = count(limits.registers_per_block);
        return format!("{taken}{total} A block may have at most {most}.");
    }
    if let RegisterRule::PerWarp { .. } = block.registers {
        let warps = u64::from(limits.register_partitions) * block.warps_per_partition();
        return format!(
            "{taken} Each of the SM's {} partitions has {} registers, enough for {}, which makes \
             {}. A block needs {}, so {}.",
            limits.register_partitions,
            count(block.registers_per_partition()),
            plural(block.warps_per_partition(), "warp"),
            count(warps),
            block.warps,
            division(warps, block.warps)
        );
    }
    format!(
        "{taken} An SM has {}, so {}.",
        count(limits.registers_per_sm),
        division(limits.registers_per_sm.into(), block.registers_per_block)
    )
}

fn registers_taken(block: &Allocation, per_thread: u64) -> String {
    let warp = u64::from(WARP_SIZE);
    let (taker, threads, given) = match block.registers {
        RegisterRule::PerWarp { .. } => ("A warp", warp, block.registers_per_warp),
        RegisterRule::PerBlock => (
            "With its warps counted in pairs, a block",
            block.warps.next_multiple_of(2) * warp,
            block.registers_per_block,
        ),
        _ => (
            "A block",
            block.needs.threads.into(),
            block.registers_per_block,
        ),
    };
    let asked = threads * per_thread;
    format!(
        "{taker} takes {} × {per_thread} = {} registers{}.",
        count(threads),
        count(asked),
        rounding(asked, given, block.limits.register_unit)
    )
}

fn shared_memory(block: &Allocation, arithmetic: Arithmetic) -> String {
    let (asked, limits) = (block.needs.shared_bytes, block.limits);
    if asked > limits.shared_bytes_per_block {
        return format!(
            "A block may have at most {} of shared memory, and this one asks for {}.",
            plural(limits.shared_bytes_per_block, "byte"),
            count(asked)
        );
    }
    if block.shared_bytes == 0 {
        return "The block uses no shared memory, so that sets no limit.".to_owned();
    }
    let reserve = match arithmetic {
        Arithmetic::Hardware => limits.shared_reserve_bytes,
        Arithmetic::Textbook => 0,
    };
    let taken = match reserve {
        0 => plural(asked, "byte"),
        _ => format!(
            "{} + {} reserved by the driver = {}",
            count(asked),
            count(reserve),
            plural(asked + reserve, "byte")
        ),
    };
    format!(
        "A block takes {taken}{}. An SM has {}, so {}.",
        rounding(
            (asked + reserve).into(),
            block.shared_bytes,
            limits.shared_unit_bytes
        ),
        bytes(limits.shared_bytes_per_sm),
        division(limits.shared_bytes_per_sm.into(), block.shared_bytes)
    )
}

fn barriers(block: &Allocation) -> String {
    let (asked, most) = (block.needs.barriers, block.limits.barriers_per_block);
    match block.limits.barriers_per_sm {
        _ if asked > most => format!(
            "A block has at most {most} barriers, and this one asks for {}.",
            count(asked)
        ),
        Some(per_sm) if asked > 1 => format!(
            "An SM has {per_sm} barriers and a block uses {asked}, so {}.",
            division(per_sm.into(), asked.into())
        ),
        _ => "Barriers set no limit here.".to_owned(),
    }
}

fn rounding(asked: u64, given: u64, unit: u32) -> String {
    if asked == given {
        return String::new();
    }
    format!(", rounded up to {} (a multiple of {unit})", count(given))
}

/// `32 ÷ 8 = 4`, or `⌊32 ÷ 5⌋ = 6` where a remainder is dropped.
fn division(total: u64, each: u64) -> String {
    let [quotient, top, bottom] = [total / each, total, each].map(count);
    if total.is_multiple_of(each) {
        format!("{top} ÷ {bottom} = {quotient}")
    } else {
        format!("⌊{top} ÷ {bottom}⌋ = {quotient}")
    }
}
