//! Remainders, which are exact however far apart the exponents lie.

use codegen::{Bound, Float, Private, Ptr, Val, f16, per_element, repeat_while, select, when};

use crate::declare::{Function, function, in_every_format};
use crate::support::{recip, two_to};

pub fn functions() -> Vec<Function> {
    vec![
        in_every_format!("fmod", Bound::Exact, fmod),
        in_every_format!("remainder", Bound::Exact, remainder),
        in_every_format!("remquo", Bound::Exact, remquo),
        function("remquo2", Bound::Exact)
            .export::<f16, _>(2, remainder_and_quotient::<f16>)
            .scalar_f16(remquo_in_words)
            .f32(remquo_in_words)
            .f64(remainder_and_quotient),
    ]
}

/// |x| = quotient·|y| + rest·2^exponent, where |y| = divisor·2^exponent and |rest| < divisor.
struct Division<F> {
    /// Its low eight bits are right.
    quotient: Val<i32>,
    rest: Val<F>,
    divisor: Val<F>,
    exponent: Val<i32>,
}

/// Long division of the fractions of x and y, for scalars with |x| ≥ |y|/2.
///
/// With p bits of precision, a step brings down p - 4 bits and takes off the multiple of the
/// divisor that its reciprocal suggests. That is off by less than one, so the rest is below the
/// divisor and a multiple of its last place, and the fma is exact. Adding 1.5·2^(p-1) rounds the
/// digit to an integer, and leaves it in the low bits.
///
/// The rest is NaN if x is infinite or y is zero.
fn divide<F: Float>(x: Val<F>, y: Val<F>) -> Division<F> {
    let ((dividend, top), (divisor, exponent)) = (x.abs().frexp(), y.abs().frexp());
    let (reciprocal, shift) = (recip(divisor), 1.5 * two_to(F::PRECISION - 1));
    let (rest, quotient, ..) = repeat_while(
        (dividend, Val::<i32>::of(0), top - exponent, Val::of(true)),
        |(.., goes_on)| goes_on,
        |(rest, quotient, bits_left, _)| {
            let bits = bits_left.min(i64::from(F::PRECISION - 4));
            let rest = rest.ldexp(bits);
            let shifted = rest.fma(reciprocal, shift);
            (
                (shift - shifted).fma(divisor, rest),
                (quotient << bits.clamp(0, 8)) + shifted.to_bits().to::<i32>(),
                bits_left - bits,
                bits_left.gt(bits),
            )
        },
    );
    Division {
        quotient,
        rest,
        divisor,
        exponent,
    }
}

/// x - n·y with n = trunc(x/y), which has the sign of x.
fn fmod<F: Float>(x: Val<F>, y: Val<F>) -> Val<F> {
    per_element((x, y), |(x, y)| {
        let reduced = || {
            let Division {
                rest,
                divisor,
                exponent,
                ..
            } = divide::<F::Work>(x.to(), y.to());
            let magnitude = select(rest.lt(0.0), rest + divisor, rest).ldexp(exponent);
            magnitude.to::<F>().copysign(x)
        };
        when(!x.abs().lt(y.abs()), reduced, x)
    })
}

/// x - n·y with n the integer nearest to x/y, or the even one of two; and the low seven bits of n
/// with its sign, or 0 where the remainder is NaN.
fn remainder_and_quotient<F: Float>(x: Val<F>, y: Val<F>) -> (Val<F>, Val<i32>) {
    per_element((x, y), |(x, y)| {
        let (a, b) = (x.to::<F::Work>(), y.to::<F::Work>());
        let reduced = || {
            let Division {
                quotient,
                rest,
                divisor,
                exponent,
            } = divide(a, b);
            let twice = rest.abs() * 2.0;
            let is_off = twice.gt(divisor) | twice.eq(divisor) & quotient.is_odd();
            let nearest = select(is_off, rest - divisor.copysign(rest), rest);
            let quotient = quotient + select(is_off, rest.is_sign_negative().pick::<i32>(-1, 1), 0);

            let remainder = select(a.is_sign_negative(), -nearest, nearest).ldexp(exponent);
            let low_bits = select(rest.is_nan(), 0, quotient & 127);
            let signs_differ = a.is_sign_negative() ^ b.is_sign_negative();
            (
                remainder.to::<F>(),
                select(signs_differ, -low_bits, low_bits),
            )
        };
        // The branch also keeps these last steps beside the loop. They would sink to the result's use, and hold
        // their operands in registers until then.
        when(!a.abs().lt(b.abs() * 0.5), reduced, (x, Val::of(0)))
    })
}

fn remainder<F: Float>(x: Val<F>, y: Val<F>) -> Val<F> {
    remainder_and_quotient(x, y).0
}

fn remquo<F: Float>(x: Val<F>, y: Val<F>, quotient: Ptr<i32, Private>) -> Val<F> {
    let (remainder, low_bits) = remainder_and_quotient(x, y);
    quotient.store(low_bits);
    remainder
}

/// Both results in a struct of eight bytes, which travels as two words.
fn remquo_in_words<F: Float>(x: Val<F>, y: Val<F>) -> (Val<i32>, Val<i32>) {
    let (remainder, low_bits) = remainder_and_quotient(x, y);
    (remainder.to_bits().to(), low_bits)
}
