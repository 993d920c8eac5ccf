//! Declares the variables that outlast a call: global, static, constant and shared ones.

use super::Front;
use super::constant_objects::Holder;
use super::initialisers::Initialiser;
use super::scopes::{Entity, ScopeKind};
use crate::error::{Result, fail};
use crate::token::{Position, Symbol, Token};
use crate::tree::{Body, Expression, Form, Global, GlobalId, Marks, Statement};
use crate::types::{TemplateId, Type};
use blockwave_program::Storage;
use std::rc::Rc;

impl Front {
    pub(super) fn global(
        &mut self,
        name: Token,
        ty: Type,
        marks: Marks,
        deduces: Option<TemplateId>,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let (ty, initialiser) = self.early_initialiser(ty, deduces)?;
        let id = self.declare_global(name, ty, marks)?;
        let initialiser = initialiser.map_or_else(|| self.initialiser(), Ok)?;
        let has_value = !matches!(initialiser, Initialiser::None);
        if marks.is_shared && has_value {
            return fail(
                name.at,
                "A `__shared__` variable can't have an initial value. Let a thread set it, then call `__syncthreads()`.",
            );
        }
        let is_member_declaration = marks.is_static && self.class_of_scope(self.home()).is_some();
        if self.globals[id].storage == Storage::DynamicShared
            || ((marks.is_extern || is_member_declaration) && !has_value)
        {
            return Ok(());
        }
        if std::mem::replace(&mut self.globals[id].is_defined, true)
            && self.class_of_scope(self.home()).is_none()
        {
            return fail(
                name.at,
                format!("`{}` is defined twice.", self.spelling(name.symbol)),
            );
        }
        self.size_of(ty, name.at)?;
        let value = self.initialise(ty, initialiser, name.at)?;
        let is_local = self.scopes[self.home()].kind == ScopeKind::Block;
        if !is_local {
            self.endings.extend(self.ending_of(id));
        }
        if marks.is_shared || matches!(value.form, Form::Unset) {
            return Ok(());
        }
        self.globals[id].constant = self.constant_of(ty, &value);
        // The host may copy new values into the GPU's variables, `const` or not.
        if self.globals[id].storage == Storage::Host {
            self.note_constant_object(Holder::Global(id), ty, &value);
        }
        let value = self.stored_form(ty, value);
        let target = self.address_of(Expression::place(Form::Global(id), value.ty, name.at));
        let build = Statement::Expression(Self::build_at(target, None, value));
        if is_local
            && self.globals[id].storage == Storage::Host
            && self.globals[id].constant.is_none()
        {
            out.push(self.only_once(build, self.ending_of(id), name.at));
        } else {
            self.globals[id].initialiser = Some(Rc::new(Body {
                statements: vec![build],
                ..Body::default()
            }));
        }
        Ok(())
    }

    fn declare_global(&mut self, name: Token, ty: Type, marks: Marks) -> Result<GlobalId> {
        let function = self
            .body
            .function
            .map(|id| &self.functions[id])
            .filter(|_| self.scopes[self.home()].kind == ScopeKind::Block);
        let may_be_on_device = function.is_some_and(|it| it.runs_on_device());
        if marks.is_shared && function.is_some_and(|it| !it.runs_on_device() && !it.at.is_library) {
            return fail(
                name.at,
                "A `__shared__` variable must be in a kernel or a `__device__` function.",
            );
        }
        let storage = match () {
            () if marks.is_shared && marks.is_extern => Storage::DynamicShared,
            () if marks.is_shared => Storage::Shared,
            () if marks.is_managed => Storage::Managed,
            () if marks.is_constant => Storage::Constant,
            () if marks.is_device || (may_be_on_device && self.is_in_device_code()) => {
                Storage::Device
            }
            () if may_be_on_device => Storage::Managed,
            () => Storage::Host,
        };
        let earlier = match marks.is_extern && !marks.is_shared {
            true => self.look_up(name),
            false => self.scopes[self.home()].names.get(&name.symbol).cloned(),
        };
        if let Some(Entity::Global(id)) = earlier {
            self.globals[id].ty = ty;
            return Ok(id);
        }
        self.globals.push(Global {
            name: name.symbol,
            ty,
            at: name.at,
            storage,
            constant: None,
            is_defined: marks.is_shared && marks.is_extern,
            initialiser: None,
        });
        self.declare(name, Entity::Global(self.globals.len() - 1))?;
        Ok(self.globals.len() - 1)
    }

    /// What destroys one of the user's objects after `main` has returned.
    fn ending_of(&self, id: GlobalId) -> Option<Statement> {
        let Global { ty, at, .. } = self.globals[id];
        self.types.destructor(ty)?;
        let destroy = Form::Destroy(Box::new(Expression::place(Form::Global(id), ty, at)));
        (self.globals[id].storage == Storage::Host && !at.is_library)
            .then(|| Statement::Expression(Expression::value(destroy, Type::VOID, at)))
    }

    /// A static local gets its value when its line first runs, and only then needs its ending.
    fn only_once(
        &mut self,
        statement: Statement,
        ending: Option<Statement>,
        at: Position,
    ) -> Statement {
        self.globals.push(Global {
            name: Symbol::NONE,
            ty: Type::BOOL,
            at,
            storage: Storage::Host,
            constant: None,
            is_defined: true,
            initialiser: None,
        });
        let flag = Box::new(Expression::place(
            Form::Global(self.globals.len() - 1),
            Type::BOOL,
            at,
        ));
        let set = Form::Assign(
            flag.clone(),
            Box::new(Expression::constant(1, Type::BOOL, at)),
        );
        let first_time = vec![
            Statement::Expression(Expression::place(set, Type::BOOL, at)),
            statement,
        ];
        let is_done = Expression::value(Form::Load(flag), Type::BOOL, at);
        let nothing = || Box::new(Statement::Block(Vec::new()));
        self.endings
            .extend(ending.map(|it| Statement::If(is_done.clone(), Box::new(it), nothing())));
        Statement::If(is_done, nothing(), Box::new(Statement::Block(first_time)))
    }
}
