//! Sums, products and fused multiply-adds, in every rounding mode.
//!
//! For f16 and f32, a product is exact in f64 and a sum is rounded to odd there, after which it
//! rounds to the narrow format as the exact one would. f64 uses the host's arithmetic to nearest,
//! and software in the other directions.

use numerics::format::{Format, power_of_two};
use numerics::{Rounding, Scalar};
use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

use super::operation::{Denormals, Operation};

pub(super) fn find(stem: &str, format: Format) -> Option<Operation> {
    let ty = Scalar::Float(format);
    Some(match stem {
        "add" => fused(format, |[a, b], _| [a, 1.0, b]),
        "sub" => fused(format, |[a, b], _| [b, -1.0, a]),
        "subrev" => fused(format, |[a, b], _| [a, -1.0, b]),
        "mul" => fused(format, |[a, b], rounding| [a, b, neutral(rounding)]),
        "fma_legacy" | "fmac_legacy" | "fma_dx9_zero" | "fmac_dx9_zero"
            if format == Format::F32 =>
        {
            fused(format, |operands, _| with_zero_absorbing(operands))
        }
        "mad_legacy" | "mac_legacy" if format == Format::F32 => {
            let multiply_add = Operation::on_floats(ty, move |operands, environment| {
                unfused(
                    format,
                    with_zero_absorbing(operands),
                    environment.mode.rounding(format),
                )
            });
            multiply_add.with_denormals(Denormals::Flushed)
        }
        "fma" | "fmac" | "fmaak" | "fmamk" | "fma_legacy" => {
            fused(format, |operands: [f64; 3], _| operands)
        }
        "mul_legacy" | "mul_dx9_zero" => {
            Operation::on_floats(
                ty,
                |[a, b], _| if a == 0.0 || b == 0.0 { 0.0 } else { a * b },
            )
        }
        "mad" | "mac" | "madak" | "madmk" | "mad_legacy" => {
            let multiply_add = Operation::on_floats(ty, move |operands, environment| {
                unfused(format, operands, environment.mode.rounding(format))
            });
            multiply_add.with_denormals(Denormals::Flushed)
        }
        // Two elements in a word, which only atomic instructions have. They ignore the mode.
        "pk_add" => Operation::new(Scalar::U32, [Scalar::U32; 2], move |[a, b], _| {
            let sum = |shift: u32| {
                let [a, b] = [a, b].map(|pair| format.decode(pair >> shift));
                format.encode(Rounding::Nearest.sum_to_odd(a, b)) << shift
            };
            sum(0) | sum(16)
        }),
        "ldexp" => {
            let exponent = if format == Format::F16 {
                Scalar::I16
            } else {
                Scalar::I32
            };
            Operation::new(ty, [ty, exponent], move |[x, exponent], environment| {
                let (x, rounding) = (f64::from_bits(x), environment.mode.rounding(format));
                let scaled = match (format, rounding) {
                    (Format::F64, Rounding::Nearest) => libm::ldexp(x, exponent as i32),
                    (Format::F64, _) => {
                        in_software([x, 1.0, neutral(rounding)], exponent as i32, rounding)
                    }
                    _ => x * power_of_two((exponent as i32).clamp(-400, 400)),
                };
                scaled.to_bits()
            })
        }
        _ => return None,
    })
}

/// A multiply-add in f32, any operand of which the instruction may then make narrower.
pub(super) fn find_mixed(stem: &str, types: &[Scalar]) -> Option<Operation> {
    let (kind, "" | "lo" | "hi") = stem.split_once("_mix")? else {
        return None;
    };
    let (&result, is_fused) = (types.first()?, kind == "fma");
    Some(match result {
        Scalar::F32 if is_fused => find("fma", Format::F32)?,
        _ => Operation::new(result, [Scalar::F32; 3], move |operands, environment| {
            let operands = operands.map(f64::from_bits);
            let rounding = environment.mode.rounding(Format::F32);
            let round = |x| rounding.round(Format::F32, x);
            let flush = |x| Format::F32.flush(x);
            match is_fused {
                true => round(multiply_add(Format::F32, operands, 0, rounding)),
                false => flush(round(unfused(Format::F32, operands.map(flush), rounding))),
            }
            .to_bits()
        }),
    })
}

