//! Floating-point operations as gfx hardware does them.

use num_traits::{Float, Zero};
use numerics::envelope::{ErrorBias, Instruction};
use numerics::extrema::{max, median, min};
use numerics::format::{Format, binade, power_of_two};
use numerics::{Rounding, Scalar, division};

use super::column::{Operands, Word, with_word};
use super::program::{FloatOp, Real};

/// How the lanes of one [`Real`] are stored and computed with.
trait Lane {
    const FORMAT: Format;
    type Bits: Word;
    /// A host type whose basic operations, rounded again by `store`, are correctly rounded.
    type Host: Float + Into<f64>;

    fn load(bits: Self::Bits) -> Self::Host;
    fn store(value: Self::Host) -> Self::Bits;
    fn from_f64(value: f64) -> Self::Bits;

    #[inline(always)]
    fn to_f64(bits: Self::Bits) -> f64 {
        Self::load(bits).into()
    }
}

struct Single<const FLUSHED: bool>;

impl<const FLUSHED: bool> Lane for Single<FLUSHED> {
    const FORMAT: Format = Format::F32;
    type Bits = u32;
    type Host = f32;

    #[inline(always)]
    fn load(bits: u32) -> f32 {
        let flushed = FLUSHED && bits & f32::INFINITY.to_bits() == 0;
        f32::from_bits(if flushed { bits & 1 << 31 } else { bits })
    }

    #[inline(always)]
    fn store(value: f32) -> u32 {
        Self::load(value.to_bits()).to_bits()
    }

    #[inline(always)]
    fn from_f64(value: f64) -> u32 {
        Self::store(value as f32)
    }
}

/// Defines a [`Lane`] that computes in f64.
macro_rules! lane_in_f64 {
    ($name:ident, $format:ident, $bits:ty) => {
        struct $name;

        impl Lane for $name {
            const FORMAT: Format = Format::$format;
            type Bits = $bits;
            type Host = f64;

            #[inline(always)]
            fn load(bits: $bits) -> f64 {
                Self::FORMAT.decode(bits.widen())
            }

            #[inline(always)]
            fn store(value: f64) -> $bits {
                Word::truncate(Self::FORMAT.encode(value))
            }

            #[inline(always)]
            fn from_f64(value: f64) -> $bits {
                Self::store(value)
            }
        }
    };
}

lane_in_f64!(Half, F16, u32);
lane_in_f64!(Brain, Bf16, u32);
lane_in_f64!(Double, F64, u64);

/// Evaluates `$body` with `$lane` naming the [`Lane`] of a format, flushed if so asked.
#[rustfmt::skip]
macro_rules! with_lane {
    ($format:expr, $lane:ident => $body:expr) => {
        match $format {
            Format::F16 => { type $lane = Half; $body }
            Format::Bf16 => { type $lane = Brain; $body }
            Format::F32 => { type $lane = Single<false>; $body }
            Format::F64 => { type $lane = Double; $body }
        }
    };
    (real $real:expr, $lane:ident => $body:expr) => {
        if $real.flushed { type $lane = Single<true>; $body } else { with_lane!($real.format, $lane => $body) }
    };
}

pub fn execute(op: FloatOp, real: Real, lanes: Operands) {
    with_lane!(real real, L => arithmetic::<L>(op, lanes));
}

