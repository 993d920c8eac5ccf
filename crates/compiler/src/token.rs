//! Tokens, their spellings, and where they come from.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub file: u16,
    pub is_library: bool,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    Character,
    Text,
    Punctuation,
    /// Something that is no token of C++. It is an error only if it reaches the parser.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub symbol: Symbol,
    pub at: Position,
    pub follows_space: bool,
    pub starts_line: bool,
    /// It named a macro within that macro's own expansion, and is never expanded.
    pub is_frozen: bool,
}

/// A spelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);

/// Keywords and punctuation, which have the first symbols.
#[rustfmt::skip]
const FIXED: &[&str] = &[
    "", "...", "<<=", ">>=", "->*", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##", ".*", "(", ")", "[", "]", "{", "}", ";", ",", ".",
    "<", ">", "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "=", "?", ":", "#",
    "alignas", "alignof", "asm", "auto", "bool", "break", "case", "catch", "char", "class", "const",
    "const_cast", "constexpr", "continue", "decltype", "default", "delete", "do", "double", "dynamic_cast",
    "else", "enum", "explicit", "extern", "false", "float", "for", "friend", "goto", "if", "inline", "int",
    "long", "mutable", "namespace", "new", "noexcept", "nullptr", "operator", "private", "protected",
    "public", "register", "reinterpret_cast", "return", "short", "signed", "sizeof", "static",
    "static_assert", "static_cast", "struct", "switch", "template", "this", "thread_local", "throw", "true",
    "try", "typedef", "typeid", "typename", "union", "unsigned", "using", "virtual", "void", "volatile",
    "while", "wchar_t", "__int128", "__typeof__",
    "__global__", "__device__", "__host__", "__shared__", "__constant__", "__managed__", "__restrict__",
    "__launch_bounds__", "__cluster_dims__", "__attribute__", "__native__", "__unsupported__",
];

pub(crate) struct File {
    pub name: String,
    pub text: Cow<'static, str>,
}

/// Every file and spelling that a compilation has met.
pub(crate) struct Sources {
    pub files: Vec<File>,
    spellings: Vec<Rc<str>>,
    symbols: HashMap<Rc<str>, Symbol>,
}

impl Sources {
    pub fn new() -> Self {
        let mut sources = Self {
            files: Vec::new(),
            spellings: Vec::new(),
            symbols: HashMap::new(),
        };
        for spelling in FIXED {
            sources.symbol(spelling);
        }
        sources
    }

    pub fn symbol(&mut self, spelling: &str) -> Symbol {
        if let Some(&symbol) = self.symbols.get(spelling) {
            return symbol;
        }
        let (symbol, spelling) = (
            Symbol(self.spellings.len() as u32),
            Rc::<str>::from(spelling),
        );
        self.spellings.push(spelling.clone());
        self.symbols.insert(spelling, symbol);
        symbol
    }

    /// `None` if no file has it.
    pub fn known(&self, spelling: &str) -> Option<Symbol> {
        self.symbols.get(spelling).copied()
    }

    pub fn spelling(&self, symbol: Symbol) -> &str {
        &self.spellings[symbol.0 as usize]
    }

    /// The tokens as text, with one space wherever they had any.
    pub fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if token.follows_space && !text.is_empty() {
                text.push(' ');
            }
            text += self.spelling(token.symbol);
        }
        text
    }
}

impl Symbol {
    /// The name of what has no name.
    pub const NONE: Self = Self(0);

    /// The keyword or punctuation, or "" for anything else.
    pub fn fixed(self) -> &'static str {
        FIXED.get(self.0 as usize).copied().unwrap_or("")
    }
}

impl Token {
    pub fn fixed(self) -> &'static str {
        self.symbol.fixed()
    }

    pub fn is(self, fixed: &str) -> bool {
        self.fixed() == fixed
    }

    /// A word that is no keyword.
    pub fn is_name(self) -> bool {
        self.kind == TokenKind::Word && self.fixed().is_empty()
    }
}

/// The punctuation that `text` starts with.
pub(crate) fn punctuation(text: &str) -> Option<&'static str> {
    let first = *text.as_bytes().first()?;
    let mut all = FIXED[1..].iter().take_while(|fixed| **fixed != "alignas");
    all.find(|fixed| fixed.as_bytes()[0] == first && text.starts_with(**fixed))
        .copied()
}
