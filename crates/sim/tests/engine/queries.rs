//! Checks a trace against the plain list of its blocks.

use std::collections::BTreeMap;

use blockwave_sim::{Activity, BlockId, BlockRun, Ps, Trace, explain};

use crate::support::runs_of;

pub fn all_runs(trace: &Trace) -> Vec<BlockRun> {
    (0..trace.kernels().len())
        .flat_map(|kernel| runs_of(trace, kernel))
        .collect()
}

/// Each block runs once, within its kernel's span, on an SM that its process may use.
pub fn check_blocks(trace: &Trace) {
    for (index, kernel) in trace.kernels().iter().enumerate() {
        let runs = runs_of(trace, index);
        let is_whole =
            runs.len() as u64 == kernel.grid.count() && runs.iter().all(|it| it.finished);
        assert!(is_whole || trace.deadlock().is_some());
        assert_eq!(kernel.start_ps, runs.iter().map(|run| run.start_ps).min());
        assert_eq!(
            kernel.end_ps,
            runs.iter().map(|run| run.end_ps).max().filter(|_| is_whole)
        );
        let mut counts = vec![0; trace.gpu().sm_count as usize];
        for run in &runs {
            assert!(
                kernel.launch_ps <= run.start_ps && run.start_ps < run.end_ps,
                "{run:?}"
            );
            assert!(run.end_ps <= trace.end_ps());
            assert!(trace.processes()[kernel.process].may_use(run.sm));
            counts[run.sm as usize] += 1;
        }
        assert_eq!(trace.blocks_by_sm(index), counts);
        let past_the_end = BlockId {
            kernel: index,
            index: kernel.grid.count(),
        };
        assert_eq!(trace.block(past_the_end), None);
    }
}

/// No SM is ever over a limit. A paused process's blocks are saved elsewhere and don't count.
pub fn check_limits(trace: &Trace) {
    let limits = &trace.gpu().limits;
    let most = [
        limits.blocks_per_sm,
        limits.warps_per_sm(),
        limits.registers_per_sm,
        limits.shared_bytes_per_sm,
    ];
    let mut changes = Vec::new();
    for run in all_runs(trace) {
        let kernel = &trace.kernels()[run.id.kernel];
        let fit = &kernel.occupancy;
        let needs = [
            1,
            fit.warps_per_block,
            fit.registers_per_block,
            fit.shared_bytes_per_block,
        ];
        let place = (
            run.sm,
            kernel.process * usize::from(!trace.turns().is_empty()),
        );
        changes.extend([
            (place, run.start_ps, 1, needs),
            (place, run.end_ps, -1, needs),
        ]);
    }
    changes.sort_unstable();
    let mut used = [0i64; 4];
    for (place, at_ps, sign, needs) in changes {
        for resource in 0..4 {
            used[resource] += sign * i64::from(needs[resource]);
            assert!(
                used[resource] <= most[resource].into(),
                "{place:?} at {at_ps}"
            );
        }
    }
}

/// Walking each slot, either way, meets every run once and none overlap.
pub fn check_slots(trace: &Trace) {
    let mut by_slot: BTreeMap<(u32, u32), Vec<BlockRun>> = BTreeMap::new();
    for run in all_runs(trace) {
        assert!(run.slot < trace.slots_per_sm());
        by_slot.entry((run.sm, run.slot)).or_default().push(run);
    }
    for ((sm, slot), mut runs) in by_slot {
        runs.sort_by_key(|run| run.start_ps);
        let mut previous: Option<BlockRun> = None;
        for run in runs {
            let free_ps = previous.map_or(0, |it| it.end_ps);
            assert!(free_ps <= run.start_ps, "{previous:?} overlaps {run:?}");
            for at_ps in [free_ps, run.end_ps - 1] {
                assert_eq!(trace.next_run(sm, slot, at_ps), Some(run));
                assert_eq!(trace.previous_run(sm, slot, at_ps), previous);
            }
            previous = Some(run);
        }
        assert_eq!(
            trace.next_run(sm, slot, Ps::MAX),
            previous.filter(|it| !it.finished)
        );
    }
}

