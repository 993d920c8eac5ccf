//! Reads enumerations.

use super::Front;
use super::cursor::BRACES;
use super::scopes::{Entity, ScopeKind};
use crate::error::{Result, fail};
use crate::token::{Symbol, Token};
use crate::tree::Marks;
use crate::types::{Enum, Kind, Number, Type};

impl Front {
    pub(super) fn enum_specifier(&mut self) -> Result<Type> {
        let keyword = self.advance();
        let is_scoped = self.eat("class") || self.eat("struct");
        while self.mark(&mut Marks::default())? {}
        if !self.sees("{") && !self.sees(":") && !matches!(self.ahead(1).fixed(), "{" | ":" | ";") {
            return self.simple_type();
        }
        let name = if self.peek().is_name() {
            self.advance()
        } else {
            Token {
                symbol: Symbol::NONE,
                ..keyword
            }
        };
        let stated = if self.eat(":") {
            Some(self.type_specifiers()?)
        } else {
            None
        };
        let Some(number) = self
            .types
            .number(stated.unwrap_or(Type::INT))
            .filter(|it| *it < Number::Float)
        else {
            return fail(name.at, "An enumeration must rest on an integer type.");
        };
        let (ty, id) = self.declare_enum(
            name,
            Enum {
                name: name.symbol,
                number,
                is_scoped,
            },
        )?;
        if !self.sees("{") {
            return Ok(ty);
        }
        // Before the `}`, the names are plain integers, so that they can be added and combined.
        let scope = self.enum_scopes[id];
        let outer = std::mem::replace(&mut self.here.scope, scope);
        let mut next = 0u64;
        let values = self.bracketed(BRACES, |front| {
            front.list("}", |front| {
                let name = front.expect_name()?;
                let value = if front.eat("=") {
                    front.constant_integer()?
                } else {
                    next
                };
                next = value.wrapping_add(1);
                let fits = i32::try_from(value as i64).is_ok();
                front.declare(
                    name,
                    Entity::Constant(value, if fits { Type::INT } else { Type::LONG }),
                )?;
                Ok((name, value))
            })
        })?;
        self.here.scope = outer;
        let all = |fits: fn(i64) -> bool| values.iter().all(|it| fits(it.1 as i64));
        if stated.is_none() && !all(|it| i32::try_from(it).is_ok()) {
            self.types.enums[id].number = if all(|it| u32::try_from(it).is_ok()) {
                Number::UnsignedInt
            } else {
                Number::Long
            };
        }
        for (name, value) in values {
            let constant = Entity::Constant(self.types.enums[id].number.scalar().extend(value), ty);
            self.bind(scope, name.symbol, constant.clone());
            if !is_scoped {
                self.declare(name, constant)?;
            }
        }
        Ok(ty)
    }

    fn declare_enum(&mut self, name: Token, new: Enum) -> Result<(Type, usize)> {
        let home = self.home();
        let earlier = self.scopes[home]
            .tags
            .get(&name.symbol)
            .filter(|_| name.symbol != Symbol::NONE);
        if let Some((ty, Kind::Enum(id))) = earlier.map(|&ty| (ty, self.types.kind(ty))) {
            return Ok((ty, id));
        }
        let id = self.types.enums.len();
        self.types.enums.push(new);
        let scope = self.new_scope(Some(self.here.scope), ScopeKind::Block);
        self.enum_scopes.push(scope);
        let ty = self.types.of(Kind::Enum(id));
        self.declare(name, Entity::Type(ty))?;
        self.scopes[home].tags.insert(name.symbol, ty);
        Ok((ty, id))
    }
}
