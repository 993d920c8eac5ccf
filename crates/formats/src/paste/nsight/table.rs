//! Nsight Compute's CSV: a row for each metric or, from the raw page, a row for each launch.

use csv::StringRecord;

use super::{Metric, Record, shape};
use crate::paste::{names, text};
use crate::typed;

const KERNEL_COLUMN: &str = "kernel name";

/// Where each column that matters stands.
struct Columns {
    launch: [Option<usize>; 6],
    metric: [Option<usize>; 3],
    summary: [Option<usize>; 3],
    raw_metrics: Vec<(usize, Metric)>,
}

pub(super) fn records(output: &str) -> Vec<Record> {
    let mut rows = rows(output).into_iter().flatten();
    let Some(columns) = rows.next().map(|header| Columns::new(&header)) else {
        return Vec::new();
    };
    let mut records: Vec<Record> = Vec::new();
    let mut units = StringRecord::new();
    let mut current = None;
    for row in rows {
        let cell = |column: Option<usize>| row.get(column?).map(str::trim);
        let launch = columns
            .launch
            .map(|column| cell(column).unwrap_or_default());
        let [_, name, capability, grid, block, stream] = launch;
        if name.is_empty() || name.eq_ignore_ascii_case(KERNEL_COLUMN) {
            if row.iter().any(|cell| cell.contains("byte")) {
                units = row;
            }
            continue;
        }
        let identity = Some(launch.join("\n"));
        if current != identity {
            current = identity;
            records.push(Record {
                name: names::in_signature(name).map(str::to_owned),
                // A spreadsheet saves 9.0 as 9.
                capability: text::capability(&format!("{capability}.0")),
                grid: shape(grid),
                block: shape(block),
                stream: text::whole(stream),
                ..Record::default()
            });
        }
        let Some(record) = records.last_mut() else {
            continue;
        };
        let numbers = |columns: &[Option<usize>]| -> Vec<f64> {
            let cells = columns.iter().filter_map(|&column| cell(column));
            cells.filter_map(typed::printed).collect()
        };
        let [metric, unit, value] = columns.metric;
        if let Some(metric) = cell(metric).and_then(Metric::named) {
            let values = numbers(value.map_or(&columns.summary, |_| &columns.metric[2..]));
            record.set(metric, cell(unit).unwrap_or_default(), &values);
        }
        for &(column, metric) in &columns.raw_metrics {
            let unit = units.get(column).unwrap_or_default();
            record.set(metric, unit, &numbers(&[Some(column)]));
        }
    }
    records
}

/// From the header on, which the profiler's and the program's own lines may precede.
fn rows(output: &str) -> Option<impl Iterator<Item = StringRecord>> {
    let at = output.to_ascii_lowercase().find(KERNEL_COLUMN)?;
    let after = output[at + KERNEL_COLUMN.len()..].trim_start_matches(['"', ' ']);
    let delimiter = after.bytes().next().filter(|byte| b",;\t".contains(byte))?;
    let start = output[..at].rfind('\n').map_or(0, |end| end + 1);
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(&output.as_bytes()[start..]);
    Some(reader.into_records().map_while(Result::ok))
}

impl Columns {
    fn new(header: &StringRecord) -> Self {
        let find = |name: &str| {
            header
                .iter()
                .position(|cell| cell.trim().eq_ignore_ascii_case(name))
        };
        let raw = |(column, name): (usize, &str)| {
            Some((column, Metric::named(name).filter(|_| name.contains("__"))?))
        };
        let mut raw_metrics: Vec<_> = header.iter().enumerate().filter_map(raw).collect();
        raw_metrics.truncate(super::METRICS.len());
        Self {
            launch: [
                "ID",
                KERNEL_COLUMN,
                "CC",
                "Grid Size",
                "Block Size",
                "Stream",
            ]
            .map(find),
            metric: ["Metric Name", "Metric Unit", "Metric Value"].map(find),
            summary: ["Minimum", "Maximum", "Average"].map(find),
            raw_metrics,
        }
    }
}
