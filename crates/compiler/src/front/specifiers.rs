//! The words that a declaration starts with, such as `static const unsigned int`.

use super::Front;
use super::cursor::PARENTHESES;
use super::scopes::Entity;
use super::templates::TemplateKind;
use crate::error::{Result, fail, unsupported};
use crate::token::{Position, TokenKind};
use crate::tree::{Category, Form, Marks};
use crate::types::{Number, TemplateId, Type};

pub(super) struct Specifiers {
    /// `None` for a constructor, a destructor or a conversion.
    pub ty: Option<Type>,
    pub marks: Marks,
    /// A class template without arguments, which the initialiser must give away. The type is `auto`.
    pub deduces: Option<TemplateId>,
}

pub(super) fn is_number_word(word: &str) -> bool {
    matches!(
        word,
        "void"
            | "bool"
            | "char"
            | "short"
            | "int"
            | "long"
            | "signed"
            | "unsigned"
            | "float"
            | "double"
            | "auto"
            | "wchar_t"
            | "__int128"
    )
}

fn starts_specifiers(word: &str) -> bool {
    let is_storage = matches!(
        word,
        "typedef"
            | "static"
            | "extern"
            | "inline"
            | "constexpr"
            | "register"
            | "thread_local"
            | "alignas"
    );
    let is_type = matches!(
        word,
        "const" | "volatile" | "struct" | "class" | "union" | "enum"
    );
    is_storage
        || is_type
        || (word.starts_with("__") && word != "__typeof__" && !is_number_word(word))
}

impl Front {
    /// Whether a type comes next, and not as the start of an expression such as `float(n) / 2`.
    pub(super) fn starts_declaration(&mut self) -> bool {
        starts_specifiers(self.peek().fixed())
            || self
                .after_simple_type()
                .is_some_and(|after| self.is_declarator_at(after))
    }

    /// The same, and `void(int)` is a type too.
    pub(super) fn starts_type_argument(&mut self) -> bool {
        let is_function_type = |front: &mut Self, after: usize| {
            let inside = front.look_ahead(|front| {
                front.here.index = after + 1;
                Ok(front.sees(")") || front.starts_declaration())
            });
            front.tokens[after].is("(") && inside == Some(true)
        };
        starts_specifiers(self.peek().fixed())
            || self
                .after_simple_type()
                .is_some_and(|after| self.is_declarator_at(after) || is_function_type(self, after))
    }

    fn after_simple_type(&mut self) -> Option<usize> {
        match self.peek().fixed() {
            word if is_number_word(word) => Some(self.here.index + 1),
            "typename" | "decltype" | "__typeof__" => {
                self.look_ahead(|front| front.simple_type().map(|_| front.here.index))
            }
            _ if self.sees_pack_of_types() => Some(self.here.index + 1),
            _ => self.after_type_name(),
        }
    }

    fn is_declarator_at(&self, index: usize) -> bool {
        let word = |by: usize| {
            self.tokens
                .get(index + by)
                .map_or("", |token| token.fixed())
        };
        match word(0) {
            "{" => false,
            "(" if matches!(word(1), "*" | "&") => {
                let close = (2..8).find(|&by| word(by) == ")");
                close.is_some_and(|close| matches!(word(close + 1), "(" | "["))
            }
            "(" => {
                word(1).is_empty()
                    && word(2) == ")"
                    && word(3) == "("
                    && self.body.function.is_none()
            }
            _ => true,
        }
    }

    pub(super) fn specifiers(&mut self) -> Result<Specifiers> {
        let (at, mut words) = (self.at(), Vec::new());
        let mut read = Specifiers {
            ty: None,
            marks: Marks::default(),
            deduces: None,
        };
        let mut qualifiers = Type::VOID;
        loop {
            let has_type = read.ty.is_some() || !words.is_empty();
            if self.mark(&mut read.marks)? || self.qualifier(&mut qualifiers) {
                continue;
            }
            match self.peek().fixed() {
                word if is_number_word(word) && read.ty.is_none() => {
                    words.push(self.advance().fixed())
                }
                _ if has_type => break,
                "struct" | "class" | "union" => read.ty = Some(self.class_specifier(read.marks)?),
                "enum" => read.ty = Some(self.enum_specifier()?),
                "typename" | "decltype" | "__typeof__" => read.ty = Some(self.simple_type()?),
                _ if self.peek().is_name() || self.sees("::") => {
                    if !self.named_type(&mut read)? {
                        break;
                    }
                }
                _ => break,
            }
        }
        if !words.is_empty() {
            read.ty = Some(self.number_type(&words, at)?);
        }
        read.ty = read.ty.map(|ty| {
            if self.types.is_reference(ty) {
                ty
            } else {
                ty.qualified_like(qualifiers)
            }
        });
        Ok(read)
    }

