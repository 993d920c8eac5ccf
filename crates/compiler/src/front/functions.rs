//! Declares functions, and reads their bodies when they are needed.

use std::rc::Rc;

use super::declarators::{Declarator, FunctionParts};
use super::names::{CONSTRUCTOR, CONVERSION, DESTRUCTOR, Qualifier};
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::special_members::Implicit;
use super::{Front, OpenBody, USER_SCOPE};
use crate::error::{Result, fail};
use crate::token::{Position, Symbol, Token};
use crate::tree::{Body, Function, FunctionId, Marks, Overload, Role};
use crate::types::{ClassId, Kind, Signature, Type};

/// Where a function's body is to be found.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub source: Source,
    /// That of its body.
    pub scope: ScopeId,
    /// That of its first declaration, which has its default arguments.
    pub declared_in: ScopeId,
    pub empty_pack: Option<Symbol>,
    pub is_being_read: bool,
    pub is_used: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Missing,
    /// From the `{`, or from the `:` of a constructor.
    Tokens(usize),
    Implicit(Implicit),
}

impl Front {
    /// Says whether a body ended the declaration.
    pub(super) fn function_declaration(
        &mut self,
        declarator: &Declarator,
        marks: Marks,
    ) -> Result<bool> {
        let home = if marks.is_friend {
            self.namespace_around(self.home())
        } else {
            self.home()
        };
        let mut function = self.function_from(declarator, marks, home)?;
        let source = self.function_source(&mut function)?;
        let has_body = matches!(source, Source::Tokens(_));
        if declarator.template_arguments.is_some() {
            return Ok(has_body);
        }
        let is_local = self.scopes[home].kind == ScopeKind::Block;
        if has_body && is_local {
            return fail(
                function.at,
                "A function can't be defined inside another function. A `}` may be missing before this line.",
            );
        }
        let home = if is_local {
            self.namespace_around(home)
        } else {
            home
        };
        let id = match self.earlier_declaration(&function, home) {
            Some(id) => self.redeclare(id, function, source)?,
            None if declarator.qualifier != Qualifier::None
                && self.class_of_scope(home).is_some() =>
            {
                return fail(
                    function.at,
                    "The class declares no method with this name and these parameters.",
                );
            }
            None => {
                let id = self.add_function(
                    function,
                    source,
                    declarator.function.as_ref().and_then(|it| it.empty_pack),
                );
                self.add_overload(home, declarator.name.symbol, Overload::Function(id));
                id
            }
        };
        let is_in_template = self.outwards(self.here.scope).any(|it| {
            self.scopes[it].kind == ScopeKind::Bindings && !self.scopes[it].names.is_empty()
        });
        if has_body && !declarator.name.at.is_library && !is_in_template {
            self.waiting_bodies.push(id);
            self.read_waiting_bodies()?;
        }
        Ok(has_body)
    }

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

    pub(super) fn function_from(
        &mut self,
        declarator: &Declarator,
        marks: Marks,
        home: ScopeId,
    ) -> Result<Function> {
        let Some(parts) = &declarator.function else {
            return fail(declarator.name.at, "This should declare a function.");
        };
        let function = self.function_of(declarator.name, parts, marks, self.class_of_scope(home));
        if marks.is_kernel && !function.result.is(Type::VOID) && !self.here.is_pattern {
            return fail(
                function.at,
                "A `__global__` function must return `void`. Write its results to memory through a pointer.",
            );
        }
        if function.role != Role::Plain && function.class.is_none() && !self.here.is_pattern {
            return fail(
                function.at,
                "This function can be declared only in a class.",
            );
        }
        Ok(function)
    }

    pub(super) fn function_of(
        &mut self,
        name: Token,
        parts: &FunctionParts,
        mut marks: Marks,
        class: Option<ClassId>,
    ) -> Function {
        let object = class
            .filter(|_| !marks.is_static)
            .map(|class| self.types.of(Kind::Class(class)));
        marks.is_host |=
            class.is_some_and(|class| self.members[class].is_host_only) && !marks.is_device;
        Function {
            name: name.symbol,
            at: name.at,
            role: match self.spelling(name.symbol) {
                CONSTRUCTOR => Role::Constructor,
                DESTRUCTOR => Role::Destructor,
                CONVERSION => Role::Conversion,
                _ => Role::Plain,
            },
            result: parts.result,
            parameters: parts.parameters.clone(),
            is_variadic: parts.is_variadic,
            object: object.map(|ty| if parts.is_const { ty.constant() } else { ty }),
            class,
            marks,
            instance_of: None,
            body: None,
        }
    }

