//! A program after its names, types, overloads and templates are settled.

use std::rc::Rc;

use blockwave_program::arithmetic::{Binary, Comparison, Unary};
use blockwave_program::{Special, Storage};

use crate::token::{Position, Symbol};
use crate::types::{Argument, ClassId, TemplateId, Type};

pub(crate) type FunctionId = usize;
pub(crate) type GlobalId = usize;
pub(crate) type LocalId = usize;
pub(crate) type LabelId = usize;

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub form: Form,
    /// Never a reference.
    pub ty: Type,
    pub category: Category,
    pub at: Position,
    /// How deep the tree below it is.
    pub height: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    /// A prvalue. One of a class or an array is built straight into the object that it initialises.
    Value,
    /// An lvalue.
    Place,
    /// An xvalue: a place that may be moved from.
    Expiring,
}

type Operand = Box<Expression>;

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Constant(u64),
    /// Its bytes, with the closing 0.
    Text(Rc<[u8]>),
    /// For a reference, what it refers to.
    Local(LocalId),
    Global(GlobalId),
    Function(FunctionId),
    Special(Special),
    /// A place's value, or a plain copy of its bytes.
    Load(Operand),
    Dereference(Operand),
    AddressOf(Operand),
    /// At an offset in bytes.
    Member(Operand, u64),
    /// A pointer, moved by an index times a size.
    Offset(Operand, Operand, u64),
    /// An object that holds a value until the end of the full expression.
    Temporary(Operand),
    /// The operand's bits or place, seen as another type.
    Retyped(Operand),
    Unary(Unary, Operand),
    Binary(Binary, Operand, Operand),
    /// If it is swapped, the comparison takes `right` as its first operand.
    Compare {
        op: Comparison,
        is_swapped: bool,
        left: Operand,
        right: Operand,
    },
    Not(Operand),
    And(Operand, Operand),
    Or(Operand, Operand),
    Conditional(Operand, Operand, Operand),
    Comma(Operand, Operand),
    Assign(Operand, Operand),
    /// Stores `value`, in which [`Form::Old`] stands for what the place held.
    Update {
        place: Operand,
        value: Operand,
        gives_old: bool,
    },
    Old,
    Call(Box<Call>),
    /// Values at offsets. The other bytes are 0 if `is_zeroed`, and else have no value.
    Aggregate {
        is_zeroed: bool,
        parts: Vec<(u64, Expression)>,
    },
    /// An array whose elements are each built by the operand.
    Repeat(Operand),
    /// An object that is left without a value.
    Unset,
    /// Builds one object or `count` of them where a pointer points, and gives that pointer.
    BuildAt {
        pointer: Operand,
        count: Option<Operand>,
        value: Operand,
    },
    /// As the pointer of `BuildAt`: new heap memory, with this many bytes for each object.
    Allocate(u64),
    Destroy(Operand),
    /// `release` is the class's own `operator delete`.
    Delete {
        pointer: Operand,
        is_array: bool,
        release: Option<FunctionId>,
    },
    /// GNU's `({ …; value; })`.
    Statements(Vec<Statement>, Operand),

    // These three are gone by the time that a full expression is built.
    Overloads(Box<OverloadSet>),
    Braces(Vec<Expression>),
    /// `.name = value`, within braces.
    Designated(Symbol, Operand),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub callee: Callee,
    /// A method's object comes first. A reference or a class is passed as a place.
    pub arguments: Vec<Expression>,
    /// Otherwise the order is the compiler's choice, and g++ starts from the last.
    pub is_in_order: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Callee {
    Function(FunctionId),
    /// It runs on the object that the call initialises, which is first zeroed if that says so.
    Constructor(FunctionId, bool),
    Pointer(Expression),
    /// A pointer to the kernel, and the call that sets up its grid.
    Launch(Expression, Expression),
}

#[derive(Clone, Debug)]
pub(crate) struct OverloadSet {
    pub name: Symbol,
    pub candidates: Vec<Overload>,
    pub template_arguments: Option<Vec<Argument>>,
    pub object: Option<Expression>,
    /// Whether the namespaces of the arguments' types are searched too.
    pub looks_at_arguments: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Expression(Expression),
    /// A reference is given a place.
    Declare(LocalId, Expression),
    /// An array of variable length, with its size in bytes.
    DeclareArray(LocalId, Expression),
    Block(Vec<Statement>),
    If(Expression, Box<Statement>, Box<Statement>),
    Loop {
        tests_first: bool,
        condition: Expression,
        step: Option<Expression>,
        body: Box<Statement>,
    },
    Switch {
        value: Expression,
        cases: Vec<(u64, LabelId)>,
        default: Option<LabelId>,
        body: Box<Statement>,
    },
    Label(LabelId),
    Goto(LabelId),
    Break,
    Continue,
    Return(Option<Expression>, Position),
    /// The calls that tell the runtime of its start and its end, around a `try` block.
    Try(Expression, Box<Statement>, Expression),
}

