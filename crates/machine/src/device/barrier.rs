//! Lets a block's threads through a barrier, and checks that they all came to it.

use blockwave_program::{Barrier, Instruction, Program};

use super::block::Block;
use super::rows::{first_lane, lanes};
use super::warp::{Path, Wait, Warp};
use super::{Context, site_of};
use crate::findings::{Absent, Kind, divergent_barrier};

impl Block {
    /// When every thread that has not ended waits at a barrier.
    pub(super) fn pass_barrier(&mut self, context: &mut Context) {
        self.check_attendance(context);
        let mut time = self.time();
        (time.cycles, time.under_way) = (time.cycles + context.grid.shape.latencies.barrier, 0.0);
        self.common.work.barriers += 1.0;
        let tick = self.common.next_tick();
        (self.common.barrier_tick, self.common.furthest_exit) = (tick, None);
        (self.common.shared.iter_mut()).for_each(|it| it.shadow.start_phase());
        let code = &context.program.code;
        let (ayes, all) = self.count_predicates(code);
        for warp in self.warps.iter_mut().filter(|warp| warp.alive != 0) {
            (warp.synced_tick, warp.has_accessed, warp.has_locked) = (tick, false, false);
            warp.time = time;
            // A loop with a barrier may depend on what other warps do, so it is never taken for stuck.
            warp.changes += 1;
            for path in &mut warp.paths {
                if let Instruction::Barrier { kind, to, .. } = code[path.pc as usize]
                    && kind != Barrier::Plain
                {
                    let row = &mut warp.storage.rows[path.base + usize::from(to)];
                    lanes(path.mask).for_each(|lane| {
                        row[lane] = match kind {
                            Barrier::And => (ayes == all).into(),
                            Barrier::Or => (ayes > 0).into(),
                            _ => ayes,
                        }
                    });
                }
                (path.pc, path.wait) = (path.pc + 1, Wait::Nothing);
            }
        }
    }

    /// How many threads' predicates hold, and how many threads gave one.
    fn count_predicates(&self, code: &[Instruction]) -> (u64, u64) {
        let (mut ayes, mut all) = (0, 0);
        for (warp, path) in self.paths() {
            if let Instruction::Barrier {
                kind, predicate, ..
            } = code[path.pc as usize]
                && kind != Barrier::Plain
            {
                let row = &warp.storage.rows[path.base + usize::from(predicate)];
                ayes += lanes(path.mask).filter(|&lane| row[lane] != 0).count() as u64;
                all += u64::from(path.mask.count_ones());
            }
        }
        (ayes, all)
    }

    fn check_attendance(&self, context: &mut Context) {
        let program = context.program;
        let leader = |(warp, path): (&Warp, &Path)| warp.thread(first_lane(path.mask));
        let Some(first) = self.paths().next() else {
            return;
        };
        let elsewhere = self.paths().find(|(_, path)| !path.is_beside(first.1));
        let (other, absent) = match (elsewhere, self.common.furthest_exit) {
            (Some(other), _) => (leader(other), Absent::WaitsAt(site_of(program, other.1))),
            (_, Some((last_work, thread)))
                if is_past(
                    program,
                    context.grid.function,
                    last_work,
                    first.1.kernel_pc(),
                ) =>
            {
                (thread, Absent::WentPast)
            }
            _ => return,
        };
        let site = site_of(program, first.1);
        if context.machine.is_news(Kind::DivergentBarrier, site) {
            let [waiter, other] =
                [leader(first), other].map(|it| context.grid.shape.thread(self.index(), it));
            (context.machine.findings).add(divergent_barrier(site, waiter, other, absent));
        }
    }
}

/// Whether a thread that has ended did work beyond a barrier, and beyond every loop around it.
/// Otherwise it has simply returned early, which is allowed.
fn is_past(program: &Program, kernel: u32, last_work: u32, barrier: u32) -> bool {
    let end = program.functions[kernel as usize].end;
    let comes_back = |instruction: &Instruction| match *instruction {
        Instruction::Jump { target } | Instruction::Branch { target, .. } => target <= barrier,
        _ => false,
    };
    last_work > barrier
        && !program.code[last_work as usize..end as usize]
            .iter()
            .any(comes_back)
}
