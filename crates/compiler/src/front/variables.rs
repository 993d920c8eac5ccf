//! Tells the kinds of variable apart, and declares local ones.

use super::Front;
use super::constant_objects::Holder;
use super::cursor::BRACKETS;
use super::declarators::Declarator;
use super::initialisers::Initialiser;
use super::scopes::{Entity, ScopeKind};
use super::specifiers::Specifiers;
use crate::error::{Result, fail, unsupported};
use crate::token::{Position, Symbol, Token};
use crate::tree::{Expression, Form, Local, LocalId, Marks, Statement};
use crate::types::{Kind, Length, TemplateId, Type};

impl Front {
    pub(super) fn new_local(&mut self, name: Symbol, ty: Type, at: Position) -> LocalId {
        self.body.locals.push(Local {
            name,
            ty,
            at,
            constant: None,
        });
        self.body.locals.len() - 1
    }

    pub(super) fn local_entity(&self, id: LocalId) -> Entity {
        Entity::Local {
            function: self.body.function,
            id,
            local: self.body.locals[id],
        }
    }

    pub(super) fn local(&self, id: LocalId, at: Position) -> Expression {
        Expression::place(
            Form::Local(id),
            self.types.referent(self.body.locals[id].ty),
            at,
        )
    }

    /// Whether the function being read runs only on the device.
    pub(super) fn is_in_device_code(&self) -> bool {
        self.body
            .function
            .map(|id| &self.functions[id])
            .is_some_and(|it| it.runs_on_device() && !it.marks.is_host)
    }

    pub(super) fn variable(
        &mut self,
        declarator: &Declarator,
        marks: Marks,
        deduces: Option<TemplateId>,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let name = declarator.name;
        let ty = if marks.is_constexpr {
            declarator.ty.constant()
        } else {
            declarator.ty
        };
        if self.types.signature(ty).is_some() {
            return unsupported(name.at, "a function that is declared through a `typedef`");
        }
        let is_static = marks.is_static || marks.is_extern || marks.is_shared || marks.is_constant;
        match self.scopes[self.home()].kind {
            ScopeKind::Class(class)
                if !is_static && declarator.qualifier == super::names::Qualifier::None =>
            {
                self.field(class, name, ty, marks)
            }
            ScopeKind::Block if !is_static => {
                let (ty, initialiser) = self.early_initialiser(ty, deduces)?;
                self.declare_local(name, ty, initialiser, out).map(drop)
            }
            _ => self.global(name, ty, marks, deduces, out),
        }
    }

    /// Reads the initialiser now if the type depends on it. Otherwise the name is in scope there.
    pub(super) fn early_initialiser(
        &mut self,
        ty: Type,
        deduces: Option<TemplateId>,
    ) -> Result<(Type, Option<Initialiser>)> {
        let is_open = matches!(self.types.kind(ty), Kind::Array(_, Length::Unknown))
            && (self.sees("=") || self.sees("{"));
        if !is_open && !self.has_auto(ty) {
            return Ok((ty, None));
        }
        let (at, initialiser) = (self.at(), self.initialiser()?);
        let ty = match deduces {
            Some(template) => self
                .deduce_class(template, initialiser.arguments(), at)?
                .qualified_like(ty),
            None if is_open => self.array_type_for(ty, &initialiser, at)?,
            None => match initialiser.arguments() {
                [value] => self.deduce_auto(ty, value)?,
                _ => {
                    return fail(
                        at,
                        "A variable with `auto` needs one value to take its type from.",
                    );
                }
            },
        };
        Ok((ty, Some(initialiser)))
    }

    pub(super) fn declare_local(
        &mut self,
        name: Token,
        ty: Type,
        initialiser: Option<Initialiser>,
        out: &mut Vec<Statement>,
    ) -> Result<LocalId> {
        let id = self.new_local(name.symbol, ty, name.at);
        self.declare(name, self.local_entity(id))?;
        let initialiser = initialiser.map_or_else(|| self.initialiser(), Ok)?;
        if self.has_variable_length(ty) {
            let bytes = self.size_expression(ty, name.at)?;
            return self
                .variable_array(id, bytes, initialiser, out)
                .map(|()| id);
        }
        let mut value = self.initialise(ty, initialiser, name.at)?;
        if self.types.is_reference(ty) {
            self.extend_lifetime(&mut value, out);
        }
        self.body.locals[id].constant = self.constant_of(ty, &value);
        self.note_constant_object(Holder::Local(self.body.function, id), ty, &value);
        self.bind(self.home(), name.symbol, self.local_entity(id));
        out.push(Statement::Declare(id, value));
        Ok(id)
    }

