//! Reaches the members of an object, through `.`, `->` or `this`.

use super::Front;
use super::lambdas::CAPTURED_THIS;
use super::names::Qualifier;
use super::scopes::Entity;
use crate::error::{Result, fail};
use crate::token::{Position, Token};
use crate::tree::{Expression, Form, OverloadSet};
use crate::types::{ClassId, Type};

impl Front {
    /// From the `.` or the `->`.
    pub(super) fn member_access(&mut self, operand: Expression) -> Result<Expression> {
        let operator = self.advance();
        let object = if operator.is("->") {
            self.through_arrow(operand, operator.at)?
        } else {
            self.resolved(operand)?
        };
        if self.eat("~") {
            self.name()?;
            self.arguments()?;
            self.size_of(object.ty, operator.at)?;
            return Ok(Expression::value(
                Form::Destroy(Box::new(object.materialised())),
                Type::VOID,
                operator.at,
            ));
        }
        let Some(class) = self.types.class(object.ty) else {
            let shown = self.show(object.ty);
            return fail(
                operator.at,
                match self
                    .types
                    .pointee(object.ty)
                    .and_then(|it| self.types.class(it))
                {
                    Some(_) => format!(
                        "This is a pointer (`{shown}`), so its members are reached with `->`, not with `.`."
                    ),
                    None => format!("The type `{shown}` has no members."),
                },
            );
        };
        self.size_of(object.ty, operator.at)?;
        self.eat("template");
        let (token, entity) = if self.ahead(1).is("::") {
            self.name().map(|name| (name.token, name.entity))?
        } else {
            let token = self.unqualified_name(false)?.0;
            (
                token,
                self.look_up_in(self.members[class].scope, token.symbol),
            )
        };
        match entity {
            Some(Entity::Field {
                ty,
                offset,
                is_mutable,
                ..
            }) => Ok(Expression {
                at: token.at,
                ..self.field_of(object, offset, ty, is_mutable)
            }),
            Some(Entity::Functions(candidates)) => {
                self.overload_set(token, candidates, Some(object), false)
            }
            Some(entity) => self.entity_value(entity, token, Qualifier::None),
            None => self.no_member(object.ty, token),
        }
    }

    fn no_member<T>(&self, ty: Type, name: Token) -> Result<T> {
        fail(
            name.at,
            format!(
                "`{}` has no member named `{}`.",
                self.show(ty.unqualified()),
                self.spelling(name.symbol)
            ),
        )
    }

    fn through_arrow(&mut self, operand: Expression, at: Position) -> Result<Expression> {
        if self.types.class(operand.ty).is_none() {
            return self.prefix("*", operand, at);
        }
        match self.method_call(&operand, "operator->", Vec::new(), at)? {
            Some(next) => self.nested(|front| front.through_arrow(next, at)),
            None => fail(
                at,
                format!(
                    "This is a `{}` and no pointer, so its members are reached with `.`, not with `->`.",
                    self.show(operand.ty)
                ),
            ),
        }
    }

    /// A member that is a reference is followed.
    pub(super) fn field_of(
        &mut self,
        object: Expression,
        offset: u64,
        ty: Type,
        is_mutable: bool,
    ) -> Expression {
        let at = object.at;
        if let Form::Aggregate { parts, .. } = &object.form
            && let Some((_, part)) = parts
                .iter()
                .find(|(start, part)| *start == offset && matches!(part.form, Form::Special(_)))
        {
            return part.clone();
        }
        if !self.types.is_reference(ty) {
            let ty = if is_mutable {
                ty
            } else {
                ty.qualified_like(object.ty)
            };
            return match object.form {
                Form::Global(_) if offset == 0 && object.ty.is(ty) => Expression { ty, ..object },
                _ => object.member(offset, ty),
            };
        }
        let referent = self.types.referent(ty);
        let pointer = self.types.pointer_to(referent);
        let held = Expression::value(
            Form::Load(Box::new(object.member(offset, pointer))),
            pointer,
            at,
        );
        Expression::place(Form::Dereference(Box::new(held)), referent, at)
    }

    /// `*this`, as an object of `class`. In a lambda, that may be the lambda or the object around it.
    pub(super) fn this_object(
        &mut self,
        class: Option<ClassId>,
        at: Position,
    ) -> Result<Expression> {
        let own = self
            .body
            .function
            .and_then(|id| self.functions[id].object.and(self.functions[id].class));
        let wanted = class.map(|class| self.class_type(class));
        let is_wanted = |front: &Self, ty: Type| {
            wanted.is_some_and(|wanted| front.types.distance_to_base(ty, wanted).is_some())
        };
        if let Some(own) = own {
            let (object, captured) = (self.local(0, at), self.sources.symbol(CAPTURED_THIS));
            if is_wanted(self, object.ty) || (wanted.is_none() && !self.members[own].is_closure) {
                return Ok(object);
            }
            if let Some(Entity::Field { ty, offset, .. }) =
                self.look_up_in(self.members[own].scope, captured)
            {
                let outer = self.field_of(object, offset, ty, false);
                if wanted.is_none() || is_wanted(self, outer.ty) {
                    return Ok(outer);
                }
            }
        }
        fail(
            at,
            "This belongs to an object, and there is no object here.",
        )
    }

    /// `None` if the object has no method of that name.
    pub(super) fn method_call(
        &mut self,
        object: &Expression,
        name: &str,
        arguments: Vec<Expression>,
        at: Position,
    ) -> Result<Option<Expression>> {
        let name = self.sources.symbol(name);
        let candidates = self.methods(object.ty, name)?;
        if candidates.is_empty() {
            return Ok(None);
        }
        let set = OverloadSet {
            name,
            candidates,
            template_arguments: None,
            object: Some(object.clone()),
            looks_at_arguments: false,
        };
        self.call_overloads(set, arguments, at).map(Some)
    }

    pub(super) fn methods(
        &mut self,
        ty: Type,
        name: crate::token::Symbol,
    ) -> Result<Vec<crate::tree::Overload>> {
        let Some(class) = self.types.class(ty) else {
            return Ok(Vec::new());
        };
        self.instantiate_class(class)?;
        Ok(match self.look_up_in(self.members[class].scope, name) {
            Some(Entity::Functions(candidates)) => candidates,
            _ => Vec::new(),
        })
    }
}
