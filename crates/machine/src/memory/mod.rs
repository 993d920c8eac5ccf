//! The program's variables and allocations.

mod busy;
mod object;
mod page;
mod quota;

use std::collections::{BTreeMap, VecDeque};

use blockwave_program::{Program, Scalar, Site, Storage, pointer};

use self::busy::Busy;
use self::object::Piece;

pub(crate) use self::object::Object;
pub(crate) use self::page::{Page, decode};
pub(crate) use self::quota::{Full, MOST_BYTES, Quota};

/// A freed object's number is used again only after so many more, so that stale pointers are caught.
const QUARANTINE: usize = 1 << 16;
const MOST_OBJECTS: usize = 1 << 22;
const LARGEST_OBJECT_BYTES: u64 = 1 << (pointer::OFFSET_BITS - 2);
/// A copy or a fill takes a unit of the budget for so many bytes.
const MOVED_BYTES_PER_UNIT: u64 = 8;
/// And this much for each page that it need not touch.
const UNTOUCHED_PAGE_UNITS: u64 = 30;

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

impl Space {
    pub(crate) fn is_on_host(self) -> bool {
        matches!(self, Self::Host | Self::Pinned | Self::Managed | Self::Text)
    }
}

impl From<Full> for BadAccess {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// These methods check only bounds, and raise no finding.
#[derive(Debug)]
pub struct Memory {
    /// By the number in a pointer. The first is where null points.
    pub(crate) objects: Vec<Object>,
    pub(crate) quota: Quota,
    freed: VecDeque<u32>,
    /// A frame variable's other objects, by its own, their space and the depth of recursion.
    instances: BTreeMap<(u32, bool, u32), u32>,
    busy: Vec<Busy>,
    buffer: Vec<u8>,
}

impl Memory {
    pub(crate) fn new(program: &Program) -> Self {
        let mut objects = vec![Object::new(Space::Host, 0, None, Site::default())];
        let mut quota = Quota::default();
        for variable in &program.variables {
            let space = match variable.storage {
                Storage::Host | Storage::Frame => Space::Host,
                Storage::Device => Space::Device,
                Storage::Constant => Space::Constant,
                Storage::Managed => Space::Managed,
                Storage::Text(_) => Space::Text,
                Storage::Shared | Storage::DynamicShared => Space::Shared,
            };
            let site = program.sites.get(variable.site as usize).copied();
            let bytes = variable.bytes.min(LARGEST_OBJECT_BYTES);
            let mut object = Object::new(space, bytes, Some(0), site.unwrap_or_default());
            object.element_bytes = Some(variable.element_bytes);
            if let Storage::Text(text) = &variable.storage {
                object.bytes = bytes.max(text.len() as u64);
                // A source file is far smaller than the quota.
                let _ = object.write(0, text, &mut quota);
            } else if !variable.name.is_empty() {
                object.name = Some(variable.name.as_str().into());
            }
            objects.push(object);
        }
        Self {
            objects,
            quota,
            freed: VecDeque::new(),
            instances: BTreeMap::new(),
            busy: Vec::new(),
            buffer: Vec::new(),
        }
    }

    /// It has no value yet, and costs nothing until it is touched. `None` if there are too many
    /// objects, or if it is larger than a pointer can reach.
    pub fn allocate(&mut self, space: Space, bytes: u64, site: Site) -> Option<u64> {
        if bytes > LARGEST_OBJECT_BYTES {
            return None;
        }
        let mut object = Object::new(space, bytes, None, site);
        object.is_allocation = true;
        self.add(object).ok().map(pointer::to_object)
    }

    fn add(&mut self, object: Object) -> Result<u32, Full> {
        if self.freed.len() > QUARANTINE
            && let Some(id) = self.freed.pop_front()
        {
            self.objects[id as usize] = object;
            return Ok(id);
        }
        if self.objects.len() >= MOST_OBJECTS {
            return Err(Full);
        }
        self.quota.take(size_of::<Object>() as u64)?;
        self.objects.push(object);
        Ok(self.objects.len() as u32 - 1)
    }

    /// The object of a frame variable, in a function that has called itself `depth` times.
    pub(crate) fn frame(&mut self, variable: u32, space: Space, depth: u32) -> Result<u32, Full> {
        let key = (variable + 1, space == Space::Host, depth);
        if let (own, true, 0) = key {
            return Ok(own);
        }
        if let Some(&id) = self.instances.get(&key) {
            return Ok(id);
        }
        let own = &self.objects[key.0 as usize];
        let mut object = Object::new(space, own.bytes, Some(0), own.site);
        (object.name, object.element_bytes) = (own.name.clone(), own.element_bytes);
        let id = self.add(object)?;
        self.instances.insert(key, id);
        Ok(id)
    }

    #[inline]
    pub(crate) fn object(&self, pointer: u64) -> Option<&Object> {
        let id = pointer::object(pointer);
        self.objects.get(id as usize).filter(|_| id != 0)
    }

    fn object_mut(&mut self, pointer: u64) -> Option<&mut Object> {
        let id = pointer::object(pointer);
        self.objects.get_mut(id as usize).filter(|_| id != 0)
    }