    /// Says no, and reads nothing, at the name of a constructor, a destructor or a conversion.
    fn named_type(&mut self, read: &mut Specifiers) -> Result<bool> {
        let start = self.here.index;
        if self.sees_constructor() {
            return Ok(false);
        }
        let name = self.name()?;
        if self.spelling(name.token.symbol).contains(' ') {
            self.here.index = start;
            return Ok(false);
        }
        read.ty = Some(match name.entity {
            Some(Entity::Type(ty)) => ty,
            Some(Entity::Template(id)) if self.templates[id].kind == TemplateKind::Class => {
                read.deduces = Some(id);
                Type::AUTO
            }
            other => return self.not_usable(other, name.qualifier, name.token, "a type"),
        });
        Ok(true)
    }

    pub(super) fn sees_constructor(&self) -> bool {
        let class = self.class_of_scope(self.home());
        let is_own_name =
            class.is_some_and(|class| self.types.classes[class].name == self.peek().symbol);
        is_own_name && self.ahead(1).is("(") && !self.ahead(2).is("*")
    }

    pub(super) fn type_specifiers(&mut self) -> Result<Type> {
        match self.specifiers()?.ty {
            Some(ty) => Ok(ty),
            None => self.unexpected("a type"),
        }
    }

    /// A type of one word or name, as it stands before the brackets of `float(n)`.
    pub(super) fn simple_type(&mut self) -> Result<Type> {
        let first = self.peek();
        if is_number_word(first.fixed()) {
            self.advance();
            return self.number_type(&[first.fixed()], first.at);
        }
        if !self.eat("__typeof__") {
            self.eat("typename");
            let name = self.name()?;
            return match name.entity {
                Some(Entity::Type(ty)) => Ok(ty),
                other => self.not_usable(other, name.qualifier, name.token, "a type"),
            };
        }
        self.declared_type().map(|ty| self.types.referent(ty))
    }

    /// What follows `decltype`.
    pub(super) fn declared_type(&mut self) -> Result<Type> {
        if self.here.is_pattern {
            return self.skip().map(|()| Type::DEPENDENT);
        }
        self.bracketed(PARENTHESES, |front| {
            if front.sees("auto") {
                return unsupported(front.at(), "`decltype(auto)`");
            }
            let first = front.peek();
            let operand = front.expression()?;
            let operand = front.resolved(operand)?;
            let is_name =
                !first.is("(") && front.tokens[front.here.index - 1].is_name() && !first.is("*");
            Ok(match (operand.category, &operand.form) {
                (_, &Form::Local(id)) if is_name => front.body.locals[id].ty,
                _ if is_name => operand.ty,
                (Category::Value, _) => operand.ty,
                (Category::Place, _) => front.types.reference_to(operand.ty),
                (Category::Expiring, _) => front.types.moving(operand.ty),
            })
        })
    }

