//! Gives objects their first value, from `=`, `( )` or `{ }`.

use std::collections::VecDeque;

use super::Front;
use super::conversions::{Rank, Tier};
use super::names::CONSTRUCTOR;
use crate::error::{Result, fail, unsupported};
use crate::token::{Position, Symbol};
use crate::tree::{Callee, Category, Expression, Form, Overload};
use crate::types::{Argument, ClassId, Kind, Length, Type};

pub(super) enum Initialiser {
    None,
    /// `= value`, or a list in braces with or without the `=`.
    Copy(Expression),
    /// `(arguments)`. With none, the object is zeroed.
    Direct(Vec<Expression>),
}

impl Initialiser {
    pub fn arguments(&self) -> &[Expression] {
        match self {
            Self::None => &[],
            Self::Copy(Expression {
                form: Form::Braces(items),
                ..
            })
            | Self::Direct(items) => items,
            Self::Copy(value) => std::slice::from_ref(value),
        }
    }
}

impl Front {
    pub(super) fn initialiser(&mut self) -> Result<Initialiser> {
        Ok(match self.peek().fixed() {
            "(" => Initialiser::Direct(self.arguments()?),
            "{" => Initialiser::Copy(self.braces()?),
            _ if self.eat("=") => Initialiser::Copy(self.assignment()?),
            _ => Initialiser::None,
        })
    }

    /// A value of the type, or for a reference the place that it is bound to.
    pub(super) fn initialise(
        &mut self,
        ty: Type,
        initialiser: Initialiser,
        at: Position,
    ) -> Result<Expression> {
        let plain = if self.types.is_reference(ty) {
            ty
        } else {
            ty.unqualified()
        };
        self.size_of(plain, at)?;
        match (self.types.kind(plain), initialiser) {
            (Kind::Reference(_) | Kind::Moving(_), Initialiser::None) => {
                fail(at, "A reference must be given something to refer to.")
            }
            (_, Initialiser::None) => self.default_value(plain, false, at),
            (_, Initialiser::Direct(arguments)) if arguments.is_empty() => {
                self.default_value(plain, true, at)
            }
            (
                _,
                Initialiser::Copy(Expression {
                    form: Form::Braces(items),
                    at,
                    ..
                }),
            ) => self.listed(plain, items, at),
            (Kind::Class(_), Initialiser::Direct(arguments)) => {
                self.construct(plain, arguments, true, at)
            }
            (Kind::Array(..), Initialiser::Copy(value)) => self.array_from_text(plain, value),
            (Kind::Array(..), Initialiser::Direct(mut arguments)) if arguments[0].ty.is(plain) => {
                self.array_copy(plain, arguments.swap_remove(0))
            }
            (_, Initialiser::Copy(value)) => self.convert(value, plain),
            (_, Initialiser::Direct(mut arguments)) if arguments.len() == 1 => {
                match self.conversion_function(&arguments[0], plain, true) {
                    Some(_) => self.cast(arguments.remove(0), plain, at),
                    None => self.convert(arguments.remove(0), plain),
                }
            }
            _ => fail(at, format!("A `{}` takes one value.", self.show(ty))),
        }
    }

    /// A reference that lies in memory is a pointer.
    pub(super) fn stored_form(&mut self, ty: Type, value: Expression) -> Expression {
        if self.types.is_reference(ty) {
            self.address_of(value)
        } else {
            value
        }
    }

    pub(super) fn build_at(
        pointer: Expression,
        count: Option<Expression>,
        value: Expression,
    ) -> Expression {
        let (ty, at) = (pointer.ty, value.at);
        Expression::value(
            Form::BuildAt {
                pointer: Box::new(pointer),
                count: count.map(Box::new),
                value: Box::new(value),
            },
            ty,
            at,
        )
    }

    fn default_value(&mut self, ty: Type, is_zeroed: bool, at: Position) -> Result<Expression> {
        let runs_code = self
            .types
            .class(self.types.element(ty))
            .is_some_and(|class| self.members[class].needs_construction);
        let form = match self.types.kind(ty) {
            Kind::Class(class) if runs_code => {
                let mut value = self.construct(ty, Vec::new(), true, at)?;
                if let Form::Call(call) = &mut value.form
                    && let Callee::Constructor(_, zeroes) = &mut call.callee
                {
                    *zeroes = is_zeroed && self.members[class].is_aggregate;
                }
                return Ok(value);
            }
            Kind::Array(element, _) if runs_code => {
                Form::Repeat(Box::new(self.default_value(element, is_zeroed, at)?))
            }
            _ if !is_zeroed => Form::Unset,
            Kind::Class(_) | Kind::Array(..) => Form::Aggregate {
                is_zeroed,
                parts: Vec::new(),
            },
            _ => Form::Constant(0),
        };
        Ok(Expression::value(form, ty, at))
    }

