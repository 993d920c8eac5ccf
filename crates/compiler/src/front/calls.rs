//! Builds calls and launches, and checks that each side calls only what it can run.

use super::scopes::Entity;
use super::{Front, LIBRARY_SCOPE};
use crate::error::{Result, fail};
use crate::token::{Position, Token};
use crate::tree::{Call, Callee, Category, Expression, Form, FunctionId, OverloadSet, Role};
use crate::types::{Kind, Number, Signature, Type};

impl Front {
    pub(super) fn call(
        &mut self,
        callee: Expression,
        arguments: Vec<Expression>,
    ) -> Result<Expression> {
        let at = callee.at;
        if let Form::Overloads(set) = callee.form {
            return self.call_overloads(*set, arguments, at);
        }
        if self.types.class(callee.ty).is_some()
            && let Some(call) = self.method_call(&callee, "operator()", arguments.clone(), at)?
        {
            return Ok(call);
        }
        let (pointer, signature) = self.function_pointer(callee)?;
        let arguments = self.pass_all(arguments, &signature, at)?;
        self.call_expression(Callee::Pointer(pointer), arguments, signature.result, at)
    }

    fn function_pointer(
        &mut self,
        callee: Expression,
    ) -> Result<(Expression, std::rc::Rc<Signature>)> {
        let (shown, pointer) = (callee.ty, self.scalar_operand(callee, None)?);
        match self
            .types
            .pointee(pointer.ty)
            .and_then(|it| self.types.signature(it))
        {
            Some(signature) => Ok((pointer, signature)),
            None => fail(
                pointer.at,
                format!(
                    "This has the type `{}`, and is not a function that can be called.",
                    self.show(shown)
                ),
            ),
        }
    }

    fn chosen(
        &mut self,
        set: &mut OverloadSet,
        arguments: &[Expression],
        at: Position,
    ) -> Result<FunctionId> {
        if set.looks_at_arguments {
            self.add_associated(set.name, arguments, &mut set.candidates);
        }
        // The library's iterators are plain pointers, so they can't lead to `std` as g++'s do.
        let has_iterator = arguments
            .iter()
            .any(|it| self.types.pointee(it.ty).is_some());
        if let Some(std) = self
            .standard_namespace()
            .filter(|_| set.candidates.is_empty() && has_iterator)
        {
            set.candidates = self.overloads_in(std, set.name);
        }
        if set.candidates.is_empty() {
            return self.undeclared(Token {
                symbol: set.name,
                at,
                ..self.peek()
            });
        }
        match self.choose(set, arguments) {
            Ok(choice) => Ok(choice.function),
            Err(miss) => self.explain_miss(miss, set.name, &set.candidates, arguments, at),
        }
    }

    pub(super) fn call_overloads(
        &mut self,
        mut set: OverloadSet,
        arguments: Vec<Expression>,
        at: Position,
    ) -> Result<Expression> {
        let id = self.chosen(&mut set, &arguments, at)?;
        self.call_function(id, set.object, arguments, at)
    }

    /// Of a function that the compiler relies on the library for.
    pub(super) fn library_call(
        &mut self,
        name: &str,
        arguments: Vec<Expression>,
        at: Position,
    ) -> Result<Expression> {
        let name = self.sources.symbol(name);
        let candidates = match self.look_up_in(LIBRARY_SCOPE, name) {
            Some(Entity::Functions(candidates)) => candidates,
            _ => Vec::new(),
        };
        self.call_overloads(
            OverloadSet {
                name,
                candidates,
                template_arguments: None,
                object: None,
                looks_at_arguments: false,
            },
            arguments,
            at,
        )
    }

    pub(super) fn call_function(
        &mut self,
        id: FunctionId,
        object: Option<Expression>,
        arguments: Vec<Expression>,
        at: Position,
    ) -> Result<Expression> {
        if self.functions[id].marks.is_kernel {
            let name = self.function_name(id);
            return fail(
                at,
                format!(
                    "`{name}` is a kernel, so it must be launched: `{name}<<<blocks, threads>>>(…)`."
                ),
            );
        }
        let mut passed = self.pass_to(id, arguments, at)?;
        match (self.functions[id].object, object) {
            (Some(_), Some(object)) => passed.insert(0, object.materialised()),
            (Some(_), None) => {
                return fail(
                    at,
                    format!(
                        "`{}` is a method, and needs an object.",
                        self.function_name(id)
                    ),
                );
            }
            (None, _) => {}
        }
        let result = self.result_of(id, at)?;
        self.call_expression(Callee::Function(id), passed, result, at)
    }

    pub(super) fn call_constructor(
        &mut self,
        ty: Type,
        id: FunctionId,
        arguments: Vec<Expression>,
        at: Position,
    ) -> Result<Expression> {
        let arguments = self.pass_to(id, arguments, at)?;
        self.origins[id].is_used = true;
        self.call_expression(Callee::Constructor(id, false), arguments, ty, at)
    }

    pub(super) fn launch(
        &mut self,
        kernel: Expression,
        configuration: Expression,
        arguments: Vec<Expression>,
    ) -> Result<Expression> {
        let at = kernel.at;
        let (pointer, arguments) = if let Form::Overloads(mut set) = kernel.form {
            let id = self.chosen(&mut set, &arguments, at)?;
            if !self.functions[id].marks.is_kernel {
                return fail(
                    at,
                    format!(
                        "`{}` is not a kernel. Put `__global__` before it to launch it.",
                        self.function_name(id)
                    ),
                );
            }
            let function = self.function_value(id, at)?;
            (self.address_of(function), self.pass_to(id, arguments, at)?)
        } else {
            let (pointer, signature) = self.function_pointer(kernel)?;
            (pointer, self.pass_all(arguments, &signature, at)?)
        };
        self.call_expression(
            Callee::Launch(pointer, configuration),
            arguments,
            Type::VOID,
            at,
        )
    }

