//! Sentences and numbers for people, shared by the page and the command-line tool.

use std::fmt;

use crate::{BlockId, PS_PER_US, Ps};

/// A sentence with emphasis and links. It is never parsed, so users' names stay text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence(pub Vec<Span>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    Text(String),
    Strong(String),
    Code(String),
    /// Names a block, which a view may offer to select.
    Block(BlockId, String),
}

impl Sentence {
    pub fn new(text: impl Into<String>) -> Self {
        Self::default().text(text)
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        self.with(Span::Text(text.into()))
    }

    pub fn strong(self, text: impl Into<String>) -> Self {
        self.with(Span::Strong(text.into()))
    }

    pub fn code(self, text: impl Into<String>) -> Self {
        self.with(Span::Code(text.into()))
    }

    pub fn block(self, id: BlockId, text: impl Into<String>) -> Self {
        self.with(Span::Block(id, text.into()))
    }

    fn with(mut self, span: Span) -> Self {
        self.0.push(span);
        self
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|span| {
            let (Span::Text(text) | Span::Strong(text) | Span::Code(text) | Span::Block(_, text)) =
                span;
            f.write_str(text)
        })
    }
}

/// `18432` as `18,432`.
pub fn count(value: impl Into<u64>) -> String {
    let digits = value.into().to_string();
    let mut grouped = String::new();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 block`, `2 blocks`.
pub fn plural(value: impl Into<u64>, noun: &str) -> String {
    let value = value.into();
    let ending = match value {
        1 => "",
        _ if noun.ends_with('s') || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", count(value))
}

/// A number with at most `places` decimals and no trailing zeros. Halves round up.
pub fn decimal(value: f64, places: usize) -> String {
    let fixed = format!("{:.places$}", half_up(value.abs(), places));
    let (whole, fraction) = fixed.split_once('.').unwrap_or((&fixed, ""));
    let whole = whole
        .parse::<u64>()
        .map_or_else(|_| whole.to_owned(), count);
    let fraction = fraction.trim_end_matches('0');
    let point = if fraction.is_empty() { "" } else { "." };
    let is_zero = whole == "0" && fraction.is_empty();
    let sign = if value < 0.0 && !is_zero { "-" } else { "" };
    format!("{sign}{whole}{point}{fraction}")
}

/// Formatting alone rounds 1.125 to the even digit, and 1.005 down, as its float is just below it.
fn half_up(value: f64, places: usize) -> f64 {
    /// Past this many digits, a float's own error is no longer small beside the last of them.
    const MOST_SCALED: f64 = 1e13;
    const FLOAT_ERROR: f64 = 4.0 * f64::EPSILON;
    let scale = (0..places).fold(1.0, |scale, _| scale * 10.0);
    match value * scale {
        scaled @ ..MOST_SCALED => (scaled * (1.0 + FLOAT_ERROR)).round() / scale,
        _ => value,
    }
}

/// `0.75` as `75%`. Only all and nothing are shown as 100% and 0%.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        value if value > 99.9 && value < 99.999_999 => "99.9%".to_owned(),
        value if value > 0.0 && value < 0.1 => "<0.1%".to_owned(),
        value => format!("{}%", decimal(value, 1)),
    }
}

/// A time to three digits or more, in the unit that reads best: `300 µs`, `17.3 ms`.
pub fn duration(time_ps: Ps) -> String {
    let (unit_ps, unit) = match time_ps {
        1..100_000 => (PS_PER_US / 1000, "ns"),
        0..10_000_000_000 => (PS_PER_US, "µs"),
        10_000_000_000..1_000_000_000_000 => (PS_PER_US * 1000, "ms"),
        _ => (PS_PER_US * 1_000_000, "s"),
    };
    let value = time_ps as f64 / unit_ps as f64;
    let places = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{} {unit}", decimal(value, places))
}

/// `48 KiB` where that is exact, else `12,000 bytes`.
pub fn bytes(value: impl Into<u64>) -> String {
    match value.into() {
        value if value > 0 && value.is_multiple_of(1024) => format!("{} KiB", count(value / 1024)),
        value => plural(value, "byte"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(count(18_432u32), "18,432");
        assert_eq!(plural(2u32, "process"), "2 processes");
        assert_eq!(decimal(1234.5, 2), "1,234.5");
        assert_eq!(decimal(-0.001, 1), "0");
        assert_eq!(percent(0.9999), "99.9%");
        assert_eq!(bytes(49_152u32), "48 KiB");
    }

    #[test]
    fn halves_round_up() {
        for thousandths in (5..100_000u32).step_by(10) {
            let [value, above] = [thousandths, thousandths + 5].map(|it| f64::from(it) / 1000.0);
            assert_eq!(decimal(value, 2), above.to_string());
        }
        assert_eq!([decimal(2.5, 0), decimal(1.124_999, 2)], ["3", "1.12"]);
        assert_eq!([percent(0.0625), percent(0.0145)], ["6.3%", "1.5%"]);
        assert_eq!(duration(200_500_000), "201 µs");
        assert_eq!(decimal(3000.0, 12), "3,000");
    }

    #[test]
    fn durations_pick_their_unit() {
        assert_eq!(duration(0), "0 µs");
        assert_eq!(duration(600), "0.6 ns");
        assert_eq!(duration(200_250_000), "200 µs");
        assert_eq!(duration(17_290 * PS_PER_US), "17.3 ms");
    }
}
