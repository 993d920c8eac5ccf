//! The units that may follow a number.

#[derive(PartialEq)]
enum Measure {
    Time,
    Memory,
    Percent,
    Ratio,
}

/// Parts a number from its unit: `0.2 ms` gives `("0.2", "ms")`, and `75%` gives `("75", "%")`.
pub fn split_unit(text: &str) -> (&str, &str) {
    let text = text.trim();
    let number = text.trim_end_matches(|c: char| !c.is_numeric());
    (number, text[number.len()..].trim())
}

/// The factor that turns a number in one unit into the other, if both measure the same thing:
/// 1,000 from `ms` to `µs`. Give the names in lower case.
pub fn conversion(from: &str, to: &str) -> Option<f64> {
    let ((from_measure, from_size), (to_measure, to_size)) = (size(from)?, size(to)?);
    (from_measure == to_measure).then_some(from_size / to_size)
}

/// The bytes in a unit of data that is copied. Here MB is a million, as it is in a bus's GB/s.
#[doc(hidden)]
pub fn bytes_copied_in(unit: &str) -> Option<f64> {
    match unit {
        "kb" | "k" => Some(1e3),
        "" | "mb" | "m" | "megabyte" | "megabytes" => Some(1e6),
        "gb" | "g" | "gigabyte" | "gigabytes" => Some(1e9),
        _ => conversion(unit, "bytes"),
    }
}

fn size(unit: &str) -> Option<(Measure, f64)> {
    const KIB: f64 = 1024.0;
    Some(match unit {
        "ns" | "nsec" | "nanosecond" | "nanoseconds" => (Measure::Time, 1.0),
        "µs" | "μs" | "us" | "µsec" | "μsec" | "usec" | "microsecond" | "microseconds" => {
            (Measure::Time, 1e3)
        }
        "ms" | "msec" | "millisecond" | "milliseconds" => (Measure::Time, 1e6),
        "s" | "sec" | "second" | "seconds" => (Measure::Time, 1e9),
        "b" | "byte" | "bytes" => (Measure::Memory, 1.0),
        // CUDA's own documents write KB and K for 1,024 bytes.
        "kib" | "kb" | "k" | "kbyte" | "kbytes" | "kilobyte" | "kilobytes" | "kibibyte"
        | "kibibytes" => (Measure::Memory, KIB),
        "mib" | "mb" | "mbyte" | "mbytes" | "megabyte" | "megabytes" | "mebibyte" | "mebibytes" => {
            (Measure::Memory, KIB * KIB)
        }
        "gib" | "gb" | "gigabyte" | "gigabytes" => (Measure::Memory, KIB * KIB * KIB),
        "×" | "x" | "times" | "fold" => (Measure::Ratio, 1.0),
        "%" | "％" | "percent" | "pct" => (Measure::Percent, 1.0),
        _ => return None,
    })
}
