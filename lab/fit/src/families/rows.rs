//! Tables of polynomials, a row for each of some intervals, as `ocml/src/support/rows.rs` reads them.

use numerics::format::Format::{self, F32, F64};

use crate::polynomial::{approximate, round};
use crate::real::{Real, real};
use crate::sheet::Row;

pub const MEANING: &str = "Rows of m, f(m) and P, in f(x) = f(m) + e·P(e) with e = x - m.";

/// A row is expanded about an anchor that is within this many of its widths of its middle.
const REACH_OF_ANCHORS: f64 = 1.3;
/// How many numbers by a row's middle are tried for m.
const CANDIDATES: i32 = 24;

/// Edges half a unit apart, midway between the multiples of 1/2, from `first` to beyond `last`.
pub fn even_edges(first: f64, last: f64) -> Vec<f64> {
    let edges = (2.0 * first) as i32..=(2.0 * last) as i32 + 1;
    edges
        .map(|k| (f64::from(k) / 2.0 - 0.25).max(0.0))
        .collect()
}

/// Edges from the power of two `first` to beyond `last`: eight in each binade, but no more than half a unit apart.
pub fn graded_edges(first: f64, last: f64) -> Vec<f64> {
    let next =
        |&edge: &f64| (edge <= last).then(|| edge + (edge.log2().floor().exp2() / 8.0).min(0.5));
    std::iter::successors(Some(first), next).collect()
}

/// The zeros of `function` between `edges`.
pub fn zeros(function: fn(Real) -> Real, edges: &[f64]) -> Vec<Real> {
    let cells = edges.windows(2).map(|ends| (real(ends[0]), real(ends[1])));
    let crossed = cells.filter(|&(low, high)| function(low) * function(high) < real(0));
    crossed
        .map(|(low, high)| Real::root(function, low, high))
        .collect()
}

/// A table for f32 and one for f64, with so many `terms` in P. f16 has none of its own.
pub fn tables(
    function: fn(Real) -> Real,
    anchors: &[Real],
    edges: &[f64],
    terms: [u8; 3],
) -> [Vec<Row>; 3] {
    let table = |format, terms: u8| {
        if terms == 0 {
            Vec::new()
        } else {
            table(function, anchors, edges, format, terms.into())
        }
    };
    [Vec::new(), table(F32, terms[1]), table(F64, terms[2])]
}

/// A row between each two `edges`. Next to a zero, which is among the `anchors`, m is the number nearest to it, so that
/// nothing cancels. Elsewhere m is one whose image is all but a number of the format (Gal 1986).
fn table(
    function: fn(Real) -> Real,
    anchors: &[Real],
    edges: &[f64],
    format: Format,
    terms: usize,
) -> Vec<Row> {
    let row = |ends: &[f64]| {
        let (middle, width) = ((ends[0] + ends[1]) / 2.0, ends[1] - ends[0]);
        let anchor = anchors
            .iter()
            .find(|it| (**it - middle).abs() <= real(REACH_OF_ANCHORS * width));
        let rounding = |m: f64| {
            let value = function(real(m));
            ((value - round(format, value)) / value).abs().to_f64()
        };
        let candidates =
            (0..CANDIDATES).map(|step| middle + f64::from(step - CANDIDATES / 2) * width / 1024.0);
        let m = anchor.map_or_else(
            || {
                candidates
                    .map(|m| (rounding(m), m))
                    .fold((1.0, middle), |best, it| if it < best { it } else { best })
                    .1
            },
            |&anchor| round(format, anchor),
        );
        let (value, is_anchored) = (function(real(m)), anchor.is_some());
        let slope = approximate(real(ends[0]) - m, real(ends[1]) - m, move |e| {
            (function(e + m) - value) / e
        });
        let weight =
            move |e: Real| if is_anchored { e } else { real(width / 2.0) } / function(e + m);
        Row {
            head: vec![m, round(format, value)],
            polynomial: slope.weighted(weight).with(terms, format),
            length: 0,
        }
    };
    edges.windows(2).map(row).collect()
}
