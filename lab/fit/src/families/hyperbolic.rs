//! Hyperbolic functions.

use numerics::format::Format::F32;

use super::{even_part, odd_part, wide};
use crate::polynomial::approximate;
use crate::real::{Real, real};
use crate::sheet::Sheet;

pub fn fill(sheet: &mut Sheet) {
    let reach = real(2).ln().to_f64() * 0.5002;
    let (sinh, cosh) = (
        odd_part(Real::sinh, real(1), reach),
        even_part(Real::cosh, reach),
    );
    sheet.polynomials(
        "SINH",
        "sinh r = r + r³·P(r²), for |r| ≤ ln(2)/2.",
        wide(&sinh, [3, 5]),
    );
    sheet.polynomials(
        "COSH",
        "cosh r = 1 + r²·P(r²), for |r| ≤ ln(2)/2.",
        wide(&cosh, [3, 5]),
    );
    sheet.polynomial(
        "TANH_F32",
        "tanh x = x + x³·P(x²), for |x| ≤ 1.",
        odd_part(Real::tanh, real(1), 1.0).with(7, F32),
    );

    let atanh = |s: Real| ((1.0 + s) / (1.0 - s)).ln() / 2.0;
    sheet.polynomial(
        "ATANH_F32",
        "atanh s = s + s³·P(s²), for |s| ≤ 1/2.",
        odd_part(atanh, real(1), 0.5).with(6, F32),
    );

    // An error in the sine of a third counts up to three times in the whole.
    let root_of_four = (real(4).ln() / 3.0).exp();
    let (overflow, third) = (real(2).powi(17).ln(), |z: Real| z.sqrt() / 3.0);
    let ratio = move |z: Real| root_of_four * third(z).sinh() / z.sqrt();
    let gain = move |z: Real| third(z).tanh() / z.sqrt().tanh() * 3.0;
    sheet.polynomial(
        "SINH_OF_THIRD",
        "∛4·sinh(x/3) = x·P(x²), until sinh x overflows f16.",
        approximate(0.0, overflow * overflow, ratio)
            .weighted(move |z| gain(z) / ratio(z))
            .with(5, F32),
    );
    sheet.number("TRIPLE_SLOPE", "3/∛4.", 3.0 / root_of_four);
}
