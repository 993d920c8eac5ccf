//! Lowers one function, with all that is inlined into it.
//!
//! Every variable starts in the cheapest home. One that turns out to need a better one, since its
//! address is taken or it is changed, is noted, and the function is lowered again.

use std::collections::HashMap;
use std::rc::Rc;

use blockwave_program::{Argument, Function, Instruction, Register};

use super::builder::{Builder, Label, Value, ZERO};
use super::calls::Passed;
use super::lifetimes::Cleanup;
use super::objects::{Home, Key, Object};
use super::places::Place;
use super::{Job, Linker, Work};
use crate::error::{Result, fail, past_limit};
use crate::front::Front;
use crate::limits;
use crate::token::Position;
use crate::tree::{Body, FunctionId, Role};
use crate::types::{Type, Types};

pub(super) struct Lowering<'l, 'a> {
    pub linker: &'l mut Linker<'a>,
    pub job: &'l Job,
    pub lessons: &'l mut Lessons,
    pub out: Builder,
    pub objects: Vec<Object>,
    /// The function itself, and then those that are being inlined.
    pub activations: Vec<Activation>,
    pub cleanups: Vec<Cleanup>,
    /// The places of the compound assignments under way, with their old values once read.
    pub updates: Vec<(Place, Type, Option<Value>)>,
    /// The objects that only stand for another variable's register, and the flagged ones known to be set.
    pub aliases: Vec<usize>,
    pub surely_set: Vec<(usize, usize)>,
    pub inlined_weight: usize,
    pub depth: u32,
    /// The user's latest position.
    pub at: Position,
    pub must_repeat: bool,
    /// Whether the statement just lowered ends in a jump.
    pub has_left: bool,
}

/// What earlier passes found.
#[derive(Default)]
pub(super) struct Lessons {
    pub homes: HashMap<Key, Home>,
    /// Numbers each chain of inlined calls, alike in every pass.
    pub paths: HashMap<Key, usize>,
}

pub(super) struct Activation {
    pub function: Option<FunctionId>,
    pub body: Rc<Body>,
    pub path: usize,
    pub locals: Vec<Option<Place>>,
    pub labels: Vec<Label>,
    /// Where `break` and `continue` go, and how many cleanups stay.
    pub breaks: Vec<(Label, usize)>,
    pub continues: Vec<(Label, usize)>,
    pub result: Type,
    /// Where a result of a class type is built.
    pub target: Option<Place>,
    /// For an inlined function: where its returns go, and the register for their value.
    pub exit: Option<(Label, Register)>,
    pub cleanups: usize,
    /// How the user's call wrote each argument, for a function of the library.
    pub written: Vec<Argument>,
}

pub(super) fn lower(linker: &mut Linker, job: &Job) -> Result<()> {
    let mut lessons = Lessons::default();
    loop {
        let mut lowering = Lowering {
            linker,
            job,
            lessons: &mut lessons,
            out: Builder::default(),
            objects: Vec::new(),
            activations: Vec::new(),
            cleanups: Vec::new(),
            updates: Vec::new(),
            aliases: Vec::new(),
            surely_set: Vec::new(),
            inlined_weight: 0,
            depth: 0,
            at: job.cause,
            must_repeat: false,
            has_left: false,
        };
        let function = lowering.whole()?;
        let Lowering {
            mut out,
            must_repeat,
            at,
            ..
        } = lowering;
        if job.is_device && !must_repeat && !out.is_too_large() {
            out.fuse_products();
        }
        linker.instructions_made += out.position();
        if out.is_too_large() || linker.instructions_made > limits::INSTRUCTIONS {
            return past_limit(
                at,
                "This function is too large to compile. Split it into smaller ones.",
            );
        }
        if !must_repeat {
            linker.program.functions[job.number as usize] =
                out.finish(function, &mut linker.program);
            return Ok(());
        }
    }
}

impl Lowering<'_, '_> {
    pub fn front(&self) -> &Front {
        &self.linker.fronts[self.job.front]
    }

    pub fn types(&self) -> &Types {
        &self.front().types
    }

    pub fn current(&mut self) -> &mut Activation {
        self.activations
            .last_mut()
            .expect("code is lowered within a function")
    }

    /// The instructions that follow belong to this line, if it is the user's.
    pub fn mark(&mut self, at: Position) {
        if !at.is_library
            && (at.line != self.at.line || at.file != self.at.file || self.out.site == 0)
        {
            self.out.site = self.linker.site(self.job.front, at);
        }
        if !at.is_library {
            self.at = at;
        }
    }

