//! C++'s types, with their sizes as on x86-64 Linux.

use std::collections::HashMap;
use std::rc::Rc;

use blockwave_program::Scalar;

use crate::token::Symbol;
use crate::tree::{FunctionId, LocalId};

/// An array carries its elements' qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type {
    id: u32,
    pub is_const: bool,
    pub is_volatile: bool,
}

pub(crate) type ClassId = usize;
pub(crate) type TemplateId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Number(Number),
    Void,
    Null,
    /// Of an overloaded name or a list in braces, which gets a type from where it is used.
    Unresolved,
    Auto,
    /// In a template's pattern, something that is known only once its arguments are.
    Dependent,
    Pointer(Type),
    Reference(Type),
    /// `T&&`.
    Moving(Type),
    Array(Type, Length),
    /// A position in the signatures.
    Function(usize),
    Class(ClassId),
    Enum(usize),
    /// In a pattern, one of the template's parameters.
    Parameter(usize),
    /// In a pattern, a class template with a position in the argument lists.
    Applied(TemplateId, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u64),
    Unknown,
    /// The variable holds it.
    Variable(LocalId),
    Parameter(usize),
}

/// From the lowest rank to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Number {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Float,
    Double,
    LongDouble,
}

const NUMBERS: [(Number, Scalar, &str); 15] = [
    (Number::Bool, Scalar::U8, "bool"),
    (Number::Char, Scalar::I8, "char"),
    (Number::SignedChar, Scalar::I8, "signed char"),
    (Number::UnsignedChar, Scalar::U8, "unsigned char"),
    (Number::Short, Scalar::I16, "short"),
    (Number::UnsignedShort, Scalar::U16, "unsigned short"),
    (Number::Int, Scalar::I32, "int"),
    (Number::UnsignedInt, Scalar::U32, "unsigned int"),
    (Number::Long, Scalar::I64, "long"),
    (Number::UnsignedLong, Scalar::U64, "unsigned long"),
    (Number::LongLong, Scalar::I64, "long long"),
    (Number::UnsignedLongLong, Scalar::U64, "unsigned long long"),
    (Number::Float, Scalar::F32, "float"),
    (Number::Double, Scalar::F64, "double"),
    (Number::LongDouble, Scalar::F64, "long double"),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

/// Of a template.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Argument {
    Type(Type),
    Value(u64, Type),
    Function(FunctionId),
    Pack(Vec<Argument>),
    /// In a pattern, a value parameter.
    Parameter(usize),
    /// In a pattern, what stands before `...`.
    Expansion(Box<Argument>),
    Dependent,
}

#[derive(Default)]
pub(crate) struct Class {
    pub name: Symbol,
    pub is_union: bool,
    pub is_complete: bool,
    /// It lies at offset 0, and is the first of the fields.
    pub base: Option<ClassId>,
    pub fields: Vec<Field>,
    pub bytes: u64,
    pub alignment: u64,
    pub destructor: Option<FunctionId>,
    pub instance_of: Option<(TemplateId, Rc<[Argument]>)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: Symbol,
    pub ty: Type,
    pub offset: u64,
    /// The token at which its default value starts.
    pub default: Option<usize>,
}

pub(crate) struct Enum {
    pub name: Symbol,
    pub number: Number,
    pub is_scoped: bool,
}

#[derive(Default)]
pub(crate) struct Types {
    kinds: Vec<Kind>,
    ids: HashMap<Kind, u32>,
    signature_ids: HashMap<Rc<Signature>, usize>,
    pub signatures: Vec<Rc<Signature>>,
    pub argument_lists: Vec<Rc<[Argument]>>,
    pub classes: Vec<Class>,
    pub enums: Vec<Enum>,
}

impl Number {
    pub fn scalar(self) -> Scalar {
        NUMBERS[self as usize].1
    }

    pub fn name(self) -> &'static str {
        NUMBERS[self as usize].2
    }

    pub const fn ty(self) -> Type {
        Type::plain(self as u32)
    }
}

impl Type {
    pub const BOOL: Self = Number::Bool.ty();
    pub const CHAR: Self = Number::Char.ty();
    pub const INT: Self = Number::Int.ty();
    pub const UNSIGNED: Self = Number::UnsignedInt.ty();
    pub const LONG: Self = Number::Long.ty();
    pub const SIZE: Self = Number::UnsignedLong.ty();
    pub const DOUBLE: Self = Number::Double.ty();
    pub const VOID: Self = Self::plain(NUMBERS.len() as u32);
    pub const NULL: Self = Self::plain(Self::VOID.id + 1);
    pub const UNRESOLVED: Self = Self::plain(Self::VOID.id + 2);
    pub const AUTO: Self = Self::plain(Self::VOID.id + 3);
    pub const DEPENDENT: Self = Self::plain(Self::VOID.id + 4);

    const fn plain(id: u32) -> Self {
        Self {
            id,
            is_const: false,
            is_volatile: false,
        }
    }

    pub fn unqualified(self) -> Self {
        Self::plain(self.id)
    }

    pub fn constant(self) -> Self {
        Self {
            is_const: true,
            ..self
        }
    }

    /// With the other's qualifiers as well as its own.
    pub fn qualified_like(self, other: Self) -> Self {
        Self {
            id: self.id,
            is_const: self.is_const || other.is_const,
            is_volatile: self.is_volatile || other.is_volatile,
        }
    }

