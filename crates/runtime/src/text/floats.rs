//! printf's four forms of a finite number without its sign.

/// No double has a digit other than 0 past this many.
const EXACT_DIGITS: usize = 1_100;

/// `conversion` is in lower case. `keeps_point` is the `#` flag.
pub fn written(value: f64, conversion: u8, precision: Option<usize>, keeps_point: bool) -> String {
    let places = precision.unwrap_or(6);
    let (mut digits, exponent) = match conversion {
        b'f' => (fixed(value, places), String::new()),
        b'e' => with_power_of_ten(scientific(value, places)),
        b'a' => hexadecimal(value, precision),
        _ => general(value, places.max(1), keeps_point),
    };
    if keeps_point && !digits.contains('.') {
        digits.push('.');
    }
    digits + &exponent
}

fn fixed(value: f64, places: usize) -> String {
    let exact = places.min(EXACT_DIGITS);
    format!("{value:.exact$}") + &"0".repeat(places - exact)
}

fn scientific(value: f64, places: usize) -> (String, i32) {
    let exact = places.min(EXACT_DIGITS);
    let text = format!("{value:.exact$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let digits = digits.to_owned() + &"0".repeat(places - exact);
    (digits, exponent.parse().unwrap_or(0))
}

fn with_power_of_ten((digits, exponent): (String, i32)) -> (String, String) {
    (digits, format!("e{exponent:+03}"))
}

fn general(value: f64, significant: usize, keeps_zeros: bool) -> (String, String) {
    let (digits, exponent) = scientific(value, significant - 1);
    let places = usize::try_from(significant as i64 - 1 - i64::from(exponent));
    let (mut digits, exponent) = match places {
        Ok(places) if exponent >= -4 => (fixed(value, places), String::new()),
        _ => with_power_of_ten((digits, exponent)),
    };
    if !keeps_zeros {
        trim_zeros(&mut digits);
    }
    (digits, exponent)
}

fn trim_zeros(digits: &mut String) {
    if digits.contains('.') {
        digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
    }
}

fn hexadecimal(value: f64, precision: Option<usize>) -> (String, String) {
    const ALL_PLACES: usize = 13;
    let (biased, fraction) = (value.to_bits() >> 52, value.to_bits() & ((1 << 52) - 1));
    let (whole, exponent) = match (biased, fraction) {
        (0, 0) => (0, 0),
        (0, _) => (fraction, -1022),
        _ => (fraction | 1 << 52, biased as i32 - 1023),
    };
    let places = precision.unwrap_or(ALL_PLACES).min(ALL_PLACES);
    let unit = 1u64 << (4 * (ALL_PLACES - places));
    let rounded = (whole as f64 / unit as f64).round_ties_even() as u64;
    let mut digits = format!("{rounded:0width$x}", width = places + 1);
    if places > 0 {
        digits.insert(1, '.');
    }
    match precision {
        Some(asked) => digits += &"0".repeat(asked - places),
        None => trim_zeros(&mut digits),
    }
    (digits, format!("p{exponent:+}"))
}
