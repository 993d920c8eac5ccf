//! The C library's natives on the host.

mod endings;
mod files;
mod formatted;
mod heap;
mod random;
mod streams;

use blockwave_base::Ps;
use blockwave_base::limits::MAX_TIME_PS;
use blockwave_program::NativeCall;

pub use files::Files;
pub use heap::allocation_size;
pub use random::Random;
pub use streams::{STDERR, STDOUT, put};

use crate::cuda;
use crate::native::{Answer, Call, Native};
use crate::process::Process;

/// What reading a clock takes. A program that waits by reading it in a loop needs time to pass.
const CLOCK_PS: Ps = 25_000;

pub fn native(name: &str) -> Option<Native> {
    Some(match name {
        NativeCall::ALLOCATE => heap::malloc,
        NativeCall::FREE => heap::free,
        NativeCall::SIZE => |process, call| Ok(allocation_size(&process.machine.memory, call)),
        "calloc" => heap::calloc,
        "realloc" => heap::realloc,
        "memmove" => heap::memmove,
        "__fill" => heap::fill,
        "strlen" => |process, call| Ok(process.string(call.get::<1>()[0])?.len() as u64),

        "printf" => |process, call| formatted::print_to(process, STDOUT, call),
        "fprintf" => {
            |process, call| formatted::print_to(process, call.get::<1>()[0], &call.after(1))
        }
        "sprintf" => formatted::sprintf,
        "snprintf" => formatted::snprintf,
        "scanf" => |process, call| formatted::scan_from(process, streams::STDIN, call),
        "fscanf" => {
            |process, call| formatted::scan_from(process, call.get::<1>()[0], &call.after(1))
        }
        "sscanf" => formatted::sscanf,
        "__read_signed" => |process, call| formatted::read_integer(process, call, true),
        "__read_unsigned" => |process, call| formatted::read_integer(process, call, false),
        "__read_float" => |process, call| formatted::read_float(process, call, true),
        "__read_double" => |process, call| formatted::read_float(process, call, false),

        "__open" => streams::open,
        "__remove" => streams::remove,
        "fclose" => streams::fclose,
        "fread" => streams::fread,
        "fwrite" => streams::fwrite,
        "fgetc" => streams::fgetc,
        "ungetc" => streams::ungetc,
        "fputc" => streams::fputc,
        "fseek" => streams::fseek,
        "ftell" => streams::ftell,
        "feof" => streams::feof,

        "exit" => endings::exit,
        "abort" => endings::abort,
        "__assert_fail" => endings::assertion,
        "__throw" => endings::throw,
        "__enter_try" => |process, _| endings::count_try(process, 1),
        "__leave_try" => |process, _| endings::count_try(process, -1),

        "rand" => |process, _| Ok(process.random.draw().into()),
        "srand" => srand,
        "__nanoseconds" => nanoseconds,
        "__sleep" => sleep,
        "__note" => note,
        _ => return None,
    })
}

fn srand(process: &mut Process, call: &Call) -> Answer {
    let [seed] = call.get();
    process.machine.budget.spend(Random::SEEDING_WORK);
    process.random = Random::new(seed as u32);
    Ok(0)
}

fn nanoseconds(process: &mut Process, _: &Call) -> Answer {
    process.pass_time(CLOCK_PS);
    Ok(process.now() / 1000)
}

fn sleep(process: &mut Process, call: &Call) -> Answer {
    let [seconds] = call.get().map(f64::from_bits);
    process.pass_time(((seconds * 1e12) as Ps).min(MAX_TIME_PS));
    cuda::print_what_is_overdue(process)?;
    Ok(0)
}

fn note(process: &mut Process, call: &Call) -> Answer {
    let [sentences] = call.get();
    let sentences = process.text(sentences)?;
    process.note(sentences);
    Ok(0)
}
