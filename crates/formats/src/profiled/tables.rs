//! The GPU trace of `nsys stats` and of `nvprof`, as text or as CSV.

use std::io::{Cursor, SeekFrom};

use blockwave_sim::scenario::Dim;
use blockwave_sim::text::plural;

use super::Launch;
use super::collector::{Collector, When};
use crate::paste::{Device, Tool, text};
use crate::{limits, typed};

const NVPROF: &str = "nvprof";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Start,
    Duration,
    /// With its axis, which is 0 where one cell has all three.
    Grid(usize),
    Block(usize),
    Registers,
    StaticShared,
    DynamicShared,
    Bytes,
    Device,
    Stream,
    Name,
    Other,
}

struct Table {
    source: &'static str,
    /// `None` for a table that is text.
    csv: Option<Csv>,
    bytes_unit: String,
    /// Each with its unit. Those of a text end with `DynamicShared`, since empty cells follow it.
    columns: Vec<(Column, String)>,
}

/// Cells with their columns and units. A shape has a cell for each axis, or one for all three.
type Row<'a> = Vec<(Column, &'a str, String)>;

/// Finds the tables among other lines.
#[derive(Default)]
pub(crate) struct Tables {
    table: Option<Table>,
    unread: u64,
}

impl Tables {
    pub fn take_line(&mut self, line: &str, found: &mut Collector) {
        let line = line.trim().trim_start_matches(['|', ' ']);
        if let Some(next) = Table::with_heading(line) {
            self.table = Some(next);
        } else if let Some(table) = &mut self.table {
            match table.is_row(line) {
                // Page faults and the like belong to no stream.
                true if line.contains("[Unified ") => {}
                true if line.contains("[CUDA ") => drop(table.add_transfer(line, found)),
                true => self.unread += u64::from(table.add_launch(line, found).is_none()),
                false if line.is_empty() || line.starts_with(['-', '+']) => {}
                false if table.take_units(line) => {}
                false => self.table = None,
            }
        }
    }

    pub fn finish(&self, found: &mut Collector) {
        if self.unread > 0 {
            found.note(format!(
                "{} of the trace could not be read. Each must stand whole on one line.",
                plural(self.unread, "row")
            ));
        }
    }
}

pub(super) fn is_heading(line: &str) -> bool {
    line.contains("Duration")
        && (line.contains("GrdX")
            || line.contains("Grid Size") && line.contains("Regs")
            || line.contains("Grid X"))
}

