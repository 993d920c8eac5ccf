//! What names stand for, and where they can be seen.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Front, LIBRARY_SCOPE, USER_SCOPE};
use crate::error::{Result, fail};
use crate::token::{Symbol, Token};
use crate::tree::{FunctionId, GlobalId, Local, LocalId, Overload};
use crate::types::{ClassId, TemplateId, Type};

pub(super) type ScopeId = usize;

pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    pub names: HashMap<Symbol, Entity>,
    /// What `struct name` finds, even where a variable has the same name.
    pub tags: HashMap<Symbol, Type>,
    /// A class's base, or the namespaces of `using namespace`.
    pub usings: Vec<ScopeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    Namespace,
    Class(ClassId),
    Block,
    /// It holds a template's parameters, and what is declared in it belongs to its parent.
    Bindings,
}

#[derive(Clone)]
pub(super) enum Entity {
    Local {
        function: Option<FunctionId>,
        id: LocalId,
        local: Local,
    },
    Global(GlobalId),
    Constant(u64, Type),
    Field {
        class: ClassId,
        ty: Type,
        offset: u64,
        is_mutable: bool,
    },
    Functions(Vec<Overload>),
    Type(Type),
    /// Of a class, an alias or a variable.
    Template(TemplateId),
    Namespace(ScopeId),
    Pack(Rc<[Entity]>),
    /// In a pattern, a value parameter of the template.
    Parameter(usize),
    /// A parameter as `decltype` in a trailing result type sees it.
    Unevaluated(Type),
    /// The string names what it belongs to.
    Unsupported(Symbol),
}

impl Front {
    pub(super) fn new_scope(&mut self, parent: Option<ScopeId>, kind: ScopeKind) -> ScopeId {
        self.scopes.push(Scope {
            parent,
            kind,
            names: HashMap::new(),
            tags: HashMap::new(),
            usings: Vec::new(),
        });
        self.steps += 8;
        self.scopes.len() - 1
    }