    /// Whether it has every qualifier that the other has.
    pub fn covers(self, other: Self) -> bool {
        self.qualified_like(other) == self
    }

    /// Apart from qualifiers.
    pub fn is(self, other: Self) -> bool {
        self.id == other.id
    }
}

impl Types {
    pub fn new() -> Self {
        let mut types = Self::default();
        let others = [
            Kind::Void,
            Kind::Null,
            Kind::Unresolved,
            Kind::Auto,
            Kind::Dependent,
        ];
        for kind in NUMBERS
            .map(|it| Kind::Number(it.0))
            .into_iter()
            .chain(others)
        {
            types.of(kind);
        }
        types
    }

    pub fn of(&mut self, kind: Kind) -> Type {
        Type::plain(*self.ids.entry(kind).or_insert_with(|| {
            self.kinds.push(kind);
            self.kinds.len() as u32 - 1
        }))
    }

    pub fn kind(&self, ty: Type) -> Kind {
        match self.kinds[ty.id as usize] {
            Kind::Array(element, length) => Kind::Array(element.qualified_like(ty), length),
            kind => kind,
        }
    }

    pub fn pointer_to(&mut self, ty: Type) -> Type {
        self.of(Kind::Pointer(ty))
    }

    /// A reference to a reference collapses.
    pub fn reference_to(&mut self, ty: Type) -> Type {
        self.of(Kind::Reference(self.referent(ty)))
    }

    pub fn moving(&mut self, ty: Type) -> Type {
        if self.is_reference(ty) {
            ty
        } else {
            self.of(Kind::Moving(ty))
        }
    }

    pub fn array_of(&mut self, element: Type, length: Length) -> Type {
        self.of(Kind::Array(element.unqualified(), length))
            .qualified_like(element)
    }

    pub fn function(&mut self, signature: Signature) -> Type {
        let signature = Rc::new(signature);
        let id = *self
            .signature_ids
            .entry(signature.clone())
            .or_insert_with(|| {
                self.signatures.push(signature);
                self.signatures.len() - 1
            });
        self.of(Kind::Function(id))
    }

    /// What an argument of this type is passed as.
    pub fn decayed(&mut self, ty: Type) -> Type {
        match self.kind(ty) {
            Kind::Array(element, _) => self.pointer_to(element),
            Kind::Function(_) => self.pointer_to(ty.unqualified()),
            _ => ty.unqualified(),
        }
    }

    pub fn is_reference(&self, ty: Type) -> bool {
        matches!(self.kind(ty), Kind::Reference(_) | Kind::Moving(_))
    }

    /// The type itself, if it is no reference.
    pub fn referent(&self, ty: Type) -> Type {
        match self.kind(ty) {
            Kind::Reference(referent) | Kind::Moving(referent) => referent,
            _ => ty,
        }
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            Kind::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    pub fn class(&self, ty: Type) -> Option<ClassId> {
        match self.kind(ty) {
            Kind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn signature(&self, ty: Type) -> Option<Rc<Signature>> {
        match self.kind(ty) {
            Kind::Function(id) => Some(self.signatures[id].clone()),
            _ => None,
        }
    }

    /// Of a number or an enumeration.
    pub fn number(&self, ty: Type) -> Option<Number> {
        match self.kind(ty) {
            Kind::Number(number) => Some(number),
            Kind::Enum(id) => Some(self.enums[id].number),
            _ => None,
        }
    }

    /// How a register holds it, if one can. A reference is held as a pointer.
    pub fn scalar(&self, ty: Type) -> Option<Scalar> {
        match self.kind(ty) {
            Kind::Pointer(_) | Kind::Null | Kind::Reference(_) | Kind::Moving(_) => {
                Some(Scalar::U64)
            }
            _ => self.number(ty).map(Number::scalar),
        }
    }

    /// The innermost element of an array, or the type itself.
    pub fn element(&self, mut ty: Type) -> Type {
        while let Kind::Array(element, _) = self.kind(ty) {
            ty = element;
        }
        ty
    }

    /// `None` for a type without a fixed size.
    pub fn bytes(&self, ty: Type) -> Option<u64> {
        match self.kind(ty) {
            Kind::Array(element, Length::Fixed(length)) => {
                Some(self.bytes(element)?.saturating_mul(length))
            }
            Kind::Class(class) => {
                Some(self.classes[class].bytes).filter(|_| self.classes[class].is_complete)
            }
            _ => self.scalar(ty).map(|scalar| scalar.bytes().into()),
        }
    }

    pub fn alignment(&self, ty: Type) -> u64 {
        let element = self.element(ty);
        let of_class = self
            .class(element)
            .map(|class| self.classes[class].alignment);
        of_class.or(self.bytes(element)).unwrap_or(1).max(1)
    }

    pub fn destructor(&self, ty: Type) -> Option<FunctionId> {
        self.classes[self.class(self.element(ty))?].destructor
    }

    /// How many steps of inheritance lead from one class to the other, which is 0 for the same.
    pub fn distance_to_base(&self, derived: Type, base: Type) -> Option<usize> {
        let base = self.class(base)?;
        std::iter::successors(self.class(derived), |&class| self.classes[class].base)
            .position(|class| class == base)
    }
}