fn arithmetic<L: Lane>(op: FloatOp, lanes: Operands) {
    macro_rules! map {
        ($arity:ident, |$($x:ident),+| $body:expr) => {
            lanes.$arity(#[inline(always)] |$($x),+| {
                $(let $x = L::load($x);)+
                L::store($body)
            })
        };
    }
    match op {
        FloatOp::Add => map!(binary, |x, y| x + y),
        FloatOp::Sub => map!(binary, |x, y| x - y),
        FloatOp::Mul => map!(binary, |x, y| x * y),
        FloatOp::MulLegacy => map!(binary, |x, y| if x.is_zero() | y.is_zero() {
            L::Host::zero()
        } else {
            x * y
        }),
        FloatOp::Div => map!(binary, |x, y| x / y),
        FloatOp::Fma => map!(ternary, |x, y, z| x.mul_add(y, z)),
        FloatOp::Sqrt => map!(unary, |x| x.sqrt()),
        FloatOp::Min => map!(binary, |x, y| min(x, y)),
        FloatOp::Max => map!(binary, |x, y| max(x, y)),
        FloatOp::Median => map!(ternary, |x, y, z| median(x, y, z)),
        FloatOp::Floor => map!(unary, |x| x.floor()),
        FloatOp::Ceil => map!(unary, |x| x.ceil()),
        FloatOp::Trunc => map!(unary, |x| x.trunc()),
        FloatOp::Round => map!(unary, |x| x.round()),
        FloatOp::Canonicalize => map!(unary, |x| if x.is_nan() { x + x } else { x }),
        FloatOp::Rint => lanes.unary(
            #[inline(always)]
            |x| L::from_f64(L::to_f64(x).round_ties_even()),
        ),
        FloatOp::Ldexp => lanes.binary(
            #[inline(always)]
            |x, n: i32| match L::FORMAT {
                Format::F64 => L::from_f64(libm::ldexp(L::to_f64(x), n)),
                _ => L::from_f64(L::to_f64(x) * power_of_two(n.clamp(-400, 400))),
            },
        ),
        FloatOp::FrexpMantissa => lanes.unary(
            #[inline(always)]
            |x| L::from_f64(frexp(L::to_f64(x)).0),
        ),
        FloatOp::FrexpExponent => lanes.unary(
            #[inline(always)]
            |x| frexp(L::to_f64(x)).1,
        ),
        FloatOp::DivScale => in_f64::<L>(lanes, division::scale),
        FloatOp::DivScaleFlag => lanes.binary(|denominator, numerator| {
            let [denominator, numerator] = [denominator, numerator].map(L::to_f64);
            u32::from(division::is_rescaled(L::FORMAT, denominator, numerator))
        }),
        FloatOp::RescaledFma => in_f64::<L>(lanes, rescaled_fma),
        FloatOp::DivFixup => in_f64::<L>(lanes, division::fixup),
        FloatOp::Compare(predicate) => {
            let [equal, greater, less, unordered] =
                [0, 1, 2, 3].map(|bit| u32::from(predicate >> bit & 1));
            lanes.binary(
                #[inline(always)]
                move |x, y| {
                    let (x, y) = (L::load(x), L::load(y));
                    u32::from(x == y) & equal
                        | u32::from(x > y) & greater
                        | u32::from(x < y) & less
                        | u32::from(x.is_nan() | y.is_nan()) & unordered
                },
            );
        }
    }
}

fn in_f64<L: Lane>(lanes: Operands, operation: fn(Format, f64, f64, f64) -> f64) {
    lanes.ternary(|x, y, z| {
        let [x, y, z] = [x, y, z].map(L::to_f64);
        L::from_f64(operation(L::FORMAT, x, y, z))
    });
}

/// a·b + `quotient`, scaled back and only then rounded. 256 bits hold a division's last step exactly.
/// f32 goes by rounding to odd, as rug's `to_f32` rounds a denormal twice.
fn rescaled_fma(format: Format, a: f64, b: f64, quotient: f64) -> f64 {
    let exponent = division::restoring_exponent(format, quotient);
    if format == Format::F32 {
        return Rounding::Nearest.sum_to_odd(a * b, quotient) * power_of_two(exponent);
    }
    let [a, b, addend] = [a, b, quotient].map(|x| rug::Float::with_val(256, x));
    (a.mul_add(&b, &addend) << exponent).to_f64()
}

/// Zeros, infinities and NaN are their own mantissa, with exponent 0.
#[inline(always)]
fn frexp(x: f64) -> (f64, i32) {
    let (normal, bias) = if binade(x) == 0.0 {
        (x * power_of_two(64), 1022 + 64)
    } else {
        (x, 1022)
    };
    let mantissa = f64::from_bits(normal.to_bits() ^ binade(normal).to_bits() | 0.5f64.to_bits());
    let exponent = (binade(normal).to_bits() >> 52) as i32 - bias;
    if (x != 0.0) & x.is_finite() {
        (mantissa, exponent)
    } else {
        (x, 0)
    }
}

