//! Turns the typed tree into instructions, from `main` and the kernels down to all that they call.

mod builder;
mod calls;
mod expressions;
mod function;
mod fusion;
mod intrinsics;
mod kernels;
mod lifetimes;
mod objects;
mod places;
mod shown;
mod statements;
mod values;

use std::collections::HashMap;
use std::rc::Rc;

use blockwave_program::{
    Callable, Function, Instruction, Program, Site, Storage, Variable, pointer,
};

use crate::error::{Result, fail};
use crate::front::Front;
use crate::token::Position;
use crate::tree::{Body, FunctionId, GlobalId};
use crate::types::{Kind, Type};

const HOST_FRONT: usize = 0;

/// What is to become one of the program's functions.
#[derive(Clone)]
struct Job {
    /// Its position in the program's functions.
    number: u32,
    front: usize,
    is_device: bool,
    work: Work,
    /// The user's line that first asked for it.
    cause: Position,
}

#[derive(Clone)]
enum Work {
    Function(FunctionId),
    Initialiser(Rc<Body>),
    /// The initialisers in order, then `main`, and then what destroys the global objects.
    Start(Vec<u32>, u32, u32),
}

pub(crate) struct Linker<'a> {
    /// The host's reading of the source, and the device's where that differs.
    fronts: &'a mut [Front],
    /// Whose positions the latest error has.
    pub failed_front: usize,
    program: Program,
    jobs: Vec<Job>,
    functions: HashMap<(usize, FunctionId, bool), u32>,
    callables: HashMap<(usize, FunctionId), u32>,
    globals: HashMap<(usize, GlobalId), u32>,
    texts: HashMap<Rc<[u8]>, u32>,
    sites: HashMap<Site, u32>,
    /// The library's go first, and each kind in the order of its declarations.
    initialisers: Vec<((bool, usize, GlobalId), u32)>,
    /// For each function, the shared variables that it names itself.
    shared: HashMap<u32, Vec<u32>>,
    kernel_positions: Vec<(u32, Position)>,
    /// Over all passes, for the limit.
    instructions_made: usize,
}

pub(crate) fn host_variable_message(name: &str) -> String {
    format!(
        "`{name}` is a variable of the host, so a kernel can't use it. Pass it as an argument, or declare it `__device__` or `__constant__`."
    )
}

impl<'a> Linker<'a> {
    pub fn new(fronts: &'a mut [Front]) -> Self {
        let (notes, files) = (
            fronts[HOST_FRONT].notes.clone(),
            vec![fronts[HOST_FRONT].sources.files[0].name.clone()],
        );
        Self {
            fronts,
            failed_front: HOST_FRONT,
            program: Program {
                sites: vec![Site::default()],
                files,
                notes,
                ..Program::default()
            },
            jobs: Vec::new(),
            functions: HashMap::new(),
            callables: HashMap::new(),
            globals: HashMap::new(),
            texts: HashMap::new(),
            sites: HashMap::new(),
            initialisers: Vec::new(),
            shared: HashMap::new(),
            kernel_positions: Vec::new(),
            instructions_made: 0,
        }
    }

    pub fn link(&mut self) -> Result<Program> {
        let front = &self.fronts[HOST_FRONT];
        let Some(main) = front.main() else {
            return fail(
                front.end(),
                "The program has no `main` function, so there is nothing to run.",
            );
        };
        let at = front.functions[main].at;
        let is_users = |id: &GlobalId| {
            !front.globals[*id].at.is_library && front.globals[*id].constant.is_none()
        };
        for id in (0..front.globals.len())
            .filter(is_users)
            .filter(|&id| front.globals[id].initialiser.is_some())
            .collect::<Vec<_>>()
        {
            self.global(HOST_FRONT, id, at)?;
        }
        let main = self.function(HOST_FRONT, main, false, at);
        self.run_jobs()?;
        let endings = Rc::new(Body {
            statements: self.fronts[HOST_FRONT].endings.drain(..).rev().collect(),
            ..Body::default()
        });
        let ending = self.add_job(HOST_FRONT, false, Work::Initialiser(endings), at);
        self.run_jobs()?;
        self.initialisers.sort_unstable();
        let initialisers = self.initialisers.iter().map(|it| it.1).collect();
        let work = Work::Start(initialisers, main, ending);
        self.program.start = self.add_job(HOST_FRONT, false, work, at);
        self.run_jobs()?;
        let start = &self.program.functions[self.program.start as usize];
        let calls_main = |&position: &u32| matches!(self.program.code[position as usize], Instruction::Call { function, .. } if function == main);
        self.program.main_call = (start.entry..start.end)
            .find(calls_main)
            .unwrap_or(start.entry);
        self.finish_kernels()?;
        Ok(std::mem::take(&mut self.program))
    }

