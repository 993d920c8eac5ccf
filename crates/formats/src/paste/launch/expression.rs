//! The arithmetic that people write in a launch, with C's integer division.

use std::collections::BTreeMap;

use blockwave_sim::scenario::Dim;

pub(super) type Scope<'a> = BTreeMap<&'a str, Value>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Value {
    Whole(i64),
    Real(f64),
    Shape(Dim),
}

/// Loosest first. A shift is two tokens.
const PRECEDENCE: [&[&str]; 3] = [&["<", ">"], &["+", "-"], &["*", "/", "%"]];
const AXES: [&str; 3] = ["x", "y", "z"];

/// `None` if any part is unknown or not understood.
pub(super) fn evaluate(tokens: &[&str], scope: &Scope) -> Option<Value> {
    let mut parser = Parser { tokens, scope };
    let value = parser.binary(0)?;
    parser.tokens.is_empty().then_some(value)
}

struct Parser<'a> {
    tokens: &'a [&'a str],
    scope: &'a Scope<'a>,
}

impl<'a> Parser<'a> {
    fn binary(&mut self, level: usize) -> Option<Value> {
        let Some(operators) = PRECEDENCE.get(level) else {
            return self.operand();
        };
        let mut left = self.binary(level + 1)?;
        while let [operator, rest @ ..] = self.tokens
            && operators.contains(operator)
        {
            self.tokens = match level {
                0 => rest.strip_prefix(&[*operator])?,
                _ => rest,
            };
            left = left.combined(operator, self.binary(level + 1)?)?;
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Value> {
        let (value, rest) = match *self.tokens {
            ["(", kind, ")", ref rest @ ..] if byte_size(kind).is_some() => {
                self.tokens = rest;
                return self.operand()?.cast(kind);
            }
            ["std", ":", ":", ref rest @ ..] => {
                self.tokens = rest;
                return self.operand();
            }
            ["sizeof", "(", kind, ")", ref rest @ ..]
            | ["sizeof", "(", "unsigned", kind, ")", ref rest @ ..] => {
                (Value::Whole(byte_size(kind)?), rest)
            }
            ["(" | "{", ref rest @ ..] => return self.call("", rest),
            ["static_cast", "<", name, ">", "(", ref rest @ ..]
            | [name, "(" | "{", ref rest @ ..] => return self.call(name, rest),
            [name, ".", axis, ref rest @ ..] => {
                let Dim { x, y, z } = self.scope.get(name)?.as_dim()?;
                let size = [x, y, z][AXES.iter().position(|known| *known == axis)?];
                (Value::Whole(size.try_into().ok()?), rest)
            }
            [word, ref rest @ ..] => (
                self.scope.get(word).copied().or_else(|| literal(word))?,
                rest,
            ),
            [] => return None,
        };
        self.tokens = rest;
        Some(value)
    }

    /// A function, a cast, or with no name a bracket or a shape's initialiser.
    fn call(&mut self, name: &str, rest: &'a [&'a str]) -> Option<Value> {
        self.tokens = rest;
        let mut arguments = Vec::new();
        loop {
            arguments.push(self.binary(0)?);
            let (separator, rest) = self.tokens.split_first()?;
            self.tokens = rest;
            match *separator {
                "," => {}
                ")" | "}" => break,
                _ => return None,
            }
        }
        match (name, &arguments[..]) {
            ("", &[only]) => Some(only),
            ("" | "dim3", axes) => {
                let axes: Option<Vec<u64>> = axes.iter().map(|axis| axis.as_size()).collect();
                Dim::from_axes(&axes?).map(Value::Shape)
            }
            ("ceil" | "ceilf", &[value]) => Some(Value::Real(value.as_real()?.ceil())),
            ("min", &[a, b]) => Some(if a.as_real()? <= b.as_real()? { a } else { b }),
            ("max", &[a, b]) => Some(if a.as_real()? >= b.as_real()? { a } else { b }),
            (kind, &[value]) => value.cast(kind),
            _ => None,
        }
    }
}

impl Value {
    pub fn as_dim(self) -> Option<Dim> {
        match self {
            Self::Shape(shape) => Some(shape),
            _ => self.as_size().map(Dim::from),
        }
    }

    pub fn with_axis(self, axis: &str, size: Self) -> Option<Self> {
        let Dim { x, y, z } = self.as_dim()?;
        let mut axes = [x, y, z];
        axes[AXES.iter().position(|known| *known == axis)?] = size.as_size()?;
        Dim::from_axes(&axes).map(Self::Shape)
    }

    /// As an integer variable would hold it.
    pub fn truncated(self) -> Self {
        match self {
            Self::Real(real) => Self::Whole(real as i64),
            _ => self,
        }
    }

    fn as_size(self) -> Option<u64> {
        match self.truncated() {
            Self::Whole(whole) => whole.try_into().ok(),
            _ => None,
        }
    }

    fn as_real(self) -> Option<f64> {
        match self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Real(real) => Some(real),
            Self::Shape(_) => None,
        }
    }

    fn cast(self, kind: &str) -> Option<Self> {
        match kind {
            "float" | "double" => self.as_real().map(Self::Real),
            _ => byte_size(kind).map(|_| self.truncated()),
        }
    }

    fn combined(self, operator: &str, other: Self) -> Option<Self> {
        if let (Self::Whole(a), Self::Whole(b)) = (self, other) {
            let power = || 2i64.checked_pow(b.try_into().ok()?);
            let result = match operator {
                "+" => a.checked_add(b),
                "-" => a.checked_sub(b),
                "*" => a.checked_mul(b),
                "/" => a.checked_div(b),
                "%" => a.checked_rem(b),
                "<" => a.checked_mul(power()?),
                _ => a.checked_div(power()?),
            };
            return result.map(Self::Whole);
        }
        let (a, b) = (self.as_real()?, other.as_real()?);
        let result = match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            _ => return None,
        };
        result.is_finite().then_some(Self::Real(result))
    }
}

fn literal(word: &str) -> Option<Value> {
    let word = word.to_ascii_lowercase().replace('\'', "");
    let whole = |digits: &str, radix| {
        let value = i64::from_str_radix(digits.trim_end_matches(['u', 'l']), radix);
        value.ok().map(Value::Whole)
    };
    match word.as_bytes() {
        [b'0', b'x', ..] => whole(&word[2..], 16),
        [b'0'..=b'9', ..] if word.contains(['.', 'e']) => {
            let real: f64 = word.trim_end_matches('f').parse().ok()?;
            real.is_finite().then_some(Value::Real(real))
        }
        // In C a leading zero means octal; in a pasted `1,024` it means something else again.
        [b'0', b'0'..=b'9', ..] => None,
        _ => whole(&word, 10),
    }
}

fn byte_size(kind: &str) -> Option<i64> {
    Some(match kind {
        "char" | "bool" | "int8_t" | "uint8_t" => 1,
        "short" | "half" | "__half" | "int16_t" | "uint16_t" => 2,
        "int" | "unsigned" | "uint" | "float" | "int32_t" | "uint32_t" => 4,
        "double" | "size_t" | "float2" | "int2" | "int64_t" | "uint64_t" => 8,
        "float4" | "int4" | "double2" => 16,
        _ => return None,
    })
}
