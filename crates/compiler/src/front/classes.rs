//! Reads structures, classes and unions, and lays them out.

use super::Front;
use super::cursor::BRACES;
use super::names::{CONSTRUCTOR, Qualifier};
use super::scopes::{Entity, ScopeId, ScopeKind};
use crate::error::{Result, fail, unsupported};
use crate::token::{Symbol, Token, TokenKind};
use crate::tree::Marks;
use crate::types::{Class, ClassId, Field, Kind, Length, Type};

/// What only the front end needs to know of a class.
#[derive(Default)]
pub(super) struct Members {
    pub scope: ScopeId,
    pub is_being_defined: bool,
    pub is_host_only: bool,
    pub is_closure: bool,
    /// Braces give values to its fields, since it has no constructor of its own.
    pub is_aggregate: bool,
    /// Making one without arguments runs some code.
    pub needs_construction: bool,
    /// Copying, moving or assigning one runs some code.
    pub has_copy_constructor: bool,
    pub has_assignment: bool,
    /// How many of its template's members that are defined outside have been read for it.
    pub outside_read: usize,
}

impl Front {
    pub(super) fn new_class(&mut self, name: Symbol, parent: ScopeId) -> ClassId {
        let class = self.types.classes.len();
        self.types.classes.push(Class {
            name,
            alignment: 1,
            ..Class::default()
        });
        let scope = self.new_scope(Some(parent), ScopeKind::Class(class));
        self.members.push(Members {
            scope,
            ..Members::default()
        });
        class
    }

    pub(super) fn class_type(&mut self, class: ClassId) -> Type {
        self.types.of(Kind::Class(class))
    }

    /// From `struct`, `class` or `union`, with or without a definition.
    pub(super) fn class_specifier(&mut self, mut marks: Marks) -> Result<Type> {
        let keyword = self.advance();
        marks.is_host = false;
        while self.mark(&mut marks)? {}
        let mut name = Token {
            symbol: Symbol::NONE,
            ..keyword
        };
        let mut known = None;
        if self.sees("::") || (self.peek().is_name() && matches!(self.ahead(1).fixed(), "::" | "<"))
        {
            let read = self.name()?;
            let Some(Entity::Type(ty)) = read.entity else {
                return self.not_usable(read.entity, read.qualifier, read.token, "a class");
            };
            (name, known) = (read.token, Some(ty));
        } else if self.peek().is_name() {
            name = self.advance();
        }
        if let Some(what) = marks.unsupported {
            self.bind(self.home(), name.symbol, Entity::Unsupported(what));
            return Ok(Type::VOID);
        }
        self.eat_word("final");
        let is_defined = self.sees("{") || self.sees(":");
        let ty = match known {
            Some(ty) => ty,
            None => self.tag(name, is_defined || (self.sees(";") && !marks.is_friend))?,
        };
        match self.types.class(ty) {
            _ if !is_defined => {}
            Some(class)
                if !self.types.classes[class].is_complete
                    && !self.members[class].is_being_defined =>
            {
                self.define_class(class, keyword, marks)?;
                self.read_waiting_bodies()?;
            }
            _ => {
                return fail(
                    name.at,
                    format!("`{}` is defined twice.", self.spelling(name.symbol)),
                );
            }
        }
        Ok(ty)
    }

    /// The class that `struct name` means, which is declared if it is new.
    fn tag(&mut self, name: Token, is_declared_here: bool) -> Result<Type> {
        let home = self.home();
        let mut around = self
            .outwards(home)
            .take(if is_declared_here { 1 } else { usize::MAX });
        let found = around.find_map(|scope| self.scopes[scope].tags.get(&name.symbol).copied());
        drop(around);
        match (found, self.look_up(name)) {
            _ if name.symbol == Symbol::NONE && !is_declared_here => {
                return self.unexpected("a name");
            }
            (Some(ty), _) if name.symbol != Symbol::NONE => return Ok(ty),
            (_, Some(Entity::Type(ty))) if !is_declared_here => return Ok(ty),
            (_, found @ Some(Entity::Unsupported(_))) if !is_declared_here => {
                return self.not_usable(found, Qualifier::None, name, "");
            }
            _ => {}
        }
        let home = if is_declared_here {
            home
        } else {
            self.namespace_around(home)
        };
        let class = self.new_class(
            name.symbol,
            if is_declared_here {
                self.here.scope
            } else {
                home
            },
        );
        let ty = self.class_type(class);
        self.scopes[home].tags.insert(name.symbol, ty);
        self.scopes[home]
            .names
            .entry(name.symbol)
            .or_insert(Entity::Type(ty));
        Ok(ty)
    }

