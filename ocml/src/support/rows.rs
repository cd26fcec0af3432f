//! A function from a table of polynomials: f(x) = f(m) + e·P(e), with e = x - m and a minimax P for each row.
//!
//! e is exact (Sterbenz). Next to a zero, m is the number nearest to it, so nothing cancels, and the error is
//! that of P and the last rounding. Elsewhere f(m) is all but exact (Gal 1986) and e·P(e) is the smaller term.
//!
//! Loads cost more than the arithmetic, so rows are short and many. The first 128 bits of every row lie together,
//! then the next, and so on: the lanes of one load then share few lines of the cache, and rarely one of its banks.

use codegen::{ByFormat, Float, Ptr, Val};

use super::ShiftedInt;

/// f(x), from row `index` of `table`, whose polynomials have so many `terms`.
pub fn from_row<F: Float>(
    (name, table): (&str, ByFormat<&[f64]>),
    terms: ByFormat<f64>,
    index: Val<u32>,
    x: Val<F>,
) -> Val<F> {
    let (length, part) = (2 + terms.of::<F>() as usize, 128 / F::KIND.bits() as usize);
    let rows: Vec<&[f64]> = table.of::<F>().chunks(length).collect();
    let parts = (0..length).step_by(part).flat_map(|first| {
        let numbers = move |row: &&[f64]| {
            Vec::from_iter((first..first + part).map(|it| row.get(it).copied().unwrap_or(0.0)))
        };
        rows.iter().flat_map(numbers)
    });
    let row = Ptr::table(&format!("{name}_rows_{}", F::NAME), &Vec::from_iter(parts))
        .plus(index * part as i64);
    let column = |column: usize| -> Val<F> {
        row.at((column / part * part * rows.len() + column % part) as i64)
            .load()
    };
    let e = x - column(0);
    let slope = (2..length - 1)
        .map(column)
        .rfold(column(length - 1), |sum, coefficient| {
            sum.mad(e, coefficient)
        });
    slope.fma(e, column(1))
}

/// The index among rows that are centred on the multiples of 1/2, from `first` to below 16. The mask tells
/// the compiler that the offset fits 32 bits.
pub fn even_row<F: Float>(x: Val<F>, first: f64) -> Val<u32> {
    (ShiftedInt::nearest_product(x, 2.0).last_bits().to::<u32>() - (2.0 * first) as i64) & 31
}

/// The index among rows that start at the power of two `first`: eight in each binade below 8, and sixteen in
/// the next. The encoding of x grows evenly within a binade, so its upper bits count them.
pub fn graded_row<F: Float>(x: Val<F>, first: f64) -> Val<u32> {
    let beyond_first = |x: Val<F>| x.high_word() - Val::<F>::of(first).high_word();
    let place = beyond_first(x);
    place
        .max(place + place - beyond_first(Val::of(8.0)))
        .to::<u32>()
        >> i64::from((F::PRECISION - 1) % 32 - 3)
}
