//! Gives each operator its meaning: an overload if one fits, and else the built-in one.

use super::Front;
use super::conversions::Tier;
use super::overloads::Miss;
use super::scopes::Entity;
use crate::error::{Result, fail};
use crate::token::{Position, Token};
use crate::tree::{Expression, Form};
use crate::types::{Kind, Number, Type};

impl Front {
    /// Gives the operands back if no overload fits.
    fn overloaded(
        &mut self,
        operator: &str,
        operands: Vec<Expression>,
        at: Position,
    ) -> Result<std::result::Result<Expression, Vec<Expression>>> {
        let is_own_type =
            |it: &Expression| matches!(self.types.kind(it.ty), Kind::Class(_) | Kind::Enum(_));
        if !operands.iter().any(is_own_type) {
            return Ok(Err(operands));
        }
        let name = self.sources.symbol(&format!("operator{operator}"));
        let mut candidates = self.methods(operands[0].ty, name)?;
        if !matches!(operator, "=" | "[]") {
            let namespace = self.namespace_around(self.here.scope);
            let around = self.outwards(self.here.scope).find(|&it| {
                !self.scopes[it].usings.is_empty() && self.class_of_scope(it).is_none()
            });
            let token = Token {
                symbol: name,
                at,
                ..self.peek()
            };
            for scope in [Some(namespace), around].into_iter().flatten() {
                if let Some(Entity::Functions(free)) =
                    self.elsewhere(0, scope, |front| Ok(front.look_up(token)))?
                {
                    candidates.extend(
                        free.into_iter()
                            .filter(|&it| self.declaration_of(it).class.is_none()),
                    );
                }
            }
            self.add_associated(name, &operands, &mut candidates);
        }
        let has_class = operands.iter().any(|it| self.types.class(it.ty).is_some());
        let choice = match self.choose_operator(&candidates, &operands) {
            // An enumeration is a number first, unless an overload is made for it.
            Ok(choice) if has_class || choice.ranks.iter().all(|it| it.tier < Tier::User) => choice,
            Err(miss @ Miss::Ambiguous(..)) if has_class => {
                return self.explain_miss(miss, name, &candidates, &operands, at);
            }
            _ => return Ok(Err(operands)),
        };
        if self.prefers_built_in(operator, &choice.ranks, &operands) {
            return Ok(Err(operands));
        }
        let mut operands = operands;
        let object = self.functions[choice.function]
            .object
            .map(|_| operands.remove(0));
        let mut call = self.call_function(choice.function, object, operands, at)?;
        if let Form::Call(call) = &mut call.form {
            call.is_in_order = matches!(operator, "<<" | ">>" | "[]" | "&&" | "||" | ",");
        }
        Ok(Ok(call))
    }

    /// Plain bytes are assigned as they are, and `h * 2.0f` keeps its float rather than make a class of it.
    fn prefers_built_in(
        &mut self,
        operator: &str,
        ranks: &[super::conversions::Rank],
        operands: &[Expression],
    ) -> bool {
        if operator == "=" {
            let is_plain = self
                .types
                .class(operands[0].ty)
                .is_some_and(|class| !self.members[class].has_assignment);
            return is_plain && operands[1].ty.is(operands[0].ty);
        }
        let converts_number = operands
            .iter()
            .zip(ranks)
            .any(|(it, rank)| rank.tier == Tier::User && self.types.number(it.ty).is_some());
        let is_compound =
            operator.ends_with('=') && crate::precedence::precedence(operator).is_none();
        converts_number
            && !is_compound
            && operands.iter().all(|it| {
                self.types.number(it.ty).is_some() || !self.conversions_of(it, false).is_empty()
            })
    }

    pub(super) fn binary(
        &mut self,
        operator: &str,
        left: Expression,
        right: Expression,
        at: Position,
    ) -> Result<Expression> {
        let operands = vec![left, right];
        let operands = match if operator == "," {
            Err(operands)
        } else {
            self.overloaded(operator, operands, at)?
        } {
            Ok(call) => return Ok(call),
            Err(operands) => operands,
        };
        let Ok([left, right]) = <[Expression; 2]>::try_from(operands) else {
            return fail(at, "This operator needs two operands.");
        };
        match operator {
            "," => {
                let (left, right) = (self.resolved(left)?, self.resolved(right)?);
                let (ty, category) = (right.ty, right.category);
                Ok(Expression::new(
                    Form::Comma(Box::new(left), Box::new(right)),
                    ty,
                    category,
                    at,
                ))
            }
            "&&" | "||" => {
                let (left, right) = (
                    Box::new(self.condition(left)?),
                    Box::new(self.condition(right)?),
                );
                Ok(Expression::value(
                    if operator == "&&" {
                        Form::And(left, right)
                    } else {
                        Form::Or(left, right)
                    },
                    Type::BOOL,
                    at,
                ))
            }
            "[]" => self.subscript(left, right, at),
            "=" => {
                self.check_changeable(&left)?;
                let ty = left.ty;
                let mut value = if self.types.class(ty).is_some() && right.ty.is(ty) {
                    right
                } else {
                    self.convert(right, ty.unqualified())?
                };
                if let Some(class) = self.types.class(ty) {
                    if self.members[class].has_assignment {
                        return fail(
                            at,
                            format!("A `{}` can't be assigned in this way.", self.show(ty)),
                        );
                    }
                    value = value.materialised();
                }
                Ok(Expression::place(
                    Form::Assign(Box::new(left.materialised()), Box::new(value)),
                    ty,
                    at,
                ))
            }
            _ if crate::precedence::precedence(operator).is_some() => {
                self.arithmetic(operator, left, right, at)
            }
            _ => self.update(&operator[..operator.len() - 1], left, right, false, at),
        }
    }