/// The bits of `mask` are signalling NaN, quiet NaN, and then the classes from -∞ up to +∞.
pub fn class(format: Format, mask: u32, lanes: Operands) {
    with_word!(format.bits(), W => {
        let [sign, infinity, quiet] = [format.sign_bit(), format.infinity_bits(), format.quiet_bit()].map(W::truncate);
        lanes.unary(#[inline(always)] move |x: W| {
            let magnitude = x & !sign;
            let rank = u32::from(magnitude > 0) + u32::from(magnitude >= 2 * quiet) + u32::from(magnitude >= infinity);
            let number = if x & sign == 0 { 6 + rank } else { 5 - rank };
            let bit = if magnitude > infinity { u32::from(x & quiet != 0) } else { number };
            mask >> bit & 1
        })
    });
}

pub fn convert(from: Real, to: Real, lanes: Operands) {
    with_lane!(real from, From => with_lane!(real to, To => {
        lanes.unary(#[inline(always)] |x| To::from_f64(From::to_f64(x)))
    }));
}

pub fn from_int(from: Scalar, to: Format, lanes: Operands) {
    let spare = 32 - from.bits().min(32);
    with_lane!(to, L => match (from.bits(), from.is_signed()) {
        (..=32, true) => lanes.unary(#[inline(always)] move |n: i32| L::from_f64((n << spare >> spare).into())),
        (..=32, false) => lanes.unary(#[inline(always)] |n: u32| L::from_f64(n.into())),
        _ if to == Format::F64 => lanes.unary(|n| from.integer(n) as f64),
        _ => lanes.unary(|n| L::from_f64((from.integer(n) as f32).into())),
    });
}

pub fn to_int(from: Format, to: Scalar, lanes: Operands) {
    let ((least, greatest), mask) = (to.range(), to.mask());
    let (low, high) = (least as f64, greatest as f64);
    with_lane!(from, L => if to.bits() > 32 {
        lanes.unary(|x| (L::to_f64(x) as i128).clamp(least, greatest) as u64 & mask)
    } else {
        lanes.unary(#[inline(always)] move |x| {
            let x = L::to_f64(x);
            let x = if x.is_nan() { 0.0 } else { x };
            let x = if x < low { low } else { x };
            let x = if x > high { high } else { x };
            // The sum has the integer in its low bits. Unlike a cast, this vectorises.
            ((x.trunc() + 1.5 * power_of_two(52)).to_bits() & mask) as u32
        })
    });
}

pub fn exceeds_int(from: Format, to: Scalar, lanes: Operands) {
    let (least, greatest) = to.range();
    let (low, beyond) = (least as f64, (greatest + 1) as f64);
    with_lane!(from, L => lanes.unary(#[inline(always)] move |x| {
        let x = L::to_f64(x).trunc();
        u32::from(!((x >= low) & (x < beyond)))
    }));
}

pub fn approximate(instruction: Instruction, format: Format, bias: ErrorBias, lanes: Operands) {
    // Far out in a sweep, every lane often has the same operand.
    if format == Format::F32
        && let Some(x) = lanes.from[0].uniform()
    {
        let result = instruction.evaluate(format, bias, f32::from_bits(x).into());
        return lanes.to.fill(32, format.encode(result));
    }
    macro_rules! one_loop {
        ($name:ident, $bias:expr) => {
            with_lane!(format, L => lanes.unary(#[inline(always)] move |x| {
                L::from_f64(Instruction::$name.evaluate(L::FORMAT, $bias, L::to_f64(x)))
            }))
        };
    }
    macro_rules! one_loop_each {
        ($($name:ident)+) => {
            match (instruction, bias) {
                $((Instruction::$name, ErrorBias::UP) => one_loop!($name, ErrorBias::UP),
                (Instruction::$name, ErrorBias::DOWN) => one_loop!($name, ErrorBias::DOWN),
                (Instruction::$name, _) => one_loop!($name, bias),)+
            }
        };
    }
    one_loop_each!(Rcp Rsq Sqrt Exp2 Log2 Sin Cos);
}
