//! Reads statements, other than loops.

use super::cursor::{BRACES, PARENTHESES};
use super::{Front, OpenSwitch};
use crate::error::{Result, fail};
use crate::token::{Token, TokenKind};
use crate::tree::{Category, Expression, Form, LabelId, Marks, Statement};
use crate::types::Type;

impl Front {
    pub(super) fn statements_in_braces(&mut self, out: &mut Vec<Statement>) -> Result<()> {
        self.bracketed(BRACES, |front| {
            while !front.sees("}") && front.peek().kind != TokenKind::End {
                front.statement(out)?;
            }
            Ok(())
        })
    }

    /// What `read` adds, in a scope of its own.
    pub(super) fn block(
        &mut self,
        read: impl FnOnce(&mut Self, &mut Vec<Statement>) -> Result<()>,
    ) -> Result<Statement> {
        let mut statements = Vec::new();
        self.in_block_scope(|front| read(front, &mut statements))?;
        Ok(Statement::Block(statements))
    }

    /// The body of an `if` or a loop.
    pub(super) fn inner_statement(&mut self) -> Result<Box<Statement>> {
        self.block(|front, out| {
            if front.sees("{") {
                front.statements_in_braces(out)
            } else {
                front.statement(out)
            }
        })
        .map(Box::new)
    }

    pub(super) fn statement(&mut self, out: &mut Vec<Statement>) -> Result<()> {
        while self.label(out)?
            || (self.sees("[") && self.ahead(1).is("[") && self.mark(&mut Marks::default())?)
        {
        }
        let first = self.peek();
        let statement = match first.fixed() {
            "}" if matches!(out.last(), Some(Statement::Label(_))) => return Ok(()),
            "{" => self.block(Self::statements_in_braces)?,
            "if" => self.block(Self::if_statement)?,
            "switch" => self.block(Self::switch)?,
            "while" | "do" | "for" => self.block(Self::loop_statement)?,
            "try" => self.try_block()?,
            "asm" => self.assembly()?,
            "return" => self.return_statement()?,
            "break" | "continue" | "goto" => self.jump()?,
            "else" => {
                return fail(
                    first.at,
                    "This `else` has no `if` before it. Look for a stray `;` or missing braces.",
                );
            }
            "namespace" if self.ahead(2).is("=") => return self.namespace(),
            _ => return self.simple_statement(out),
        };
        out.push(statement);
        Ok(())
    }

    /// A declaration or an expression, with its `;`.
    pub(super) fn simple_statement(&mut self, out: &mut Vec<Statement>) -> Result<()> {
        if matches!(self.peek().fixed(), ";" | "using" | "static_assert")
            || self.starts_declaration()
        {
            return self.declaration(out);
        }
        let expression = self.expression()?;
        self.expect(";")?;
        if !matches!(expression.form, Form::Overloads(_)) {
            out.push(Statement::Expression(self.resolved(expression)?));
        }
        Ok(())
    }

    fn new_label(&mut self) -> LabelId {
        self.body.labels += 1;
        self.body.labels - 1
    }

    fn label(&mut self, out: &mut Vec<Statement>) -> Result<bool> {
        let first = self.peek();
        let label = match first.fixed() {
            "case" | "default" => self.case()?,
            _ if first.is_name() && self.ahead(1).is(":") => {
                self.advance();
                let label = self.named_label(first);
                if self
                    .body
                    .named_labels
                    .insert(first.symbol, (label, None))
                    .is_some_and(|earlier| earlier.1.is_none())
                {
                    return fail(first.at, "This label is defined twice.");
                }
                label
            }
            _ => return Ok(false),
        };
        out.push(Statement::Label(label));
        self.expect(":").map(|()| true)
    }

    fn named_label(&mut self, name: Token) -> LabelId {
        let new = self.new_label();
        self.body
            .named_labels
            .entry(name.symbol)
            .or_insert((new, Some(name.at)))
            .0
    }

    fn case(&mut self) -> Result<LabelId> {
        let (keyword, label) = (self.advance(), self.new_label());
        let value = keyword
            .is("case")
            .then(|| self.constant_integer())
            .transpose()?;
        let Some(switch) = self.body.switches.last_mut() else {
            return fail(
                keyword.at,
                format!("`{}` can stand only in a `switch`.", keyword.fixed()),
            );
        };
        match value
            .zip(self.types.scalar(switch.ty))
            .map(|(value, scalar)| scalar.extend(value))
        {
            Some(value) if switch.cases.iter().any(|case| case.0 == value) => {
                return fail(keyword.at, "The `switch` has this case twice.");
            }
            Some(value) => switch.cases.push((value, label)),
            None => switch.default = Some(label),
        }
        self.steps += switch.cases.len() as u64 / 8;
        Ok(label)
    }

    /// What stands in the brackets of `if`, `switch` or `while`. It may declare a variable.
    pub(super) fn tested(&mut self, out: &mut Vec<Statement>) -> Result<Expression> {
        self.bracketed(PARENTHESES, |front| {
            let has_first_statement = front.look_ahead(|front| {
                while !front.sees(";") && !front.sees(")") {
                    front.skip()?;
                }
                Ok(front.sees(";"))
            });
            if has_first_statement == Some(true) {
                front.simple_statement(out)?;
            }
            if !front.starts_declaration() {
                return front.expression();
            }
            let (base, mut marks) = (front.type_specifiers()?, Marks::default());
            let declarator = front.declarator(base, &mut marks)?;
            front.variable(&declarator, marks, None, out)?;
            match front.look_up(declarator.name) {
                Some(entity) => front.entity_value(entity, declarator.name, declarator.qualifier),
                None => front.unexpected("a name"),
            }
        })
    }