    fn subscript(
        &mut self,
        left: Expression,
        right: Expression,
        at: Position,
    ) -> Result<Expression> {
        let (shown, left, right) = (
            left.ty,
            self.scalar_operand(left, None)?,
            self.scalar_operand(right, None)?,
        );
        let (pointer, index) = if self.types.pointee(right.ty).is_some() {
            (right, left)
        } else {
            (left, right)
        };
        if self.types.pointee(pointer.ty).is_none() {
            return fail(
                at,
                format!(
                    "This has the type `{}`, and only an array or a pointer can take an index.",
                    self.show(shown)
                ),
            );
        }
        let index = self.integer(index)?;
        let element = self.arithmetic("+", pointer, index, at)?;
        self.prefix("*", element, at)
    }

    fn check_changeable(&self, place: &Expression) -> Result<()> {
        let is_object = self.types.class(place.ty).is_some();
        let reason = match self.types.kind(place.ty) {
            Kind::Array(..) => {
                "An array can't be assigned as a whole. Copy its elements, or use `memcpy`."
            }
            _ if place.ty.is_const => "This is `const`, so it can't be changed.",
            Kind::Function(_) | Kind::Unresolved | Kind::Void => {
                "This is not a variable, so it can't be changed."
            }
            _ if !place.is_place() && !is_object => {
                "This is a value and not a variable, so it can't be changed. To compare, write `==`."
            }
            _ => return Ok(()),
        };
        fail(place.at, reason)
    }

    fn update(
        &mut self,
        operator: &str,
        place: Expression,
        operand: Expression,
        gives_old: bool,
        at: Position,
    ) -> Result<Expression> {
        // `--v.end()` is valid with g++, whose iterators are objects.
        let is_iterator =
            matches!(place.form, Form::Call(_)) && self.types.pointee(place.ty).is_some();
        let place = if is_iterator {
            place.materialised()
        } else {
            place
        };
        self.check_changeable(&place)?;
        let ty = place.ty;
        if self.types.scalar(ty).is_none() {
            return fail(
                at,
                format!(
                    "The operator `{operator}=` doesn't work on `{}` and `{}`.",
                    self.show(ty),
                    self.show_value(&operand)
                ),
            );
        }
        let value = self.arithmetic(operator, Expression::value(Form::Old, ty, at), operand, at)?;
        let value = self.convert(value, ty.unqualified())?;
        let form = Form::Update {
            place: Box::new(place),
            value: Box::new(value),
            gives_old,
        };
        Ok(if gives_old {
            Expression::value(form, ty, at)
        } else {
            Expression::place(form, ty, at)
        })
    }

    pub(super) fn suffix(
        &mut self,
        operator: &str,
        operand: Expression,
        at: Position,
    ) -> Result<Expression> {
        match self.overloaded(
            operator,
            vec![operand, Expression::constant(0, Type::INT, at)],
            at,
        )? {
            Ok(call) => Ok(call),
            Err(mut operands) => self.update(
                &operator[1..],
                operands.swap_remove(0),
                Expression::constant(1, Type::INT, at),
                true,
                at,
            ),
        }
    }

    pub(super) fn prefix(
        &mut self,
        operator: &str,
        operand: Expression,
        at: Position,
    ) -> Result<Expression> {
        let operand = match self.overloaded(operator, vec![operand], at)? {
            Ok(call) => return Ok(call),
            Err(mut operands) => operands.swap_remove(0),
        };
        match operator {
            "++" | "--" => {
                return self.update(
                    &operator[1..],
                    operand,
                    Expression::constant(1, Type::INT, at),
                    false,
                    at,
                );
            }
            "&" if matches!(operand.form, Form::Overloads(_)) => {
                let only = self.attempt(|front| front.resolved(operand.clone()));
                return Ok(only.map_or(operand, |function| self.address_of(function)));
            }
            "&" if operand.is_place() => return Ok(self.address_of(operand)),
            "&" => {
                return fail(
                    at,
                    "This is a value and not a variable, so it has no address.",
                );
            }
            "!" => {
                return Ok(Expression::value(
                    Form::Not(Box::new(self.condition(operand)?)),
                    Type::BOOL,
                    at,
                ));
            }
            _ => {}
        }
        let value = self.scalar_operand(operand, None)?;
        let ty = self.promoted(value.ty);
        match (operator, self.types.kind(ty)) {
            ("*", Kind::Pointer(pointee)) if !pointee.is(Type::VOID) => Ok(Expression::place(
                Form::Dereference(Box::new(value)),
                pointee,
                at,
            )),
            ("+", Kind::Number(_) | Kind::Pointer(_)) => Ok(self.convert_scalar(value, ty)),
            ("-", Kind::Number(_)) => {
                let value = self.convert_scalar(value, ty);
                Ok(self.negated(value))
            }
            ("~", Kind::Number(number)) if number < Number::Float => self.arithmetic(
                "^",
                value,
                Expression::constant(number.scalar().extend(u64::MAX), ty, at),
                at,
            ),
            _ => fail(
                at,
                format!(
                    "The operator `{operator}` doesn't work on `{}`.",
                    self.show(value.ty)
                ),
            ),
        }
    }
}
