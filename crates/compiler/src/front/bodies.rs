//! Reads a function's body when it is needed.

use super::functions::{Origin, Source};
use super::scopes::ScopeKind;
use super::{Front, OpenBody};
use crate::error::{Result, fail};
use crate::token::{Position, Symbol};
use crate::tree::{Body, FunctionId, LocalId, Statement};
use crate::types::Type;
use std::rc::Rc;

impl Front {
    /// A method may use members that are declared after it, so it waits for its class's end.
    pub(super) fn read_waiting_bodies(&mut self) -> Result<()> {
        let mut classes = self
            .outwards(self.here.scope)
            .filter_map(|it| self.class_of_scope(it));
        if classes.all(|class| self.types.classes[class].is_complete) {
            drop(classes);
            for id in std::mem::take(&mut self.waiting_bodies) {
                self.body_of(id)?;
            }
        }
        Ok(())
    }

    /// `None` if it has none, or while that very body is being read.
    pub(crate) fn body_of(&mut self, id: FunctionId) -> Result<Option<Rc<Body>>> {
        if self.functions[id].body.is_some() || self.origins[id].is_being_read {
            return Ok(self.functions[id].body.clone());
        }
        if self.origins[id].source == Source::Missing {
            self.find_definition(id)?;
        }
        let Origin { source, scope, .. } = self.origins[id];
        let start = match source {
            Source::Missing => return Ok(None),
            Source::Tokens(start) => start,
            Source::Implicit(_) => self.here.index,
        };
        let scope = self.new_scope(Some(scope), ScopeKind::Block);
        let outer = std::mem::replace(
            &mut self.body,
            OpenBody {
                function: Some(id),
                ..OpenBody::default()
            },
        );
        self.origins[id].is_being_read = true;
        let body = self.elsewhere(start, scope, |front| front.read_body(id, source));
        (self.body, self.origins[id].is_being_read) = (outer, false);
        self.functions[id].body = Some(Rc::new(body?));
        Ok(self.functions[id].body.clone())
    }

    fn read_body(&mut self, id: FunctionId, source: Source) -> Result<Body> {
        let (function, start) = (self.functions[id].clone(), self.here.index);
        if let Some(object) = function.object {
            let reference = self.types.reference_to(object);
            self.new_local(Symbol::NONE, reference, function.at);
        }
        for parameter in &function.parameters {
            self.size_of(parameter.ty, parameter.at)?;
        }
        self.bind_parameters(
            self.here.scope,
            &function.parameters,
            self.origins[id].empty_pack,
            |front, parameter| {
                let local = front.new_local(parameter.name, parameter.ty, parameter.at);
                front.local_entity(local)
            },
        );
        let mut statements = Vec::new();
        self.before_body(&function, source, &mut statements)?;
        if let Source::Tokens(_) = source {
            self.statements_in_braces(&mut statements)?;
        }
        if self.has_auto(self.functions[id].result) {
            self.functions[id].result = Type::VOID;
        }
        let undefined = self.body.named_labels.values().filter_map(|label| label.1);
        if let Some(at) = undefined.min_by_key(|at| (at.line, at.column)) {
            return fail(at, "This function has no label of that name.");
        }
        let result_local = self.result_local(self.functions[id].result, &statements);
        let OpenBody { locals, labels, .. } = std::mem::take(&mut self.body);
        Ok(Body {
            locals,
            statements,
            labels,
            weight: self.here.index - start,
            result_local,
        })
    }

    /// Like g++, this takes only a variable of the function's outermost block.
    fn result_local(&self, result: Type, statements: &[Statement]) -> Option<LocalId> {
        let returned = &self.body.returned;
        let local = (*returned.first()?)?;
        let declares = |it: &Statement| matches!(it, Statement::Declare(id, _) if *id == local);
        let fits = self.types.destructor(result).is_some()
            && self.body.locals[local].ty.is(result)
            && returned.iter().all(|&it| it == Some(local))
            && statements.iter().any(declares);
        fits.then_some(local)
    }

    /// The function's result type. If that is `auto`, the body is read for it.
    pub(super) fn result_of(&mut self, id: FunctionId, at: Position) -> Result<Type> {
        self.origins[id].is_used = true;
        if self.has_auto(self.functions[id].result) {
            self.body_of(id)?;
        }
        if self.has_auto(self.functions[id].result) {
            return fail(
                at,
                "This function returns `auto`, so it must return a value before it is used.",
            );
        }
        Ok(self.functions[id].result)
    }

    /// Reads every body that the user's code calls for, which makes every kernel's instance.
    pub(crate) fn read_used_bodies(&mut self) -> Result<()> {
        let is_unread = |front: &Self, id: FunctionId| {
            front.origins[id].is_used
                && front.functions[id].body.is_none()
                && front.origins[id].source != Source::Missing
                && !front.functions[id].at.is_library
        };
        loop {
            let unread: Vec<_> = (0..self.functions.len())
                .filter(|&id| is_unread(self, id))
                .collect();
            if unread.is_empty() {
                return Ok(());
            }
            for id in unread {
                self.body_of(id)?;
            }
        }
    }
}
