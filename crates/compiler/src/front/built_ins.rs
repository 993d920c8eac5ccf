//! The names that need no declaration, such as `threadIdx`.

use super::Front;
use super::cursor::PARENTHESES;
use super::scopes::Entity;
use crate::error::{Result, fail};
use crate::token::{Position, Token};
use crate::tree::{Expression, Form};
use crate::types::{Kind, Type};
use blockwave_program::Special;

pub(super) const BUILT_IN_VARIABLES: [&str; 5] =
    ["threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"];
const WARP_SIZE: u64 = 32;

impl Front {
    pub(super) fn built_in(&mut self, token: Token) -> Result<Option<Expression>> {
        let (at, word) = (token.at, self.spelling(token.symbol).to_owned());
        let (special, class): (fn(u8) -> Special, _) = match word.as_str() {
            "threadIdx" => (Special::ThreadIndex, "uint3"),
            "blockIdx" => (Special::BlockIndex, "uint3"),
            "blockDim" => (Special::BlockSize, "dim3"),
            "gridDim" => (Special::GridSize, "dim3"),
            "warpSize" => return Ok(Some(Expression::constant(WARP_SIZE, Type::INT, at))),
            "__func__" => {
                let name = self
                    .body
                    .function
                    .map_or("", |id| self.spelling(self.functions[id].name))
                    .to_owned();
                return Ok(Some(self.text_literal(name.into_bytes(), at)));
            }
            "__PRETTY_FUNCTION__" => {
                let name = self
                    .body
                    .function
                    .map(|id| self.function_signature(id))
                    .unwrap_or_default();
                return Ok(Some(self.text_literal(name.into_bytes(), at)));
            }
            _ => return self.type_trait(&word, at),
        };
        let function = self.body.function.map(|id| &self.functions[id]);
        if function.is_none_or(|it| {
            !it.runs_on_device()
                && !it.at.is_library
                && !it.class.is_some_and(|class| self.members[class].is_closure)
        }) {
            return fail(
                at,
                format!(
                    "`{word}` has a value only in a kernel or a `__device__` function. Is `__global__` missing?"
                ),
            );
        }
        let axis = |axis: u8| {
            (
                4 * u64::from(axis),
                Expression::value(Form::Special(special(axis)), Type::UNSIGNED, at),
            )
        };
        let ty = self.library_type(class, at)?;
        Ok(Some(Expression::value(
            Form::Aggregate {
                is_zeroed: false,
                parts: (0..3).map(axis).collect(),
            },
            ty,
            at,
        )))
    }

    fn type_trait(&mut self, word: &str, at: Position) -> Result<Option<Expression>> {
        if !matches!(
            word,
            "__is_class"
                | "__is_enum"
                | "__is_trivially_copyable"
                | "__is_base_of"
                | "__is_convertible"
        ) {
            return Ok(None);
        }
        let types = self.bracketed(PARENTHESES, |front| front.list(")", Self::type_name))?;
        for class in types
            .iter()
            .filter_map(|&ty| self.types.class(self.types.element(ty)))
            .collect::<Vec<_>>()
        {
            self.instantiate_class(class)?;
        }
        let holds = match (word, &types[..]) {
            ("__is_class", &[ty]) => self.types.class(ty).is_some(),
            ("__is_enum", &[ty]) => matches!(self.types.kind(ty), Kind::Enum(_)),
            ("__is_base_of", &[base, derived]) => {
                self.types.distance_to_base(derived, base).is_some()
            }
            ("__is_convertible", &[from, to]) => {
                let value = self.result_expression(Form::Unset, from, at);
                from == to || self.rank(&value, to, true).is_some()
            }
            ("__is_trivially_copyable", &[ty]) => self
                .types
                .class(self.types.element(ty))
                .is_none_or(|class| {
                    !self.members[class].has_copy_constructor
                        && !self.members[class].has_assignment
                        && self.types.destructor(ty).is_none()
                }),
            _ => return fail(at, format!("`{word}` is given the wrong number of types.")),
        };
        Ok(Some(Expression::constant(holds.into(), Type::BOOL, at)))
    }

    fn library_type(&mut self, name: &str, at: Position) -> Result<Type> {
        let symbol = self.sources.symbol(name);
        match self.look_up_in(super::LIBRARY_SCOPE, symbol) {
            Some(Entity::Type(ty)) => Ok(ty),
            _ => fail(at, format!("The library doesn't define `{name}`.")),
        }
    }
}
