//! Logarithms.

use numerics::format::Format::F32;

use super::wide;
use crate::polynomial::approximate;
use crate::real::{Real, real};
use crate::sheet::Sheet;

pub fn fill(sheet: &mut Sheet) {
    let beyond_linear = |z: Real| (((1.0 + z.sqrt()) / (1.0 - z.sqrt())).ln() / z.sqrt() - 2.0) / z;
    let reach = |ratio: Real| ((ratio - 1.0) / (ratio + 1.0)).powi(2) * 1.001;

    let log = approximate(0.0, reach(real(1.5)), beyond_linear).weighted(|z| z / 2.0);
    sheet.polynomials(
        "LOG",
        "ln((1 + s)/(1 - s)) = 2s + s³·P(s²), for a ratio up to 3/2.",
        wide(&log, [3, 7]),
    );

    let of_one_plus = |low: Real| {
        let beyond_f = |f: Real| ((1.0 + f).ln() - f) / (f * f);
        approximate(low - 1.0, 2.0 * low - 1.0, beyond_f).weighted(|f| f * f / (1.0 + f).ln())
    };
    sheet.polynomial(
        "LOG1P",
        "ln(1 + f) = f + f²·P(f), for 1 + f from 3/4 to 3/2.",
        of_one_plus(real(0.75)).with(9, F32),
    );
    sheet.polynomial(
        "LOG_BALANCED",
        "The same from √½ to √2.",
        of_one_plus(real(0.5).sqrt()).with(9, F32),
    );

    let two_thirds = real(2) / 3.0;
    sheet.double_word("TWO_THIRDS", "2/3, as a double word.", two_thirds);
    let fine = approximate(0.0, reach(real(2).sqrt()), move |z| {
        (beyond_linear(z) - two_thirds) / z
    });
    let fine = fine.weighted(|z| z * z / 2.0);
    sheet.polynomials(
        "LOG_FINE",
        "The same as 2s + 2s³/3 + s⁵·P(s²), for a ratio up to √2.",
        wide(&fine, [3, 7]),
    );
}
