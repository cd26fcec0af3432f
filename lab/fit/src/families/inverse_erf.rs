//! The inverses of the error function and of its complement.

use numerics::format::Format::{F32, F64};

use super::erf::{erfcx, ln_erfc};
use crate::polynomial::approximate;
use crate::real::{Real, real};
use crate::sheet::Sheet;

const TAIL_BELOW: f64 = 1.0 / 256.0;
const SMALL_BELOW: f64 = 0.125;
const LOG_CENTRE: f64 = 3.0;
const TAIL_CENTRE: f64 = 0.5;

/// The r with erfc(r) = e^-w, by Newton's method on ln erfc, which is concave.
fn from_log(w: Real) -> Real {
    (0..8).fold(w.sqrt(), |r, _| {
        r + (ln_erfc(r) + w) * erfcx(r) * Real::pi().sqrt() / 2.0
    })
}

/// erfinv(x)/x, for w = -ln(1 - x²).
fn ratio(w: Real) -> Real {
    let x = (1.0 - (-w).exp()).sqrt();
    from_log(-(1.0 - x).ln()) / x
}

#[rustfmt::skip]
pub fn fill(sheet: &mut Sheet) {
    let ln2 = real(2).ln();
    sheet.double_word("ROOT_TWO", "√2, as a double word.", real(2).sqrt());
    sheet.number("TAIL_BELOW", "The tail is where 1 - x² is less than this.", TAIL_BELOW);
    sheet.number("LOG_CENTRE", "The c of the next polynomials.", LOG_CENTRE);
    let central = |factor: Real| {
        let single = approximate(TAIL_BELOW.log2(), 0.0, move |l| factor * ratio(-l * ln2));
        let double = approximate(real(TAIL_BELOW).ln() + LOG_CENTRE, LOG_CENTRE, move |v| factor * ratio(LOG_CENTRE - v));
        [single.with(0, F32), single.with(11, F32), double.with(22, F64)]
    };
    sheet.polynomials("RATIO", "erfinv(x) = x·P(v), with v = log2(1 - x²) in f32 and ln(1 - x²) + c in f64.", central(real(1)));
    sheet.polynomials("NORMAL_RATIO", "The same times √2.", central(real(2).sqrt()));

    sheet.number("SMALL_BELOW", "The next polynomial is for |x| less than this.", SMALL_BELOW);
    let small = approximate(0.0, SMALL_BELOW * SMALL_BELOW, |square| ratio(-(1.0 - square).ln()) - 1.0);
    sheet.polynomial("SMALL", "erfinv(x) = x + x·P(x²), in f64.", small.with(7, F64));

    let variable = |w: Real| w.sqrt().sqrt().recip() - TAIL_CENTRE;
    let log = |v: Real| (v + TAIL_CENTRE).powi(-4);
    let tail = |octaves: f64| {
        approximate(variable(octaves * ln2), variable(-real(0.501 * TAIL_BELOW).ln()), move |v| from_log(log(v)) - log(v).sqrt())
            .weighted(move |v| from_log(log(v)).recip())
    };
    sheet.number("TAIL_CENTRE", "The c of the next polynomials.", TAIL_CENTRE);
    sheet.polynomials(
        "SHORT_TAIL",
        "erfcinv(y) = s + P(1/√s - c), with s = √(-ln y), for y down to the last place of 1.",
        [tail(11.0).with(0, F32), tail(24.0).with(5, F32), tail(53.0).with(14, F64)],
    );
    sheet.polynomials(
        "LONG_TAIL",
        "The same for y down to the least denormal.",
        [tail(24.0).with(0, F32), tail(149.0).with(7, F32), tail(1074.0).with(21, F64)],
    );

    let narrow = |octaves: f64| approximate(-octaves, 0.0, move |l| ratio(-l * ln2));
    sheet.polynomial("SHORT_NARROW", "erfinv(x) = x·P(log2(1 - x²)), for every x that is an f16.", narrow(10.0).with(5, F32));
    sheet.polynomial("LONG_NARROW", "The same where 1 - x is an f16.", narrow(23.0).with(8, F32));
}
