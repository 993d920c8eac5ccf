//! Nsight Compute's text: a header for each launch, then a metric on each line.

use super::{Metric, Record, shape};
use crate::paste::{names, text};
use crate::typed;

/// What follows the kernel and its shape in a header, in one release or another.
const HEADER_MARKS: [&str; 4] = [", Context ", ", Device ", ", Invocations ", ", Block Size "];
/// Lines that a long header may have been wrapped over.
const HEADER_LINES: usize = 40;

pub(super) fn records(output: &str) -> Vec<Record> {
    let mut records = Vec::new();
    let mut record = Record::default();
    let mut paragraph: Vec<&str> = Vec::new();
    for line in output.lines().map(str::trim_start).chain([""]) {
        let metric = metric_line(line);
        let is_break = line.is_empty() || line.starts_with(['-', '=', '[']);
        if metric.is_none() && !is_break && !line.starts_with("Section:") {
            paragraph.push(line);
            continue;
        }
        let last_lines = &paragraph[paragraph.len().saturating_sub(HEADER_LINES)..];
        if let Some(next) = header(&last_lines.join(" ")) {
            records.push(std::mem::replace(&mut record, next));
        }
        paragraph.clear();
        if let Some((metric, unit, values)) = metric {
            if record.metrics.contains_key(&metric) && record.name.is_none() {
                records.push(std::mem::take(&mut record));
            }
            record.set(metric, unit, &values);
        }
    }
    records.push(record);
    records
}

/// `void add<4>(float *) (4096, 1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 8.0`
fn header(line: &str) -> Option<Record> {
    let starts_with_number = |at: usize| line[at..].starts_with(|c: char| c.is_ascii_digit());
    let marks = HEADER_MARKS.into_iter().filter_map(|mark| {
        line.find(mark)
            .filter(|at| starts_with_number(at + mark.len()))
    });
    let (launch, details) = line.split_at(marks.min()?);
    // Releases before 2022 give a date, such as `2021-Aug-05 17:15:34`, in place of the shape.
    let launch = match launch.rsplit_once(", ") {
        Some((before, date)) if date.starts_with("20") && date.contains(':') => before,
        _ => launch,
    };
    let shapes = names::split_last_group(launch).and_then(|(before, block)| {
        let (signature, grid) = names::split_last_group(before.strip_suffix('x')?)?;
        Some((signature, shape(grid)?, shape(block)?))
    });
    let signature = shapes.map_or(launch, |(signature, ..)| signature);
    Some(Record {
        name: names::in_signature(signature).map(str::to_owned),
        capability: (details.split_once("CC ")).and_then(|(_, after)| text::capability(after)),
        stream: (details.split_once("Stream "))
            .and_then(|(_, after)| text::whole(after.split([',', ' ']).next()?)),
        grid: shapes.map(|(_, grid, _)| grid),
        block: shapes.map(|(.., block)| block),
        ..Record::default()
    })
}

/// `Grid Size  4,096`, `Waves Per SM  0.08  0.08  0.08`, or from the GUI `Block Limit SM [block]  24`.
fn metric_line(line: &str) -> Option<(Metric, &str, Vec<f64>)> {
    let (name_and_unit, values) = line.split_at(line.find(|c: char| c.is_ascii_digit())?);
    let name_and_unit = name_and_unit.trim_end_matches([' ', '\t', '|', ':']);
    let with_unit = (name_and_unit.rsplit_once([' ', '\t'])).and_then(|(name, unit)| {
        let metric = Metric::named(name.trim_end_matches([' ', '\t', '|']))?;
        Some((metric, unit.trim_matches(['[', ']'])))
    });
    let (metric, unit) = with_unit.or_else(|| Some((Metric::named(name_and_unit)?, "")))?;
    let mut numbers: Vec<String> = Vec::new();
    let mut is_adjacent = false;
    for word in values.split([' ', '\t', '|']) {
        let leading_digits = word.bytes().take_while(u8::is_ascii_digit).count();
        match numbers.last_mut() {
            _ if word.is_empty() => {}
            // Some locales group thousands with a space.
            Some(last) if is_adjacent && leading_digits == 3 && !last.contains(['.', ',']) => {
                last.push_str(word);
            }
            _ => numbers.push(word.to_owned()),
        }
        is_adjacent = !word.is_empty();
    }
    let values: Option<Vec<f64>> = numbers.iter().map(|word| typed::printed(word)).collect();
    Some((metric, unit, values?))
}
