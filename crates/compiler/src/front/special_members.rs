//! Constructors, destructors and assignments: those that C++ writes by itself, and the work on
//! members that it adds to the user's own.

use super::Front;
use super::classes::Members;
use super::declarators::FunctionParts;
use super::functions::Source;
use super::initialisers::Initialiser;
use super::names::{CONSTRUCTOR, DESTRUCTOR};
use super::scopes::{Entity, ScopeId};
use crate::error::{Result, fail};
use crate::token::{Position, Symbol, Token};
use crate::tree::{
    Category, Expression, Form, Function, Marks, Overload, Parameter, Role, Statement,
};
use crate::types::{ClassId, Field, Kind, Length, Type};

const ASSIGNMENT: &str = "operator=";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Implicit {
    /// The default constructor or the destructor.
    Empty,
    /// A constructor or an assignment that takes each member from another object.
    Memberwise,
}

impl Front {
    /// For `= default`.
    pub(super) fn defaulted(&self, function: &Function) -> Result<Implicit> {
        match function.parameters.len() {
            0 if function.role != Role::Plain => Ok(Implicit::Empty),
            1 if self.copies_own_class(function) => Ok(Implicit::Memberwise),
            _ => fail(
                function.at,
                "Only a constructor, a destructor or `operator=` can be `= default`.",
            ),
        }
    }

    fn copies_own_class(&self, function: &Function) -> bool {
        let first = function
            .parameters
            .first()
            .map(|it| self.types.referent(it.ty));
        let needs_one = function
            .parameters
            .iter()
            .skip(1)
            .all(|it| it.default.is_some());
        needs_one
            && first.is_some_and(|ty| {
                function.class.is_some() && self.types.class(ty) == function.class
            })
    }

    pub(super) fn special(&mut self, class: ClassId, name: &str) -> Vec<Overload> {
        let name = self.sources.symbol(name);
        self.overloads_in(self.members[class].scope, name)
    }

    pub(super) fn inherit_constructors(&mut self, scope: ScopeId, base: ScopeId) {
        let name = self.sources.symbol(CONSTRUCTOR);
        for overload in self.overloads_in(base, name) {
            if !matches!(overload, Overload::Function(id) if self.copies_own_class(&self.functions[id]))
            {
                self.add_overload(scope, name, overload);
            }
        }
    }