    fn if_statement(&mut self, out: &mut Vec<Statement>) -> Result<()> {
        self.advance();
        let is_constexpr = self.eat("constexpr");
        let test = self.tested(out)?;
        let test = self.condition(test)?;
        let known = match is_constexpr.then(|| self.evaluate(&test)) {
            Some(None) => {
                return fail(
                    test.at,
                    "The condition of `if constexpr` must be known when compiling.",
                );
            }
            known => known.flatten().map(|bits| bits != 0),
        };
        let nothing = || Box::new(Statement::Block(Vec::new()));
        let arm = |front: &mut Self, is_dropped: bool| {
            if is_dropped {
                front.skip_statement().map(|()| nothing())
            } else {
                front.inner_statement()
            }
        };
        let then = arm(self, known == Some(false))?;
        let otherwise = if self.eat("else") {
            arm(self, known == Some(true))?
        } else {
            nothing()
        };
        out.push(match known {
            Some(true) => *then,
            Some(false) => *otherwise,
            None => Statement::If(test, then, otherwise),
        });
        Ok(())
    }

    /// The arm that `if constexpr` drops need not make sense.
    fn skip_statement(&mut self) -> Result<()> {
        let keyword = self.peek().fixed();
        if !matches!(keyword, "if" | "for" | "while" | "switch" | "do") {
            return if keyword == "{" {
                self.skip()
            } else {
                self.skip_declaration()
            };
        }
        self.advance();
        self.eat("constexpr");
        if keyword != "do" {
            self.skip()?;
        }
        self.nested(Self::skip_statement)?;
        if keyword == "do" || (keyword == "if" && self.eat("else")) {
            self.nested(Self::skip_statement)?;
        }
        Ok(())
    }

    fn switch(&mut self, out: &mut Vec<Statement>) -> Result<()> {
        self.advance();
        let value = self.tested(out)?;
        let value = self.integer(value)?;
        self.body.switches.push(OpenSwitch {
            ty: value.ty,
            cases: Vec::new(),
            default: None,
        });
        let body = self.inner_statement()?;
        out.extend(
            self.body
                .switches
                .pop()
                .map(|OpenSwitch { cases, default, .. }| Statement::Switch {
                    value,
                    cases,
                    default,
                    body,
                }),
        );
        Ok(())
    }

    fn jump(&mut self) -> Result<Statement> {
        let keyword = self.advance();
        let statement = match keyword.fixed() {
            "goto" => Statement::Goto(self.expect_name().map(|name| self.named_label(name))?),
            "break" if self.body.loops > 0 || !self.body.switches.is_empty() => Statement::Break,
            "continue" if self.body.loops > 0 => Statement::Continue,
            word => {
                return fail(
                    keyword.at,
                    format!(
                        "`{word}` can stand only in a loop. To end a function or a thread, use `return`."
                    ),
                );
            }
        };
        self.expect(";").map(|()| statement)
    }

    fn return_statement(&mut self) -> Result<Statement> {
        let (at, id) = (self.advance().at, self.body.function.unwrap_or_default());
        let mut value = if self.sees(";") {
            Expression::nothing(at)
        } else {
            self.expression()?
        };
        self.expect(";")?;
        if self.has_auto(self.functions[id].result) {
            self.functions[id].result = self.deduce_auto(self.functions[id].result, &value)?;
        }
        let result = self.functions[id].result;
        match (result.is(Type::VOID), value.ty.is(Type::VOID)) {
            (true, true) => return Ok(Statement::Return(Some(value), at)),
            (true, false) => {
                return fail(
                    value.at,
                    "This function returns `void`, so its `return` can't have a value.",
                );
            }
            (false, true) => {
                return fail(
                    at,
                    format!(
                        "This function must return a value of the type `{}`.",
                        self.show(result)
                    ),
                );
            }
            (false, false) => {}
        }
        self.body.returned.push(match value.form {
            Form::Local(local) => Some(local),
            _ => None,
        });
        // A local object is moved out, since it is about to end.
        if matches!(value.form, Form::Local(local) if self.types.class(self.body.locals[local].ty).is_some())
            && !self.types.is_reference(result)
        {
            value.category = Category::Expiring;
        }
        Ok(Statement::Return(Some(self.convert(value, result)?), at))
    }

    /// The handlers are checked and dropped: a `throw` within the block stops the run, and says why.
    fn try_block(&mut self) -> Result<Statement> {
        let at = self.advance().at;
        let body = self.inner_statement()?;
        while self.eat("catch") {
            self.block(|front, out| {
                let parts = front.function_parts(Type::VOID)?;
                front.bind_parameters(
                    front.here.scope,
                    &parts.parameters,
                    None,
                    |front, parameter| {
                        let local = front.new_local(parameter.name, parameter.ty, parameter.at);
                        front.local_entity(local)
                    },
                );
                front.statements_in_braces(out)
            })?;
        }
        Ok(Statement::Try(
            self.library_call("__enter_try", Vec::new(), at)?,
            body,
            self.library_call("__leave_try", Vec::new(), at)?,
        ))
    }
}
