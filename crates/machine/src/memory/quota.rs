//! How much of the real computer's memory a program may use.

/// With the records of races and the runtime's own, the process stays under 2 GiB.
pub(crate) const MOST_BYTES: u64 = 1400 << 20;
/// What the allocator adds to a page's two buffers.
const PAGE_OVERHEAD_BYTES: u64 = 64;
/// Fresh memory takes the operating system about a unit of the budget for so many bytes.
const BYTES_PER_UNIT: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Full;

#[derive(Debug, Default)]
pub(crate) struct Quota {
    used: u64,
    /// Work that the budget has not yet been charged for.
    pub unpaid: u64,
}

impl Quota {
    /// Of a page, with a bit for each byte.
    pub fn cost_of(bytes: usize) -> u64 {
        match bytes as u64 {
            0 => 0,
            bytes => bytes + bytes / 8 + PAGE_OVERHEAD_BYTES,
        }
    }

    pub fn take(&mut self, bytes: u64) -> Result<(), Full> {
        if bytes > MOST_BYTES - self.used {
            return Err(Full);
        }
        self.used += bytes;
        self.unpaid += bytes / BYTES_PER_UNIT;
        Ok(())
    }

    pub fn give_back(&mut self, bytes: u64) {
        self.used -= bytes;
    }
}