    /// Only those that do more than copy bytes become functions.
    pub(super) fn declare_special_members(&mut self, class: ClassId, near: Token) {
        let [constructors, destructors, assignments] =
            [CONSTRUCTOR, DESTRUCTOR, ASSIGNMENT].map(|name| self.special(class, name));
        let functions = |overloads: &[Overload]| -> Vec<usize> {
            overloads
                .iter()
                .filter_map(|it| {
                    if let Overload::Function(id) = it {
                        Some(*id)
                    } else {
                        None
                    }
                })
                .collect()
        };
        let is_written = |id: &usize| !matches!(self.origins[*id].source, Source::Implicit(_));
        let copying = |overloads| -> Vec<usize> {
            functions(overloads)
                .into_iter()
                .filter(|&id| self.copies_own_class(&self.functions[id]))
                .collect()
        };
        let (copies, assigns) = (copying(&constructors), copying(&assignments));
        let layout = &self.types.classes[class];
        let inner: Vec<ClassId> = layout
            .fields
            .iter()
            .filter(|_| !layout.is_union)
            .filter_map(|it| self.types.class(self.types.element(it.ty)))
            .collect();
        let any = |holds: fn(&Members) -> bool| inner.iter().any(|&it| holds(&self.members[it]));
        let is_aggregate = constructors.len()
            == functions(&constructors)
                .iter()
                .filter(|id| !is_written(id))
                .count();
        let has_default = functions(&constructors)
            .iter()
            .any(|&id| self.functions[id].parameters.is_empty() && !is_written(&id));
        let members_need_construction =
            any(|it| it.needs_construction) || layout.fields.iter().any(|it| it.default.is_some());
        let has_copy_constructor =
            any(|it| it.has_copy_constructor) || copies.iter().any(is_written);
        let has_assignment = any(|it| it.has_assignment) || assigns.iter().any(is_written);
        let needs_destructor = inner
            .iter()
            .any(|&it| self.types.classes[it].destructor.is_some());
        let own_destructor = functions(&destructors)
            .into_iter()
            .find(|id| is_written(id) || needs_destructor);

        let members = &mut self.members[class];
        members.is_aggregate = is_aggregate;
        members.needs_construction = members_need_construction || !(is_aggregate || has_default);
        (members.has_copy_constructor, members.has_assignment) =
            (has_copy_constructor, has_assignment);
        if constructors.is_empty() && members_need_construction {
            self.add_implicit(class, CONSTRUCTOR, None, near);
        }
        self.types.classes[class].destructor = own_destructor
            .or_else(|| needs_destructor.then(|| self.add_implicit(class, DESTRUCTOR, None, near)));
        let ty = self.class_type(class);
        let sources = [
            self.types.reference_to(ty.constant()),
            self.types.moving(ty),
        ];
        let may_move = copies.is_empty() && assigns.is_empty() && destructors.is_empty();
        for (name, is_needed) in [
            (CONSTRUCTOR, has_copy_constructor && copies.is_empty()),
            (ASSIGNMENT, has_assignment && assigns.is_empty()),
        ] {
            for &source in sources
                .iter()
                .take(usize::from(is_needed) * (1 + usize::from(may_move)))
            {
                self.add_implicit(class, name, Some(source), near);
            }
        }
    }

    fn add_implicit(
        &mut self,
        class: ClassId,
        name: &str,
        source: Option<Type>,
        near: Token,
    ) -> usize {
        let (ty, scope) = (self.class_type(class), self.members[class].scope);
        let parameter = source.map(|ty| Parameter {
            name: Symbol::NONE,
            ty,
            at: near.at,
            default: None,
            is_in_pack: false,
            is_restricted: false,
        });
        let result = if name == ASSIGNMENT {
            self.types.reference_to(ty)
        } else {
            Type::VOID
        };
        let parts = FunctionParts {
            result,
            parameters: parameter.into_iter().collect(),
            is_variadic: false,
            is_const: false,
            empty_pack: None,
        };
        let name = Token {
            symbol: self.sources.symbol(name),
            ..near
        };
        let function = self.function_of(
            name,
            &parts,
            Marks {
                is_host: true,
                is_device: true,
                ..Marks::default()
            },
            Some(class),
        );
        let id = self.add_function(
            function,
            Source::Implicit(source.map_or(Implicit::Empty, |_| Implicit::Memberwise)),
            None,
        );
        self.add_overload(scope, name.symbol, Overload::Function(id));
        id
    }

    /// What a special member does besides its own statements.
    pub(super) fn before_body(
        &mut self,
        function: &Function,
        source: Source,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let is_memberwise = source == Source::Implicit(Implicit::Memberwise);
        let Some(class) = function
            .class
            .filter(|_| is_memberwise || function.role == Role::Constructor)
        else {
            return Ok(());
        };
        let at = function.at;
        let has_list = matches!(source, Source::Tokens(_)) && self.eat(":");
        let mut given = if has_list {
            self.member_initialisers(class)?
        } else {
            Vec::new()
        };
        let (own_type, is_union) = (self.class_type(class), self.types.classes[class].is_union);
        let mut fields = self.types.classes[class].fields.clone();
        if given.first().is_some_and(|it| it.0.ty == own_type) {
            fields.clear();
        }
        for field in fields {
            let position = given
                .iter()
                .position(|it| (it.0.offset, it.0.name) == (field.offset, field.name));
            let initialiser = match position {
                Some(position) => given.remove(position).1,
                None if is_memberwise => {
                    Initialiser::Direct(vec![self.member_of_source(function, field)])
                }
                None if is_union && field.default.is_none() => continue,
                None => self.default_member(class, field)?,
            };
            match initialiser {
                Initialiser::Direct(mut from) if function.role != Role::Constructor => {
                    let to = self.local(0, at).member(field.offset, field.ty);
                    self.assign_elements(to, from.remove(0), out)?;
                }
                initialiser => out.push(self.build_member(field, initialiser, at)?),
            }
        }
        // What is left is a call of another constructor, or a member of an unnamed union.
        for (field, initialiser) in given {
            out.push(self.build_member(field, initialiser, at)?);
        }
        if function.role != Role::Constructor {
            out.push(Statement::Return(Some(self.local(0, at)), at));
        }
        Ok(())
    }

