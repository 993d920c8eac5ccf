//! Works out what `auto` stands for, and the arguments that a class template is used without.

use super::Front;
use super::scopes::{Entity, ScopeKind};
use crate::error::{Result, fail};
use crate::token::Position;
use crate::tree::{Expression, Form};
use crate::types::{Argument, Kind, TemplateId, Type};

impl Front {
    pub(super) fn has_auto(&self, ty: Type) -> bool {
        match self.types.kind(ty) {
            Kind::Pointer(inner) | Kind::Reference(inner) | Kind::Moving(inner) => {
                self.has_auto(inner)
            }
            kind => kind == Kind::Auto,
        }
    }

    pub(super) fn replace_auto(&mut self, ty: Type, with: Type) -> Type {
        let inner = match self.types.kind(ty) {
            Kind::Auto if self.types.is_reference(with) => return with,
            Kind::Auto => return with.qualified_like(ty),
            Kind::Pointer(inner) | Kind::Reference(inner) | Kind::Moving(inner) => {
                self.replace_auto(inner, with)
            }
            _ => return ty,
        };
        match self.types.kind(ty) {
            Kind::Pointer(_) => self.types.pointer_to(inner).qualified_like(ty),
            Kind::Reference(_) => self.types.reference_to(inner),
            _ => self.types.moving(inner),
        }
    }

    pub(super) fn deduce_auto(&mut self, ty: Type, value: &Expression) -> Result<Type> {
        let parameter = self.types.of(Kind::Parameter(0));
        let (pattern, mut slots) = (self.replace_auto(ty, parameter), vec![None]);
        match (
            self.deduce_from(pattern, value, &mut slots),
            slots.pop().flatten(),
        ) {
            (true, Some(Argument::Type(found))) => Ok(self.replace_auto(ty, found)),
            _ => fail(
                value.at,
                format!("`{}` can't take its type from this value.", self.show(ty)),
            ),
        }
    }

    /// `Name x(…)` without the template's arguments. They are deduced from the first constructor that
    /// gives them all, or from the elements of a list.
    pub(super) fn deduce_class(
        &mut self,
        id: TemplateId,
        arguments: &[Expression],
        at: Position,
    ) -> Result<Type> {
        let (text, name) = (self.templates[id].text.clone(), self.templates[id].name);
        let own_instance = arguments
            .first()
            .and_then(|it| self.types.class(it.ty))
            .and_then(|it| self.types.classes[it].instance_of.as_ref());
        if arguments.len() == 1 && own_instance.is_some_and(|it| it.0 == id) {
            return Ok(arguments[0].ty.unqualified());
        }
        let scope = self.new_scope(Some(text.scope), ScopeKind::Bindings);
        for (index, parameter) in text.parameters.iter().enumerate() {
            let ty = self.types.of(Kind::Parameter(index));
            self.bind(
                scope,
                parameter.name,
                parameter
                    .value_type
                    .map_or(Entity::Type(ty), |_| Entity::Parameter(index)),
            );
        }
        let end = self.elsewhere(text.start, scope, |front| {
            front.skip_declaration().map(|()| front.here.index)
        })?;
        let list = [Expression::value(
            Form::Braces(arguments.to_vec()),
            Type::UNRESOLVED,
            at,
        )];
        let is_list = self.tokens[self.here.index - 1].is("}");
        let starts: Vec<usize> = (text.start..end)
            .filter(|&it| self.tokens[it].symbol == name && self.tokens[it + 1].is("("))
            .collect();
        for given in [&list[..], arguments]
            .into_iter()
            .skip(usize::from(!is_list))
        {
            for &start in &starts {
                let found = self.attempt(|front| {
                    let parts = front.elsewhere(start + 1, scope, |front| {
                        front.here.is_pattern = true;
                        front.function_parts(Type::VOID)
                    })?;
                    let slots = front.deduce_call(
                        &text.parameters,
                        &parts.parameters,
                        given,
                        vec![None; text.parameters.len()],
                    );
                    let slots = slots
                        .filter(|_| given.len() <= parts.parameters.len())
                        .unwrap_or_default();
                    let written = slots.into_iter().map_while(|it| it).collect();
                    front.apply_template(id, written, at)
                });
                if let Some(Entity::Type(ty)) = found {
                    return Ok(ty);
                }
            }
        }
        let name = self.spelling(name);
        fail(
            at,
            format!("`{name}` needs its arguments here, as in `{name}<float>`."),
        )
    }
}
