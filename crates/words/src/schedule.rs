//! The host's calls and the GPU's tasks in words: what each is, and what it waited for.

use blockwave_base::Ps;
use blockwave_base::text::{count, decimal, duration, percent, plural};
use blockwave_gpu::Gpu;
use blockwave_gpu::design::Design;
use blockwave_host::{Cause, DEFAULT_STREAM, Direction, Item, Kind, Schedule, Task, TaskId};

/// An amount of data in the unit that it was most likely given in: `16 MiB`, `4 MB` or `1.33 MB`.
pub fn size(bytes: u64) -> String {
    let binary = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")].into_iter();
    let exact = binary
        .filter(|_| !bytes.is_multiple_of(1000))
        .find(|(unit, _)| bytes.is_multiple_of(*unit) && bytes / unit < 10_000);
    let mut metric = [(1_000_000_000, "GB"), (1_000_000, "MB")].into_iter();
    match exact.or_else(|| metric.find(|(unit, _)| bytes >= *unit)) {
        Some((unit, name)) => format!("{} {name}", decimal(bytes as f64 / unit as f64, 2)),
        None => plural(bytes, "byte"),
    }
}

/// A few words to write on its bar.
pub fn label(schedule: &Schedule, item: Item) -> String {
    let task = match item {
        Item::Call(call) => return schedule.calls[call].name.to_string(),
        Item::Task(task) => &schedule.tasks[task],
    };
    let (words, amount) = match &task.kind {
        Kind::Kernel { name, .. } => (&**name, None),
        Kind::Copy {
            direction: Direction::ToGpu,
            bytes,
            ..
        } => ("copy to GPU", *bytes),
        Kind::Copy { bytes, .. } => ("copy to host", *bytes),
        Kind::CopyWithinGpu(bytes) => ("copy within GPU", *bytes),
        Kind::Memset(bytes) => ("memset", *bytes),
        Kind::Event => ("event", None),
        Kind::Join => ("wait", None),
    };
    amount.map_or(words.to_owned(), |amount| {
        format!("{words}, {}", size(amount))
    })
}

/// Such as `the copy of 4 MiB to the GPU in stream 2`.
fn noun(task: &Task) -> String {
    let of = |amount: &Option<u64>| amount.map_or(String::new(), |it| format!(" of {}", size(it)));
    let what = match &task.kind {
        Kind::Kernel { name, .. } if name.starts_with("kernel") => format!("the {name}"),
        Kind::Kernel { name, .. } => format!("the kernel {name}"),
        Kind::Copy {
            direction: Direction::ToGpu,
            bytes,
            ..
        } => format!("the copy{} to the GPU", of(bytes)),
        Kind::Copy { bytes, .. } => format!("the copy{} to the host", of(bytes)),
        Kind::CopyWithinGpu(bytes) => format!("the copy{} within the GPU", of(bytes)),
        Kind::Memset(bytes) => format!("the memset{}", of(bytes)),
        Kind::Event => "an event".to_owned(),
        Kind::Join => "a wait".to_owned(),
    };
    format!("{what} in {}", stream_name(task.stream))
}

fn stream_name(stream: u32) -> String {
    match stream {
        DEFAULT_STREAM => "the default stream".to_owned(),
        _ => format!("stream {stream}"),
    }
}

/// What it is, how long it takes, and what it waited for.
pub fn story(schedule: &Schedule, item: Item) -> String {
    let span = schedule.span(item);
    let time = duration(span.end - span.start);
    let id = match item {
        Item::Call(call) => return call_story(schedule, call, &time),
        Item::Task(id) => id,
    };
    let task = &schedule.tasks[id];
    let mut story = match task.kind.is_marker() {
        true => format!(
            "This is {}. The GPU passes it at {}.",
            noun(task),
            duration(span.start)
        ),
        false => format!(
            "This is {}. It starts at {} and takes {time}.",
            noun(task),
            duration(span.start)
        ),
    };
    if let Kind::Copy {
        bytes: Some(amount),
        is_pageable,
        ..
    } = task.kind
    {
        let gb_s = amount as f64 * 1000.0 / (span.end - span.start).max(1) as f64;
        let memory = match is_pageable {
            true => ", with pageable memory",
            // Not every profiler says so where memory is pageable.
            false if task.cause == Cause::Unknown => "",
            false => ", with pinned memory",
        };
        story += &format!(" That is {} GB/s{memory}.", decimal(gb_s, 1));
    }
    if task.was_slowed {
        story += " A copy in the other direction slows it down.";
    }
    story
        + &wait_clause(schedule, id).map_or(String::new(), |why| {
            format!(" It could not start sooner, because {why}.")
        })
}