    pub fn deeper<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > 2 * u32::from(limits::EXPRESSION_HEIGHT)
            || self.out.position() > limits::INSTRUCTIONS
        {
            return past_limit(
                self.at,
                "This code is too large or too deeply nested to compile.",
            );
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    fn whole(&mut self) -> Result<Function> {
        let mut function = Function::default();
        match &self.job.work {
            &Work::Function(id) => function = self.function(id)?,
            Work::Initialiser(body) => {
                self.begin(None, body.clone(), 0, None);
                self.statements(&body.statements)?;
            }
            Work::Start(initialisers, main, ending) => {
                let [first, _, to] = [(); 3].map(|()| self.out.temporary());
                function.parameters = 2;
                for &function in initialisers.iter().chain([main]) {
                    self.out.emit(Instruction::Call {
                        function,
                        first,
                        to,
                    });
                }
                self.out.emit(Instruction::Call {
                    function: *ending,
                    first,
                    to: first,
                });
                self.out.emit(Instruction::Return { value: to });
            }
        }
        let value = self.out.register(ZERO);
        self.out.emit(Instruction::Return { value });
        Ok(function)
    }

    fn function(&mut self, id: FunctionId) -> Result<Function> {
        let declared = self.front().functions[id].clone();
        self.mark(declared.at);
        let site = self.out.site;
        let incoming = |lowering: &mut Self, ty: Option<Type>| match ty
            .filter(|&ty| lowering.is_passed_by_value(ty))
        {
            Some(_) => Passed::Value(Value::Register(lowering.out.variable())),
            None => Passed::Place(Place::at(Value::Register(lowering.out.temporary()))),
        };
        let target = self
            .types()
            .class(declared.result)
            .map(|_| incoming(self, None).place());
        let types = declared
            .object
            .map(|_| None)
            .into_iter()
            .chain(declared.parameters.iter().map(|it| Some(it.ty)));
        let arguments: Vec<Passed> = types.map(|ty| incoming(self, ty)).collect();
        let parameters = self.out.registers_in_use() as u16;
        if declared.marks.is_native {
            let value = self.native(id, &arguments, Vec::new(), true)?;
            let value = self.out.register(value);
            self.out.emit(Instruction::Return { value });
        } else {
            let body = self.body_of(id)?;
            self.begin(Some(id), body.clone(), 0, target);
            self.receive(&arguments, true)?;
            self.statements(&body.statements)?;
            self.clean_up(0)?;
        }
        Ok(Function {
            name: self.front().function_name(id),
            site,
            parameters,
            ..Function::default()
        })
    }

    pub fn body_of(&mut self, id: FunctionId) -> Result<Rc<Body>> {
        let at = self.at;
        match self.linker.fronts[self.job.front]
            .body_of(id)
            .map_err(|failure| failure.blamed_on(at))?
        {
            Some(body) => Ok(body),
            None => fail(
                at,
                format!(
                    "`{}` is declared, but it is not defined anywhere in the program.",
                    self.front().function_signature(id)
                ),
            ),
        }
    }

    pub fn is_passed_by_value(&self, ty: Type) -> bool {
        !self.types().is_reference(ty) && self.types().scalar(ty).is_some()
    }

    pub fn begin(
        &mut self,
        function: Option<FunctionId>,
        body: Rc<Body>,
        path: usize,
        target: Option<Place>,
    ) {
        let activation = Activation {
            function,
            path,
            locals: vec![None; body.locals.len()],
            labels: (0..body.labels).map(|_| self.out.label()).collect(),
            breaks: Vec::new(),
            continues: Vec::new(),
            result: function.map_or(Type::VOID, |id| self.front().functions[id].result),
            target,
            exit: None,
            cleanups: self.cleanups.len(),
            written: Vec::new(),
            body,
        };
        self.activations.push(activation);
    }

    /// Gives the parameters of the latest activation their arguments. `are_own` says that the
    /// arguments' registers are the function's to change.
    pub fn receive(&mut self, arguments: &[Passed], are_own: bool) -> Result<()> {
        let (body, function) = (self.current().body.clone(), self.current().function);
        let (role, class, is_kernel) = function
            .map(|id| &self.front().functions[id])
            .map_or((Role::Plain, None, false), |it| {
                (it.role, it.class, it.marks.is_kernel)
            });
        for (id, (argument, local)) in arguments.iter().zip(&body.locals).enumerate() {
            let key = (self.current().path, id);
            let place = match *argument {
                Passed::Value(value) | Passed::Referent(value) => {
                    self.parameter_object(key, local, value, are_own)
                }
                // Each thread has its own copy of a kernel's argument.
                Passed::Place(source) if is_kernel && !self.types().is_reference(local.ty) => {
                    let place = self.new_object(key, local, false);
                    self.copy_object(place, source, local.ty, false);
                    place
                }
                Passed::Place(place) => self.settled(place, None),
            };
            self.current().locals[id] = Some(place);
            self.show(local, place);
        }
        if let (Role::Destructor, Some(class), Some(Passed::Place(_))) =
            (role, class, arguments.first())
        {
            let (layout, object) = (
                &self.types().classes[class],
                self.activations.last().and_then(|it| it.locals[0]),
            );
            let fields = if layout.is_union {
                Vec::new()
            } else {
                layout.fields.clone()
            };
            for (field, object) in fields.into_iter().zip(object.into_iter().cycle()) {
                if self.types().destructor(field.ty).is_some() {
                    let place = self.moved(object, field.offset);
                    self.cleanups.push(Cleanup::Destroy(place, field.ty));
                }
            }
        }
        Ok(())
    }
}