    fn run_jobs(&mut self) -> Result<()> {
        while let Some(job) = self.jobs.pop() {
            self.failed_front = job.front;
            function::lower(self, &job).map_err(|failure| failure.blamed_on(job.cause))?;
        }
        Ok(())
    }

    fn add_job(&mut self, front: usize, is_device: bool, work: Work, cause: Position) -> u32 {
        let number = self.program.functions.len() as u32;
        self.program.functions.push(Function::default());
        self.jobs.push(Job {
            number,
            front,
            is_device,
            work,
            cause,
        });
        number
    }

    fn function(&mut self, front: usize, id: FunctionId, is_device: bool, cause: Position) -> u32 {
        if let Some(&number) = self.functions.get(&(front, id, is_device)) {
            return number;
        }
        let number = self.add_job(front, is_device, Work::Function(id), cause);
        self.functions.insert((front, id, is_device), number);
        number
    }

    /// A function's pointer, as code of one side takes it.
    fn callable(
        &mut self,
        front: usize,
        id: FunctionId,
        is_device: bool,
        cause: Position,
    ) -> Result<u64> {
        let number = *self.callables.entry((front, id)).or_insert_with(|| {
            self.program.callables.push(Callable {
                name: self.fronts[front].function_name(id),
                ..Callable::default()
            });
            self.program.callables.len() as u32 - 1
        }) as usize;
        let function = &self.fronts[front].functions[id];
        let (is_kernel, runs_on_device) = (function.marks.is_kernel, function.runs_on_device());
        if !is_device && !is_kernel && self.fronts[front].runs_on(id, false) {
            self.program.callables[number].host = Some(self.function(front, id, false, cause));
        }
        if runs_on_device || is_device {
            let (device_front, id) = self.on_device(front, id, cause)?;
            let function = self.function(device_front, id, true, cause);
            if !is_kernel {
                self.program.callables[number].device = Some(function);
            } else if self.program.callables[number].kernel.is_none() {
                self.program.callables[number].kernel =
                    Some(self.kernel(device_front, id, function));
            }
        }
        Ok(pointer::to_callable(number as u32))
    }

    /// The same function in the device's reading of the source.
    fn on_device(
        &self,
        front: usize,
        id: FunctionId,
        cause: Position,
    ) -> Result<(usize, FunctionId)> {
        let device_front = self.fronts.len() - 1;
        if front == device_front {
            return Ok((front, id));
        }
        let (host, device) = (&self.fronts[front], &self.fronts[device_front]);
        let (name, signature) = (
            host.spelling(host.functions[id].name),
            host.function_signature(id),
        );
        let named = (0..device.functions.len())
            .filter(|&it| device.spelling(device.functions[it].name) == name);
        let alike = named.filter(|&it| device.function_signature(it) == signature);
        match alike.min_by_key(|&it| {
            device.functions[it]
                .at
                .line
                .abs_diff(host.functions[id].at.line)
        }) {
            Some(found) => Ok((device_front, found)),
            None => fail(
                cause,
                format!(
                    "`{name}` is not there when `__CUDA_ARCH__` is defined, so the GPU has no code for it."
                ),
            ),
        }
    }