fn call_story(schedule: &Schedule, position: usize, time: &str) -> String {
    let call = &schedule.calls[position];
    let line = call
        .line
        .map_or(String::new(), |line| format!(" on line {line}"));
    let mut story = format!("The host spends {time} in {}{line}.", call.name);
    if let Some(task) = call
        .awaited
        .map(|task| &schedule.tasks[blocker(schedule, task).0])
    {
        story += &format!(" It waits for {}.", noun(task));
        if matches!(
            task.kind,
            Kind::Copy {
                is_pageable: true,
                ..
            }
        ) && call.name.contains("Async")
        {
            story += " Pageable memory holds the host, even in an asynchronous call.";
        }
    }
    story
}

/// Looks through events and waits to the work behind them. Also says whether that passed a wait for an event.
fn blocker(schedule: &Schedule, mut task: TaskId) -> (TaskId, bool) {
    let mut is_by_event = false;
    while let Task { kind, cause, .. } = &schedule.tasks[task]
        && let Some(earlier) = cause.task().filter(|_| kind.is_marker())
    {
        is_by_event |= matches!(cause, Cause::Event(_));
        task = earlier;
    }
    (task, is_by_event)
}

/// What a task waited for last, as half a sentence.
pub fn wait_clause(schedule: &Schedule, id: TaskId) -> Option<String> {
    let task = &schedule.tasks[id];
    if task.span.start == 0 {
        return None;
    }
    let Some((other, is_by_event)) = task.cause.task().map(|other| blocker(schedule, other)) else {
        return (task.cause == Cause::Call).then(|| asking_clause(schedule, task));
    };
    let (stream, other) = (schedule.tasks[other].stream, noun(&schedule.tasks[other]));
    Some(match task.cause {
        Cause::Engine(_) => format!("copies in one direction take turns, and {other} came first"),
        Cause::Room(_) => format!("{other} had the SMs"),
        Cause::Graph(_) => format!("its graph makes it wait for {other}"),
        cause if is_by_event || matches!(cause, Cause::Event(_)) => {
            format!("its stream waited for an event, which comes after {other}")
        }
        _ if stream == task.stream => {
            format!("a stream does its work in order, and {other} came first")
        }
        _ if task.stream == DEFAULT_STREAM => {
            format!("the default stream waits for earlier work in other streams, here for {other}")
        }
        _ => format!(
            "the default stream holds back later work in other streams, and {other} came first"
        ),
    })
}

fn asking_clause(schedule: &Schedule, task: &Task) -> String {
    let earlier = task
        .call
        .and_then(|call| call.checked_sub(1))
        .map(|call| &schedule.calls[call]);
    match earlier.and_then(|call| Some((call, call.awaited?))) {
        Some((call, awaited)) => format!(
            "the host had not asked for it yet. Just before, {} held the host until the end of {}",
            call.name,
            noun(&schedule.tasks[blocker(schedule, awaited).0])
        ),
        None => "the host had not asked for it yet".to_owned(),
    }
}

/// An empty stretch of a row, which ends with `next`.
pub fn gap_story(schedule: &Schedule, next: Item, length_ps: Ps) -> String {
    let time = duration(length_ps);
    match next {
        Item::Call(call) => format!(
            "The host runs its own code for {time}, and then calls {}.",
            schedule.calls[call].name
        ),
        Item::Task(id) => {
            let task = &schedule.tasks[id];
            let called_ps = task.call.map(|call| schedule.calls[call].span.start);
            let why = match (wait_clause(schedule, id), called_ps) {
                (Some(why), _) => format!(" It waits because {why}."),
                (None, Some(called_ps)) if called_ps + length_ps > task.span.start => {
                    format!(
                        " The host asked for it only {} before it started.",
                        duration(task.span.start.saturating_sub(called_ps))
                    )
                }
                (None, _) => " The trace doesn't say what it waited for.".to_owned(),
            };
            format!(
                "This row is idle for {time}. Next comes {}.{why}",
                noun(&schedule.tasks[id])
            )
        }
    }
}

