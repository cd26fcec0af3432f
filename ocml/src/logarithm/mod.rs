//! Logarithms: -∞ at either zero, and NaN below.

#[rustfmt::skip]
mod coefficients;
mod kernel;
mod single;

use codegen::{
    Class, Float, Kind, Val, f16, flushes_f32, if_else, per_element, select, unsafe_math,
};

pub use self::kernel::{Reduced, log_double_word, log_plus, log2_double_word};
pub use self::single::{Octaves, ln_of_double_word};
use crate::constants::{Base, LN2_F32, LOG10_2_F32};
use crate::declare::{ELEMENTARY, Function, function, in_every_format};
use crate::support::{identity_below, lifted_if_denormal, select_special};

pub fn functions() -> Vec<Function> {
    vec![
        in_every_format!("log", ELEMENTARY, log),
        function("log2", ELEMENTARY)
            .f16(Val::log2_approx)
            .f32(Val::log2)
            .f64(|x| log_to(Base::Two, x)),
        in_every_format!("log10", ELEMENTARY, |x| log_to(Base::Ten, x)),
        function("log1p", ELEMENTARY)
            .f16(log1p_narrow)
            .f32(log1p)
            .f64(log1p),
    ]
}

/// ln x.
pub fn log<F: Float>(x: Val<F>) -> Val<F> {
    log_to(Base::E, x)
}

fn log_to<F: Float>(base: Base, x: Val<F>) -> Val<F> {
    match (F::KIND, base) {
        (Kind::F64, Base::E) => with_special_values(x, Reduced::of(x).ln_plus(-0.0, -0.0)),
        (Kind::F64, Base::Two) => with_special_values(x, Reduced::strictly(x).log(base)),
        (Kind::F64, _) => with_special_values(x, Reduced::of(x).log(base)),
        (Kind::F32, _) => log_f32(base, x.to()).to(),
        _ => per_element(x, |x| log_narrow(base, x.to()).to()),
    }
}

/// log2(x)/log2(b), for an x that is not denormal, to about 3 ULP of f32.
pub fn log_narrow(base: Base, x: Val<f32>) -> Val<f32> {
    x.log2_approx() * base.log2().0.recip()
}

/// log2(x)·log_b 2, with the product rounded once, so that the instruction's 1 ULP becomes at most
/// 2·ln 2 + 1/2. The instruction gets every special value right, and as both words of the factor
/// are positive, the product keeps them.
fn log_f32(base: Base, x: Val<f32>) -> Val<f32> {
    let (hi, lo) = if base == Base::Ten {
        LOG10_2_F32
    } else {
        LN2_F32
    };
    let accurate = || {
        let (x, scaled) = lifted_if_denormal(x);
        let y = if base == Base::E {
            short_of_a_binade(x.log2_approx())
        } else {
            x.log2_approx()
        };
        y.fma(hi, y.mad(lo, scaled.pick::<f32>(-32.0 * (hi + lo), -0.0)))
    };
    if_else(
        unsafe_math() & flushes_f32(),
        || log_narrow(base, x),
        accurate,
    )
}

/// y, but one step nearer to 0 if its significand is the first above that of log2 e.
///
/// Such a y may stand for a logarithm just under a power of two, where an ULP is half as large,
/// and its product with ln 2 would round to a step above that power: 2.2 ULP in all.
fn short_of_a_binade(y: Val<f32>) -> Val<f32> {
    let significand = |bits: Val<i32>| bits << 9;
    let first_above = Val::<f32>::of(f64::from(std::f32::consts::LOG2_E.next_up()));
    let overshoots = significand(y.to_bits()).eq(significand(first_above.to_bits()));
    Val::from_bits(y.to_bits() - overshoots.to::<i32>())
}

/// `value` where x is finite and positive, and elsewhere the logarithm of x to any base.
pub fn with_special_values<F: Float>(x: Val<F>, value: Val<F>) -> Val<F> {
    let not_zero = select(x.is_sign_negative(), f64::NAN, x);
    let special = select(x.eq(0.0), f64::NEG_INFINITY, not_zero);
    select_special(
        !x.is(Class::POSITIVE_NORMAL | Class::POSITIVE_DENORMAL),
        special,
        value,
    )
}

/// ln(1 + x). In f32 the sum is exact until x itself is the answer.
fn log1p_narrow(x: Val<f16>) -> Val<f16> {
    identity_below(
        -11,
        x,
        per_element(x, |x| log_narrow(Base::E, 1.0 + x.to::<f32>()).to()),
    )
}

/// ln(1 + x), which has the sign of x, at zero too. In f32 the instruction knows the special values.
pub fn log1p<F: Float>(x: Val<F>) -> Val<F> {
    let sum = 1.0 + x;
    match F::KIND {
        Kind::F32 => select_special(
            !sum.is(Class::POSITIVE_NORMAL),
            sum.log2_approx(),
            single::ln_of_one_plus(x.to()).to(),
        ),
        _ => with_special_values(sum, Reduced::of_one_plus(x).ln_plus(-0.0, -0.0).copysign(x)),
    }
}
