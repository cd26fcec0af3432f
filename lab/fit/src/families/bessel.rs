//! Bessel functions of orders 0 and 1.

use numerics::format::Format::{F32, F64};
use rug::Float;

use super::by_format;
use super::rows::{self, MEANING, even_edges, graded_edges, zeros};
use crate::polynomial::{Polynomial, approximate, round};
use crate::real::{Real, real};
use crate::sheet::Sheet;

const FAR: f64 = 12.0;
const Y_TABLE_FROM: f64 = 1.0 / 32.0;
/// Horner's rule costs over 3 ULP here, and over 4 at 12.
const I_SPLIT: f64 = 10.0;
const I_TABLE_FROM: f64 = 1.0;
const I_OVERFLOWS: [f64; 3] = [13.375, 93.0, 715.0];
const I_HEAD: f64 = 15.0 / 16.0;
const I_CENTRE: f64 = 0.05078125;

fn j(order: i32, x: Real) -> Real {
    x.mpfr().jn(order).into()
}

fn y(order: i32, x: Real) -> Real {
    x.mpfr().yn(order).into()
}

/// I(x)/(x/2)^order = Σ (s/4)^k/(k!·(k + order)!), for s = x². It can be beyond a [`Real`].
fn modified_series(order: i32, s: Real) -> Float {
    let (quarter, terms) = ((s / 4.0).mpfr(), 60 + s.sqrt().to_f64() as i32);
    (1..terms).rfold(real(1).mpfr(), |sum, k| {
        sum * &quarter / (k * (k + order)) + 1
    })
}

pub fn fill(sheet: &mut Sheet) {
    modified(sheet);
    far_field(sheet);
    near_origin(sheet);
    tables(sheet);
}

#[rustfmt::skip]
fn modified(sheet: &mut Sheet) {
    sheet.number("I_SPLIT", "Where the series and the tables of I0 and I1 end.", I_SPLIT);
    sheet.number("I_TABLE_FROM", "Where the tables of I0 and I1 start.", I_TABLE_FROM);
    sheet.numbers("I_OVERFLOWS", "From here on both overflow.", I_OVERFLOWS);
    sheet.number("I_HEAD", "h, the first bits of ln √(2π).", I_HEAD);
    sheet.number("I_CENTRE", "The c of the far polynomials.", I_CENTRE);
    for (order, near_name, small_name, far_name) in [(0, "I0_NEAR", "I0_SMALL", "I0_FAR"), (1, "I1_NEAR", "I1_SMALL", "I1_FAR")] {
        let series = move |s| Real::from(modified_series(order, s));
        let near = |reach: f64| {
            approximate(0.0, reach * reach, move |s| (series(s) - 1.0) / s).weighted(move |s| s / series(s))
        };
        sheet.polynomials(
            near_name,
            "I(x) = (x/2)^order·(1 + x²·P(x²)). In f16 this holds until I overflows.",
            [near(I_OVERFLOWS[0]).with(9 - order as usize, F32), near(I_SPLIT).with(10, F32), near(I_SPLIT).with(16, F64)],
        );
        sheet.polynomial(small_name, "The same in f64, up to the table.", near(I_TABLE_FROM).with(7, F64));
        let far = |width: usize| {
            let exponent = move |v: Real| {
                let a = (v + I_CENTRE).recip();
                Real::from(modified_series(order, a * a).ln()) + ((a / 2.0).powi(order) * a.sqrt()).ln() - a + I_HEAD
            };
            approximate(I_OVERFLOWS[width].recip() - I_CENTRE, I_SPLIT.recip() - I_CENTRE, exponent).weighted(|_| real(1))
        };
        sheet.polynomials(
            far_name,
            "I(a) = e^(a - h + P(1/a - c))/√a.",
            [far(0).with(0, F32), far(1).with(5, F32), far(2).with(20, F64)],
        );
    }
}

/// The M and θ in J + iY = M·e^(i(x - (2·order + 1)π/4 + θ)).
fn modulus_and_phase(order: i32, x: Real) -> (Real, Real) {
    let (j, y, angle) = (
        j(order, x),
        y(order, x),
        x - Real::pi() * f64::from(2 * order + 1) / 4.0,
    );
    let (along, across) = (
        j * angle.cos() + y * angle.sin(),
        y * angle.cos() - j * angle.sin(),
    );
    ((j * j + y * y).sqrt(), (across / along).atan())
}

