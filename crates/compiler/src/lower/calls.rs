//! Calls: inlined where that pays, and else through the stack or to the runtime.

use blockwave_program::{Argument, Instruction, NativeCall, Scalar};

use super::builder::{Value, ZERO};
use super::function::Lowering;
use super::places::Place;
use crate::error::{Result, fail, unsupported};
use crate::token::Symbol;
use crate::tree::{Body, Call, Callee, Expression, Form, FunctionId, Statement};
use crate::types::{Kind, Type};

/// In tokens of source. On the device all is inlined, so that lanes which have parted are plain
/// positions in one function.
const LONGEST_INLINED_ON_HOST: usize = 80;
const MOST_INLINED: usize = 200_000;
const DEEPEST_INLINED: usize = 24;
const MOST_REGISTERS_FOR_INLINING: usize = 2_000;

#[derive(Clone, Copy)]
pub(super) enum Passed {
    Value(Value),
    /// For a reference or a class.
    Place(Place),
    /// What a returned reference refers to.
    Referent(Value),
}

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Nothing,
    Result,
    /// The result is a reference that will only be read.
    Referent,
    /// The result is a class, and is built here.
    Object(Place),
}

impl Passed {
    pub fn value(self) -> Value {
        if let Self::Value(value) = self {
            value
        } else {
            ZERO
        }
    }

    /// A reference comes back from a real call as an address.
    pub fn place(self) -> Place {
        match self {
            Self::Value(address) | Self::Referent(address) => Place::at(address),
            Self::Place(place) => place,
        }
    }
}

impl Wanted {
    fn target(self) -> Option<Place> {
        if let Self::Object(place) = self {
            Some(place)
        } else {
            None
        }
    }
}

impl Lowering<'_, '_> {
    pub fn call(&mut self, whole: &Expression, call: &Call, wanted: Wanted) -> Result<Passed> {
        let pointer = match &call.callee {
            Callee::Launch(..) if self.job.is_device => {
                return unsupported(whole.at, "launches from within a kernel");
            }
            Callee::Pointer(pointer) => Some(self.value(pointer)?),
            Callee::Launch(pointer, configuration) => Some(
                self.effect(configuration)
                    .and_then(|()| self.value(pointer))?,
            ),
            _ => None,
        };
        let (mut arguments, key) = (self.arguments(call)?, std::ptr::from_ref(whole).addr());
        let mut written: Vec<Argument> = call
            .arguments
            .iter()
            .map(|it| self.as_written(it))
            .collect();
        self.mark(whole.at);
        match (&call.callee, wanted.target()) {
            (&Callee::Function(id), _) => self.invoke(id, arguments, written, wanted, key),
            (&Callee::Constructor(id, is_zeroed), Some(target)) => {
                if is_zeroed {
                    self.zero(target, whole.ty);
                }
                arguments.insert(0, Passed::Place(target));
                written.insert(0, plain_argument(None));
                self.invoke(id, arguments, written, Wanted::Nothing, key)
            }
            (Callee::Launch(..), _) => {
                arguments.insert(0, Passed::Value(pointer.unwrap_or(ZERO)));
                written.insert(0, plain_argument(None));
                Ok(Passed::Value(self.native_call(
                    NativeCall::LAUNCH,
                    &arguments,
                    written,
                )))
            }
            (Callee::Pointer(_), target) => {
                let (pointer, first) = (
                    self.out.register(pointer.unwrap_or(ZERO)),
                    self.pass(target, &arguments),
                );
                Ok(Passed::Value(self.out.compute(|to| {
                    Instruction::CallPointer { pointer, first, to }
                })))
            }
            (Callee::Constructor(..), None) => fail(whole.at, "This constructor has no object."),
        }
    }

