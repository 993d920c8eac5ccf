//! C++'s implicit conversions: how good each is, and the tree that does it.

use std::cmp::Ordering;

use super::Front;
use super::initialisers::Initialiser;
use super::names::CONVERSION;
use crate::error::{Result, fail};
use crate::tree::{Category, Expression, Form, FunctionId, Overload};
use crate::types::{Kind, Number, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    Exact,
    Promotion,
    Conversion,
    /// From a pointer, which any other conversion beats.
    ToBool,
    User,
    Ellipsis,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rank {
    pub tier: Tier,
    /// Settles a tie between two references, two pointers or two conversions of the user's.
    pub detail: Option<u32>,
}

impl Rank {
    pub fn of(tier: Tier) -> Self {
        Self { tier, detail: None }
    }

    /// The lesser is the better.
    pub fn compare(self, other: Self) -> Ordering {
        self.tier.cmp(&other.tier).then(
            self.detail
                .zip(other.detail)
                .map_or(Ordering::Equal, |(a, b)| a.cmp(&b)),
        )
    }

    pub fn cost(self) -> u32 {
        self.tier as u32 * 1_000 + self.detail.unwrap_or(0)
    }

    fn after_user_step(self) -> Self {
        Self {
            tier: Tier::User,
            detail: Some(self.tier as u32 * 100),
        }
    }
}

impl Front {
    /// `None` if it doesn't convert. Only one step may be a constructor or a conversion function.
    pub(super) fn rank(&mut self, value: &Expression, to: Type, allows_user: bool) -> Option<Rank> {
        if self.types.is_reference(to) {
            return self.reference_rank(value, to, allows_user);
        }
        if let Some(class) = self.types.class(to) {
            self.attempt(|front| front.instantiate_class(class))?;
        }
        match &value.form {
            Form::Braces(items) => {
                return self.attempt(|front| {
                    front.nested(|front| Ok(front.list_rank(items, to, allows_user)))
                })?;
            }
            Form::Designated(..) => return None,
            Form::Overloads(set) if self.types.class(to).is_none() => {
                let tier = match self.types.pointee(to) {
                    Some(pointee) if pointee.is(Type::VOID) => Tier::Conversion,
                    _ if to.is(Type::BOOL) => Tier::ToBool,
                    _ => Tier::Exact,
                };
                return self.pick_function(set, Some(to)).map(|_| Rank::of(tier));
            }
            _ => {}
        }
        if let Some(class) = self.types.class(value.ty) {
            self.attempt(|front| front.instantiate_class(class))?;
        }
        if let Some(steps) = self.types.distance_to_base(value.ty, to) {
            return Some(if steps == 0 {
                Rank::of(Tier::Exact)
            } else {
                Rank {
                    tier: Tier::Conversion,
                    detail: Some(4 * steps as u32),
                }
            });
        }
        if self.types.class(to).is_none() && self.types.class(value.ty).is_none() {
            return self.standard_rank(value, to);
        }
        if allows_user && self.converting_constructor(value, to).is_some() {
            return Some(Rank::of(Tier::Exact).after_user_step());
        }
        allows_user
            .then(|| self.conversion_function(value, to, false))?
            .map(|found| found.1.after_user_step())
    }

    fn reference_rank(&mut self, value: &Expression, to: Type, allows_user: bool) -> Option<Rank> {
        let (referent, is_moving) = (
            self.types.referent(to),
            matches!(self.types.kind(to), Kind::Moving(_)),
        );
        let takes_values = is_moving || (referent.is_const && !referent.is_volatile);
        let is_function = self.types.signature(referent).is_some();
        if let Some(steps) = self.steps_to(value.ty, referent) {
            let is_lvalue = value.category == Category::Place;
            let fits = referent.covers(value.ty)
                && (is_function || if is_lvalue { !is_moving } else { takes_values });
            let detail = 4 * steps as u32
                + 2 * u32::from(!is_lvalue && !is_moving)
                + u32::from(referent.is_const && !value.ty.is_const);
            return fits.then_some(Rank {
                tier: if steps == 0 {
                    Tier::Exact
                } else {
                    Tier::Conversion
                },
                detail: Some(detail),
            });
        }
        if !takes_values && !is_function {
            return allows_user
                .then(|| self.conversion_function(value, to, false))?
                .map(|found| found.1.after_user_step());
        }
        let rank = self.rank(value, referent.unqualified(), allows_user)?;
        Some(Rank {
            detail: Some(rank.detail.unwrap_or(0) + 2 * u32::from(!is_moving)),
            ..rank
        })
    }

    /// 0 for the same type, and else the steps to a base class.
    fn steps_to(&mut self, from: Type, to: Type) -> Option<usize> {
        if from.is(to) {
            return Some(0);
        }
        let (class, _) = (self.types.class(from)?, self.types.class(to)?);
        self.attempt(|front| front.instantiate_class(class))?;
        self.types.distance_to_base(from, to)
    }

    fn standard_rank(&mut self, value: &Expression, to: Type) -> Option<Rank> {
        let from = self.types.decayed(value.ty);
        let is_zero = value.as_constant() == Some(0)
            && matches!(self.types.kind(from), Kind::Number(number) if number < Number::Float);
        Some(Rank::of(
            match (self.types.kind(from), self.types.kind(to)) {
                (Kind::Pointer(source), Kind::Pointer(target)) => {
                    return self.pointer_rank(source, target, matches!(value.form, Form::Text(_)));
                }
                (Kind::Void, _) => return None,
                _ if from.is(to) => Tier::Exact,
                (Kind::Enum(id), _) if self.types.enums[id].is_scoped => return None,
                (Kind::Number(Number::Float), Kind::Number(Number::Double)) => Tier::Promotion,
                (Kind::Number(_) | Kind::Enum(_), Kind::Number(_))
                    if self.promoted(from).is(to) =>
                {
                    Tier::Promotion
                }
                (Kind::Number(_) | Kind::Enum(_), Kind::Number(_))
                | (Kind::Null, Kind::Pointer(_)) => Tier::Conversion,
                (_, Kind::Pointer(_) | Kind::Null) if is_zero => Tier::Conversion,
                (Kind::Pointer(_) | Kind::Null, Kind::Number(Number::Bool)) => Tier::ToBool,
                _ => return None,
            },
        ))
    }

    /// A string literal may lose its `const`, as compilers allow.
    fn pointer_rank(&mut self, source: Type, target: Type, is_text: bool) -> Option<Rank> {
        let added = u32::from(!source.covers(target));
        let (tier, detail) = match self.steps_to(source, target) {
            Some(0) if is_text && !target.is_const => (Tier::Conversion, 0),
            _ if !target.covers(source) => return None,
            Some(0) => (Tier::Exact, added),
            Some(steps) => (Tier::Conversion, 4 * steps as u32 + added),
            None if target.is(Type::VOID) => (Tier::Conversion, 90 + added),
            None => {
                let (source, inner) = (
                    self.types.pointee(source)?,
                    self.types.pointee(target).filter(|_| target.is_const)?,
                );
                return self
                    .pointer_rank(source, inner, false)
                    .filter(|it| it.tier == Tier::Exact);
            }
        };
        Some(Rank {
            tier,
            detail: Some(detail),
        })
    }

    pub(super) fn promoted(&self, ty: Type) -> Type {
        match self.types.number(ty) {
            Some(number) => number.max(Number::Int).ty(),
            None => ty,
        }
    }

    fn converting_constructor(&mut self, value: &Expression, to: Type) -> Option<FunctionId> {
        let class = self.types.class(to)?;
        self.constructor_for(class, std::slice::from_ref(value), false, false)
            .ok()
    }

    /// The best `operator T()`, and the rank of what is left to do after it.
    pub(super) fn conversion_function(
        &mut self,
        value: &Expression,
        to: Type,
        is_explicit: bool,
    ) -> Option<(FunctionId, Rank)> {
        let mut best: Option<(FunctionId, Rank)> = None;
        for id in self.conversions_of(value, is_explicit) {
            let result = self.result_expression(Form::Unset, self.functions[id].result, value.at);
            let is_allowed =
                !self.functions[id].marks.is_explicit || result.ty.is(self.types.referent(to));
            if let Some(rank) = self
                .rank(&result, to, false)
                .filter(|rank| is_allowed && best.is_none_or(|best| rank.compare(best.1).is_lt()))
            {
                best = Some((id, rank));
            }
        }
        best
    }

    pub(super) fn conversions_of(
        &mut self,
        value: &Expression,
        is_explicit: bool,
    ) -> Vec<FunctionId> {
        let name = self.sources.symbol(CONVERSION);
        let all = self
            .attempt(|front| front.methods(value.ty, name))
            .unwrap_or_default()
            .into_iter();
        let functions = all.filter_map(|it| {
            if let Overload::Function(id) = it {
                Some(id)
            } else {
                None
            }
        });
        let is_usable = |&id: &FunctionId| {
            (is_explicit || !self.functions[id].marks.is_explicit)
                && self.functions[id]
                    .object
                    .is_some_and(|it| it.is_const || !value.ty.is_const)
        };
        functions.filter(is_usable).collect()
    }

    /// A value of the type, or for a reference the place that it is bound to.
    pub(super) fn convert(&mut self, value: Expression, to: Type) -> Result<Expression> {
        let (at, is_list) = (value.at, matches!(value.form, Form::Braces(_)));
        if is_list && !self.types.is_reference(to) {
            return self.nested(|front| front.initialise(to, Initialiser::Copy(value), at));
        }
        if !is_list && self.rank(&value, to, true).is_none() {
            return self.cannot_convert(&value, to);
        }
        let referent = self.types.referent(to);
        if self.types.is_reference(to) {
            let value = if self.types.signature(referent).is_some() {
                self.resolved(value)?
            } else {
                value
            };
            let bound = match self.conversion_function(&value, to, false) {
                _ if self.steps_to(value.ty, referent).is_some() => value,
                Some((id, _))
                    if self.types.is_reference(self.functions[id].result)
                        && self.types.referent(self.functions[id].result).is(referent) =>
                {
                    self.call_function(id, Some(value), Vec::new(), at)?
                }
                _ => self.convert(value, referent.unqualified())?,
            };
            return Ok(bound.materialised().retyped(referent));
        }
        if self.types.distance_to_base(value.ty, to).is_some() {
            return self.construct(to, vec![value], false, at);
        }
        if let Some(id) = self.converting_constructor(&value, to) {
            return self.call_constructor(to, id, vec![value], at);
        }
        if let Some((id, _)) = self.conversion_function(&value, to, false) {
            let result = self.call_function(id, Some(value), Vec::new(), at)?;
            return self.convert(result, to);
        }
        let value = match &value.form {
            Form::Overloads(set) => self
                .pick_function(set, Some(to))
                .map_or(Ok(value), |id| self.function_value(id, at))?,
            _ => value,
        };
        let value = self.rvalue(value)?;
        Ok(self.convert_scalar(value, to))
    }

    pub(super) fn cannot_convert<T>(&mut self, value: &Expression, to: Type) -> Result<T> {
        let (from, wanted, decayed) = (
            self.show_value(value),
            self.show(to),
            self.types.decayed(value.ty),
        );
        let advice = match (self.types.pointee(decayed), self.types.pointee(to)) {
            (Some(Type::VOID), Some(_)) => format!(" In C++, this needs a cast: `({wanted})`."),
            (_, Some(pointee)) if pointee.is(value.ty) => {
                " To pass its address, put `&` before it.".to_owned()
            }
            (Some(pointee), None) if pointee.is(to) => {
                " To read what it points to, use `*` or an index.".to_owned()
            }
            _ if self.types.referent(to).is(value.ty) => {
                " The reference needs a variable that may be changed.".to_owned()
            }
            _ => String::new(),
        };
        fail(
            value.at,
            format!("This has the type `{from}`, and `{wanted}` is needed here.{advice}"),
        )
    }
}
