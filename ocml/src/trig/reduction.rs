//! Argument reduction: a = k·π/2 + r, with |r| about π/4 at most and with a small relative error
//! for every a. The quadrant is k modulo 4.
//!
//! No f32 is nearer than 2^-30 to a multiple of π/2, and no f64 nearer than 2^-61, so that many
//! bits can cancel. The method is Cody and Waite's (1980) below 2^17 in f32 and 2^30 in f64, and
//! Payne and Hanek's (1983) from there on.

use std::f64::consts::FRAC_2_PI;

use codegen::{DoubleWord, Float, Kind, Ptr, Val, if_else, per_element, select, when};

use super::coefficients::{HALF_PI_F32, HALF_PI_F64, HALF_PI_POSITIVE, TURNS_PER_RADIAN};
use crate::constants::HALF_PI;
use crate::support::{ShiftedInt, two_to};

/// Where Payne-Hanek takes over. Below it k fits a [`ShiftedInt`], and the roundings in a·2/π take
/// |r| no more than 1.5% beyond π/4.
fn huge<F: Float>() -> f64 {
    two_to(if F::KIND == Kind::F32 { 17 } else { 30 })
}

/// Whether a is huge. In f64 it must be finite too, which one unsigned comparison tells: a smaller a wraps round.
fn needs_payne_hanek<F: Float>(a: Val<F>) -> Val<bool> {
    if F::KIND == Kind::F32 {
        return a.ge(huge::<F>());
    }
    let word = |value: f64| Val::<F>::of(value).high_word();
    let start = word(huge::<F>());
    (a.high_word() - start)
        .to::<u32>()
        .lt((word(f64::INFINITY) - start).to::<u32>())
}

fn payne_hanek<F: Float>(a: Val<F>) -> (Val<i32>, DoubleWord<F>) {
    let (k, r) = per_element(a, |a: Val<F>| match F::KIND {
        Kind::F32 => payne_hanek_f32(a),
        _ => payne_hanek_f64(a),
    });
    (k, r.normalized())
}

/// The same, but NaN for an infinity, whose product with 0 is that.
fn of_huge<F: Float>(a: Val<F>) -> (Val<i32>, DoubleWord<F>) {
    let (k, r) = payne_hanek(a);
    (
        k,
        if F::KIND == Kind::F32 {
            r.plus_small(a * 0.0)
        } else {
            r
        },
    )
}

/// k, of which only the last two bits count, and r, for a ≥ 0 in f32 or f64. Where r is tiny, its
/// low word may be many ULP. An infinite a gives NaN.
pub fn reduce<F: Float>(a: Val<F>) -> (Val<i32>, DoubleWord<F>) {
    if_else(needs_payne_hanek(a), || of_huge(a), || cody_waite(a))
}

/// The same, for functions that are often called together on one angle. The usual steps stand
/// before the branch, where the compiler can share them between the calls.
pub fn reduce_shareable<F: Float>(a: Val<F>) -> (Val<i32>, DoubleWord<F>) {
    when(needs_payne_hanek(a), || of_huge(a), cody_waite(a))
}

/// As [`reduce_shareable`], but with r as one word and for an x of either sign.
///
/// Cody-Waite: the first subtraction is exact as in [`cody_waite`], the second rounds r, and the third
/// changes only an r below 2^-7. All three words are positive, so that -0 stays.
pub fn to_one_word(x: Val<f32>) -> (Val<i32>, Val<f32>) {
    let (k, words) = (ShiftedInt::nearest_product(x, FRAC_2_PI), HALF_PI_POSITIVE);
    let count = k.float();
    let r = count.mad(-words[2], count.fma(-words[1], count.fma(-words[0], x)));
    let signed = || {
        let (k, r) = payne_hanek(x.abs());
        // The product with 0 is NaN for an infinity.
        let r = x.mad(0.0, r.hi.flip_sign(x.high_word()));
        (select(x.lt(0.0), -k, k), r)
    };
    when(needs_payne_hanek(x.abs()), signed, (k.last_bits(), r))
}

