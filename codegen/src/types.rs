//! The types of values: as data, for signatures, and as traits, for routines.

use std::fmt;

use half::{bf16, f16};

/// A scalar type. Unlike LLVM's, integers have a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its Rust type")]
pub enum Kind {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    BF16,
    F32,
    F64,
}

impl Kind {
    /// The size in bits.
    pub const fn bits(self) -> u32 {
        match self {
            Kind::Bool => 1,
            Kind::I8 | Kind::U8 => 8,
            Kind::I16 | Kind::U16 | Kind::F16 | Kind::BF16 => 16,
            Kind::I32 | Kind::U32 | Kind::F32 => 32,
            Kind::I64 | Kind::U64 | Kind::F64 => 64,
        }
    }

    /// Whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self, Kind::F16 | Kind::BF16 | Kind::F32 | Kind::F64)
    }

    /// Whether this is a signed integer.
    pub const fn is_signed(self) -> bool {
        matches!(self, Kind::I8 | Kind::I16 | Kind::I32 | Kind::I64)
    }
}

/// The type of a parameter, a result or an intermediate value. It displays as LLVM spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    /// The scalar type of a value, or of what a pointer points at.
    pub kind: Kind,
    /// 1 for a scalar, more for a vector.
    pub width: u32,
    /// For a pointer, its address space.
    pub space: Option<u16>,
    /// For a pointer that stands for a struct argument, how that is passed.
    pub passing: Option<Passing>,
}

/// The attribute of a struct argument, and the struct's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passing {
    pub(crate) attribute: &'static str,
    pub(crate) bytes: u32,
    pub(crate) alignment: u32,
}

impl Type {
    /// A scalar or vector.
    pub const fn new(kind: Kind, width: u32) -> Self {
        Type {
            kind,
            width,
            space: None,
            passing: None,
        }
    }

    /// Whether it is the caller's room for a struct that is returned.
    pub fn is_sret(self) -> bool {
        self.passing.is_some_and(|it| it.attribute == "sret")
    }

    /// The attribute by which clang widens a parameter of this type to 32 bits, if it does.
    pub(crate) fn extension(self) -> Option<&'static str> {
        let is_scalar = self.width == 1 && self.space.is_none();
        let is_short = !self.kind.is_float() && self.kind.bits() < 32;
        (is_scalar && is_short).then_some(match self.kind.is_signed() {
            true => "signext",
            false => "zeroext",
        })
    }

    /// Whether these results travel as `[2 x i32]`, which is what clang makes of a struct of 8 bytes.
    pub(crate) fn are_two_words(results: &[Type]) -> bool {
        results == [Type::new(Kind::I32, 1); 2]
    }

    /// The part of an overloaded intrinsic's name that stands for this type.
    pub(crate) fn suffix(self) -> String {
        let letter = match self.kind {
            Kind::BF16 => "bf",
            kind if kind.is_float() => "f",
            _ => "i",
        };
        let vector = if self.width > 1 {
            format!("v{}", self.width)
        } else {
            String::new()
        };
        format!("{vector}{letter}{}", self.kind.bits())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scalar = match self.kind {
            Kind::F16 => "half".to_owned(),
            Kind::BF16 => "bfloat".to_owned(),
            Kind::F32 => "float".to_owned(),
            Kind::F64 => "double".to_owned(),
            integer => format!("i{}", integer.bits()),
        };
        match (self.space, self.width) {
            (Some(0), _) => write!(formatter, "ptr"),
            (Some(space), _) => write!(formatter, "ptr addrspace({space})"),
            (None, 1) => write!(formatter, "{scalar}"),
            (None, width) => write!(formatter, "<{width} x {scalar}>"),
        }
    }
}

/// A Rust type that names the elements of a [`Val`](crate::Val).
pub trait Element: Copy + Send + Sync + 'static {
    /// The same type as data.
    const KIND: Kind;
}

/// An element with arithmetic and an order.
pub trait Number: Element {}

/// An integer element.
pub trait Int: Number {}

/// A binary floating-point format.
pub trait Float: Number {
    /// The signed integer of the same size.
    type Bits: Int;
    /// The format that a routine for this one computes in: f32 for the 16-bit formats.
    type Work: Float<Work = Self::Work>;
    /// The name in symbols, as in `__ocml_exp_f32`.
    const NAME: &str;
    /// Significant bits, the implicit one among them.
    const PRECISION: i32;
    /// The exponent of the largest finite number.
    const MAX_EXPONENT: i32;
    /// The exponent of the smallest normal number.
    const MIN_EXPONENT: i32 = 1 - Self::MAX_EXPONENT;

    /// The number of this format that is nearest to `value`.
    fn nearest(value: f64) -> f64;
}

impl Element for bool {
    const KIND: Kind = Kind::Bool;
}

macro_rules! integers {
    ($($type:ty: $kind:ident),*) => {$(
        impl Element for $type {
            const KIND: Kind = Kind::$kind;
        }
        impl Number for $type {}
        impl Int for $type {}
    )*};
}
integers!(i8: I8, u8: U8, i16: I16, u16: U16, i32: I32, u32: U32, i64: I64, u64: U64);

macro_rules! floats {
    ($($type:ident: $kind:ident, $bits:ty, $work:ty, $nearest:expr;)*) => {$(
        impl Element for $type {
            const KIND: Kind = Kind::$kind;
        }
        impl Number for $type {}
        impl Float for $type {
            type Bits = $bits;
            type Work = $work;
            const NAME: &str = stringify!($type);
            const PRECISION: i32 = <$type>::MANTISSA_DIGITS as i32;
            const MAX_EXPONENT: i32 = <$type>::MAX_EXP - 1;

            fn nearest(value: f64) -> f64 {
                $nearest(value).into()
            }
        }
    )*};
}
floats! {
    f16: F16, i16, f32, <f16>::from_f64_const;
    bf16: BF16, i16, f32, bf16::from_f64_const;
    f32: F32, i32, f32, |value| value as f32;
    f64: F64, i64, f64, |value: f64| value;
}
