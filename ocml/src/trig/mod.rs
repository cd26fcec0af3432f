//! Sines, cosines and tangents, of radians and of half turns. All are NaN for infinities.
//!
//! | Module | Serves | Reduction |
//! |---|---|---|
//! | `radians` | f64, and tan in f32 | Cody-Waite or Payne-Hanek, to a double word |
//! | `single` | sin and cos in f32 | the same, to one word |
//! | `narrow` | f16 | Cody-Waite in f32 |
//! | `half_turns` | sinpi, cospi and tanpi | modulo 2, which is exact |

#[rustfmt::skip]
mod coefficients;
mod half_turns;
mod narrow;
mod radians;
mod reduction;
mod single;

use codegen::{Float, Private, Ptr, Val};

use self::half_turns::{cospi, sincospi_pair, tanpi};
pub use self::half_turns::{sinpi, sinpi_rough};
pub use self::narrow::{alternating, reduce_by_half_pi, sine_of_reduced};
use self::narrow::{cos_narrow, sin_narrow, sincos_narrow, tan_narrow};
use self::radians::{cos, sin, tan};
pub use self::radians::{sin_cos_reduced, sincos_pair};
pub use self::reduction::reduce;
pub use self::single::sincos_f32;
use self::single::{cos_f32, sin_f32, tan_f32};
use crate::declare::{ELEMENTARY, Function, function, in_every_format};

pub fn functions() -> Vec<Function> {
    vec![
        function("sin", ELEMENTARY)
            .f16(sin_narrow)
            .f32(sin_f32)
            .f64(sin),
        function("cos", ELEMENTARY)
            .f16(cos_narrow)
            .f32(cos_f32)
            .f64(cos),
        function("tan", ELEMENTARY)
            .f16(tan_narrow)
            .f32(tan_f32)
            .f64(tan),
        function("sincos", ELEMENTARY)
            .f16(storing_cosine(sincos_narrow))
            .f32(storing_cosine(sincos_f32))
            .f64(storing_cosine(sincos_pair)),
        in_every_format!("sinpi", ELEMENTARY, sinpi),
        in_every_format!("cospi", ELEMENTARY, cospi),
        in_every_format!("tanpi", ELEMENTARY, tanpi),
        in_every_format!("sincospi", ELEMENTARY, storing_cosine(sincospi_pair)),
    ]
}

/// The routine that returns the first of `pair`'s results and stores the second.
fn storing_cosine<F: Float>(
    pair: impl Fn(Val<F>) -> (Val<F>, Val<F>) + Copy,
) -> impl Fn(Val<F>, Ptr<F, Private>) -> Val<F> + Copy {
    move |x, cosine| {
        let (sin, cos) = pair(x);
        cosine.store(cos);
        sin
    }
}