/// Cody-Waite with fma: r = a - k·(c₀ + c₁ + c₂), with π/2 in three words of p bits.
///
/// Unless k = 0, a - k·c₀ is a multiple of 2^-p and below 1, so it is exact. TwoProd gives k·c₁ exactly.
/// Fast2Sum joins the two exactly whichever is larger, as the first is a multiple of the last place
/// of the second. So only the low word is rounded.
fn cody_waite<F: Float>(a: Val<F>) -> (Val<i32>, DoubleWord<F>) {
    let words = if F::KIND == Kind::F32 {
        HALF_PI_F32
    } else {
        HALF_PI_F64
    };
    let k = ShiftedInt::nearest_product(a, FRAC_2_PI);
    let second = DoubleWord::two_prod(k.float(), -words[1]);
    let r = DoubleWord::fast_two_sum(k.float().fma(-words[0], a), second.hi);
    (
        k.last_bits(),
        r.plus_small(k.float().mad(-words[2], second.lo)),
    )
}

/// Payne-Hanek in integers, for f32.
///
/// With a = m·2^e, the digits of 1/(2π) down to 2^-e give whole turns and are skipped. The next
/// 96 bits, times m, give the fraction of a turn to 64 bits, of which the first two are k.
/// Truncation costs about 2^-62 of a quadrant, which is 2^-32 of the least r.
fn payne_hanek_f32<F: Float>(a: Val<F>) -> (Val<i32>, DoubleWord<F>) {
    let bits = a.high_word().to::<u32>();
    let m = (bits & 0x7f_ffff | 0x80_0000).to::<u64>();
    // e is the exponent field less 127 + 23, and the table starts with a word of 32 zeros.
    let skipped = (bits >> 23) - (150 - 32);
    let words: Vec<i64> = TURNS_PER_RADIAN.iter().map(|&word| word as i64).collect();
    let digits =
        Ptr::<u32, _>::table("turns_per_radian", &words).at(((skipped - 1) >> 5).to::<i32>());
    // A funnel shift by 0 gives its second word, hence the 1 taken from `skipped` above.
    let window = |index: i64| {
        digits
            .at(index)
            .load()
            .funnel_right(digits.at(index + 1).load(), -skipped)
            .to::<u64>()
    };
    let turns = ((m * window(0)) << 32) + m * window(1) + ((m * window(2)) >> 32);

    // The 62 bits after k are a signed fraction of a quadrant. Pieces of 24, 24 and 14 bits convert
    // exactly, and count in units of 2^-24 quadrants.
    let top = (turns >> 32).to::<i32>();
    let first = ((top << 2) >> 8).to::<F>();
    let second = ((turns >> 14).to::<u32>() & 0xff_ffff).to::<F>() * two_to(-24);
    let third = (turns.to::<u32>() & 0x3fff).to::<F>() * two_to(-38);
    let unit = DoubleWord::constant((HALF_PI.0 * two_to(-24), HALF_PI.1 * two_to(-24)));
    (
        // Adding half a quadrant rounds k to nearest, as the signed fraction requires.
        (top + (1 << 29)) >> 30,
        DoubleWord::fast_two_sum(first, second).plus_small(third) * unit,
    )
}

/// Payne-Hanek for f64, where `v_trig_preop_f64` picks out the bits of 2/π in slices of 53.
///
/// The first product is below 2^55, so three slices would leave only 43 good bits in the worst
/// case, and four are used. The first three products are exact (TwoProd). So is each Fast2Sum, as
/// its first term is a multiple of the last place of its second.
fn payne_hanek_f64<F: Float>(a: Val<F>) -> (Val<i32>, DoubleWord<F>) {
    let slice = |index| a.to::<f64>().trig_preop(index).to::<F>();
    // From 2^945 on, the slices come 2^128 times too large.
    let scaled = a.ldexp(
        a.high_word()
            .ge(Val::<F>::of(two_to(945)).high_word())
            .pick::<i32>(-128, 0),
    );
    let [first, second, third] = [0, 1, 2].map(|index| DoubleWord::two_prod(scaled, slice(index)));

    // Modulo 4 quadrants, exactly.
    let within_a_turn = (first.hi * 0.25).rint().fma(-4.0, first.hi);
    let k = ShiftedInt::nearest(within_a_turn + first.lo + second.hi);
    let coarse = DoubleWord::fast_two_sum(within_a_turn - k.float(), first.lo);
    let middle = DoubleWord::fast_two_sum(coarse.hi, second.hi);
    let fine = DoubleWord::fast_two_sum(second.lo, third.hi);
    let small = coarse.lo + middle.lo + fine.lo + scaled.fma(slice(3), third.lo);
    let quadrants = DoubleWord::fast_two_sum(middle.hi, fine.hi).plus_small(small);
    (k.integer(), quadrants * DoubleWord::constant(HALF_PI))
}