    fn number_type(&mut self, words: &[&str], at: Position) -> Result<Type> {
        let mut core: Vec<&str> = words
            .iter()
            .copied()
            .filter(|it| !it.ends_with("signed"))
            .collect();
        let (has_sign, is_unsigned) = (core.len() < words.len(), words.contains(&"unsigned"));
        core.sort_unstable();
        let either = |signed, unsigned| if is_unsigned { unsigned } else { signed };
        let number = match (&core[..], has_sign) {
            (["void"], false) => return Ok(Type::VOID),
            (["auto"], false) => return Ok(Type::AUTO),
            (["bool"], false) => Number::Bool,
            (["char"], false) => Number::Char,
            (["float"], false) => Number::Float,
            (["double"], false) => Number::Double,
            (["double", "long"], false) => {
                if !at.is_library {
                    self.note("Blockwave computes `long double` as `double`, in 8 bytes, so the last digits may differ.");
                }
                Number::LongDouble
            }
            (["char"], true) => either(Number::SignedChar, Number::UnsignedChar),
            (["short"] | ["int", "short"], _) => either(Number::Short, Number::UnsignedShort),
            ([] | ["int"], _) => either(Number::Int, Number::UnsignedInt),
            (["long"] | ["int", "long"], _) => either(Number::Long, Number::UnsignedLong),
            (["long", "long"] | ["int", "long", "long"], _) => {
                either(Number::LongLong, Number::UnsignedLongLong)
            }
            ([word @ ("wchar_t" | "__int128")], _) => {
                return unsupported(at, &format!("the type `{word}`"));
            }
            _ => return fail(at, format!("`{}` is not a type.", words.join(" "))),
        };
        Ok(number.ty())
    }

    pub(super) fn qualifier(&mut self, ty: &mut Type) -> bool {
        ty.is_const |= self.sees("const");
        ty.is_volatile |= self.sees("volatile");
        self.eat("const") || self.eat("volatile") || self.eat("__restrict__")
    }

    /// Reads one mark or attribute, if one comes next.
    pub(super) fn mark(&mut self, marks: &mut Marks) -> Result<bool> {
        let flag = match self.peek().fixed() {
            "typedef" => &mut marks.is_typedef,
            "static" | "thread_local" => &mut marks.is_static,
            "extern" => &mut marks.is_extern,
            "constexpr" => &mut marks.is_constexpr,
            "explicit" => &mut marks.is_explicit,
            "friend" => &mut marks.is_friend,
            "mutable" => &mut marks.is_mutable,
            "__native__" => &mut marks.is_native,
            "__global__" => &mut marks.is_kernel,
            "__host__" => &mut marks.is_host,
            "__device__" => &mut marks.is_device,
            "__shared__" => &mut marks.is_shared,
            "__constant__" => &mut marks.is_constant,
            "__managed__" => &mut marks.is_managed,
            "inline" | "register" => &mut false,
            "virtual" => return unsupported(self.at(), "virtual functions"),
            "__cluster_dims__" => return unsupported(self.at(), "thread block clusters"),
            _ => return self.attribute(marks),
        };
        *flag = true;
        if self.advance().is("extern") && self.peek().kind == TokenKind::Text {
            self.advance();
        }
        Ok(true)
    }

    fn attribute(&mut self, marks: &mut Marks) -> Result<bool> {
        if self.sees("[") && self.ahead(1).is("[") {
            return self.skip().map(|()| true);
        }
        if !matches!(
            self.peek().fixed(),
            "alignas" | "__attribute__" | "__launch_bounds__" | "__unsupported__"
        ) {
            return Ok(false);
        }
        let (word, open) = (self.advance(), self.here.index);
        match word.fixed() {
            _ if !self.sees("(") => return self.unexpected("`(`"),
            "__unsupported__" => marks.unsupported = Some(self.ahead(1).symbol),
            _ if self.here.is_pattern => {}
            "__launch_bounds__" => {
                self.advance();
                marks.most_threads = Some(self.constant_integer()? as u32);
            }
            "alignas" => marks.alignment = self.alignment()?,
            _ => match self.spelling(self.ahead(2).symbol).trim_matches('_') {
                "aligned" if self.ahead(3).is("(") => {
                    self.here.index += 3;
                    marks.alignment = self.alignment()?;
                }
                name @ ("packed" | "vector_size") => {
                    return unsupported(word.at, &format!("the attribute `{name}`"));
                }
                _ => {}
            },
        }
        self.here.index = open;
        self.skip().map(|()| true)
    }

    fn alignment(&mut self) -> Result<u64> {
        const LARGEST: u64 = 1 << 16;
        let at = self.advance().at;
        let bytes = if self.starts_declaration() {
            let ty = self.type_name()?;
            self.size_of(ty, at)?;
            self.types.alignment(ty)
        } else {
            self.constant_integer()?
        };
        if !bytes.is_power_of_two() || bytes > LARGEST {
            return fail(at, "An alignment must be a power of two, such as 8 or 16.");
        }
        Ok(bytes)
    }
}
