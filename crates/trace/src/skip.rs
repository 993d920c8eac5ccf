//! Reading through a skipped steady state as if every repeat had been stored.

use std::ops::Range;

use blockwave_base::Ps;

/// What starts in the window after `from_ps`, up to and including `from_ps + period_ps`, happens
/// `copies` more times that are not stored, and then once more that is.
#[derive(Clone, Copy, Debug)]
pub struct Skip {
    pub from_ps: Ps,
    pub period_ps: Ps,
    pub copies: u64,
}

/// An entry of a stored list, or one of its copies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found<T> {
    pub entry: T,
    pub copy: u64,
    pub shift_ps: Ps,
}

/// In a list of spans that don't overlap, the last that ends by `time_ps` and the first that ends
/// after it. The search begins at `cursor`, and leaves there how many entries had ended.
pub(super) fn around<T: Copy>(
    skips: &[Skip],
    list: &[T],
    span: impl Fn(&T) -> (Ps, Ps),
    time_ps: Ps,
    cursor: &mut usize,
) -> [Option<Found<T>>; 2] {
    *cursor = partition_near(list, *cursor, |entry| span(entry).1 <= time_ps);
    let (ended, rest) = list.split_at(*cursor);
    let found = |entry: Option<&T>, copy: u64, period_ps: Ps| {
        entry.map(|&entry| Found {
            entry,
            copy,
            shift_ps: copy * period_ps,
        })
    };
    let stored = [found(ended.last(), 0, 0), found(rest.first(), 0, 0)];
    let (Some((last_start_ps, last_end_ps)), Some(next)) = (ended.last().map(&span), rest.first())
    else {
        return stored;
    };
    let skip = skips[..skips.partition_point(|skip| skip.from_ps < last_start_ps)].last();
    let is_at_seam = |skip: &&Skip| (last_start_ps..span(next).0).contains(&skip.window_end_ps());
    let Some(&Skip {
        from_ps,
        period_ps,
        copies,
    }) = skip.filter(is_at_seam)
    else {
        return stored;
    };
    let whole = ((time_ps - last_end_ps) / period_ps).min(copies);
    let last_whole = found(ended.last(), whole, period_ps);
    if whole == copies {
        return [last_whole, stored[1]];
    }
    let pattern = &ended[ended.partition_point(|entry| span(entry).0 <= from_ps)..];
    let shift_ps = (whole + 1) * period_ps;
    let (ended, rest) =
        pattern.split_at(pattern.partition_point(|it| span(it).1 + shift_ps <= time_ps));
    [
        found(ended.last(), whole + 1, period_ps).or(last_whole),
        found(rest.first(), whole + 1, period_ps),
    ]
}

/// `partition_point` in strides that double from a guess, so that it costs little if that is close.
fn partition_near<T>(list: &[T], guess: usize, is_before: impl Fn(&T) -> bool) -> usize {
    let (mut low, mut high, mut stride) = (guess, guess, 1);
    while high < list.len() && is_before(&list[high]) {
        (low, high, stride) = (high + 1, list.len().min(high + stride), 2 * stride);
    }
    while low > 0 && !is_before(&list[low - 1]) {
        (low, high, stride) = (low.saturating_sub(stride), low - 1, 2 * stride);
    }
    low + list[low..high].partition_point(is_before)
}

/// A time on a scale on which each window is stretched to stand for all of its repeats, and the
/// repeats shrink to nothing. On it, the stored runs last as long in sum as all runs really do.
pub(super) fn weighted(skips: &[Skip], time_ps: Ps) -> Ps {
    let skip = skips[..skips.partition_point(|skip| skip.from_ps < time_ps)].last();
    skip.map_or(time_ps, |skip| {
        let into_window_ps = skip.period_ps.min(time_ps - skip.from_ps);
        time_ps.max(skip.from_ps + into_window_ps * (skip.copies + 2))
    })
}

/// The stored time that a time among the repeats is like.
pub(super) fn folded(skips: &[Skip], time_ps: Ps) -> Ps {
    let skip = skips[..skips.partition_point(|skip| skip.from_ps <= time_ps)].last();
    let skip = skip.filter(|skip| time_ps < skip.repeats_end_ps());
    skip.map_or(time_ps, |skip| {
        skip.from_ps + (time_ps - skip.from_ps) % skip.period_ps
    })
}

/// The stored stretches that make up a span, each with how often it counts. The span must not start
/// among repeats.
pub(super) fn stretches(skips: &[Skip], span: Range<Ps>) -> Vec<(Range<Ps>, u64)> {
    let (mut stretches, mut at_ps) = (Vec::new(), span.start);
    for skip in skips
        .iter()
        .filter(|skip| span.contains(&skip.window_end_ps()))
    {
        stretches.push((at_ps..skip.window_end_ps(), 1));
        at_ps = skip.repeats_end_ps().min(span.end);
        let length_ps = at_ps - skip.window_end_ps();
        stretches.push((
            skip.from_ps..skip.window_end_ps(),
            length_ps / skip.period_ps,
        ));
        stretches.push((skip.from_ps..skip.from_ps + length_ps % skip.period_ps, 1));
    }
    stretches.push((at_ps..span.end, 1));
    stretches
}

impl Skip {
    fn repeats_end_ps(&self) -> Ps {
        self.from_ps + (self.copies + 2) * self.period_ps
    }

    fn window_end_ps(&self) -> Ps {
        self.from_ps + self.period_ps
    }
}