    fn call_expression(
        &mut self,
        callee: Callee,
        arguments: Vec<Expression>,
        result: Type,
        at: Position,
    ) -> Result<Expression> {
        if self.types.class(result).is_some() {
            self.size_of(result, at)?;
        }
        Ok(self.result_expression(
            Form::Call(Box::new(Call {
                callee,
                arguments,
                is_in_order: false,
            })),
            result,
            at,
        ))
    }

    /// What a function with this result type gives.
    pub(super) fn result_expression(&self, form: Form, result: Type, at: Position) -> Expression {
        match self.types.kind(result) {
            Kind::Reference(ty) => Expression::place(form, ty, at),
            Kind::Moving(ty) => Expression::new(form, ty, Category::Expiring, at),
            _ => Expression::value(form, result, at),
        }
    }

    /// With the default arguments.
    fn pass_to(
        &mut self,
        id: FunctionId,
        mut arguments: Vec<Expression>,
        at: Position,
    ) -> Result<Vec<Expression>> {
        self.check_call(id, at)?;
        for position in arguments.len()..self.functions[id].parameters.len() {
            if let Some(start) = self.functions[id].parameters[position].default {
                arguments.push(self.elsewhere(
                    start,
                    self.origins[id].declared_in,
                    Self::assignment,
                )?);
            }
        }
        let ty = self.function_type(id);
        match self.types.signature(ty) {
            Some(signature) => self.pass_all(arguments, &signature, at),
            None => Ok(arguments),
        }
    }

    fn pass_all(
        &mut self,
        arguments: Vec<Expression>,
        signature: &Signature,
        at: Position,
    ) -> Result<Vec<Expression>> {
        let wanted = signature.parameters.len();
        if arguments.len() < wanted || (arguments.len() > wanted && !signature.is_variadic) {
            let wanted = blockwave_base::text::plural(wanted as u64, "argument");
            return fail(
                at,
                format!(
                    "The function takes {wanted}, and this call gives it {}.",
                    arguments.len()
                ),
            );
        }
        let each = arguments
            .into_iter()
            .enumerate()
            .map(
                |(position, argument)| match signature.parameters.get(position) {
                    Some(&ty) if self.types.class(ty).is_some() => Ok(self
                        .nested(|front| front.convert(argument, ty))?
                        .materialised()),
                    Some(&ty) => self.nested(|front| front.convert(argument, ty)),
                    None => self.pass_variadic(argument),
                },
            );
        each.collect()
    }

    fn pass_variadic(&mut self, argument: Expression) -> Result<Expression> {
        let value = self.rvalue(argument)?;
        if self.types.scalar(value.ty).is_none() {
            let shown = self.show(value.ty);
            return fail(
                value.at,
                format!(
                    "A `{shown}` can't be passed through `...`, as to `printf`. Pass a number or a pointer, such as `.c_str()`."
                ),
            );
        }
        let ty = if self.types.number(value.ty) == Some(Number::Float) {
            Type::DOUBLE
        } else {
            self.promoted(value.ty)
        };
        Ok(self.convert_scalar(value, ty))
    }

    /// What only a call from the library or from a function of both sides shows is found in lowering.
    fn check_call(&self, id: FunctionId, at: Position) -> Result<()> {
        let callee = &self.functions[id];
        if callee.marks.is_deleted {
            return fail(
                at,
                match callee.role {
                    Role::Constructor => format!(
                        "A `{}` can't be made or copied in this way, since that constructor is deleted.",
                        self.function_name(id)
                    ),
                    _ => format!(
                        "`{}` is deleted, so it can't be called.",
                        self.function_name(id)
                    ),
                },
            );
        }
        let Some(caller) = self
            .body
            .function
            .map(|it| &self.functions[it])
            .filter(|it| !it.at.is_library)
        else {
            return Ok(());
        };
        let is_lambda = caller
            .class
            .is_some_and(|class| self.members[class].is_closure);
        let on_device = self.is_in_device_code();
        if (on_device || !(caller.runs_on_device() || is_lambda)) && !callee.marks.is_kernel {
            return self.check_side(id, on_device, at);
        }
        Ok(())
    }

    pub(crate) fn runs_on(&self, id: FunctionId, on_device: bool) -> bool {
        let function = &self.functions[id];
        let is_lambda = function
            .class
            .is_some_and(|class| self.members[class].is_closure);
        let is_implicit = matches!(
            self.origins[id].source,
            super::functions::Source::Implicit(_)
        );
        let is_free = is_implicit
            || (!function.marks.is_host
                && (function.at.is_library || function.marks.is_constexpr || is_lambda));
        if on_device {
            function.runs_on_device() || is_free
        } else {
            function.marks.is_host || !function.runs_on_device()
        }
    }

    pub(crate) fn check_side(&self, id: FunctionId, on_device: bool, at: Position) -> Result<()> {
        if self.runs_on(id, on_device) {
            return Ok(());
        }
        let name = self.function_name(id);
        fail(
            at,
            match (on_device, self.functions[id].at.is_library) {
                (true, true) => {
                    format!("`{name}` runs only on the host, so a kernel can't call it.")
                }
                (true, false) => format!(
                    "`{name}` is a host function, so a kernel can't call it. Put `__device__` before it."
                ),
                (false, true) => format!(
                    "`{name}` runs only on the GPU, so host code can't call it. Is `__global__` or `__device__` missing?"
                ),
                (false, false) => format!(
                    "`{name}` is a `__device__` function, so host code can't call it. Put `__host__` before it too."
                ),
            },
        )
    }
}