/// Counts, queues, steps and explanations, at and around a spread of events.
pub fn check_moments(trace: &Trace) {
    let runs = all_runs(trace);
    let mut events: Vec<Ps> = (runs.iter().flat_map(|run| [run.start_ps, run.end_ps]))
        .chain(
            runs.iter()
                .flat_map(|run| trace.items(run))
                .map(|item| item.end_ps),
        )
        .chain(
            trace
                .turns()
                .iter()
                .flat_map(|turn| [turn.start_ps, turn.end_ps]),
        )
        .chain(trace.kernels().iter().map(|kernel| kernel.launch_ps))
        .chain([0, trace.end_ps()])
        .collect();
    events.sort_unstable();
    events.dedup();
    let sample = events
        .iter()
        .step_by(events.len() / 6 + 1)
        .chain(events.last());
    for now_ps in sample.flat_map(|&at_ps| [at_ps.saturating_sub(1), at_ps]) {
        assert_eq!(
            trace.next_event(now_ps),
            events.iter().copied().find(|&it| it > now_ps)
        );
        assert_eq!(
            trace.previous_event(now_ps),
            events.iter().copied().rfind(|&it| it < now_ps)
        );
        for (index, kernel) in trace.kernels().iter().enumerate() {
            let own = runs.iter().filter(|run| run.id.kernel == index);
            let started: Vec<u64> = (own.clone().filter(|run| run.start_ps <= now_ps))
                .map(|run| run.id.index)
                .collect();
            let finished = own.filter(|run| run.finished && run.end_ps <= now_ps);
            assert_eq!(trace.started_by(index, now_ps), started.len() as u64);
            assert_eq!(trace.finished_by(index, now_ps), finished.count() as u64);
            let waiting = (0..kernel.grid.count()).filter(|it| started.binary_search(it).is_err());
            assert!(trace.waiting(index, now_ps).take(50).eq(waiting.take(50)));
            assert!(
                explain::kernel_state(trace, index, now_ps)
                    .to_string()
                    .ends_with('.')
            );
        }
        let resident = (0..trace.gpu().sm_count).flat_map(|sm| trace.resident(sm, now_ps));
        let unpaused = resident.filter(|run| trace.activity(run, now_ps) != Activity::Paused);
        let processes: Vec<usize> = unpaused
            .map(|it| trace.kernels()[it.id.kernel].process)
            .collect();
        assert!(trace.turns().is_empty() || processes.iter().all(|&it| it == processes[0]));
    }
    for run in runs.iter().step_by(runs.len() / 5 + 1) {
        assert!(explain::block_story(trace, run.id).len() >= 3);
        assert_eq!(trace.progress(run, run.start_ps), 0.0);
        assert_eq!(
            trace.progress(run, run.end_ps),
            f64::from(u8::from(run.finished))
        );
    }
}

pub fn check_figures(trace: &Trace) {
    let shares = (0..trace.processes().len()).map(|process| trace.process_share(process));
    assert!((shares.sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(trace.slot_use() > 0.0 && trace.sm_use() > 0.0);
    assert!(trace.sm_use() <= trace.smi_utilisation() + 1e-9);
    assert!(
        trace
            .tail_start_ps()
            .is_none_or(|tail_ps| tail_ps < trace.end_ps())
    );
    let summary = explain::summary(trace).to_string();
    assert!(
        summary.contains(&blockwave_sim::text::duration(trace.elapsed_ps())),
        "{summary}"
    );
    assert_eq!(
        explain::deadlock_story(trace).is_empty(),
        trace.deadlock().is_none()
    );
}

pub fn check_all(trace: &Trace) {
    check_blocks(trace);
    check_limits(trace);
    check_slots(trace);
    check_moments(trace);
    check_figures(trace);
}