    pub(super) fn default_member(&mut self, class: ClassId, field: Field) -> Result<Initialiser> {
        match field.default {
            Some(start) => self.elsewhere(start, self.members[class].scope, Self::initialiser),
            None => Ok(Initialiser::None),
        }
    }

    fn member_of_source(&mut self, function: &Function, field: Field) -> Expression {
        let is_moved = matches!(self.types.kind(function.parameters[0].ty), Kind::Moving(_));
        let category = if is_moved {
            Category::Expiring
        } else {
            Category::Place
        };
        self.field_of(
            Expression {
                category,
                ..self.local(1, function.at)
            },
            field.offset,
            field.ty,
            false,
        )
    }

    fn build_member(
        &mut self,
        field: Field,
        initialiser: Initialiser,
        at: Position,
    ) -> Result<Statement> {
        let value = self.initialise(field.ty, initialiser, at)?;
        let value = self.stored_form(field.ty, value);
        let target = self.address_of(self.local(0, at).member(field.offset, value.ty));
        Ok(Statement::Expression(Self::build_at(target, None, value)))
    }

    fn assign_elements(
        &mut self,
        to: Expression,
        from: Expression,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let at = to.at;
        let runs_code = self
            .types
            .class(self.types.element(to.ty))
            .is_some_and(|it| self.members[it].has_assignment);
        match self.types.kind(to.ty) {
            Kind::Array(element, Length::Fixed(length)) if runs_code => {
                let bytes = self.size_of(element, at)?;
                for offset in (0..length).map(|index| index * bytes) {
                    let (to, from) = (
                        to.clone().member(offset, element),
                        from.clone().member(offset, element.qualified_like(from.ty)),
                    );
                    self.nested(|front| front.assign_elements(to, from, out))?;
                    self.steps += 100;
                }
            }
            Kind::Array(..) => out.push(Statement::Expression(Expression::place(
                Form::Assign(Box::new(to), Box::new(from)),
                Type::VOID,
                at,
            ))),
            _ => out.push(Statement::Expression(self.binary("=", to, from, at)?)),
        }
        Ok(())
    }

    /// The list after a constructor's `:`.
    fn member_initialisers(&mut self, class: ClassId) -> Result<Vec<(Field, Initialiser)>> {
        let mut given = Vec::new();
        loop {
            // A parameter of the same name doesn't hide the member.
            let first = self.peek();
            let field = match self.scopes[self.members[class].scope]
                .names
                .get(&first.symbol)
            {
                Some(&Entity::Field { ty, offset, .. }) => {
                    self.advance();
                    Field {
                        name: first.symbol,
                        ty,
                        offset,
                        default: None,
                    }
                }
                _ => {
                    let (ty, own) = (self.simple_type()?.unqualified(), self.class_type(class));
                    if self
                        .types
                        .distance_to_base(own, ty)
                        .is_none_or(|steps| steps > 1)
                    {
                        return fail(first.at, "This is not a member or the base of the class.");
                    }
                    Field {
                        name: Symbol::NONE,
                        ty,
                        offset: 0,
                        default: None,
                    }
                }
            };
            given.push((field, self.initialiser()?));
            if !self.eat(",") {
                return Ok(given);
            }
        }
    }
}