#[rustfmt::skip]
fn far_field(sheet: &mut Sheet) {
    let amplitude = round(F32, (2.0 / Real::pi()).sqrt());
    sheet.number("FAR", "Where the tables end.", FAR);
    sheet.number("AMPLITUDE", "A, which is √(2/π) as an f32.", amplitude);
    for (order, modulus_name, phase_name) in [(0, "MODULUS_0", "PHASE_0"), (1, "MODULUS_1", "PHASE_1")] {
        let at = move |s: Real| modulus_and_phase(order, s.sqrt().recip());
        let modulus = approximate(0.0, FAR.powi(-2), move |s| at(s).0 / s.sqrt().sqrt() - amplitude);
        sheet.polynomials(modulus_name, "The modulus is (A + P(1/x²))/√x.", by_format(&modulus.weighted(move |_| real(amplitude).recip()), [2, 3, 9]));
        let phase = approximate(0.0, FAR.powi(-2), move |s| at(s).1 / s.sqrt()).weighted(Real::sqrt);
        sheet.polynomials(phase_name, "The phase is x - (2·order + 1)π/4 + P(1/x²)/x.", by_format(&phase, [3, 3, 9]));
    }
}

#[rustfmt::skip]
fn near_origin(sheet: &mut Sheet) {
    let two_over_pi = 2.0 / Real::pi();
    let head = round(F32, two_over_pi);
    sheet.number("Y_TABLE_FROM", "Where the tables of Y0 and Y1 start.", Y_TABLE_FROM);
    sheet.double_word("TWO_OVER_PI", "2/π, as a double word.", two_over_pi);
    sheet.number("Y0_LOG_HEAD", "H, which is 2/π as an f32.", head);

    let in_square = |function: &'static (dyn Fn(Real) -> Real + Sync), weight: fn(Real) -> Real| -> [Polynomial; 3] {
        let polynomial = approximate(0.0, Y_TABLE_FROM.powi(2), move |s| function(s.sqrt()));
        by_format(&polynomial.weighted(move |s| weight(s.sqrt())), [1, 2, 4])
    };
    fn log_factor(order: i32, x: Real) -> Real {
        2.0 / Real::pi() * j(order, x)
    }
    sheet.polynomials(
        "Y0_LOG",
        "Y0(x) = (H + P(x²))·ln x + Q(x²): this is P.",
        in_square(&|x| log_factor(0, x) - round(F32, 2.0 / Real::pi()), |x| x.ln() / y(0, x)),
    );
    sheet.polynomials("Y0_REST", "And Q.", in_square(&|x| y(0, x) - log_factor(0, x) * x.ln(), |x| y(0, x).recip()));
    sheet.polynomials(
        "Y1_LOG",
        "Y1(x) = -2/(πx) + x·(P(x²)·ln x + Q(x²)): this is P.",
        in_square(&|x| log_factor(1, x) / x, |x| x * x.ln() / y(1, x)),
    );
    sheet.polynomials(
        "Y1_REST",
        "And Q.",
        in_square(&|x| (y(1, x) - log_factor(1, x) * x.ln() + 2.0 / (Real::pi() * x)) / x, |x| x / y(1, x)),
    );
}

#[rustfmt::skip]
fn tables(sheet: &mut Sheet) {
    let (j_terms, y_terms, i_terms) = ([0, 6, 10], [0, 6, 11], [0, 0, 10]);
    for (name, terms) in [("J_TERMS", j_terms), ("Y_TERMS", y_terms), ("I_TERMS", i_terms)] {
        sheet.numbers(name, "The terms of P in each row of these tables.", terms.map(f64::from));
    }
    let mut add = |name, function: fn(Real) -> Real, origin: Option<Real>, edges: &[f64], terms| {
        let anchors = Vec::from_iter(zeros(function, edges).into_iter().chain(origin));
        sheet.tables(name, MEANING, rows::tables(function, &anchors, edges, terms));
    };
    let (even, graded, beyond_series) = (even_edges(0.0, FAR), graded_edges(Y_TABLE_FROM, FAR), even_edges(I_TABLE_FROM, I_SPLIT));
    add("J0", |x| j(0, x), Some(real(0)), &even, j_terms);
    add("J1", |x| j(1, x), Some(real(0)), &even, j_terms);
    add("Y0", |x| y(0, x), None, &graded, y_terms);
    add("Y1", |x| y(1, x), None, &graded, y_terms);
    add("I0", |x| modified_series(0, x * x).into(), None, &beyond_series, i_terms);
    add("I1", |x| x / 2.0 * Real::from(modified_series(1, x * x)), None, &beyond_series, i_terms);
}
