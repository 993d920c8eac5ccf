//! The GPU trace of `nsys stats` and of `nvprof`, as text or as CSV.

use blockwave_sim::scenario::Dim;
use blockwave_sim::text::plural;

use crate::paste::reading::Streams;
use crate::paste::{Details, Device, PastedKernel, Reading, Speed, Tool, text};
use crate::typed;

const NVPROF: &str = "nvprof";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Duration,
    Grid,
    Block,
    Registers,
    StaticShared,
    DynamicShared,
    Device,
    Stream,
    Name,
    Other,
}

struct Table {
    source: &'static str,
    delimiter: Option<u8>,
    /// Each with its unit. Those of a text end with `DynamicShared`, since empty cells follow it.
    columns: Vec<(Column, String)>,
}

/// Cells with their columns and units. A shape has a cell for each axis, or one for all three.
type Row<'a> = Vec<(Column, &'a str, String)>;

pub(in crate::paste) fn read(output: &str, reading: &mut Reading) {
    let (mut table, mut streams, mut unread) = (None::<Table>, Streams::default(), 0u64);
    for line in output.lines().map(str::trim) {
        if let Some(next) = Table::with_heading(line) {
            table = Some(next);
        } else if let Some(own) = &mut table {
            match line.trim_start_matches('"').chars().next() {
                Some('0'..='9') if line.contains("[CUDA ") || line.contains("[Unified ") => {}
                Some('0'..='9') => {
                    unread += u64::from(own.add(line, &mut streams, reading).is_none())
                }
                Some('-' | '+') => {}
                Some(_) if own.take_units(line) => {}
                None if line.is_empty() => {}
                _ => table = None,
            }
        }
    }
    if unread > 0 {
        reading.note(format!(
            "{} of the trace could not be read. Each must stand whole on one line.",
            plural(unread, "row")
        ));
    }
}

fn column(heading: &str) -> (Column, String) {
    let (name, unit) = heading.split_once('(').unwrap_or((heading, ""));
    let column = match name.trim().trim_end_matches('*') {
        "Duration" => Column::Duration,
        "Grid" | "GrdX" | "GrdY" | "GrdZ" | "Grid X" | "Grid Y" | "Grid Z" => Column::Grid,
        "Block" | "BlkX" | "BlkY" | "BlkZ" | "Block X" | "Block Y" | "Block Z" => Column::Block,
        "Regs" | "Reg/Trd" | "Registers Per Thread" => Column::Registers,
        "SSMem" | "StcSMem" | "Static SMem" => Column::StaticShared,
        "DSMem" | "DymSMem" | "Dynamic SMem" => Column::DynamicShared,
        "Device" => Column::Device,
        "Stream" | "Strm" => Column::Stream,
        "Name" => Column::Name,
        _ => Column::Other,
    };
    (column, unit.trim_end_matches(')').to_owned())
}

fn csv_cells(line: &str, delimiter: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .from_reader(line.as_bytes());
    let row = reader
        .records()
        .next()
        .and_then(Result::ok)
        .unwrap_or_default();
    row.iter().map(|cell| cell.trim().to_owned()).collect()
}

/// The first word, or all of `(40 30 1)`, and the rest.
fn first_cell(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches([' ', '\t', '|']);
    let end = if text.starts_with('(') {
        text.find(')').map(|it| it + 1)
    } else {
        text.find([' ', '\t', '|'])
    };
    text.split_at(end.unwrap_or(text.len()))
}

impl Table {
    fn with_heading(line: &str) -> Option<Self> {
        let is_nsys = line.contains("GrdX");
        (line.contains("Duration")
            && (is_nsys
                || line.contains("Grid Size") && line.contains("Regs")
                || line.contains("Grid X")))
        .then_some(())?;
        let delimiter = line.bytes().find(|byte| b",;\t".contains(byte));
        let mut columns: Vec<_> = match delimiter {
            Some(delimiter) => csv_cells(line, delimiter)
                .iter()
                .map(|it| column(it))
                .collect(),
            None => line
                .replace(" (", "(")
                .replace(" Size", "")
                .replace('|', " ")
                .split_whitespace()
                .map(column)
                .collect(),
        };
        let last = columns
            .iter()
            .position(|it| it.0 == Column::DynamicShared)?;
        columns.truncate(if delimiter.is_some() {
            columns.len()
        } else {
            last + 1
        });
        Some(Self {
            source: if is_nsys { "nsys" } else { NVPROF },
            delimiter,
            columns,
        })
    }

    /// nvprof's CSV has a row of them.
    fn take_units(&mut self, line: &str) -> bool {
        let units = self.delimiter.map_or(Vec::new(), |it| csv_cells(line, it));
        let has_units = units
            .first()
            .is_some_and(|unit| microseconds_in(unit).is_some());
        (self.columns.iter_mut().zip(units).filter(|_| has_units))
            .for_each(|(column, unit)| column.1 = unit);
        has_units
    }