    /// Moves past the body, or past `= default` or `= delete`.
    pub(super) fn function_source(&mut self, function: &mut Function) -> Result<Source> {
        if self.eat("=") {
            function.marks.is_deleted = self.eat("delete");
            if function.marks.is_deleted {
                return Ok(Source::Missing);
            }
            self.expect("default")?;
            return self.defaulted(function).map(Source::Implicit);
        }
        let start = self.here.index;
        if function.role == Role::Constructor && self.sees(":") {
            // The body is the first `{` that follows a closing bracket.
            while !self.sees("{")
                || !matches!(self.tokens[self.here.index - 1].fixed(), ")" | "}" | "...")
            {
                self.skip()?;
            }
        }
        if !self.sees("{") {
            return Ok(Source::Missing);
        }
        // Reading the user's body at once gives a better error than an unclosed bracket would.
        if self.attempt(Self::skip).is_none() {
            self.here.index = self.tokens.len() - 1;
        }
        Ok(Source::Tokens(start))
    }

    pub(super) fn add_function(
        &mut self,
        function: Function,
        source: Source,
        empty_pack: Option<Symbol>,
    ) -> FunctionId {
        let scope = self.here.scope;
        self.origins.push(Origin {
            source,
            scope,
            declared_in: scope,
            empty_pack,
            is_being_read: false,
            is_used: false,
        });
        self.functions.push(function);
        self.functions.len() - 1
    }

    fn earlier_declaration(&self, new: &Function, home: ScopeId) -> Option<FunctionId> {
        self.overloads_in(home, new.name)
            .into_iter()
            .find_map(|overload| {
                let Overload::Function(id) = overload else {
                    return None;
                };
                let old = &self.functions[id];
                let is_same_kind = old.at.is_library == new.at.is_library
                    && (new.role != Role::Conversion || old.result == new.result);
                let is_const = |it: &Function| it.object.is_some_and(|ty| ty.is_const);
                (is_same_kind
                    && old.class == new.class
                    && is_const(old) == is_const(new)
                    && same_parameters(old, new))
                .then_some(id)
            })
    }

    pub(super) fn redeclare(
        &mut self,
        id: FunctionId,
        mut new: Function,
        source: Source,
    ) -> Result<FunctionId> {
        let (name, old) = (self.function_name(id), &self.functions[id]);
        if old.result.unqualified() != new.result.unqualified() && !self.has_auto(new.result) {
            return fail(
                new.at,
                format!(
                    "`{name}` was declared on line {} with another result type.",
                    old.at.line
                ),
            );
        }
        if source != Source::Missing && self.origins[id].source != Source::Missing {
            return fail(
                new.at,
                format!(
                    "`{name}` is defined twice. The first time is on line {}.",
                    old.at.line
                ),
            );
        }
        for (new, old) in new.parameters.iter_mut().zip(&old.parameters) {
            new.default = new.default.or(old.default);
        }
        let old = &mut self.functions[id];
        old.marks.is_host |= new.marks.is_host;
        old.marks.is_device |= new.marks.is_device;
        old.marks.is_kernel |= new.marks.is_kernel;
        old.marks.most_threads = old.marks.most_threads.or(new.marks.most_threads);
        if self.origins[id].source == Source::Missing {
            (old.parameters, old.at) = (new.parameters, new.at);
            (self.origins[id].source, self.origins[id].scope) = (source, self.here.scope);
        }
        Ok(id)
    }

    pub(crate) fn function_type(&mut self, id: FunctionId) -> Type {
        let function = &self.functions[id];
        let parameters = function
            .parameters
            .iter()
            .map(|it| it.ty.unqualified())
            .collect();
        self.types.function(Signature {
            result: function.result,
            parameters,
            is_variadic: function.is_variadic,
        })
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
        let OpenBody { locals, labels, .. } = std::mem::take(&mut self.body);
        Ok(Body {
            locals,
            statements,
            labels,
            weight: self.here.index - start,
        })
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

    pub(crate) fn main(&self) -> Option<FunctionId> {
        match self.scopes[USER_SCOPE]
            .names
            .get(&self.sources.known("main")?)?
        {
            Entity::Functions(overloads) => match overloads.last()? {
                Overload::Function(id) => Some(*id),
                Overload::Template(_) => None,
            },
            _ => None,
        }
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

pub(super) fn same_parameters(one: &Function, other: &Function) -> bool {
    let types = |it: &Function| {
        it.parameters
            .iter()
            .map(|it| it.ty.unqualified())
            .collect::<Vec<_>>()
    };
    one.parameters.len() == other.parameters.len()
        && one.is_variadic == other.is_variadic
        && types(one) == types(other)
}
