//! Shows a warp's accesses to the search for races, and reports what it finds.

use blockwave_program::pointer;

use super::Core;
use super::access::{Action, Job, Target};
use super::pattern::Pattern;
use super::rows::{first_lane, lanes};
use super::spread::Spread;
use crate::findings::{Kind, Party, race};
use crate::machine::{site_at, users_site};
use crate::memory::Space;
use crate::races::{BLOCK_BITS, Conflict, LAST_TICK, Request, Shadow, Stamp, Stored, Use, Visitor};

/// Of the budget.
const TRACKED_LANE_UNITS: u64 = 2;
const LOGGED_UNITS: u64 = 8;
const CHUNK_UNITS: u64 = 2500;

fn request<'a>(target: Target, pattern: &'a Pattern, job: &Job) -> Request<&'a Spread> {
    Request {
        start: target.start,
        offsets: &pattern.offsets,
        mask: pattern.mask,
        bytes: job.bytes(),
    }
}

impl Core<'_, '_> {
    /// The object's shadow, if races in it are looked for, and how many chunks may still be made.
    #[inline(always)]
    fn shadow(&mut self, target: Target) -> Option<(&mut Shadow, &mut usize)> {
        let shadow = match target.space {
            Space::Local | Space::Constant | Space::Text => return None,
            Space::Shared => {
                let mut shared = self.block.shared.iter_mut();
                &mut shared.find(|it| it.object == target.object)?.shadow
            }
            _ => {
                let object = &mut self.machine.memory.objects[target.object as usize];
                let position = self.grid.notes_on(target.object, object);
                &mut self.grid.notes[position].shadow
            }
        };
        Some((shadow, &mut self.grid.chunks_left))
    }

    #[inline(always)]
    fn is_tracked(&self, job: &Job) -> bool {
        !job.access.is_volatile && self.machine.believes(Kind::Race)
    }

    #[inline(always)]
    fn visitor(&mut self, target: Target, usage: Use) -> Visitor {
        let site = match self.program.site_of[self.path.pc as usize] {
            0 => users_site(self.program, self.path.position().rev()),
            site => site,
        };
        let (block, warp) = (&self.block, &mut self.warp);
        warp.has_accessed = true;
        let follows_block = warp.has_locked || block.tick == LAST_TICK;
        let after = |tick: u32| if follows_block { u32::MAX } else { tick };
        Visitor {
            stamp: Stamp::new(block.index, warp.thread(0), usage, site, block.tick),
            warp_tick: after(warp.synced_tick),
            block_tick: after(block.barrier_tick),
            follows_other_blocks: block.has_acquired || target.space == Space::Shared,
        }
    }

    #[inline(always)]
    pub(super) fn track_read(&mut self, target: Target, pattern: &Pattern, job: &Job) {
        if !self.is_tracked(job) {
            return;
        }
        self.note_use(target, pattern, job);
        if self.shadow(target).is_some_and(|it| it.0.wants_reads()) {
            self.record_read(target, pattern, job);
        }
    }

    /// For the runtime's search for races between streams. A request with gaps counts only for its first value.
    #[inline(always)]
    fn note_use(&mut self, target: Target, pattern: &Pattern, job: &Job) {
        if matches!(target.space, Space::Shared | Space::Local | Space::Text) {
            return;
        }
        let is_dense = pattern.span + job.bytes() == pattern.mask.count_ones() * job.bytes();
        let end = target.start + u64::from(job.bytes() + pattern.span * u32::from(is_dense));
        let object = &mut self.machine.memory.objects[target.object as usize];
        let position = self.grid.notes_on(target.object, object);
        let used = &mut self.grid.notes[position].surely_used[usize::from(job.is_write())];
        if used.end == 0 {
            *used = target.start..end;
        } else if target.start <= used.end && used.start <= end {
            *used = used.start.min(target.start)..used.end.max(end);
        }
    }

    #[inline(never)]
    fn record_read(&mut self, target: Target, pattern: &Pattern, job: &Job) {
        let visitor = self.visitor(
            target,
            if pattern.is_test {
                Use::Test
            } else {
                Use::Read
            },
        );
        let Some((shadow, chunks_left)) = self.shadow(target) else {
            return;
        };
        if shadow.is_quiet() {
            shadow.read(visitor, request(target, pattern, job), chunks_left);
            return self.machine.budget.spend(LOGGED_UNITS);
        }
        let before = *chunks_left;
        let conflict = shadow.read(visitor, request(target, pattern, job), chunks_left);
        self.conclude(target, job, conflict, before);
    }