fn column(heading: &str) -> (Column, String) {
    let (name, unit) = heading.split_once('(').unwrap_or((heading, ""));
    let axis = ['X', 'Y', 'Z']
        .iter()
        .position(|&it| name.trim().ends_with(it))
        .unwrap_or(0);
    let column = match name.trim().trim_end_matches('*') {
        "Start" => Column::Start,
        "Bytes" | "Size" => Column::Bytes,
        "Duration" => Column::Duration,
        "Grid" | "GrdX" | "GrdY" | "GrdZ" | "Grid X" | "Grid Y" | "Grid Z" => Column::Grid(axis),
        "Block" | "BlkX" | "BlkY" | "BlkZ" | "Block X" | "Block Y" | "Block Z" => {
            Column::Block(axis)
        }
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

/// One reader serves all lines, since making one takes longer than reading a line.
struct Csv(csv::Reader<Cursor<String>>);

impl Csv {
    fn new(delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        Self(
            builder
                .delimiter(delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(Cursor::default()),
        )
    }

    fn cells(&mut self, line: &str) -> Vec<String> {
        *self.0.get_mut() = Cursor::new(line.to_owned());
        let rewound = self.0.seek_raw(SeekFrom::Start(0), csv::Position::new());
        let row = rewound.ok().and_then(|()| self.0.records().next()?.ok());
        row.iter()
            .flatten()
            .map(|cell| cell.trim().to_owned())
            .collect()
    }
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
        is_heading(line).then_some(())?;
        let mut csv = line
            .bytes()
            .find(|byte| b",;\t".contains(byte))
            .map(Csv::new);
        let mut columns: Vec<_> = match &mut csv {
            Some(csv) => csv.cells(line).iter().map(|it| column(it)).collect(),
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
        let bytes = columns.iter().find(|it| it.0 == Column::Bytes);
        let bytes_unit = bytes.map(|it| it.1.clone()).unwrap_or_default();
        columns.truncate(if csv.is_some() {
            columns.len()
        } else {
            last + 1
        });
        Some(Self {
            source: if line.contains("GrdX") {
                "nsys"
            } else {
                NVPROF
            },
            csv,
            bytes_unit,
            columns,
        })
    }

    /// The tools put the start first, but a spreadsheet may have moved it.
    fn is_row(&mut self, line: &str) -> bool {
        let is_number = |cell: &str| {
            cell.trim_start_matches('"')
                .starts_with(|it: char| it.is_ascii_digit())
        };
        match (
            self.columns.iter().position(|it| it.0 == Column::Start),
            &mut self.csv,
        ) {
            (Some(start @ 1..), Some(csv)) => {
                csv.cells(line).get(start).is_some_and(|it| is_number(it))
            }
            _ => is_number(line),
        }
    }

    /// nvprof's CSV has a row of them.
    fn take_units(&mut self, line: &str) -> bool {
        let units = self.csv.as_mut().map_or(Vec::new(), |csv| csv.cells(line));
        let has_units = units.iter().any(|unit| microseconds_in(unit).is_some());
        (self.columns.iter_mut().zip(units).filter(|_| has_units))
            .for_each(|(column, unit)| column.1 = unit);
        has_units
    }

    fn row(&mut self, line: &str, is_launch: bool) -> Option<Row<'_>> {
        let columns = self
            .columns
            .iter()
            .map(|(column, unit)| (*column, unit.as_str()));
        if let Some(csv) = &mut self.csv {
            return Some(
                columns
                    .zip(csv.cells(line))
                    .map(|((column, unit), cell)| (column, unit, cell))
                    .collect(),
            );
        }
        let (mut row, mut rest) = (Row::new(), line);
        // A copy has no cells, or only dashes, where a launch has its shapes.
        for (column, unit) in columns.take_while(|it| is_launch || it.0 != Column::Grid(0)) {
            let cell;
            (cell, rest) = first_cell(rest);
            row.push((column, unit, cell.to_owned()));
        }
        if !is_launch {
            let cell;
            (cell, rest) = first_cell(rest.trim_start_matches([' ', '-', '|']));
            row.push((Column::Bytes, &self.bytes_unit, cell.to_owned()));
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

    fn add_transfer(&mut self, line: &str, found: &mut Collector) -> Option<()> {
        let (source, row) = (self.source, self.row(line, false)?);
        let bytes = bytes_in(&row, Column::Bytes, source).map(|(bytes, _)| bytes.round() as u64);
        found.add_transfer(when(&row), line, bytes.filter(|&bytes| bytes > 0));
        Some(())
    }

    fn add_launch(&mut self, line: &str, found: &mut Collector) -> Option<()> {
        let (source, row) = (self.source, self.row(line, true)?);
        let shape = |column: fn(usize) -> Column| {
            let cells = (0..3).filter_map(|axis| row.iter().find(|it| it.0 == column(axis)));
            let axes = cells.flat_map(|it| match it.2.strip_prefix('(') {
                Some(axes) => axes.trim_end_matches(')').split_whitespace().collect(),
                None => vec![it.2.as_str()],
            });
            let axes: Option<Vec<u64>> =
                axes.map(|axis| text::whole(axis).map(u64::from)).collect();
            Dim::from_axes(&axes.filter(|axes| axes.len() == 3)?)
        };
        let shared =
            [Column::StaticShared, Column::DynamicShared].map(|it| bytes_in(&row, it, source));
        let [static_shared_bytes, dynamic_shared_bytes] =
            shared.map(|it| text::to_whole(it.filter(|it| it.1)?.0.round()));
        let launch = Launch {
            source,
            blocks: Some(shape(Column::Grid)?),
            threads: Some(shape(Column::Block)?),
            registers: text::whole(cell(&row, Column::Registers)),
            static_shared_bytes,
            dynamic_shared_bytes,
            rough_shared_bytes: shared.iter().flatten().map(|it| it.0).sum::<f64>().round() as u32,
            device: device(cell(&row, Column::Device), found),
            ..Launch::default()
        };
        if static_shared_bytes.is_none() {
            found.note("The trace rounds shared memory too much to tell its size. nvcc -Xptxas -v prints the static part.");
        }
        // nvprof's text ends a name with the launch's id.
        let name = cell(&row, Column::Name);
        let name = name
            .strip_suffix(']')
            .and_then(|it| it.rsplit_once(" ["))
            .map_or(name, |it| it.0);
        found.add_launch(when(&row), Some(name).filter(|it| !it.is_empty()), launch);
        Some(())
    }
}

fn cell<'a>(row: &'a Row, column: Column) -> &'a str {
    row.iter()
        .find(|it| it.0 == column)
        .map_or("", |it| it.2.as_str())
}

fn amount_in<'a>(row: &'a Row, column: Column) -> Option<(f64, &'a str)> {
    row.iter()
        .find(|it| it.0 == column)
        .and_then(|it| amount(&it.2, it.1))
}

/// With whether its unit is small enough to tell the very byte. nvprof counts in 1,024s, and nsys in thousands.
fn bytes_in(row: &Row, column: Column, source: &str) -> Option<(f64, bool)> {
    let (value, unit) = amount_in(row, column)?;
    let is_binary = source == NVPROF || unit.contains('i');
    let power = ["", "K", "M", "G"]
        .iter()
        .position(|prefix| unit.trim_end_matches(['i', 'B']).trim_end_matches("byte") == *prefix)?;
    let base: f64 = if is_binary { 1024.0 } else { 1000.0 };
    Some((
        value * base.powi(power as i32),
        power <= usize::from(is_binary),
    ))
}

fn when(row: &Row) -> When {
    let time_us = |column| {
        let (value, unit) = amount_in(row, column)?;
        Some((value * microseconds_in(unit)? * 1e3).round() / 1e3)
    };
    When {
        start_us: time_us(Column::Start),
        duration_us: time_us(Column::Duration),
        stream: text::whole(cell(row, Column::Stream)),
        correlation: None,
    }
}

/// From `Tesla T4 (0)`. nvprof cuts a longer name short, and that is of no use.
fn device(cell: &str, found: &mut Collector) -> Option<usize> {
    let name = Some(cell.rsplit_once(" (")?.0.to_owned());
    let devices = &mut found.devices;
    if devices.iter().all(|it| it.name != name) && devices.len() <= limits::PASTED_GPUS {
        devices.push(Device {
            name: name.clone(),
            ..Device::new(Tool::NsightCompute)
        });
    }
    devices.iter().position(|it| it.name == name)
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

pub(crate) fn microseconds_in(unit: &str) -> Option<f64> {
    match unit.trim_end_matches("ond").trim_end_matches("ec") {
        "ns" => Some(1e-3),
        "us" | "µs" | "μs" => Some(1.0),
        "ms" => Some(1e3),
        "s" => Some(1e6),
        _ => None,
    }
}
