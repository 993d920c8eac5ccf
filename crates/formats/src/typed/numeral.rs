//! Digits, and the marks that group them or start a fraction in one country or another.

/// Who wrote a number, which settles what `1.024` means and how strictly grouping is checked.
#[derive(Clone, Copy)]
pub(super) enum Author {
    Person,
    /// NVIDIA's tools print at most two decimals, in the user's locale, and never a sign.
    Tool,
}

const GROUP_MARKS: [char; 4] = [',', '.', ' ', '\''];

/// The number as Rust parses it: ASCII, no grouping, and a point for the fraction.
pub(super) fn plain(text: &str, author: Author) -> Option<String> {
    let text: String = match author {
        Author::Person => text.trim().chars().filter_map(ascii_form).collect(),
        Author::Tool => text.trim().to_owned(),
    };
    let (mantissa, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let digits = mantissa.trim_start_matches(['+', '-']);
    let sign = &mantissa[..mantissa.len() - digits.len()];
    let (whole, fraction) = digits.split_at(point(digits, author).unwrap_or(digits.len()));
    let is_sound = match author {
        Author::Person => {
            let groups = |mark| is_grouped(whole, mark) && !fraction.starts_with(mark);
            whole.bytes().all(|byte| byte.is_ascii_digit()) || GROUP_MARKS.into_iter().any(groups)
        }
        Author::Tool => {
            text.starts_with(|c: char| c.is_ascii_digit())
                && (text.chars()).all(|c| c.is_ascii_digit() || GROUP_MARKS.contains(&c))
        }
    };
    is_sound.then(|| {
        let whole = whole.replace(GROUP_MARKS, "");
        format!("{sign}{whole}{}{exponent}", fraction.replace(',', "."))
    })
}

/// Where the fraction starts: at the last point or comma, unless that groups thousands.
fn point(digits: &str, author: Author) -> Option<usize> {
    let last = digits.rfind(['.', ','])?;
    let groups = match author {
        Author::Person => {
            is_grouped(digits, ',') || (is_grouped(digits, '.') && digits.matches('.').count() > 1)
        }
        Author::Tool => digits[last + 1..].len() == 3 && &digits[..last] != "0",
    };
    (!groups).then_some(last)
}

fn ascii_form(c: char) -> Option<char> {
    const FULL_WIDTH_SHIFT: u32 = '０' as u32 - '0' as u32;
    match c {
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}' => None,
        '−' | '–' => Some('-'),
        '\'' | '’' | '_' => Some(' '),
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_SHIFT),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    }
}

/// Whether `mark` groups the digits in threes, or in twos and a three as in India.
pub(super) fn is_grouped(text: &str, mark: char) -> bool {
    let groups: Vec<&str> = text.split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else {
        return false;
    };
    let all_have = |length| middle.iter().all(|group| group.len() == length);
    text.chars().all(|c| c == mark || c.is_ascii_digit())
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && (all_have(3) || (all_have(2) && mark == ',' && first.len() < 3))
        && last.len() == 3
}