    /// From the `:` or the `{`.
    pub(super) fn define_class(
        &mut self,
        class: ClassId,
        keyword: Token,
        marks: Marks,
    ) -> Result<()> {
        let (scope, ty) = (self.members[class].scope, self.class_type(class));
        self.members[class].is_being_defined = true;
        self.members[class].is_host_only = marks.is_host;
        self.types.classes[class].is_union = keyword.is("union");
        self.types.classes[class].alignment = marks.alignment.max(1);
        self.bind(scope, self.types.classes[class].name, Entity::Type(ty));
        if self.eat(":") {
            self.base_class(class)?;
        }
        let outer = std::mem::replace(&mut self.here.scope, scope);
        self.bracketed(BRACES, |front| {
            while !front.sees("}") && front.peek().kind != TokenKind::End {
                if front.eat("public") || front.eat("private") || front.eat("protected") {
                    front.expect(":")?;
                } else {
                    front.declaration(&mut Vec::new())?;
                }
            }
            Ok(())
        })?;
        let inherits = self
            .special(class, CONSTRUCTOR)
            .into_iter()
            .any(|it| self.declaration_of(it).class != Some(class));
        if inherits
            && self.types.classes[class]
                .fields
                .iter()
                .skip(1)
                .any(|it| it.default.is_some() || self.types.scalar(it.ty).is_none())
        {
            return unsupported(
                keyword.at,
                "inherited constructors in a class whose own members need values",
            );
        }
        self.complete_class(class, keyword);
        self.here.scope = outer;
        Ok(())
    }

    pub(super) fn complete_class(&mut self, class: ClassId, keyword: Token) {
        let layout = &mut self.types.classes[class];
        layout.bytes = layout.bytes.max(1).next_multiple_of(layout.alignment);
        layout.is_complete = true;
        self.declare_special_members(class, keyword);
    }

    fn base_class(&mut self, class: ClassId) -> Result<()> {
        let _ = self.eat("public") || self.eat("private") || self.eat("protected");
        let first = self.peek();
        let ty = self.type_specifiers()?;
        let Some(base) = self.types.class(ty) else {
            return fail(
                first.at,
                format!("`{}` is not a class, so it can't be a base.", self.show(ty)),
            );
        };
        self.add_field(
            class,
            Token {
                symbol: Symbol::NONE,
                ..first
            },
            ty.unqualified(),
            1,
        )?;
        if self.sees(",") {
            return unsupported(self.at(), "a class with more than one base");
        }
        let is_empty = |class: &Class| class.fields.len() == usize::from(class.base.is_some());
        let mut bases = std::iter::successors(Some(&self.types.classes[base]), |it| {
            Some(&self.types.classes[it.base?])
        });
        if bases.all(is_empty) {
            self.types.classes[class].bytes = 0;
        }
        self.types.classes[class].base = Some(base);
        let (scope, base_scope) = (self.members[class].scope, self.members[base].scope);
        self.scopes[scope].usings.push(base_scope);
        Ok(())
    }

    pub(super) fn field(
        &mut self,
        class: ClassId,
        name: Token,
        ty: Type,
        marks: Marks,
    ) -> Result<()> {
        if self.sees(":") {
            return unsupported(self.at(), "bit-fields");
        }
        let ty = match self.types.kind(ty) {
            Kind::Array(element, Length::Unknown) => self.types.array_of(element, Length::Fixed(0)),
            _ => ty,
        };
        let offset = self.add_field(class, name, ty, marks.alignment)?;
        if self.sees("=") || self.sees("{") {
            let default = Some(self.here.index);
            self.types.classes[class]
                .fields
                .last_mut()
                .into_iter()
                .for_each(|it| it.default = default);
            self.skip_element()?;
        }
        self.declare(
            name,
            Entity::Field {
                class,
                ty,
                offset,
                is_mutable: marks.is_mutable,
            },
        )
    }

    /// Gives its offset.
    pub(super) fn add_field(
        &mut self,
        class: ClassId,
        name: Token,
        ty: Type,
        least_alignment: u64,
    ) -> Result<u64> {
        let (bytes, alignment) = (
            self.size_of(ty, name.at)?,
            self.types.alignment(ty).max(least_alignment),
        );
        let layout = &mut self.types.classes[class];
        let offset = if layout.is_union {
            0
        } else {
            layout.bytes.next_multiple_of(alignment)
        };
        layout.bytes = layout.bytes.max(offset + bytes);
        layout.alignment = layout.alignment.max(alignment);
        layout.fields.push(Field {
            name: name.symbol,
            ty,
            offset,
            default: None,
        });
        Ok(offset)
    }

    /// The members of `union { … };` count as members of the class around it.
    pub(super) fn unnamed_member(&mut self, ty: Option<Type>) -> Result<()> {
        let inner = ty
            .and_then(|ty| self.types.class(ty))
            .filter(|&it| self.types.classes[it].name == Symbol::NONE);
        let (Some(ty), Some(inner)) = (ty, inner) else {
            return Ok(());
        };
        let end = Token {
            symbol: Symbol::NONE,
            ..self.tokens[self.here.index - 1]
        };
        let Some(class) = self.class_of_scope(self.home()) else {
            return unsupported(end.at, "a union without a name outside a structure");
        };
        let start = self.add_field(class, end, ty, 1)?;
        for (name, entity) in self.scopes[self.members[inner].scope].names.clone() {
            if let Entity::Field {
                ty,
                offset,
                is_mutable,
                ..
            } = entity
            {
                self.bind(
                    self.home(),
                    name,
                    Entity::Field {
                        class,
                        ty,
                        offset: start + offset,
                        is_mutable,
                    },
                );
            }
        }
        Ok(())
    }
}