    fn row(&self, line: &str) -> Option<Row<'_>> {
        let columns = self
            .columns
            .iter()
            .map(|(column, unit)| (*column, unit.as_str()));
        if let Some(delimiter) = self.delimiter {
            return Some(
                columns
                    .zip(csv_cells(line, delimiter))
                    .map(|((column, unit), cell)| (column, unit, cell))
                    .collect(),
            );
        }
        let (mut row, mut rest) = (Row::new(), line);
        for (column, unit) in columns {
            let cell;
            (cell, rest) = first_cell(rest);
            row.push((column, unit, cell.to_owned()));
        }
        // What is left is the GPU, the ids of the context and the stream, and the name.
        let (mut name, mut device, mut ids) = (rest, "", Vec::new());
        loop {
            let (cell, after) = first_cell(name);
            match text::whole(cell) {
                Some(_) => ids.push(cell),
                None if cell == "-" => {}
                None if ids.len() >= 2 => break,
                None if cell.is_empty() => return None,
                None => (device, ids) = (&rest[..rest.len() - after.len()], Vec::new()),
            }
            name = after;
        }
        let (device, stream) = (
            device.trim_start_matches([' ', '-', '|']).to_owned(),
            *ids.last()?,
        );
        row.extend(
            [
                (Column::Device, device),
                (Column::Stream, stream.to_owned()),
                (Column::Name, name.trim_matches([' ', '|']).to_owned()),
            ]
            .map(|it| (it.0, "", it.1)),
        );
        Some(row)
    }

    fn add(&self, line: &str, streams: &mut Streams, reading: &mut Reading) -> Option<()> {
        let row = self.row(line)?;
        let cell = |column| {
            row.iter()
                .find(|it| it.0 == column)
                .map_or("", |it| it.2.as_str())
        };
        let amount = |column| {
            row.iter()
                .find(|it| it.0 == column)
                .and_then(|it| amount(&it.2, it.1))
        };
        let shape = |column| {
            let cells = row.iter().filter(|it| it.0 == column);
            let axes = cells.flat_map(|it| it.2.trim_matches(['(', ')']).split_whitespace());
            let axes: Option<Vec<u64>> =
                axes.map(|axis| text::whole(axis).map(u64::from)).collect();
            Dim::from_axes(&axes.filter(|axes| axes.len() == 3)?)
        };
        let bytes = |column| {
            let (value, unit) = amount(column)?;
            let scale = match unit {
                "" | "B" | "byte" => 1.0,
                "KB" if self.source == NVPROF => 1024.0,
                "KiB" => 1024.0,
                _ => return None,
            };
            text::to_whole((value * scale).round())
        };
        // nvprof's text ends a name with the launch's id.
        let name = cell(Column::Name);
        let name = name
            .strip_suffix(']')
            .and_then(|it| it.rsplit_once(" ["))
            .map_or(name, |it| it.0);
        let mut kernel = PastedKernel {
            registers: text::whole(cell(Column::Registers)),
            printed_shared_bytes: bytes(Column::StaticShared),
            dynamic_shared_bytes: bytes(Column::DynamicShared),
            blocks: Some(shape(Column::Grid)?),
            threads: Some(shape(Column::Block)?),
            ..PastedKernel::new(Tool::NsightCompute, Some(name).filter(|it| !it.is_empty()))
        };
        if kernel.printed_shared_bytes.is_none() {
            reading.note("The trace rounds shared memory too much to tell its size. nvcc -Xptxas -v prints the static part.");
        }
        kernel.device = self.device(cell(Column::Device), reading);
        let details = Details {
            stream: text::whole(cell(Column::Stream)).map(|id| streams.number_of_profiled(id)),
            duration_us: amount(Column::Duration).and_then(|(value, unit)| {
                Some((value * microseconds_in(unit)? * 1e3).round() / 1e3)
            }),
            ..Details::of(self.source)
        };
        reading.add_kernel(kernel, details);
        Some(())
    }

    /// From `Tesla T4 (0)`. nvprof cuts a longer name short, and that is of no use.
    fn device(&self, cell: &str, reading: &mut Reading) -> Option<usize> {
        let name = Some(cell.rsplit_once(" (")?.0.to_owned())
            .filter(|_| !reading.paste.has_too_many_devices())?;
        let known = reading
            .paste
            .devices
            .iter()
            .position(|it| it.name.as_ref() == Some(&name));
        let device = Device {
            name: Some(name),
            ..Device::new(Tool::NsightCompute)
        };
        Some(known.unwrap_or_else(|| reading.add_device(device, Speed::default(), self.source)))
    }
}

/// `88.250us`, or a number in its column's unit.
fn amount<'a>(cell: &'a str, unit: &'a str) -> Option<(f64, &'a str)> {
    let (number, own) = cell.split_at(cell.find(char::is_alphabetic).unwrap_or(cell.len()));
    let value = match (own, unit) {
        ("", "" | "ns" | "nsec" | "B" | "byte") => typed::printed(number),
        // These always have a fraction, often of three digits.
        _ if number.contains('.') => number.replace(',', "").parse().ok(),
        _ => number.replace(',', ".").parse().ok(),
    };
    Some((value?, if own.is_empty() { unit } else { own }))
}

pub(in crate::paste) fn microseconds_in(unit: &str) -> Option<f64> {
    match unit.trim_end_matches("ond").trim_end_matches("ec") {
        "ns" => Some(1e-3),
        "us" | "µs" | "μs" => Some(1.0),
        "ms" => Some(1e3),
        "s" => Some(1e6),
        _ => None,
    }
}