    /// Its position in the program's variables.
    fn global(&mut self, front: usize, id: GlobalId, cause: Position) -> Result<u32> {
        if let Some(&number) = self.globals.get(&(front, id)) {
            return Ok(number);
        }
        if let Some(twin) = self.on_host(front, id) {
            return self.global(HOST_FRONT, twin, cause);
        }
        if !self.fronts[front].globals[id].is_defined {
            self.fronts[front].find_global_definitions()?;
        }
        let reading = &self.fronts[front];
        let global = &reading.globals[id];
        let (name, ty, at, storage, initialiser) = (
            reading.spelling(global.name).to_owned(),
            global.ty,
            global.at,
            global.storage.clone(),
            global.initialiser.clone(),
        );
        if !global.is_defined && !at.is_library {
            return fail(
                cause,
                format!("`{name}` is declared, but it is not defined anywhere in the program."),
            );
        }
        let variable = self.variable(front, name, ty, storage, at);
        let number = self.add_variable(variable);
        self.globals.insert((front, id), number);
        if let Some(body) = initialiser {
            let function = self.add_job(front, false, Work::Initialiser(body), cause);
            self.initialisers
                .push(((!at.is_library, front, id), function));
        }
        Ok(number)
    }

    /// Both readings of the source must mean one `__device__` variable.
    fn on_host(&self, front: usize, id: GlobalId) -> Option<GlobalId> {
        let (host, device) = (&self.fronts[HOST_FRONT], &self.fronts[front]);
        let global = Some(&device.globals[id]).filter(|it| {
            front != HOST_FRONT && !matches!(it.storage, Storage::Shared | Storage::DynamicShared)
        })?;
        host.globals.iter().position(|it| {
            (it.at.line, it.at.column) == (global.at.line, global.at.column)
                && host.spelling(it.name) == device.spelling(global.name)
                && host.show(it.ty) == device.show(global.ty)
        })
    }

    fn variable(
        &mut self,
        front: usize,
        name: String,
        ty: Type,
        storage: Storage,
        at: Position,
    ) -> Variable {
        let types = &self.fronts[front].types;
        let (bytes, element_bytes) = (
            types.bytes(ty).unwrap_or(0),
            types.bytes(types.element(ty)).unwrap_or(1),
        );
        let inner = |&ty: &Type| match types.kind(ty) {
            Kind::Array(element, _) => Some(element),
            _ => None,
        };
        let rows = std::iter::successors(inner(&ty), inner).filter(|ty| inner(ty).is_some());
        Variable {
            name,
            storage,
            bytes,
            fields: shown::fields(&self.fronts[front], types.element(ty)),
            row_bytes: rows.last().and_then(|row| types.bytes(row)),
            element_bytes: u32::try_from(element_bytes).unwrap_or(1).max(1),
            site: self.site(front, at),
        }
    }

    fn add_variable(&mut self, variable: Variable) -> u32 {
        let is_dynamic = |it: &Variable| it.storage == Storage::DynamicShared;
        if is_dynamic(&variable)
            && let Some(only) = self.program.variables.iter().position(is_dynamic)
        {
            return only as u32;
        }
        self.program.variables.push(variable);
        self.program.variables.len() as u32 - 1
    }

    /// The address of bytes that never change.
    fn text(&mut self, bytes: &Rc<[u8]>) -> u64 {
        let number = *self.texts.entry(bytes.clone()).or_insert_with(|| {
            let storage = Storage::Text(bytes.to_vec());
            self.program.variables.push(Variable {
                name: String::new(),
                storage,
                bytes: bytes.len() as u64,
                element_bytes: 1,
                row_bytes: None,
                fields: Vec::new(),
                site: 0,
            });
            self.program.variables.len() as u32 - 1
        });
        pointer::to_object(number + 1)
    }

    fn site(&mut self, front: usize, at: Position) -> u32 {
        if at.is_library {
            return 0;
        }
        let (name, files) = (
            &self.fronts[front].sources.files[usize::from(at.file)].name,
            &mut self.program.files,
        );
        let file = files.iter().position(|it| it == name).unwrap_or_else(|| {
            files.push(name.clone());
            files.len() - 1
        });
        let site = Site {
            file: file as u32,
            line: at.line,
        };
        *self.sites.entry(site).or_insert_with(|| {
            self.program.sites.push(site);
            self.program.sites.len() as u32 - 1
        })
    }
}
