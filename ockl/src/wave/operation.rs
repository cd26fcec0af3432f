//! The associative, commutative operations that lanes combine their values by.

use codegen::{Int, Number, Val};

/// One such operation, and the value that changes nothing.
#[derive(Clone, Copy)]
pub struct Operation<T> {
    /// The operation.
    pub apply: fn(Val<T>, Val<T>) -> Val<T>,
    /// Its identity.
    pub identity: fn() -> Val<T>,
    /// Whether all the bits of that are zeros.
    pub(super) starts_at_zero: bool,
}

pub(super) fn number<T: Number>(value: i64) -> Val<T> {
    Val::<i64>::of(value).to()
}

fn greatest<T: Number>() -> Val<T> {
    match T::KIND {
        kind if kind.is_float() => Val::<f32>::of(f64::INFINITY).to(),
        kind if kind.is_signed() => number(i64::MAX >> (64 - kind.bits())),
        _ => number(-1),
    }
}

fn least<T: Number>() -> Val<T> {
    -greatest::<T>() - number::<T>(1)
}

#[allow(missing_docs, reason = "the names say it all")]
impl<T: Number> Operation<T> {
    pub fn add() -> Self {
        Self {
            apply: |a, b| a + b,
            identity: || number(0),
            starts_at_zero: true,
        }
    }

    pub fn mul() -> Self {
        Self {
            apply: |a, b| a * b,
            identity: || number(1),
            starts_at_zero: false,
        }
    }

    pub fn min() -> Self {
        Self {
            apply: |a, b| a.min(b),
            identity: greatest,
            starts_at_zero: false,
        }
    }

    pub fn max() -> Self {
        Self {
            apply: |a, b| a.max(b),
            identity: least,
            starts_at_zero: !T::KIND.is_float() && !T::KIND.is_signed(),
        }
    }
}

#[allow(missing_docs, reason = "the names say it all")]
impl<I: Int> Operation<I> {
    pub fn and() -> Self {
        Self {
            apply: |a, b| a & b,
            identity: || number(-1),
            starts_at_zero: false,
        }
    }

    pub fn or() -> Self {
        Self {
            apply: |a, b| a | b,
            ..Self::add()
        }
    }

    pub fn xor() -> Self {
        Self {
            apply: |a, b| a ^ b,
            ..Self::add()
        }
    }
}
