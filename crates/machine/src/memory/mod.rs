//! The program's variables and allocations.
#![allow(unused_variables)]

use blockwave_program::Site;

/// Where an object lies, which decides who may use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Host,
    /// Host memory that kernels may use too.
    Pinned,
    Managed,
    Device,
    Constant,
    /// A string literal.
    Text,
    Shared,
    /// A variable of a device function.
    Local,
}

/// What a pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub space: Space,
    pub name: Option<&'a str>,
    /// Of the whole object.
    pub bytes: u64,
    /// From the object's start. It may lie outside the object.
    pub offset: i64,
    /// Whether it came from [`Memory::allocate`], and so may be freed.
    pub is_allocation: bool,
    /// Where it was declared or allocated.
    pub site: Site,
    pub freed_at: Option<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadAccess {
    /// Null, wild, freed, or in shared or local memory.
    NoObject,
    OutOfBounds,
    /// The program has touched as much memory as it may. Halt with [`Limit::Memory`](crate::Limit).
    Full,
}

/// These methods check only bounds, raise no finding, and do all or nothing.
#[derive(Debug, Default)]
pub struct Memory {}

impl Memory {
    /// It has no value yet, and costs nothing until it is touched. `None` if there are too many
    /// objects, or if it is larger than a pointer can reach.
    pub fn allocate(&mut self, space: Space, bytes: u64, site: Site) -> Option<u64> {
        todo!()
    }
    /// For messages. An allocation without a name is called by its line.
    pub fn set_name(&mut self, pointer: u64, name: Option<&str>, element_bytes: Option<u32>) {
        todo!()
    }
    /// For `cudaHostRegister` and its opposite.
    pub fn set_space(&mut self, pointer: u64, space: Space) {
        todo!()
    }
    /// Does nothing unless `pointer` points into a live allocation.
    pub fn free(&mut self, pointer: u64, site: Site) {
        todo!()
    }
    pub fn describe(&self, pointer: u64) -> Option<Place<'_>> {
        todo!()
    }
    pub fn read(&self, pointer: u64, into: &mut [u8]) -> Result<(), BadAccess> {
        todo!()
    }
    pub fn write(&mut self, pointer: u64, bytes: &[u8]) -> Result<(), BadAccess> {
        todo!()
    }
    pub fn fill(&mut self, pointer: u64, byte: u8, bytes: u64) -> Result<(), BadAccess> {
        todo!()
    }
    /// As `memmove`. Bytes without a value stay so.
    pub fn copy(&mut self, destination: u64, source: u64, bytes: u64) -> Result<(), BadAccess> {
        todo!()
    }
    /// The GPU work of line `site` is still writing these bytes. If the host reads them, that is a
    /// finding.
    pub fn mark_busy(&mut self, pointer: u64, bytes: u64, ticket: u64, site: Site) {
        todo!()
    }
    pub fn clear_busy(&mut self, is_done: impl FnMut(u64) -> bool) {
        todo!()
    }
}