    pub(super) fn construct(
        &mut self,
        ty: Type,
        mut arguments: Vec<Expression>,
        allows_explicit: bool,
        at: Position,
    ) -> Result<Expression> {
        let (ty, class) = (ty.unqualified(), self.types.class(ty).unwrap_or_default());
        if let [only] = &arguments[..]
            && self.types.distance_to_base(only.ty, ty).is_some()
        {
            if only.category == Category::Value && only.ty.is(ty) {
                return Ok(arguments.remove(0));
            }
            if !self.members[class].has_copy_constructor {
                let source = arguments.remove(0).materialised();
                let source_ty = ty.qualified_like(source.ty);
                return Ok(Expression::value(
                    Form::Load(Box::new(source.retyped(source_ty))),
                    ty,
                    at,
                ));
            }
        }
        let miss = match self.constructor_for(class, &arguments, allows_explicit, true) {
            Ok(id) => return self.call_constructor(ty, id, arguments, at),
            Err(miss) => miss,
        };
        if let [only] = &arguments[..]
            && let Some((id, _)) = self.conversion_function(only, ty, true)
        {
            let value = self.call_function(id, arguments.pop(), Vec::new(), at)?;
            return self.convert(value, ty);
        }
        if let [
            Expression {
                form: Form::Braces(items),
                ..
            },
        ] = &mut arguments[..]
        {
            return self.listed(ty, std::mem::take(items), at);
        }
        let candidates = self.special(class, CONSTRUCTOR);
        if let [Overload::Function(_)] = candidates[..] {
            return self.explain_miss(
                miss,
                self.types.classes[class].name,
                &candidates,
                &arguments,
                at,
            );
        }
        let given: Vec<String> = arguments.iter().map(|it| self.show_value(it)).collect();
        fail(
            at,
            format!(
                "No one constructor of `{}` takes these arguments: ({}).",
                self.show(ty),
                given.join(", ")
            ),
        )
    }

    fn array_from_text(&mut self, ty: Type, value: Expression) -> Result<Expression> {
        match (&value.form, self.types.kind(ty)) {
            (Form::Text(bytes), Kind::Array(element, Length::Fixed(length)))
                if self.types.bytes(element) == Some(1) =>
            {
                if bytes.len() as u64 > length {
                    return fail(
                        value.at,
                        format!(
                            "The text needs {} characters with its closing 0, and the array has {length}.",
                            bytes.len()
                        ),
                    );
                }
                let (at, text_ty) = (value.at, value.ty);
                let parts = vec![(
                    0,
                    Expression::value(Form::Load(Box::new(value)), text_ty, at),
                )];
                Ok(Expression::value(
                    Form::Aggregate {
                        is_zeroed: true,
                        parts,
                    },
                    ty,
                    at,
                ))
            }
            _ => fail(
                value.at,
                "An array takes its values from a list in braces, such as `{1, 2, 3}`.",
            ),
        }
    }

    fn array_copy(&mut self, ty: Type, source: Expression) -> Result<Expression> {
        let (at, runs_code) = (
            source.at,
            self.types
                .class(self.types.element(ty))
                .is_some_and(|it| self.members[it].has_copy_constructor),
        );
        let (Kind::Array(element, Length::Fixed(length)), true) = (self.types.kind(ty), runs_code)
        else {
            return Ok(Expression::value(Form::Load(Box::new(source)), ty, at));
        };
        let bytes = self.size_of(element, at)?;
        let parts = (0..length).map(|index| {
            let from = source
                .clone()
                .member(index * bytes, element.qualified_like(source.ty));
            self.steps += 100;
            Ok((
                index * bytes,
                self.nested(|front| {
                    front.initialise(element, Initialiser::Direct(vec![from]), at)
                })?,
            ))
        });
        Ok(Expression::value(
            Form::Aggregate {
                is_zeroed: false,
                parts: parts.collect::<Result<_>>()?,
            },
            ty,
            at,
        ))
    }

