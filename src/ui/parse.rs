//! Reads a field's text, with a message for the user where it won't do.

use std::ops::RangeInclusive;

use blockwave_formats::typed;
use blockwave_sim::scenario::Dim;
use blockwave_sim::text::count;

pub fn whole<T: TryFrom<u64> + Into<u64> + Copy>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let (least, most) = ((*range.start()).into(), (*range.end()).into());
    let value = typed::whole(text).map_err(|error| error.to_string())?;
    let inside = T::try_from(value)
        .ok()
        .filter(|_| (least..=most).contains(&value));
    inside.ok_or_else(|| {
        format!(
            "Enter a whole number from {} to {}.",
            count(least),
            count(most)
        )
    })
}

pub fn integer(text: &str) -> Result<i32, String> {
    let value = number(text)?;
    if value.fract() != 0.0 || value.abs() > f64::from(i32::MAX) {
        return Err("Enter a whole number, such as 0 or -1.".to_owned());
    }
    Ok(value as i32)
}

/// `None` for an empty field.
pub fn optional<T>(
    text: &str,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    (!text.trim().is_empty()).then(|| parse(text)).transpose()
}

pub fn shape(text: &str) -> Result<Dim, String> {
    typed::dim(text).map_err(|error| error.to_string())
}

pub fn percent(text: &str) -> Result<f64, String> {
    let value = number(text.trim().trim_end_matches('%'))?;
    if value <= 0.0 || value > 100.0 {
        return Err("Enter a percentage above 0 and at most 100.".to_owned());
    }
    Ok(value)
}

/// In microseconds, unless another unit is typed.
pub fn microseconds(text: &str) -> Result<f64, String> {
    let value = with_unit(text, "µs", "ns, µs, ms or s")?;
    if value < 0.0 {
        Err("A time can't be negative.".to_owned())
    } else {
        Ok(value)
    }
}

/// In bytes, unless KiB is typed. CUDA's documents write KB for KiB too.
pub fn bytes(text: &str) -> Result<u32, String> {
    whole(
        &with_unit(text, "bytes", "bytes or KiB")?.to_string(),
        0..=u32::MAX,
    )
}

/// In megabytes, unless another unit is typed.
pub fn data_bytes(text: &str) -> Result<u64, String> {
    let (digits, unit) = typed::split_unit(text);
    let value = number(if digits.is_empty() { text } else { digits })?;
    let bytes = typed::bytes_copied_in(&unit.to_lowercase());
    match bytes.ok_or_else(|| format!("“{unit}” is not a unit here. Use bytes, MB, MiB or GB."))?
    {
        _ if value < 0.0 => Err("An amount of data can't be negative.".to_owned()),
        bytes => Ok((value * bytes).round() as u64),
    }
}

pub fn numbers(text: &str) -> Result<Vec<f64>, String> {
    typed::number_list(text).map_err(|error| error.to_string())
}

fn number(text: &str) -> Result<f64, String> {
    typed::number(text).map_err(|error| error.to_string())
}

fn with_unit(text: &str, wanted: &str, names: &str) -> Result<f64, String> {
    let (digits, unit) = typed::split_unit(text);
    let value = number(if digits.is_empty() { text } else { digits })?;
    let factor = match unit.to_lowercase().as_str() {
        "" => Some(1.0),
        name => typed::conversion(name, wanted),
    };
    factor
        .map(|factor| value * factor)
        .ok_or_else(|| format!("“{unit}” is not a unit here. Use {names}."))
}
