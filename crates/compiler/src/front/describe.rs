//! Types and functions as messages show them.

use super::Front;
use crate::token::Symbol;
use crate::tree::{Expression, Form, FunctionId, Role};
use crate::types::{Argument, Kind, Length, Type};

/// Templates within templates can double a name at each step.
const LONGEST_NAME: usize = 400;

impl Front {
    pub(crate) fn show(&self, ty: Type) -> String {
        let mut text = String::new();
        self.write_type(ty, &mut text);
        text
    }

    fn write_type(&self, ty: Type, text: &mut String) {
        let kind = self.types.kind(ty);
        if text.len() > LONGEST_NAME {
            return;
        }
        if !matches!(kind, Kind::Pointer(_) | Kind::Array(..)) {
            *text += if ty.is_const { "const " } else { "" };
            *text += if ty.is_volatile { "volatile " } else { "" };
        }
        let named = |name: Symbol| {
            if name == Symbol::NONE {
                "(unnamed)"
            } else {
                self.spelling(name)
            }
        };
        match kind {
            Kind::Number(number) => *text += number.name(),
            Kind::Void => *text += "void",
            Kind::Null => *text += "nullptr_t",
            Kind::Unresolved => *text += "{…}",
            Kind::Auto => *text += "auto",
            Kind::Dependent => *text += "…",
            Kind::Parameter(index) => *text += &format!("T{}", index + 1),
            Kind::Pointer(inner) | Kind::Reference(inner) | Kind::Moving(inner) => {
                self.write_type(inner, text);
                *text += if text.ends_with('*') { "" } else { " " };
                *text += match kind {
                    Kind::Pointer(_) if ty.is_const => "* const",
                    Kind::Pointer(_) => "*",
                    Kind::Reference(_) => "&",
                    _ => "&&",
                };
            }
            Kind::Array(..) => {
                self.write_type(self.types.element(ty), text);
                let mut inner = ty;
                while let Kind::Array(element, length) = self.types.kind(inner) {
                    *text += &if let Length::Fixed(length) = length {
                        format!("[{length}]")
                    } else {
                        "[]".to_owned()
                    };
                    inner = element;
                }
            }
            Kind::Function(id) => {
                let signature = &self.types.signatures[id];
                self.write_type(signature.result, text);
                self.write_list(
                    &signature
                        .parameters
                        .iter()
                        .copied()
                        .map(Argument::Type)
                        .collect::<Vec<_>>(),
                    ['(', ')'],
                    text,
                );
            }
            Kind::Enum(id) => *text += named(self.types.enums[id].name),
            Kind::Class(class) => {
                *text += named(self.types.classes[class].name);
                if let Some((_, arguments)) = &self.types.classes[class].instance_of {
                    self.write_list(arguments, ['<', '>'], text);
                }
            }
            Kind::Applied(template, list) => {
                *text += named(self.templates[template].name);
                self.write_list(&self.types.argument_lists[list], ['<', '>'], text);
            }
        }
    }

    fn write_list(&self, arguments: &[Argument], [open, close]: [char; 2], text: &mut String) {
        let flat = arguments.iter().flat_map(|it| {
            if let Argument::Pack(elements) = it {
                &elements[..]
            } else {
                std::slice::from_ref(it)
            }
        });
        text.push(open);
        for (position, argument) in flat.enumerate() {
            *text += if position > 0 { ", " } else { "" };
            match *argument {
                Argument::Type(ty) => self.write_type(ty, text),
                Argument::Value(bits, _) => *text += &(bits as i64).to_string(),
                Argument::Function(id) => *text += self.spelling(self.functions[id].name),
                _ => text.push('…'),
            }
        }
        text.push(close);
    }

    /// Such as `tiled<1>` or `Vector::length`.
    pub(crate) fn function_name(&self, id: FunctionId) -> String {
        let function = &self.functions[id];
        let class = function
            .class
            .map(|class| self.spelling(self.types.classes[class].name));
        let mut text = match (function.role, class) {
            (Role::Constructor, Some(class)) => class.to_owned(),
            (Role::Destructor, Some(class)) => format!("~{class}"),
            (_, Some(class)) => format!("{class}::{}", self.spelling(function.name)),
            (_, None) => self.spelling(function.name).to_owned(),
        };
        if let Some((_, arguments)) = &function.instance_of {
            self.write_list(arguments, ['<', '>'], &mut text);
        }
        text
    }

    /// With its result and its parameters' types.
    pub(crate) fn function_signature(&self, id: FunctionId) -> String {
        let function = &self.functions[id];
        let parameters: Vec<String> = function
            .parameters
            .iter()
            .map(|it| self.show(it.ty))
            .collect();
        format!(
            "{} {}({})",
            self.show(function.result),
            self.function_name(id),
            parameters.join(", ")
        )
    }

    pub(super) fn show_value(&self, value: &Expression) -> String {
        match &value.form {
            Form::Overloads(set) => self.spelling(set.name).to_owned(),
            _ => self.show(value.ty),
        }
    }
}