/// a × b + c with two roundings, the second of which is still to come, and no denormal between them.
#[inline(always)]
fn unfused(format: Format, [a, b, c]: [f64; 3], rounding: Rounding) -> f64 {
    rounding.sum_to_odd(format.flush(rounding.round(format, a * b)), c)
}

/// DirectX 9's rule: a product with a zero is +0, whatever the other factor.
fn with_zero_absorbing([a, b, c]: [f64; 3]) -> [f64; 3] {
    if a == 0.0 || b == 0.0 {
        [0.0, 0.0, c]
    } else {
        [a, b, c]
    }
}

/// An operation that is a × b + c for the three numbers that `terms` makes of its operands.
fn fused<const N: usize>(
    format: Format,
    terms: impl Fn([f64; N], Rounding) -> [f64; 3] + Send + Sync + 'static,
) -> Operation {
    let ty = Scalar::Float(format);
    match format {
        Format::F64 => Operation::on_floats(
            ty,
            #[inline(always)]
            move |operands, environment| {
                let rounding = environment.mode.rounding(Format::F64);
                multiply_add(Format::F64, terms(operands, rounding), 0, rounding)
            },
        ),
        Format::Bf16 => Operation::on_floats(ty, move |operands, _| {
            multiply_add(
                format,
                terms(operands, Rounding::Nearest),
                0,
                Rounding::Nearest,
            )
        }),
        _ => Operation::on_floats(
            ty,
            #[inline(always)]
            move |operands, environment| {
                let rounding = environment.mode.rounding(format);
                multiply_add(Format::F32, terms(operands, rounding), 0, rounding)
            },
        ),
    }
}

/// The zero that leaves even a zero of the other sign as it is, when added to it.
#[inline(always)]
fn neutral(rounding: Rounding) -> f64 {
    if rounding == Rounding::Down {
        0.0
    } else {
        -0.0
    }
}

/// (a × b + c) × 2^`scale`, with one rounding once it is narrowed to `format`.
#[inline(always)]
pub(super) fn multiply_add(
    format: Format,
    [a, b, c]: [f64; 3],
    scale: i32,
    rounding: Rounding,
) -> f64 {
    match format {
        Format::F64 if scale == 0 && rounding == Rounding::Nearest => a.mul_add(b, c),
        Format::F64 => in_software([a, b, c], scale, rounding),
        _ => rounding.sum_to_odd(a * b, c) * power_of_two(scale),
    }
}

/// Rounds to odd in quadruple precision, whose range leaves room for the scaling, and then to f64.
#[cold]
fn in_software(operands: [f64; 3], scale: i32, rounding: Rounding) -> f64 {
    let round = match rounding {
        Rounding::Nearest => Round::NearestTiesToEven,
        Rounding::Up => Round::TowardPositive,
        Rounding::Down => Round::TowardNegative,
        Rounding::Zero => Round::TowardZero,
    };
    let [a, b, c]: [Quad; 3] = operands.map(|x| {
        Double::from_bits(x.to_bits().into())
            .convert(&mut false)
            .value
    });
    let truncated = a.mul_add_r(b, c, Round::TowardZero);
    let odd = match truncated.status.contains(Status::INEXACT) {
        true => Quad::from_bits(truncated.value.to_bits() | 1),
        false if truncated.value.is_zero() => a.mul_add_r(b, c, round).value,
        false => truncated.value,
    };
    let result: Double = odd
        .scalbn(scale.clamp(-4000, 4000))
        .convert_r(round, &mut false)
        .value;
    f64::from_bits(result.to_bits() as u64)
}
