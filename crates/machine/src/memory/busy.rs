//! Memory that the host can see, and that the GPU has not finished writing.

use std::ops::Range;

use blockwave_program::{Site, pointer};

use super::Memory;

/// Beyond this the oldest marks are forgotten, so that a look through them stays quick.
const MOST_MARKS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Busy {
    pub object: u32,
    range: Range<u64>,
    ticket: u64,
    site: Site,
}

impl Memory {
    /// The GPU work of line `site` is still writing these bytes. If the host reads them, that is a
    /// finding.
    pub fn mark_busy(&mut self, pointer: u64, bytes: u64, ticket: u64, site: Site) {
        let Ok((id, offset)) = self.locate(pointer, bytes) else {
            return;
        };
        let (object, range) = (id as u32, offset..offset + bytes);
        (self.busy).retain(|busy| (busy.object, &busy.range) != (object, &range));
        if self.busy.len() == MOST_MARKS {
            let oldest = self.busy[0].ticket;
            self.clear_busy(|ticket| ticket == oldest);
        }
        self.objects[id].host_reads = false;
        self.busy.push(Busy {
            object,
            range,
            ticket,
            site,
        });
    }

    pub fn clear_busy(&mut self, mut is_done: impl FnMut(u64) -> bool) {
        self.keep_marks(|busy| !is_done(busy.ticket));
    }

    /// The line whose work is still writing these bytes. Its mark is dropped, as it will be reported.
    pub(crate) fn take_busy(&mut self, pointer: u64, bytes: u64) -> Option<Site> {
        let (object, start) = (pointer::object(pointer), pointer::offset(pointer) as u64);
        let overlaps = |busy: &Busy| {
            busy.object == object && busy.range.start < start + bytes && start < busy.range.end
        };
        self.quota.unpaid += self.busy.len() as u64;
        let site = self.busy.iter().rfind(|busy| overlaps(busy))?.site;
        self.keep_marks(|busy| !overlaps(busy));
        Some(site)
    }

    fn keep_marks(&mut self, keeps: impl FnMut(&Busy) -> bool) {
        for busy in &self.busy {
            self.objects[busy.object as usize].open_to_host();
        }
        self.busy.retain(keeps);
        for busy in &self.busy {
            self.objects[busy.object as usize].host_reads = false;
        }
    }
}