    /// For `int a[] = …`.
    pub(super) fn array_type_for(
        &mut self,
        ty: Type,
        initialiser: &Initialiser,
        at: Position,
    ) -> Result<Type> {
        let Kind::Array(element, _) = self.types.kind(ty) else {
            return Ok(ty);
        };
        let length = match initialiser.arguments() {
            [
                Expression {
                    form: Form::Text(bytes),
                    ..
                },
            ] if self.types.bytes(element) == Some(1) => bytes.len() as u64,
            items => {
                let (mut items, mut length): (VecDeque<_>, _) =
                    (items.iter().cloned().collect(), 0);
                while !items.is_empty() {
                    self.next_part(element, &mut items, at)?;
                    length += 1;
                }
                length
            }
        };
        Ok(self.types.array_of(element, Length::Fixed(length)))
    }

    /// The type of its elements, if the class is a `std::initializer_list`.
    fn list_element(&self, ty: Type) -> Option<Type> {
        match self.types.classes[self.types.class(ty)?]
            .instance_of
            .as_ref()?
        {
            (template, arguments) if self.is_initializer_list(*template) => match arguments[..] {
                [Argument::Type(element)] => Some(element),
                _ => None,
            },
            _ => None,
        }
    }

    fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self.types.kind(ty), Kind::Array(..))
            || self
                .types
                .class(ty)
                .is_some_and(|class| self.members[class].is_aggregate)
    }

    fn list_constructor(
        &mut self,
        class: ClassId,
        items: &[Expression],
        at: Position,
    ) -> Option<(usize, Expression)> {
        let list = Expression::value(Form::Braces(items.to_vec()), Type::UNRESOLVED, at);
        self.special(class, CONSTRUCTOR)
            .into_iter()
            .find_map(|overload| {
                let id = match overload {
                    Overload::Function(id) => id,
                    Overload::Template(id) => {
                        self.instance_for_call(id, None, std::slice::from_ref(&list))?
                    }
                };
                let ty = self
                    .types
                    .referent(self.functions[id].parameters.first()?.ty);
                self.list_element(ty)
                    .and_then(|_| self.rank(&list, ty, true))
                    .map(|_| (id, list.clone()))
            })
    }

    /// How well a list in braces fits a parameter.
    pub(super) fn list_rank(
        &mut self,
        items: &[Expression],
        to: Type,
        allows_user: bool,
    ) -> Option<Rank> {
        if let Some(element) = self.list_element(to) {
            let ranks: Option<Vec<Rank>> = items
                .iter()
                .map(|item| self.rank(item, element, true))
                .collect();
            // It beats any other way to take a list.
            return ranks.map(|_| Rank::of(Tier::Exact));
        }
        match items {
            [] if self.types.class(to).is_none() => Some(Rank::of(Tier::Exact)),
            [only] if self.types.scalar(to).is_some() => self.rank(only, to, allows_user),
            _ if !allows_user => None,
            _ => self
                .attempt(|front| front.listed(to, items.to_vec(), front.at()))
                .map(|_| Rank {
                    tier: Tier::User,
                    detail: Some(0),
                }),
        }
    }

    fn listed(&mut self, ty: Type, mut items: Vec<Expression>, at: Position) -> Result<Expression> {
        self.steps += items.len() as u64;
        if let Some(element) = self.list_element(ty) {
            let (length, array) = (
                items.len() as u64,
                self.types
                    .array_of(element, Length::Fixed(items.len() as u64)),
            );
            let elements = self.listed(array, items, at)?;
            let parts = vec![
                (0, self.rvalue(elements)?),
                (8, Expression::constant(length, Type::SIZE, at)),
            ];
            return Ok(Expression::value(
                Form::Aggregate {
                    is_zeroed: false,
                    parts,
                },
                ty,
                at,
            ));
        }
        let is_own_kind = |only: &Expression| self.types.distance_to_base(only.ty, ty).is_some();
        match (&items[..], self.types.kind(ty)) {
            ([], Kind::Reference(_) | Kind::Moving(_)) => self.convert(
                Expression::value(Form::Braces(items), Type::UNRESOLVED, at),
                ty,
            ),
            ([], _) => self.default_value(ty, true, at),
            ([only], Kind::Class(_)) if is_own_kind(only) => self.construct(ty, items, true, at),
            ([only], Kind::Array(element, _))
                if matches!(only.form, Form::Text(_)) && self.types.bytes(element) == Some(1) =>
            {
                self.array_from_text(ty, items.remove(0))
            }
            _ if self.is_aggregate(ty) => {
                let mut items = items.into();
                let value = self.aggregate(ty, &mut items, at)?;
                match items.front() {
                    Some(extra) => fail(
                        extra.at,
                        format!("There are too many values here for `{}`.", self.show(ty)),
                    ),
                    None => Ok(value),
                }
            }
            (_, Kind::Class(class)) => {
                let mut value = match self.list_constructor(class, &items, at) {
                    Some((id, list)) => self.call_constructor(ty, id, vec![list], at)?,
                    None => self.construct(ty, items, true, at)?,
                };
                if let Form::Call(call) = &mut value.form {
                    call.is_in_order = true;
                }
                Ok(value)
            }
            ([_], _) => self.initialise(ty, Initialiser::Direct(items), at),
            _ => fail(at, format!("A `{}` takes one value.", self.show(ty))),
        }
    }

    /// Takes as many items as the aggregate has room for.
    fn aggregate(
        &mut self,
        ty: Type,
        items: &mut VecDeque<Expression>,
        at: Position,
    ) -> Result<Expression> {
        let (mut parts, mut is_zeroed) = (Vec::new(), false);
        if let Kind::Array(element, Length::Fixed(length)) = self.types.kind(ty) {
            let bytes = self.size_of(element, at)?;
            while (parts.len() as u64) < length && !items.is_empty() {
                parts.push((
                    parts.len() as u64 * bytes,
                    self.next_part(element, items, at)?,
                ));
            }
            let given = parts.len() as u64;
            if given < length {
                let rest = self.types.array_of(element, Length::Fixed(length - given));
                parts.push((
                    given * bytes,
                    self.default_value(rest.unqualified(), true, at)?,
                ));
            }
        } else if let Some(class) = self.types.class(ty) {
            is_zeroed = self.types.classes[class].is_union;
            for field in self.types.classes[class].fields.clone() {
                let named = items.front().and_then(|it| {
                    if let Form::Designated(name, _) = it.form {
                        Some(name)
                    } else {
                        None
                    }
                });
                let is_given = !items.is_empty() && named.is_none_or(|name| name == field.name);
                if is_zeroed && (!is_given || !parts.is_empty()) {
                    continue;
                }
                let value = match self.default_member_of_aggregate(class, field, is_given)? {
                    Some(initialiser) => self.initialise(field.ty, initialiser, at)?,
                    None => self.next_part(field.ty, items, at)?,
                };
                parts.push((field.offset, self.stored_form(field.ty, value)));
            }
        }
        Ok(Expression::value(
            Form::Aggregate { is_zeroed, parts },
            ty,
            at,
        ))
    }

    fn default_member_of_aggregate(
        &mut self,
        class: ClassId,
        field: crate::types::Field,
        is_given: bool,
    ) -> Result<Option<Initialiser>> {
        match field.default {
            _ if is_given => Ok(None),
            Some(_) => self.default_member(class, field).map(Some),
            None => Ok(Some(Initialiser::Direct(Vec::new()))),
        }
    }

    /// An inner aggregate may leave out its braces, and then takes several items.
    fn next_part(
        &mut self,
        ty: Type,
        items: &mut VecDeque<Expression>,
        at: Position,
    ) -> Result<Expression> {
        self.size_of(ty, at)?;
        let item = match items.pop_front() {
            Some(Expression {
                form: Form::Designated(name, value),
                ..
            }) if name != Symbol::NONE => *value,
            Some(item) => item,
            None => return self.default_value(ty, true, at),
        };
        let is_whole = match self.types.kind(ty) {
            _ if matches!(item.form, Form::Braces(_)) || !self.is_aggregate(ty) => true,
            Kind::Array(element, _) => {
                matches!(item.form, Form::Text(_)) && self.types.bytes(element) == Some(1)
            }
            _ => self.rank(&item, ty, true).is_some(),
        };
        if is_whole {
            return self.nested(|front| front.initialise(ty, Initialiser::Copy(item), at));
        }
        items.push_front(item);
        let left = items.len();
        let value = self.nested(|front| front.aggregate(ty.unqualified(), items, at))?;
        if items.len() == left {
            return unsupported(at, "a value for a member that has no size");
        }
        Ok(value)
    }
}
