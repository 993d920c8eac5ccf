//! Declares functions, and notes where their bodies are.

use super::declarators::{Declarator, FunctionParts};
use super::names::{CONSTRUCTOR, CONVERSION, DESTRUCTOR, Qualifier};
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::special_members::Implicit;
use super::{Front, USER_SCOPE};
use crate::error::{Result, fail};
use crate::token::{Symbol, Token};
use crate::tree::{Function, FunctionId, Marks, Overload, Role};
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
        marks.is_static |= self
            .spelling(name.symbol)
            .starts_with(super::names::ALLOCATOR);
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