#[derive(Default)]
pub(crate) struct Body {
    /// The object of a method comes first, as a reference, and then the parameters.
    pub locals: Vec<Local>,
    pub statements: Vec<Statement>,
    pub labels: usize,
    /// The length of its source, in tokens.
    pub weight: usize,
    /// The variable that every `return` names. It is built in the caller's result and never copied,
    /// as with g++. A class that frees memory but has no copy constructor depends on that.
    pub result_local: Option<LocalId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Local {
    pub name: Symbol,
    pub ty: Type,
    pub at: Position,
    pub constant: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct Function {
    pub name: Symbol,
    pub at: Position,
    pub role: Role,
    /// `Type::AUTO` in some form until its body is read, if it is deduced.
    pub result: Type,
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    /// The type of `*this`, for a method.
    pub object: Option<Type>,
    pub class: Option<ClassId>,
    pub marks: Marks,
    pub instance_of: Option<(TemplateId, Rc<[Argument]>)>,
    pub body: Option<Rc<Body>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Plain,
    Constructor,
    Destructor,
    Conversion,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub name: Symbol,
    pub ty: Type,
    pub at: Position,
    /// The token at which its default value starts.
    pub default: Option<usize>,
    /// It is one of those that `Types... name` stands for.
    pub is_in_pack: bool,
    pub is_restricted: bool,
}

/// The words that go with a declaration, other than its type.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Marks {
    pub is_typedef: bool,
    pub is_static: bool,
    pub is_extern: bool,
    pub is_constexpr: bool,
    pub is_explicit: bool,
    pub is_friend: bool,
    pub is_mutable: bool,
    pub is_deleted: bool,
    pub is_native: bool,
    pub is_kernel: bool,
    pub is_host: bool,
    pub is_device: bool,
    pub is_shared: bool,
    pub is_constant: bool,
    pub is_managed: bool,
    pub alignment: u64,
    pub most_threads: Option<u32>,
    /// The string that names what it belongs to, which Blockwave doesn't have.
    pub unsupported: Option<Symbol>,
}

pub(crate) struct Global {
    pub name: Symbol,
    pub ty: Type,
    pub at: Position,
    pub storage: Storage,
    pub constant: Option<u64>,
    pub is_defined: bool,
    /// It runs before `main`.
    pub initialiser: Option<Rc<Body>>,
}

impl Function {
    pub fn runs_on_device(&self) -> bool {
        self.marks.is_device || self.marks.is_kernel
    }
}

impl Expression {
    pub fn new(form: Form, ty: Type, category: Category, at: Position) -> Self {
        let height = form.height().saturating_add(1);
        Self {
            form,
            ty,
            category,
            at,
            height,
        }
    }

    pub fn value(form: Form, ty: Type, at: Position) -> Self {
        Self::new(form, ty.unqualified(), Category::Value, at)
    }

    pub fn place(form: Form, ty: Type, at: Position) -> Self {
        Self::new(form, ty, Category::Place, at)
    }

    pub fn constant(bits: u64, ty: Type, at: Position) -> Self {
        Self::value(Form::Constant(bits), ty, at)
    }

    pub fn nothing(at: Position) -> Self {
        Self::constant(0, Type::VOID, at)
    }

    pub fn is_place(&self) -> bool {
        self.category != Category::Value
    }

    pub fn as_constant(&self) -> Option<u64> {
        match self.form {
            Form::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// The same bits or the same place, as another type.
    pub fn retyped(self, ty: Type) -> Self {
        let (category, at) = (self.category, self.at);
        match self.form {
            _ if self.ty.is(ty) => Self { ty, ..self },
            Form::Constant(_) | Form::Retyped(_) => Self { ty, ..self },
            _ => Self::new(Form::Retyped(Box::new(self)), ty, category, at),
        }
    }

    /// A place for it, which for a value is a temporary.
    pub fn materialised(self) -> Self {
        let (ty, at) = (self.ty, self.at);
        match self.category {
            Category::Value => {
                Self::new(Form::Temporary(Box::new(self)), ty, Category::Expiring, at)
            }
            _ => self,
        }
    }

    /// The part of it that lies at an offset.
    pub fn member(self, offset: u64, ty: Type) -> Self {
        let whole = self.materialised();
        let (category, at) = (whole.category, whole.at);
        Self::new(Form::Member(Box::new(whole), offset), ty, category, at)
    }
}

impl Form {
    fn height(&self) -> u16 {
        match self {
            Self::Load(one)
            | Self::Dereference(one)
            | Self::AddressOf(one)
            | Self::Member(one, _)
            | Self::Temporary(one)
            | Self::Retyped(one)
            | Self::Unary(_, one)
            | Self::Not(one) => one.height,
            Self::Offset(left, right, _)
            | Self::Binary(_, left, right)
            | Self::Compare { left, right, .. }
            | Self::And(left, right)
            | Self::Or(left, right)
            | Self::Comma(left, right)
            | Self::Assign(left, right)
            | Self::Conditional(_, left, right)
            | Self::Update {
                place: left,
                value: right,
                ..
            } => left.height.max(right.height),
            Self::Call(call) => {
                let pointer = match &call.callee {
                    Callee::Pointer(pointer) => Some(pointer),
                    _ => None,
                };
                call.arguments
                    .iter()
                    .chain(pointer)
                    .map(|it| it.height)
                    .max()
                    .unwrap_or(0)
            }
            // Only the forms above can be chained without nesting, which has a limit of its own.
            _ => 0,
        }
    }
}

impl Statement {
    pub fn has_return(&self) -> bool {
        match self {
            Self::Return(..) => true,
            Self::Block(statements) => statements.iter().any(Self::has_return),
            Self::If(_, then, otherwise) => then.has_return() || otherwise.has_return(),
            Self::Loop { body, .. } | Self::Switch { body, .. } | Self::Try(_, body, _) => {
                body.has_return()
            }
            _ => false,
        }
    }

    /// Whether a jump from outside may land in it.
    pub fn has_label(&self) -> bool {
        match self {
            Self::Label(_) => true,
            Self::Block(statements) => statements.iter().any(Self::has_label),
            Self::If(_, then, otherwise) => then.has_label() || otherwise.has_label(),
            Self::Loop { body, .. } | Self::Try(_, body, _) => body.has_label(),
            _ => false,
        }
    }
}
