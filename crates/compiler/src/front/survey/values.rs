//! What is known of the variables, and what a declaration or an assignment does to that.

use std::ops::Range;
use std::rc::Rc;

use super::outline::{is_assignment, may_end_type};
use super::{Front, Surveyor};
use crate::front::constant_objects::{Holder, Parts};
use crate::front::scopes::Entity;
use crate::front::specifiers::Specifiers;
use crate::token::Token;
use crate::tree::{Expression, Form, LocalId, Marks, Statement};
use crate::types::Type;

/// In tokens.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone)]
pub(super) enum Known {
    Number(u64),
    Object(Rc<Parts>),
}

pub(super) type Values = Vec<(LocalId, Option<Known>)>;

impl Front {
    /// Only numbers and structures, since a function may change any array that it is given.
    pub(super) fn known(&mut self, value: &Expression) -> Option<Known> {
        if self.types.class(value.ty).is_none() {
            return self
                .types
                .scalar(value.ty)
                .and_then(|_| self.evaluate(value))
                .map(Known::Number);
        }
        let mut parts = Vec::new();
        self.evaluator(|evaluator| evaluator.object(value, 0, &mut parts))?;
        Some(Known::Object(Rc::new(parts)))
    }

    fn value_of(&self, id: LocalId) -> Option<Known> {
        let object = || self.constant_objects.get(&Holder::Local(None, id)).cloned();
        (self.body.locals[id].constant.map(Known::Number)).or_else(|| object().map(Known::Object))
    }

    fn put(&mut self, id: LocalId, value: Option<Known>) {
        self.body.locals[id].constant = None;
        self.constant_objects.remove(&Holder::Local(None, id));
        match value {
            Some(Known::Number(bits)) => self.body.locals[id].constant = Some(bits),
            Some(Known::Object(parts)) => {
                drop(self.constant_objects.insert(Holder::Local(None, id), parts))
            }
            None => {}
        }
    }

    /// What a variable holds after an assignment to it or to one of its members.
    fn assigned(&mut self, id: LocalId, assignment: &Expression) -> Option<Known> {
        let (place, value) = match &assignment.form {
            Form::Assign(place, value) => (place, self.known(value)),
            Form::Update { place, value, .. } => {
                let new = self.evaluator(|evaluator| {
                    evaluator.old = Some(evaluator.value(place)?);
                    evaluator.value(value)
                });
                (place, new.map(Known::Number))
            }
            _ => return None,
        };
        match (&place.form, self.value_of(id), value) {
            (Form::Local(_), _, value) => value,
            (Form::Member(whole, offset), Some(Known::Object(old)), Some(Known::Number(bits)))
                if matches!(whole.form, Form::Local(_)) =>
            {
                let others = old.iter().copied().filter(|part| part.0 != *offset);
                Some(Known::Object(Rc::new(
                    others.chain([(*offset, place.ty, bits)]).collect(),
                )))
            }
            _ => None,
        }
    }
}

