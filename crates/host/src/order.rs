//! Which earlier work a stream's next work must wait for.

use std::collections::BTreeMap;

pub type Stream = u32;
pub const DEFAULT_STREAM: Stream = 0;

/// A stream is first in, first out. The default stream also waits for all earlier work of the blocking
/// streams, and holds back all their later work.
#[derive(Clone, Debug, Default)]
pub struct StreamOrder {
    /// The latest work of each, as far as no later work of the default stream stands for it.
    blocking: BTreeMap<Stream, usize>,
    non_blocking: BTreeMap<Stream, usize>,
}

impl StreamOrder {
    pub fn awaited(&self, stream: Stream, is_blocking: bool) -> Vec<usize> {
        let latest = match is_blocking {
            _ if stream == DEFAULT_STREAM => return self.blocking.values().copied().collect(),
            true => (self.blocking.get(&stream)).or(self.blocking.get(&DEFAULT_STREAM)),
            false => self.non_blocking.get(&stream),
        };
        latest.copied().into_iter().collect()
    }

    /// Adds work, and gives what it waits for.
    pub fn add(&mut self, stream: Stream, is_blocking: bool, work: usize) -> Vec<usize> {
        let awaited = self.awaited(stream, is_blocking);
        if stream == DEFAULT_STREAM {
            self.blocking.clear();
        }
        match is_blocking || stream == DEFAULT_STREAM {
            true => self.blocking.insert(stream, work),
            false => self.non_blocking.insert(stream, work),
        };
        awaited
    }
}
