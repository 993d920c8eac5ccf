//! How tightly each binary operator binds, for `#if` and for the parser.

pub(crate) const LOGICAL_OR: u8 = 1;

pub(crate) fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => LOGICAL_OR,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}
