//! Reads tokens into a typed tree, in one pass that knows which names are types.
//!
//! A template is kept as its tokens, which are read again for each set of arguments. The body of a
//! library function is read only when it is needed.

mod arithmetic;
mod assembly;
mod auto;
mod bodies;
mod built_ins;
mod calls;
mod casts;
mod classes;
mod conditional;
mod constant_objects;
mod constants;
mod conversions;
mod cursor;
mod declarations;
mod declarators;
mod deduction;
mod describe;
mod enums;
mod expressions;
mod function_templates;
mod functions;
mod globals;
mod heap;
mod initialisers;
mod instances;
mod lambdas;
mod lists;
mod loops;
mod members;
mod names;
mod operands;
mod operators;
mod overloads;
mod packs;
mod postfix;
mod primary;
mod scopes;
mod special_members;
mod specifiers;
mod statements;
mod survey;
mod template_arguments;
mod templates;
mod variables;

use std::collections::HashMap;
use std::rc::Rc;

use self::classes::Members;
use self::constant_objects::{Holder, Parts};
use self::cursor::Cursor;
use self::functions::Origin;
use self::scopes::{Scope, ScopeId, ScopeKind};
pub use self::survey::{Survey, WrittenLaunch, survey};
use self::templates::Template;
use crate::error::{Failure, Result};
use crate::preprocess::{Mode, preprocess};
use crate::token::{Position, Sources, Symbol, Token, TokenKind};
use crate::tree::{Function, FunctionId, Global, LabelId, Local, LocalId, Statement};
use crate::types::{Type, Types};
use crate::{Options, SourceFile};

/// The library's names lie outside the user's, so that the user's own `max` or `y1` is no clash.
const LIBRARY_SCOPE: ScopeId = 0;
const USER_SCOPE: ScopeId = 1;

pub(crate) struct Front {
    pub sources: Sources,
    pub types: Types,
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// They destroy the user's global and static objects, and are in the order of the declarations.
    pub endings: Vec<Statement>,
    pub notes: Vec<String>,
    pub asks_for_architecture: bool,
    tokens: Vec<Token>,
    /// For each function.
    origins: Vec<Origin>,
    /// For each class.
    members: Vec<Members>,
    /// For each enumeration, the scope of its names.
    enum_scopes: Vec<ScopeId>,
    templates: Vec<Template>,
    scopes: Vec<Scope>,
    here: Cursor,
    body: OpenBody,
    /// Methods of the user's classes, whose bodies are read once the class is complete.
    waiting_bodies: Vec<FunctionId>,
    constant_objects: HashMap<Holder, Rc<Parts>>,
    depth: u32,
    steps: u64,
    instances: usize,
    has_packs: bool,
    /// Any function and any variable may then be worked out like a constant.
    is_surveying: bool,
    /// Which parameters are packs, in the template whose arguments are being deduced.
    open_packs: Vec<usize>,
    limit_passed: Option<Box<Failure>>,
}

/// The function whose body is being read.
#[derive(Default)]
struct OpenBody {
    /// `None` outside any function.
    function: Option<FunctionId>,
    locals: Vec<Local>,
    labels: usize,
    /// With where each was first used, until it is defined.
    named_labels: HashMap<Symbol, (LabelId, Option<Position>)>,
    switches: Vec<OpenSwitch>,
    loops: u32,
    /// For each `return` with a value, the variable that it names, if that is all it does.
    returned: Vec<Option<LocalId>>,
    /// They work out the lengths of the variable arrays in the declarator just read.
    lengths: Vec<Statement>,
}

struct OpenSwitch {
    ty: Type,
    cases: Vec<(u64, LabelId)>,
    default: Option<LabelId>,
}

impl Front {
    pub fn new() -> Self {
        let mut front = Self {
            sources: Sources::new(),
            types: Types::new(),
            functions: Vec::new(),
            globals: Vec::new(),
            endings: Vec::new(),
            notes: Vec::new(),
            asks_for_architecture: false,
            tokens: Vec::new(),
            origins: Vec::new(),
            members: Vec::new(),
            enum_scopes: Vec::new(),
            templates: Vec::new(),
            scopes: Vec::new(),
            here: Cursor::default(),
            body: OpenBody::default(),
            waiting_bodies: Vec::new(),
            constant_objects: HashMap::new(),
            depth: 0,
            steps: 0,
            instances: 0,
            has_packs: false,
            is_surveying: false,
            open_packs: Vec::new(),
            limit_passed: None,
        };
        front.new_scope(None, ScopeKind::Namespace);
        front.new_scope(Some(LIBRARY_SCOPE), ScopeKind::Namespace);
        front
    }

    pub fn read(
        &mut self,
        main: &SourceFile,
        options: &Options,
        is_for_device: bool,
    ) -> Result<()> {
        let mode = if is_for_device {
            Mode::Device
        } else {
            Mode::Host
        };
        let preprocessed = preprocess(main, options, mode, &mut self.sources)?;
        (self.tokens, self.asks_for_architecture) =
            (preprocessed.tokens, preprocessed.asks_for_architecture);
        while self.peek().kind != TokenKind::End {
            self.here.scope = if self.peek().at.is_library {
                LIBRARY_SCOPE
            } else {
                USER_SCOPE
            };
            self.outer_declaration()?;
        }
        Ok(())
    }

    /// Where the user's source ends.
    pub fn end(&self) -> Position {
        self.tokens.last().map(|token| token.at).unwrap_or_default()
    }

    pub fn spelling(&self, symbol: Symbol) -> &str {
        self.sources.spelling(symbol)
    }

    fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|earlier| earlier == note) {
            self.notes.push(note.to_owned());
        }
    }
}