    /// A store or an atomic. `changed` has the lanes that changed what their place held.
    #[inline(never)]
    pub(super) fn track_write(
        &mut self,
        target: Target,
        pattern: &Pattern,
        job: &Job,
        changed: u32,
    ) {
        self.warp.changes += u64::from(changed != 0);
        if !matches!(target.space, Space::Shared | Space::Local) {
            self.note_global_write(target, u64::from(pattern.span + job.bytes()));
        }
        if target.space == Space::Local || !self.is_tracked(job) {
            return;
        }
        if matches!(job.action, Action::Store) && changed != 0 {
            self.note_use(target, pattern, job);
        }
        let (usage, stored) = match job.action {
            Action::Atomic(update) if update.is_sum() && target.space == Space::Shared => {
                (Use::SharedAdd, None)
            }
            Action::Atomic(_) => (Use::Atomic, None),
            _ if target.space == Space::Shared => (Use::Write, Some(Stored::Various)),
            _ => (Use::Write, self.stored_by(job, changed)),
        };
        let visitor = self.visitor(target, usage);
        if let Some((shadow, chunks_left)) = self.shadow(target) {
            stored.inspect(|&stored| shadow.note_stored(stored));
            let before = *chunks_left;
            let conflict =
                shadow.write(visitor, request(target, pattern, job), changed, chunks_left);
            self.conclude(target, job, conflict, before);
        }
    }

    fn stored_by(&self, job: &Job, changed: u32) -> Option<Stored> {
        let values = &self.warp.storage.rows[job.row];
        let first = values[first_lane(changed)];
        (changed != 0).then(|| match lanes(changed).all(|lane| values[lane] == first) {
            true => Stored::Only(first),
            false => Stored::Various,
        })
    }

    fn note_global_write(&mut self, target: Target, bytes: u64) {
        self.grid.has_stored = true;
        if target.space.is_on_host() {
            let object = &mut self.machine.memory.objects[target.object as usize];
            let position = self.grid.notes_on(target.object, object);
            let (start, end) = (target.start, target.start + bytes);
            let written = self.grid.notes[position].written.get_or_insert(start..end);
            *written = written.start.min(start)..written.end.max(end);
        }
    }

    #[inline]
    fn conclude(
        &mut self,
        target: Target,
        job: &Job,
        conflict: Option<Conflict>,
        chunks_before: usize,
    ) {
        self.spend_per_lane(TRACKED_LANE_UNITS);
        let new_chunks = chunks_before.saturating_sub(self.grid.chunks_left);
        self.machine.budget.spend(new_chunks as u64 * CHUNK_UNITS);
        if let Some(conflict) = conflict {
            self.report_race(target, job, conflict);
        }
    }

    #[cold]
    fn report_race(&mut self, target: Target, job: &Job, conflict: Conflict) {
        let party = |stamp: Stamp| {
            let block = self.block.index >> BLOCK_BITS << BLOCK_BITS | stamp.block();
            Party {
                site: site_at(self.program, stamp.site()),
                thread: self.grid.shape.thread(block, stamp.thread()),
                usage: stamp.usage(),
            }
        };
        let mut parties = [party(conflict.own), party(conflict.earlier)];
        // The later line comes first, so that a pair of lines has one finding whichever ran first.
        parties.sort_by_key(|party| std::cmp::Reverse((party.site.file, party.site.line)));
        if !self.machine.is_news(Kind::Race, parties[0].site) {
            return;
        }
        let object = &mut self.machine.memory.objects[target.object as usize];
        let mut finding = race(parties, object, conflict.offset as i64, job.bytes().into());
        finding.place = Some(pointer::to_object(target.object) + conflict.offset);
        // A read that came too early has found no value. The race is the one mistake there.
        object.is_excused = true;
        self.machine.findings.withdraw(|other| {
            let launch = other.thread.map(|thread| thread.launch);
            (other.kind, launch) == (Kind::Uninitialised, Some(self.grid.shape.launch))
                && other.array == finding.array
                && parties
                    .iter()
                    .any(|it| it.site == other.site && matches!(it.usage, Use::Read | Use::Test))
                && parties[0].site != parties[1].site
        });
        self.machine.findings.add(finding);
    }
}