    fn arguments(&mut self, call: &Call) -> Result<Vec<Passed>> {
        let has_object = matches!(call.callee, Callee::Function(id) if self.front().functions[id].object.is_some());
        let mut order: Vec<usize> = (0..call.arguments.len()).collect();
        if !call.is_in_order && !self.job.is_device {
            order[usize::from(has_object)..].reverse();
        }
        let mut passed = vec![Passed::Value(ZERO); order.len()];
        for (step, &position) in order.iter().enumerate() {
            let argument = &call.arguments[position];
            let may_be_changed = order[step + 1..]
                .iter()
                .any(|&later| matches!(call.arguments[later].form, Form::Update { .. }));
            passed[position] = match argument.is_place() {
                true => Passed::Place(self.place(argument)?),
                false => Passed::Value(self.value(argument).map(|value| {
                    if may_be_changed {
                        self.out.snapshot(value)
                    } else {
                        value
                    }
                })?),
            };
        }
        Ok(passed)
    }

    /// Puts the arguments in a row of registers, and gives the first.
    fn pass(&mut self, target: Option<Place>, arguments: &[Passed]) -> u16 {
        let all = target
            .map(Passed::Place)
            .into_iter()
            .chain(arguments.iter().copied());
        let values: Vec<Value> = all.map(|it| self.passed_value(it)).collect();
        self.out.in_a_row(&values)
    }

    pub fn passed_value(&mut self, passed: Passed) -> Value {
        match passed {
            Passed::Value(value) | Passed::Referent(value) => value,
            Passed::Place(place) => self.address(place),
        }
    }

    /// `key` tells this call from the others in its function.
    pub fn invoke(
        &mut self,
        id: FunctionId,
        arguments: Vec<Passed>,
        written: Vec<Argument>,
        wanted: Wanted,
        key: usize,
    ) -> Result<Passed> {
        // A variable's initialiser runs on the host, whichever side the variable is on.
        if self
            .activations
            .first()
            .is_some_and(|it| it.function.is_some())
        {
            self.front().check_side(id, self.job.is_device, self.at)?;
        }
        if self.front().functions[id].marks.is_native {
            return self
                .native(id, &arguments, written, !matches!(wanted, Wanted::Nothing))
                .map(Passed::Value);
        }
        let body = self.body_of(id)?;
        let is_recursive = self.activations.iter().any(|it| it.function == Some(id));
        let has_room = self.activations.len() < DEEPEST_INLINED
            && self.inlined_weight < MOST_INLINED
            && self.out.registers_in_use() < MOST_REGISTERS_FOR_INLINING;
        if !is_recursive
            && has_room
            && (self.job.is_device || body.weight <= LONGEST_INLINED_ON_HOST)
        {
            let (parent, count) = (self.current().path, self.lessons.paths.len());
            let path = *self.lessons.paths.entry((parent, key)).or_insert(count + 1);
            self.inlined_weight += body.weight + 1;
            self.begin(Some(id), body.clone(), path, wanted.target());
            self.current().written = if self.front().functions[id].at.is_library {
                written
            } else {
                Vec::new()
            };
            return self.inline(&body, &arguments, wanted);
        }
        let (function, first) = (
            self.linker
                .function(self.job.front, id, self.job.is_device, self.at),
            self.pass(wanted.target(), &arguments),
        );
        Ok(Passed::Value(self.out.compute(|to| Instruction::Call {
            function,
            first,
            to,
        })))
    }

    fn inline(&mut self, body: &Body, arguments: &[Passed], wanted: Wanted) -> Result<Passed> {
        let (site, at, aliases, cleanups) = (
            self.out.site,
            self.at,
            self.aliases.len(),
            self.cleanups.len(),
        );
        let (exit, register) = (self.out.label(), self.out.temporary());
        let shown = self.out.shown_in_scope();
        self.current().exit = Some((exit, register));
        self.receive(arguments, false)?;
        self.out.start_later(shown);
        let result = match body.statements.split_last() {
            // With one `return`, the result needs no register, and a reference stays a place.
            Some((Statement::Return(Some(value), _), before))
                if !before.iter().any(Statement::has_return) =>
            {
                self.statements(before)?;
                self.returned(value, wanted)?
            }
            _ => {
                if !self.current().result.is(Type::VOID) {
                    self.out.copy(register, ZERO, usize::MAX);
                }
                self.statements(&body.statements)?;
                Passed::Value(Value::Register(register))
            }
        };
        self.clean_up(cleanups)?;
        if matches!(result, Passed::Value(Value::Register(it)) if it == register) {
            self.place_label(exit);
        }
        self.out.end_scope(shown);
        self.activations.pop();
        self.aliases.truncate(aliases);
        (self.out.site, self.at) = (site, at);
        Ok(result)
    }

