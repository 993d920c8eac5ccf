//! Reads and works out an expression such as `ceil(blocks / wave) * block_time`.

use blockwave_sim::PS_PER_US;

use super::value::{Unit, Value};

/// Also bounds how deep brackets go, and so the stack.
const LONGEST_BYTES: usize = 400;

/// From the loosest to the tightest. Within a level, no operator starts with an earlier one.
const LEVELS: [&[&str]; 5] = [
    &["or "],
    &["and "],
    &["<=", ">=", "!=", "=", "<", ">", "~"],
    &["+", "-"],
    &["*", "/"],
];

const US: f64 = PS_PER_US as f64;
const SUFFIXES: [(&str, f64, Unit); 5] = [
    ("us", US, Unit::Picoseconds),
    ("µs", US, Unit::Picoseconds),
    ("ms", 1000.0 * US, Unit::Picoseconds),
    ("%", 0.01, Unit::Share),
    ("KiB", 1024.0, Unit::Bytes),
];

type LookUp<'a> = &'a dyn Fn(&str) -> Result<Value, String>;

pub(super) fn evaluate(text: &str, look_up: LookUp) -> Result<Value, String> {
    if text.len() > LONGEST_BYTES {
        return Err(format!(
            "This expression is too long: the limit is {LONGEST_BYTES} characters."
        ));
    }
    let mut reader = Reader {
        rest: text,
        look_up,
    };
    let value = reader.level(0).and_then(|value| match reader.rest.trim() {
        "" => Ok(value),
        rest => Err(format!("Expected an operator before \"{rest}\".")),
    });
    value.map_err(|cause| format!("In {{{text}}}: {cause}"))
}

struct Reader<'a> {
    rest: &'a str,
    look_up: LookUp<'a>,
}

impl<'a> Reader<'a> {
    fn level(&mut self, level: usize) -> Result<Value, String> {
        let Some(operators) = LEVELS.get(level) else {
            return self.operand();
        };
        let mut value = self.level(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.takes(operator)) {
            value = value.combine(operator.trim_end(), self.level(level + 1)?)?;
        }
        Ok(value)
    }

    fn operand(&mut self) -> Result<Value, String> {
        if self.takes("(") {
            return self.bracketed();
        }
        if self.takes("'") {
            let words = self.run_of(|character| character != '\'');
            return self.expect("'").map(|()| Value::Text(words.to_owned()));
        }
        if let Ok(number) = self
            .run_of(|c| c.is_ascii_digit() || c == '.')
            .parse::<f64>()
        {
            return Ok(match SUFFIXES.iter().find(|suffix| self.takes(suffix.0)) {
                Some(&(_, scale, unit)) => Value::Number(scale * number, unit),
                None => Value::Number(number, Unit::Plain),
            });
        }
        match self.run_of(|c| c.is_alphanumeric() || c == '_' || c == '.') {
            "" => Err("Expected a figure or a number.".to_owned()),
            function if self.takes("(") => self.bracketed()?.call(function),
            path => (self.look_up)(path),
        }
    }

    fn bracketed(&mut self) -> Result<Value, String> {
        let value = self.level(0)?;
        self.expect(")").map(|()| value)
    }

    fn expect(&mut self, sign: &str) -> Result<(), String> {
        let found = self.takes(sign).then_some(());
        found.ok_or_else(|| format!("Expected {sign}."))
    }

    fn takes(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        let after = self.rest.strip_prefix(sign);
        after.inspect(|after| self.rest = after).is_some()
    }

    fn run_of(&mut self, belongs: fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|character| !belongs(character));
        let run;
        (run, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        run
    }
}