impl Surveyor<'_> {
    fn variable(&mut self, name: Token) -> Option<LocalId> {
        self.front.steps += 1 + u64::from(self.depth);
        match self.front.look_up(name)? {
            Entity::Local { id, local, .. } if !local.ty.is_const => Some(id),
            _ => None,
        }
    }

    /// Of the variables that these tokens may change.
    pub(super) fn values(&mut self, tokens: Range<usize>) -> Values {
        let names = self.outline.writes(tokens).to_vec();
        let values = self.take_values(&names);
        self.restore(values.clone());
        values
    }

    /// Forgets the variables that are named at these positions, and gives what was known.
    pub(super) fn take_values(&mut self, names: &[usize]) -> Values {
        let each = names.iter().filter_map(|&at| {
            let id = self.variable(self.front.tokens[at])?;
            let value = self.front.value_of(id);
            self.front.put(id, None);
            Some((id, value))
        });
        each.collect()
    }

    /// The first value for a variable counts.
    pub(super) fn restore(&mut self, values: Values) {
        values
            .into_iter()
            .rev()
            .for_each(|(id, value)| self.front.put(id, value));
    }

    pub(super) fn forget(&mut self, tokens: Range<usize>) {
        let names = self.outline.writes(tokens).to_vec();
        self.take_values(&names);
    }

    /// A variable from outside the function stays unknown if a call of another function may change it.
    pub(super) fn set(&mut self, name: Token, value: Option<Known>) {
        let written = self.outline.written.get(&name.symbol);
        let is_shared = written.is_some_and(|it| !it.iter().all(|at| self.function.0.contains(at)));
        if let Some(id) = self.variable(name) {
            let is_alias = self.front.types.is_reference(self.front.body.locals[id].ty);
            self.front.put(
                id,
                value.filter(|_| !is_alias && (id >= self.function.1 || !is_shared)),
            );
        }
    }

    fn declare_unknown(&mut self, name: Token, ty: Type) {
        let id = self.front.new_local(name.symbol, ty, name.at);
        self.front.bind(
            self.front.here.scope,
            name.symbol,
            self.front.local_entity(id),
        );
    }

    /// Hides the outer variables of the names that seem to be declared here, as parameters are.
    pub(super) fn shadow(&mut self, tokens: Range<usize>) {
        for at in tokens.start.max(1)..tokens.end {
            let (before, name) = (self.front.tokens[at - 1], self.front.tokens[at]);
            let follows_type = may_end_type(before)
                || matches!(before.fixed(), "&" | ">")
                    && matches!(self.fixed(at + 1), "," | ":" | "=");
            let follows_type = follows_type
                || before.is("&") && self.fixed(at + 1) == ")"
                || before.is(",") && self.fixed(at + 1) == "=";
            if name.is_name()
                && follows_type
                && matches!(self.fixed(at + 1), "," | ")" | "=" | ":" | ">" | ";")
                && !matches!(self.front.look_up(name), Some(Entity::Type(_)))
            {
                self.declare_unknown(name, Type::INT);
            }
        }
    }

    /// Gives a function's parameters their types, where the text has those.
    pub(super) fn parameters(&mut self, head: Range<usize>) {
        let open = self
            .outline
            .outermost(head)
            .filter(|&at| self.fixed(at) == "(")
            .last();
        for part in open.map_or(Vec::new(), |open| {
            self.list(open + 1..self.outline.after(open) - 1)
        }) {
            let read = |front: &mut Front| {
                let base = front.type_specifiers()?;
                front.declarator(base, &mut Marks::default())
            };
            let found = self
                .starts_declaration(part.start)
                .then(|| self.attempt(part.start, read));
            if let Some(parameter) = found.flatten().filter(|it| it.name.is_name()) {
                let ty = self
                    .front
                    .types
                    .decayed(self.front.types.referent(parameter.ty));
                self.declare_unknown(parameter.name, ty);
            }
        }
    }

    /// Whether all the names are declared. Otherwise there is no use in reading it.
    pub(super) fn is_declared(&self, tokens: Range<usize>) -> bool {
        tokens.into_iter().all(|at| {
            let token = self.front.tokens[at];
            !token.is_name()
                || matches!(self.fixed(at - 1), "." | "->" | "::")
                || self.front.look_up(token).is_some()
        })
    }

    /// `finish` gives it its type.
    pub(super) fn worked_out(
        &mut self,
        tokens: Range<usize>,
        finish: impl FnOnce(&mut Front, Expression) -> crate::error::Result<Expression>,
    ) -> Option<Known> {
        self.is_declared(tokens.clone()).then_some(())?;
        // The reading must stop where the tokens end, even at a `>`.
        let closer = self.front.tokens[tokens.end];
        self.front.tokens[tokens.end].symbol = self.front.sources.symbol(";");
        let value = self.attempt(tokens.start, |front| {
            let value = front.expression()?;
            let is_whole = front.here.index == tokens.end;
            finish(front, value).map(|value| is_whole.then_some(value))
        });
        self.front.tokens[tokens.end] = closer;
        self.front.known(&value??)
    }

    pub(super) fn holds(&mut self, test: Range<usize>) -> Option<bool> {
        match self.worked_out(test, Front::condition)? {
            Known::Number(bits) => Some(bits != 0),
            Known::Object(_) => None,
        }
    }

    /// A statement that is not a branch or a loop.
    pub(super) fn follow(&mut self, tokens: Range<usize>) {
        let (at, name) = (tokens.start, self.front.tokens[tokens.start]);
        if matches!(name.fixed(), "typedef" | "using") {
            self.attempt(at, |front| front.declaration(&mut Vec::new()));
            return;
        }
        let bracket =
            (at..tokens.end).find(|&it| !matches!(self.fixed(it), "const" | "auto" | "&" | "&&"));
        if let Some(open) = bracket.filter(|&it| it > at && self.fixed(it) == "[") {
            let names = self.front.tokens[open..self.outline.after(open)].to_vec();
            return names
                .into_iter()
                .filter(|it| it.is_name())
                .for_each(|name| self.declare_unknown(name, Type::INT));
        }
        if self.starts_declaration(at)
            && let Some(specifiers) = self.attempt(at, Front::specifiers)
        {
            return self.declarators(&specifiers, self.front.here.index..tokens.end);
        }
        if [at + 1, at + 3].map(|it| self.fixed(it)) == ["="; 2]
            && tokens.len() <= LONGEST_CHAIN
            && let Some(id) = self.variable(name)
        {
            // In `a = b = 1`, `a` gets what `b` then holds.
            self.follow(at + 2..tokens.end);
            let ty = self.front.body.locals[id].ty;
            let value = self.worked_out(at + 2..at + 3, |front, value| front.convert(value, ty));
            return self.set(name, value);
        }
        let operator = if self.fixed(at + 1) == "." {
            at + 3
        } else {
            at + 1
        };
        let is_plain = is_assignment(self.fixed(operator))
            && self.outline.writes(tokens.clone()) == [at]
            && self.is_declared(tokens.clone());
        let value = self.variable(name).filter(|_| is_plain).and_then(|id| {
            let assignment = self
                .attempt(at, Front::expression)
                .filter(|_| self.front.here.index + 1 >= tokens.end)?;
            self.front.assigned(id, &assignment)
        });
        self.forget(tokens.clone());
        match value {
            Some(value) => self.set(name, Some(value)),
            // A declaration of a type that the text doesn't have.
            None => {
                let bracket = tokens.clone().find(|&it| self.outline.after(it) > it + 1);
                self.shadow(at + 1..bracket.unwrap_or(tokens.end));
            }
        }
    }

    fn declarators(&mut self, specifiers: &Specifiers, tokens: Range<usize>) {
        let mut start = tokens.start;
        while start < tokens.end {
            let is_end = |&at: &usize| matches!(self.fixed(at), "," | ";");
            let end = self
                .outline
                .outermost(start..tokens.end)
                .find(is_end)
                .unwrap_or(tokens.end);
            let values = self
                .outline
                .writes(start..end)
                .iter()
                .copied()
                .filter(|&it| it > start);
            self.take_values(&values.collect::<Vec<_>>());
            if let Some(name) = (start..end).find(|&at| self.front.tokens[at].is_name()) {
                self.declarator(specifiers, start..end, name);
            }
            start = end + 1;
        }
    }

    fn declarator(&mut self, specifiers: &Specifiers, tokens: Range<usize>, name: usize) {
        let (token, base, scope) = (
            self.front.tokens[name],
            specifiers.ty.unwrap_or(Type::INT),
            self.front.here.scope,
        );
        let is_function = self.fixed(name + 1) == "("
            && matches!(self.front.look_up(token), Some(Entity::Functions(_)))
            && self.front.types.class(base).is_none();
        if is_function && self.depth == 1 {
            return;
        }
        // Fragments often declare a name again.
        self.front.scopes[scope].names.remove(&token.symbol);
        let read = |front: &mut Front| {
            let (mut marks, mut out) = (specifiers.marks, Vec::new());
            let declarator = front.declarator(base, &mut marks)?;
            let ty = if marks.is_constexpr {
                declarator.ty.constant()
            } else {
                declarator.ty
            };
            let (ty, initialiser) = front.early_initialiser(ty, specifiers.deduces)?;
            front.declare_local(declarator.name, ty, initialiser, &mut out)?;
            Ok(out
                .pop()
                .filter(|_| front.here.index == tokens.end && !front.types.is_reference(ty)))
        };
        let declared = self
            .is_declared(name + 1..tokens.end)
            .then(|| self.attempt(tokens.start, read));
        self.front.here.scope = scope;
        let Some(Some(Some(Statement::Declare(id, value)))) = declared else {
            return self.declare_unknown(
                token,
                if self.front.has_auto(base) {
                    Type::INT
                } else {
                    base.unqualified()
                },
            );
        };
        // A member may be set in many ways, and a `static` variable keeps what the last call left in it.
        let lasts = self.depth == self.members_depth
            || specifiers.marks.is_extern
            || specifiers.marks.is_static
                && self.depth > 1
                && self.outline.written.contains_key(&token.symbol);
        if let Some(value) = self.front.known(&value).filter(|_| !lasts) {
            self.front.put(id, Some(value));
        }
    }
}