    /// For messages. An allocation without a name is called by its line.
    pub fn set_name(&mut self, pointer: u64, name: Option<&str>, element_bytes: Option<u32>) {
        if let Some(object) = self.object_mut(pointer) {
            object.name = name.map(Into::into).or(object.name.take());
            object.element_bytes = element_bytes.or(object.element_bytes);
        }
    }

    /// For `cudaHostRegister` and its opposite.
    pub fn set_space(&mut self, pointer: u64, space: Space) {
        if let Some(object) = self.object_mut(pointer) {
            object.space = space;
            object.open_to_host();
        }
    }

    /// Does nothing unless `pointer` points into a live allocation.
    pub fn free(&mut self, pointer: u64, site: Site) {
        let id = pointer::object(pointer);
        if let Some(object) = self.objects.get_mut(id as usize)
            && object.is_allocation
            && object.freed_at.is_none()
        {
            object.clear(None, &mut self.quota);
            object.freed_at = Some(site);
            object.open_to_host();
            self.freed.push_back(id);
            self.busy.retain(|busy| busy.object != id);
        }
    }

    pub fn describe(&self, pointer: u64) -> Option<Place<'_>> {
        self.object(pointer).map(|object| Place {
            space: object.space,
            name: object.name.as_deref(),
            bytes: object.bytes,
            offset: pointer::offset(pointer),
            is_allocation: object.is_allocation,
            site: object.site,
            freed_at: object.freed_at,
        })
    }

    /// The position of the object that holds these bytes, and their offset in it.
    fn locate(&self, pointer: u64, bytes: u64) -> Result<(usize, u64), BadAccess> {
        let is_usable = |object: &&Object| {
            object.freed_at.is_none() && !matches!(object.space, Space::Shared | Space::Local)
        };
        let object = self.object(pointer).filter(is_usable);
        let offset = pointer::offset(pointer);
        match object.ok_or(BadAccess::NoObject)?.holds(offset, bytes) {
            true => Ok((pointer::object(pointer) as usize, offset as u64)),
            false => Err(BadAccess::OutOfBounds),
        }
    }

    pub fn read(&self, pointer: u64, into: &mut [u8]) -> Result<(), BadAccess> {
        let (id, offset) = self.locate(pointer, into.len() as u64)?;
        self.objects[id].read(offset, into);
        Ok(())
    }

    pub fn write(&mut self, pointer: u64, bytes: &[u8]) -> Result<(), BadAccess> {
        let (id, offset) = self.locate(pointer, bytes.len() as u64)?;
        self.quota.unpaid += bytes.len() as u64 / MOVED_BYTES_PER_UNIT;
        Ok(self.objects[id].write(offset, bytes, &mut self.quota)?)
    }

    pub fn fill(&mut self, pointer: u64, byte: u8, bytes: u64) -> Result<(), BadAccess> {
        self.set(pointer, Some(byte), bytes)
    }

    /// With `None`, the bytes lose their value.
    pub(crate) fn set(
        &mut self,
        pointer: u64,
        fill: Option<u8>,
        bytes: u64,
    ) -> Result<(), BadAccess> {
        let (id, offset) = self.locate(pointer, bytes)?;
        let object = &mut self.objects[id];
        self.quota.unpaid += bytes.min(object.listed_bytes()) / MOVED_BYTES_PER_UNIT;
        Ok(object.fill(offset..offset + bytes, fill, &mut self.quota)?)
    }

    /// As `memmove`. Bytes without a value stay so.
    pub fn copy(&mut self, destination: u64, source: u64, bytes: u64) -> Result<(), BadAccess> {
        let (to_id, to) = self.locate(destination, bytes)?;
        let (from_id, from) = self.locate(source, bytes)?;
        let goes_backwards = to_id == from_id && (from..from + bytes).contains(&to);
        let mut parts = Object::parts(from..from + bytes);
        while let Some(part) = if goes_backwards {
            parts.next_back()
        } else {
            parts.next()
        } {
            let (at, bytes) = (to + (part.start - from), part.end - part.start);
            let source = &self.objects[from_id];
            let (piece, is_excused) = (source.piece(part, &mut self.buffer), source.is_excused);
            let (object, quota) = (&mut self.objects[to_id], &mut self.quota);
            object.is_excused |= is_excused;
            quota.unpaid += UNTOUCHED_PAGE_UNITS;
            match piece {
                Piece::Filled(fill) => object.fill(at..at + bytes, fill, quota)?,
                Piece::Bytes(gaps) => {
                    quota.unpaid +=
                        bytes / MOVED_BYTES_PER_UNIT + gaps.len() as u64 * UNTOUCHED_PAGE_UNITS;
                    object.write(at, &self.buffer, quota)?;
                    for gap in gaps {
                        object.fill(at + gap.start..at + gap.end, None, quota)?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn quick_host_load(&self, pointer: u64, scalar: Scalar) -> Option<u64> {
        let object = self.objects.get(pointer::object(pointer) as usize)?;
        let offset = object.host_reads.then_some(pointer::offset(pointer))?;
        object.quick_load(offset as u64, scalar)
    }

    #[inline(always)]
    pub(crate) fn quick_host_store(
        &mut self,
        pointer: u64,
        scalar: Scalar,
        value: u64,
    ) -> Option<()> {
        let object = self.objects.get_mut(pointer::object(pointer) as usize)?;
        let offset = object.host_writes.then_some(pointer::offset(pointer))?;
        object.quick_store(offset as u64, scalar, value)
    }
}