/// How the time divides between copies and kernels.
pub fn shares(schedule: &Schedule) -> String {
    let copies_ps = schedule.time_with(|kind| matches!(kind, Kind::Copy { .. }));
    let kernels_ps = schedule.time_with(|kind| matches!(kind, Kind::Kernel { .. }));
    let either_ps =
        schedule.time_with(|kind| matches!(kind, Kind::Copy { .. } | Kind::Kernel { .. }));
    let (copies, kernels) = (duration(copies_ps), duration(kernels_ps));
    match (copies_ps, kernels_ps, copies_ps + kernels_ps - either_ps) {
        (0, ..) => format!("A kernel is running for {kernels}."),
        (_, 0, _) => format!("A copy is under way for {copies}."),
        (.., 0) => {
            format!("Copies take {copies} and kernels take {kernels}, and they never overlap.")
        }
        (.., both_ps) => format!(
            "Copies are under way for {copies} and kernels for {kernels}. They overlap for {}.",
            duration(both_ps)
        ),
    }
}

/// What a profiler's trace holds.
pub fn measured_summary(schedule: &Schedule) -> String {
    let (whole, tasks) = (schedule.busy_span(), schedule.tasks.iter());
    let launches = tasks
        .filter(|task| matches!(task.kind, Kind::Kernel { .. }))
        .count() as u64;
    let time = duration(whole.end - whole.start);
    let busy = schedule.time_with(|_| true) as f64 / (whole.end - whole.start).max(1) as f64;
    format!(
        "The profiler measured {} in {time}. The GPU has no work for {} of that time. {}",
        plural(launches, "launch"),
        percent(1.0 - busy),
        shares(schedule)
    )
}

/// What the critical path is made of.
pub fn critical_path(schedule: &Schedule, path: &[Item]) -> String {
    let whole = schedule.busy_span();
    let tasks = path.iter().filter_map(|item| match item {
        Item::Task(task) => Some(&schedule.tasks[*task]),
        Item::Call(_) => None,
    });
    let part = |is_such: fn(&Kind) -> bool, [one, several]: [&str; 2]| {
        let such = tasks.clone().filter(|task| is_such(&task.kind));
        let time_ps: Ps = such
            .clone()
            .map(|task| task.span.end - task.span.start)
            .sum();
        let share = percent((time_ps as f64 / (whole.end - whole.start).max(1) as f64).min(1.0));
        match such.count() as u64 {
            0 => format!("no {one}"),
            1 => format!("1 {one} ({share} of the time)"),
            number => format!("{} {several} ({share} of the time)", count(number)),
        }
    };
    format!(
        "The critical path is the chain of waits that decides when the last work ends. Here it has {} and {}. Faster work elsewhere gains little or nothing.",
        part(|kind| matches!(kind, Kind::Copy { .. }), ["copy", "copies"]),
        part(
            |kind| matches!(kind, Kind::Kernel { .. }),
            ["kernel", "kernels"]
        )
    )
}

/// The figures that the host's times rest on.
pub fn costs(gpu: &Gpu) -> String {
    let bus = &Design::of(gpu).bus;
    let [to_gpu, to_host] = bus.pageable_gb_s.map(|gb_s| decimal(gb_s, 1));
    let pinned = format!(
        "Pinned memory moves at {} GB/s",
        decimal(bus.pinned_gb_s, 1)
    );
    match bus.launch_call_ps {
        0 => format!(
            "{pinned} here, and pageable memory at {to_gpu} GB/s. Calls take no time, so you can check the times by hand."
        ),
        launch_ps => format!(
            "A launch costs the host {}. {pinned}, or {} of that while both directions are busy. Pageable memory moves at {to_gpu} GB/s to the GPU, and at {to_host} GB/s back. These figures are {}, and computers differ.",
            duration(launch_ps),
            percent(bus.both_ways_share),
            bus.basis
        ),
    }
}
