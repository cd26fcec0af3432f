//! `generated.h`: the constants of the models and of the references.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use numerics::envelope::{
    self, EXP2_SERIES, HASH_FACTORS, INTEGER_SHIFT, LOG2_SERIES, SINE_ERROR, TINY_SINE,
};
use numerics::format::Format;
use rug::float::Constant;
use rug::ops::Pow;
use rug::{Float, Integer};

const PRECISION: u32 = 1600;
/// More than any series has terms.
const RECIPROCALS: u32 = 256;
/// From 24 on, the next term is below 2^-140.
const STIRLING_TERMS: u32 = 22;
/// Two of zeros, and then enough for the largest double.
const WORDS_OF_TWO_OVER_PI: usize = 24;

/// The text of the header.
pub fn header() -> String {
    let pi = || big(Constant::Pi);
    let named = [
        ("PI", pi()),
        ("ROOT_PI", pi().sqrt()),
        ("ROOT_2_PI", (pi() * 2u32).sqrt()),
        ("LN_2", big(2).ln()),
        ("LN_10", big(10).ln()),
        ("EULER", big(Constant::Euler)),
    ];
    // B_2k/(2k(2k - 1)), with the Bernoulli number from ζ(2k).
    let stirling = (1..=STIRLING_TERMS).map(|k| {
        let size = big(Float::zeta_u(2 * k)) * big(Float::factorial(2 * k - 2)) * 2u32
            / (pi() * 2u32).pow(2 * k);
        constant(&if k % 2 == 1 { size } else { -size })
    });
    let fraction = (pi().recip() << (64 * (WORDS_OF_TWO_OVER_PI as u32 - 2) + 1)).floor();
    let fraction = fraction.to_integer().expect("it is finite");
    let words = (0..WORDS_OF_TWO_OVER_PI).rev().map(|k| {
        format!(
            "{:#x}",
            Integer::from(&fraction >> (64 * k)).to_u64_wrapping()
        )
    });
    // Taylor's series of cos 2πx, and of sin(2πx)/x, in x².
    let circular = |first: i32| -> Vec<f64> {
        let term = |k: i32| {
            (-1f64).powi(k) * TAU.powi(2 * k + first)
                / (1..=2 * k + first).map(f64::from).product::<f64>()
        };
        (0..10).map(term).collect()
    };
    let doubles = [
        ("EXP2_SERIES", EXP2_SERIES.to_vec()),
        ("LOG2_SERIES", LOG2_SERIES.to_vec()),
        ("COSINE_SERIES", circular(0)),
        ("SINE_SERIES", circular(1)),
        ("TINY_SINE", vec![TINY_SINE.0, TINY_SINE.1]),
        (
            "ULP_BOUNDS",
            [Format::F16, Format::F32, Format::F64]
                .map(envelope::bound)
                .to_vec(),
        ),
    ];
    let mut lines = vec![
        "struct Constant {\n    Wide wide;\n    double nearest;\n};".to_owned(),
        format!(
            "constexpr double INTEGER_SHIFT = {INTEGER_SHIFT:e}, SINE_ERROR = {SINE_ERROR:e}, ROOT_HALF = {FRAC_1_SQRT_2:e};"
        ),
        array(
            "u32",
            "HASH_FACTORS",
            HASH_FACTORS.iter().map(u32::to_string),
        ),
        array("u64", "TWO_OVER_PI_BITS", words),
        array("Constant", "STIRLING", stirling),
        array(
            "Constant",
            "RECIPROCALS",
            (1..=RECIPROCALS).map(|k| constant(&big(k).recip())),
        ),
    ];
    lines.extend(
        named.map(|(name, value)| format!("constexpr Constant {name} = {};", constant(&value))),
    );
    lines.extend(
        doubles
            .map(|(name, values)| array("double", name, values.iter().map(|x| format!("{x:e}")))),
    );
    lines.join("\n") + "\n"
}

fn big<T>(value: T) -> Float
where
    Float: rug::Assign<T>,
{
    Float::with_val(PRECISION, value)
}

fn array(ty: &str, name: &str, items: impl Iterator<Item = String>) -> String {
    format!(
        "constexpr {ty} {name}[] = {{{}}};",
        Vec::from_iter(items).join(", ")
    )
}

fn constant(value: &Float) -> String {
    let (significand, unit) = Float::with_val(128, value)
        .to_integer_exp()
        .expect("it is finite");
    let bits = significand.abs().to_u128_wrapping();
    let (high, low) = (bits >> 64, bits as u64);
    format!(
        "{{{{{high:#x}, {low:#x}, {}, {}}}, {:e}}}",
        unit + 127,
        value.is_sign_negative(),
        value.to_f64()
    )
}