    pub(super) fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&inner| self.scopes[inner].parent)
    }

    /// The scope that a declaration here adds its name to.
    pub(super) fn home(&self) -> ScopeId {
        let mut around = self.outwards(self.here.scope);
        around
            .find(|&it| self.scopes[it].kind != ScopeKind::Bindings)
            .unwrap_or(USER_SCOPE)
    }

    pub(super) fn namespace_around(&self, scope: ScopeId) -> ScopeId {
        let mut around = self.outwards(scope);
        around
            .find(|&it| self.scopes[it].kind == ScopeKind::Namespace)
            .unwrap_or(USER_SCOPE)
    }

    pub(super) fn class_of_scope(&self, scope: ScopeId) -> Option<ClassId> {
        match self.scopes[scope].kind {
            ScopeKind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub(super) fn bind(&mut self, scope: ScopeId, name: Symbol, entity: Entity) {
        self.has_packs |= matches!(entity, Entity::Pack(_));
        self.scopes[scope].names.insert(name, entity);
    }

    /// The name must be new to its scope, though it may hide a class.
    pub(super) fn declare(&mut self, name: Token, entity: Entity) -> Result<()> {
        let home = self.home();
        let is_taken = match (self.scopes[home].names.get(&name.symbol), &entity) {
            (Some(Entity::Type(old)), Entity::Type(new)) => old != new,
            (Some(Entity::Type(_)), _) => !self.scopes[home].tags.contains_key(&name.symbol),
            (earlier, _) => earlier.is_some(),
        };
        if is_taken && name.symbol != Symbol::NONE && !name.at.is_library {
            let text = self.spelling(name.symbol);
            return fail(
                name.at,
                format!(
                    "`{text}` is declared twice in the same scope. Give one of them another name."
                ),
            );
        }
        self.bind(home, name.symbol, entity);
        Ok(())
    }

    pub(super) fn add_overload(&mut self, scope: ScopeId, name: Symbol, overload: Overload) {
        match self.scopes[scope].names.get_mut(&name) {
            Some(Entity::Functions(overloads)) if overloads.contains(&overload) => {}
            Some(Entity::Functions(overloads)) => overloads.push(overload),
            _ => self.bind(scope, name, Entity::Functions(vec![overload])),
        }
    }

    /// Those of this very scope.
    pub(super) fn overloads_in(&self, scope: ScopeId, name: Symbol) -> Vec<Overload> {
        match self.scopes[scope].names.get(&name) {
            Some(Entity::Functions(overloads)) => overloads.clone(),
            _ => Vec::new(),
        }
    }

    /// For a name without `::`.
    pub(super) fn look_up(&self, name: Token) -> Option<Entity> {
        let mut found = None;
        for scope in self.outwards(self.here.scope) {
            // The user's code may stand in one of the library's namespaces, and still sees its own names.
            if scope == LIBRARY_SCOPE && !name.at.is_library {
                self.gather(USER_SCOPE, name.symbol, &mut found);
            }
            self.gather(scope, name.symbol, &mut found);
            let hides_outer =
                self.class_of_scope(scope).is_some() || self.is_users_namespace(scope);
            match found {
                Some(Entity::Functions(_)) if !hides_outer => {}
                Some(_) => break,
                None => {}
            }
        }
        found
    }

    /// For `scope::name`. What `std` lacks is looked for in the C library.
    pub(super) fn look_up_in(&self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        let mut found = None;
        self.gather(scope, name, &mut found);
        let Scope { parent, kind, .. } = self.scopes[scope];
        if kind == ScopeKind::Namespace && parent == Some(LIBRARY_SCOPE) {
            self.gather(LIBRARY_SCOPE, name, &mut found);
        }
        found
    }

    fn is_users_namespace(&self, scope: ScopeId) -> bool {
        self.scopes[scope].kind == ScopeKind::Namespace
            && self.outwards(scope).skip(1).any(|it| it == USER_SCOPE)
    }

    /// The first find stays, except that functions join functions.
    fn gather(&self, scope: ScopeId, name: Symbol, found: &mut Option<Entity>) {
        let is_class = self.class_of_scope(scope).is_some();
        let (mut current, mut used, mut done) = (scope, Vec::new(), 0);
        loop {
            match (self.scopes[current].names.get(&name), &mut *found) {
                (Some(entity), None) => *found = Some(entity.clone()),
                (Some(Entity::Functions(more)), Some(Entity::Functions(all))) if !is_class => {
                    let new: Vec<_> = more
                        .iter()
                        .filter(|it| !all.contains(it))
                        .copied()
                        .collect();
                    all.extend(new);
                }
                _ => {}
            }
            for using in &self.scopes[current].usings {
                if !used.contains(using) {
                    used.push(*using);
                }
            }
            let Some(&next) = used.get(done) else { return };
            (current, done) = (next, done + 1);
        }
    }

    /// With the spelling that the student may have meant.
    pub(super) fn undeclared<T>(&self, name: Token) -> Result<T> {
        // A survey shows no message, and the search is slow.
        if self.is_surveying {
            return fail(name.at, "");
        }
        let text = self.spelling(name.symbol);
        let around = self
            .outwards(self.here.scope)
            .flat_map(|scope| self.scopes[scope].names.keys());
        let known = around
            .map(|&symbol| self.spelling(symbol))
            .chain(super::built_ins::BUILT_IN_VARIABLES);
        let distance =
            |known: &str| strsim::damerau_levenshtein(&known.to_lowercase(), &text.to_lowercase());
        let near = known.filter(|known| known.len().abs_diff(text.len()) <= 2 && text.len() < 64);
        let closest = near
            .map(|known| (distance(known), known))
            .min()
            .filter(|it| it.0 * 4 <= text.len() && it.0 <= 2);
        let is_in_std = self
            .standard_namespace()
            .is_some_and(|std| self.scopes[std].names.contains_key(&name.symbol));
        fail(
            name.at,
            match closest {
                _ if is_in_std => format!("`{text}` is not declared. Write `std::{text}`."),
                Some((_, known)) => format!("`{text}` is not declared. Did you mean `{known}`?"),
                None => format!(
                    "`{text}` is not declared. Declare it before this line, or include its header."
                ),
            },
        )
    }

    pub(super) fn standard_namespace(&self) -> Option<ScopeId> {
        match self.scopes[LIBRARY_SCOPE]
            .names
            .get(&self.sources.known("std")?)?
        {
            Entity::Namespace(scope) => Some(*scope),
            _ => None,
        }
    }
}