    fn variable_array(
        &mut self,
        id: LocalId,
        bytes: Expression,
        initialiser: Initialiser,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let (Local { ty, at, .. }, element) = (
            self.body.locals[id],
            self.types.element(self.body.locals[id].ty),
        );
        let is_zero = |it: &Expression| it.as_constant() == Some(0);
        let fill = match initialiser {
            Initialiser::None => Initialiser::None,
            other if other.arguments().iter().all(is_zero) => Initialiser::Direct(Vec::new()),
            _ => return unsupported(at, "values in braces for an array whose size is a variable"),
        };
        if self.types.destructor(ty).is_some() {
            return unsupported(at, "an array of objects whose size is a variable");
        }
        let each = Expression::constant(self.size_of(element, at)?.max(1), Type::SIZE, at);
        let count = self.arithmetic("/", bytes.clone(), each, at)?;
        out.push(Statement::DeclareArray(id, bytes));
        let pointer = self.rvalue(self.local(id, at))?;
        let value = self.initialise(element, fill, at)?;
        out.push(Statement::Expression(Self::build_at(
            pointer,
            Some(count),
            value,
        )));
        Ok(())
    }

    /// A temporary that a reference is bound to becomes a variable, and lives as long.
    fn extend_lifetime(&mut self, place: &mut Expression, out: &mut Vec<Statement>) {
        match &mut place.form {
            Form::Member(whole, _) | Form::Retyped(whole) => self.extend_lifetime(whole, out),
            Form::Temporary(value) => {
                let holder = self.new_local(Symbol::NONE, place.ty, place.at);
                let value = std::mem::replace(&mut **value, Expression::nothing(place.at));
                out.push(Statement::Declare(holder, value));
                place.form = Form::Local(holder);
            }
            _ => {}
        }
    }

    pub(super) fn constant_of(&mut self, ty: Type, value: &Expression) -> Option<u64> {
        (ty.is_const && !ty.is_volatile && self.types.number(ty).is_some())
            .then(|| self.evaluate(value))?
    }

    /// `auto [a, b]`, whose value comes from `source`.
    pub(super) fn structured_binding(
        &mut self,
        specifiers: &Specifiers,
        out: &mut Vec<Statement>,
        source: impl FnOnce(&mut Self) -> Result<Expression>,
    ) -> Result<()> {
        let first = self.peek();
        if !specifiers.ty.is_some_and(|ty| ty.is(Type::AUTO)) || self.body.function.is_none() {
            return fail(
                first.at,
                "An array's brackets go after its name, as in `int a[10]`.",
            );
        }
        let pattern = self.pointers(specifiers.ty.unwrap_or(Type::AUTO))?;
        let names = self.bracketed(BRACKETS, |front| front.list("]", Self::expect_name))?;
        let value = source(self)?;
        let is_array = matches!(self.types.kind(value.ty), Kind::Array(..));
        let ty = if is_array {
            self.types.reference_to(value.ty)
        } else {
            self.deduce_auto(pattern, &value)?
        };
        let whole = self.declare_local(
            Token {
                symbol: Symbol::NONE,
                ..first
            },
            ty,
            Some(Initialiser::Copy(value)),
            out,
        )?;
        let whole = self.local(whole, first.at);
        let parts = self.parts_of(whole.ty, names.len() as u64 + 1, first.at)?;
        if parts.len() != names.len() {
            return fail(
                first.at,
                format!(
                    "There must be one name for each member of `{}`.",
                    self.show(whole.ty)
                ),
            );
        }
        for (name, (offset, ty)) in names.into_iter().zip(parts) {
            let part = self.field_of(whole.clone(), offset, ty, false);
            let ty = self.types.reference_to(part.ty);
            self.declare_local(name, ty, Some(Initialiser::Copy(part)), out)?;
        }
        Ok(())
    }

    /// The first elements of an array, or the fields of a class with its bases'.
    fn parts_of(&mut self, ty: Type, most: u64, at: Position) -> Result<Vec<(u64, Type)>> {
        let mut parts = Vec::new();
        match self.types.kind(ty) {
            Kind::Array(element, Length::Fixed(length)) => {
                let bytes = self.size_of(element, at)?;
                parts.extend((0..length.min(most)).map(|index| (index * bytes, element)));
            }
            Kind::Class(class) => {
                for field in self.types.classes[class].fields.clone() {
                    match field.name {
                        Symbol::NONE => parts.extend(
                            self.parts_of(field.ty, most, at)?
                                .into_iter()
                                .map(|it| (field.offset + it.0, it.1)),
                        ),
                        _ => parts.push((field.offset, field.ty)),
                    }
                }
            }
            _ => {}
        }
        Ok(parts)
    }
}