    /// Works out what a `return` gives.
    pub fn returned(&mut self, value: &Expression, wanted: Wanted) -> Result<Passed> {
        let (result, target) = (self.current().result, self.current().target);
        self.mark(value.at);
        Ok(match (target, wanted) {
            (Some(_), _) if self.current().body.result_local.is_some() => Passed::Value(ZERO),
            (Some(target), _) => self.build(value, target).map(|()| Passed::Value(ZERO))?,
            (_, Wanted::Nothing) => self.effect(value).map(|()| Passed::Value(ZERO))?,
            _ if result.is(Type::VOID) => self.effect(value).map(|()| Passed::Value(ZERO))?,
            (_, Wanted::Referent) => {
                Passed::Referent(self.loaded(value).map(|value| self.out.snapshot(value))?)
            }
            _ if self.types().is_reference(result) => Passed::Place(self.place(value)?),
            _ => Passed::Value(self.value(value).map(|value| self.out.snapshot(value))?),
        })
    }

    pub fn native_call(
        &mut self,
        name: &str,
        arguments: &[Passed],
        written: Vec<Argument>,
    ) -> Value {
        let (first, call) = (
            self.pass(None, arguments),
            NativeCall {
                name: name.to_owned(),
                arguments: written,
            },
        );
        let known = &mut self.linker.program.native_calls;
        let call = known.iter().position(|it| *it == call).unwrap_or_else(|| {
            known.push(call);
            known.len() - 1
        }) as u32;
        self.out
            .compute(|to| Instruction::Native { call, first, to })
    }

    /// One that the language itself needs, of one argument.
    pub fn runtime_call(
        &mut self,
        name: &str,
        argument: Value,
        element_bytes: Option<u32>,
    ) -> Value {
        self.native_call(
            name,
            &[Passed::Value(argument)],
            vec![plain_argument(element_bytes)],
        )
    }

    /// What the runtime's messages can say of an argument.
    fn as_written(&self, argument: &Expression) -> Argument {
        let types = self.types();
        let scalar = types
            .scalar(argument.ty)
            .filter(|_| !argument.is_place())
            .unwrap_or(Scalar::U64);
        let (mut inner, mut ty) = (argument, argument.ty);
        while let Form::Retyped(next)
        | Form::Load(next)
        | Form::AddressOf(next)
        | Form::Dereference(next)
        | Form::Offset(next, ..) = &inner.form
        {
            (inner, ty) = (
                next,
                if matches!(inner.form, Form::Retyped(_)) {
                    next.ty
                } else {
                    ty
                },
            );
        }
        let name = match (&inner.form, self.activations.last()) {
            (&Form::Local(id), Some(activation)) if id < activation.written.len() => {
                return Argument {
                    scalar,
                    ..activation.written[id].clone()
                };
            }
            (&Form::Local(id), Some(activation)) => activation
                .body
                .locals
                .get(id)
                .filter(|it| !it.at.is_library)
                .map(|it| it.name),
            (&Form::Global(id), _) => Some(self.front().globals[id].name),
            _ => None,
        };
        let whole = ty;
        while let Kind::Pointer(pointee) | Kind::Array(pointee, _) = types.kind(ty) {
            ty = pointee;
        }
        let element_bytes = types
            .bytes(ty)
            .filter(|_| ty != whole)
            .and_then(|bytes| u32::try_from(bytes).ok());
        Argument {
            scalar,
            name: name
                .filter(|it| *it != Symbol::NONE)
                .map(|it| self.front().spelling(it).to_owned()),
            element_bytes,
        }
    }
}

fn plain_argument(element_bytes: Option<u32>) -> Argument {
    Argument {
        scalar: Scalar::U64,
        name: None,
        element_bytes,
    }
}
