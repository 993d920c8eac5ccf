//! A schedule sorted into rows: the host, each direction of copying, and each stream.

use std::ops::Range;

use blockwave_host::{DEFAULT_STREAM, Direction, Item, Kind, Schedule};
use blockwave_sim::Ps;

/// Further streams share the last row.
const MOST_STREAM_ROWS: usize = 32;

#[derive(Debug, PartialEq)]
pub struct Rows(pub(super) Vec<Row>);

#[derive(Debug, PartialEq)]
pub(super) struct Row {
    pub name: String,
    /// In the order of their starts.
    pub bars: Vec<Bar>,
    /// Whether a kernel's bar is only as high as its share of the GPU.
    pub shows_shares: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Bar {
    pub item: Item,
    pub span: Range<Ps>,
    /// The latest end of this bar and of all before it.
    pub reach_ps: Ps,
}

/// What can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    Item(Item),
    /// The empty stretch of a row from a time until an item.
    Gap {
        row: usize,
        from_ps: Ps,
        next: Item,
    },
}

impl Rows {
    /// `with_sms` adds a last row for all kernels, where no picture of the SMs follows.
    pub fn new(schedule: &Schedule, with_sms: bool) -> Self {
        let tasks = |is_in: &dyn Fn(&Kind) -> bool| -> Vec<Item> {
            (0..schedule.tasks.len())
                .filter(|&it| is_in(&schedule.tasks[it].kind))
                .map(Item::Task)
                .collect()
        };
        let copies = |wanted| {
            tasks(&|kind| matches!(kind, Kind::Copy { direction, .. } if *direction == wanted))
        };
        let mut rows = vec![
            (
                "Host".to_owned(),
                (0..schedule.calls.len()).map(Item::Call).collect(),
            ),
            ("To GPU".to_owned(), copies(Direction::ToGpu)),
            ("To host".to_owned(), copies(Direction::ToHost)),
        ];
        let (streams, first) = (schedule.streams(), rows.len());
        rows.extend(streams.iter().enumerate().take(MOST_STREAM_ROWS).map(
            |(position, &stream)| {
                let name = match stream {
                    _ if position + 1 == MOST_STREAM_ROWS && streams.len() > MOST_STREAM_ROWS => {
                        "Others".to_owned()
                    }
                    DEFAULT_STREAM => "Default".to_owned(),
                    _ => format!("Stream {stream}"),
                };
                (name, Vec::new())
            },
        ));
        for (id, task) in schedule
            .tasks
            .iter()
            .enumerate()
            .filter(|it| it.1.kind != Kind::Join)
        {
            let position = streams
                .partition_point(|&it| it < task.stream)
                .min(MOST_STREAM_ROWS - 1);
            rows[first + position].1.push(Item::Task(id));
        }
        let sms = with_sms.then(|| tasks(&|kind| matches!(kind, Kind::Kernel { .. })));
        let rows = rows
            .into_iter()
            .map(|(name, items)| Row::new(schedule, name, items, false));
        let sms = sms.map(|items| Row::new(schedule, "SMs".to_owned(), items, true));
        Self(rows.chain(sms).filter(|row| !row.bars.is_empty()).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Within `slop_ps` of a bar counts as on it. There is nothing after a row's last bar.
    pub(super) fn pick(&self, row: usize, time_ps: Ps, slop_ps: Ps, first_ps: Ps) -> Option<Pick> {
        let bars = &self.0.get(row)?.bars;
        let after = bars.partition_point(|bar| bar.span.start <= time_ps);
        let (earlier, next) = (&bars[..after], bars.get(after));
        let reaching = earlier
            .iter()
            .rev()
            .take_while(|bar| bar.reach_ps + slop_ps >= time_ps);
        let on = reaching
            .filter(|bar| bar.span.end + slop_ps >= time_ps)
            .min_by_key(|bar| time_ps.saturating_sub(bar.span.end));
        let from_ps = earlier.last().map_or(first_ps, |bar| bar.reach_ps);
        match on.or(next.filter(|bar| bar.span.start <= time_ps + slop_ps)) {
            Some(bar) => Some(Pick::Item(bar.item)),
            None => next.map(|bar| Pick::Gap {
                row,
                from_ps,
                next: bar.item,
            }),
        }
    }
}

impl Row {
    fn new(schedule: &Schedule, name: String, mut items: Vec<Item>, shows_shares: bool) -> Self {
        items.sort_by_key(|&item| schedule.span(item).start);
        let mut reach_ps = 0;
        let bar = |item| {
            let span = schedule.span(item);
            reach_ps = span.end.max(reach_ps);
            Bar {
                item,
                span,
                reach_ps,
            }
        };
        Self {
            name,
            bars: items.into_iter().map(bar).collect(),
            shows_shares,
        }
    }

    /// The bars within a span. Of those that end within one `grain_ps`, only the first is given.
    pub fn visible(&self, span: Range<Ps>, grain_ps: Ps) -> impl Iterator<Item = &Bar> {
        let (mut rest, mut drawn_ps) = (&self.bars[..], span.start.checked_sub(1));
        std::iter::from_fn(move || {
            let skipped = rest.partition_point(|bar| Some(bar.reach_ps) <= drawn_ps);
            let (bar, after) = rest[skipped..]
                .split_first()
                .filter(|it| it.0.span.start <= span.end)?;
            let is_thin = bar.span.end - bar.span.start < grain_ps;
            (rest, drawn_ps) = (after, is_thin.then_some(bar.span.start + grain_ps));
            Some(bar)
        })
    }
}

impl Pick {
    pub fn item(self) -> Item {
        match self {
            Self::Item(item) | Self::Gap { next: item, .. } => item,
        }
    }
}
