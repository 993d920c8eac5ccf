//! The one use of `asm` that courses make: reading a special register of the GPU.

use blockwave_program::Special;

use super::Front;
use super::cursor::PARENTHESES;
use crate::error::{Result, unsupported};
use crate::tree::{Expression, Form, Statement};
use crate::types::Type;

impl Front {
    pub(super) fn assembly(&mut self) -> Result<Statement> {
        let at = self.advance().at;
        self.eat("volatile");
        let statement = self.bracketed(PARENTHESES, |front| {
            let text = String::from_utf8_lossy(&front.text()?).into_owned();
            let words: Vec<&str> = text.split([' ', '\t', '\n', ',', ';', '{', '}']).filter(|it| !it.is_empty()).collect();
            let special = match words[..] {
                [] => None,
                [instruction, "%0", register] if instruction.starts_with("mov.") && let Some(found) = special(register.trim_start_matches('%')) => Some(found),
                _ => return unsupported(at, "`asm`, other than a `mov` from `%smid`, `%nsmid`, `%laneid`, `%warpid`, `%clock`, `%clock64` or `%globaltimer`"),
            };
            let mut statements = Vec::new();
            if let Some(special) = special {
                front.expect(":")?;
                front.text()?;
                let place = front.bracketed(PARENTHESES, Self::expression)?;
                let value = Expression::value(Form::Special(special), Type::SIZE, at);
                statements.push(Statement::Expression(front.binary("=", place, value, at)?));
            }
            while !front.sees(")") {
                front.skip()?;
            }
            Ok(Statement::Block(statements))
        })?;
        self.expect(";").map(|()| statement)
    }
}

fn special(register: &str) -> Option<Special> {
    Some(match register {
        "smid" => Special::Sm,
        "nsmid" => Special::SmCount,
        "laneid" => Special::Lane,
        "warpid" => Special::Warp,
        "clock" | "clock64" => Special::Clock,
        "globaltimer" => Special::GlobalTimer,
        _ => return None,
    })
}
