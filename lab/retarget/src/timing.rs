//! The module that times one routine.

use abi::Function;
use accuracy::Symbol;
use anyhow::{Context, Result};
use model::{Library, Mode};
use targets::Processor;

use crate::{libdevice, program};

/// The functions that libdevice has too, and that are timed in f32 and f64.
#[rustfmt::skip]
pub const TIMED: [&str; 44] = [
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "cospi", "erf", "erfc",
    "erfcinv", "erfcx", "erfinv", "exp", "exp10", "exp2", "expm1", "hypot", "i0", "i1", "j0", "j1", "lgamma", "log",
    "log10", "log1p", "log2", "ncdf", "ncdfinv", "pow", "rcbrt", "rhypot", "rsqrt", "sin", "sinh", "sinpi", "tan",
    "tanh", "tgamma", "y0", "y1",
];

/// The GPU whose versions are timed: like NVIDIA's largest, it has fast f64.
const TARGET: &str = "gfx942";

/// Whether `symbol` is one of [`TIMED`].
pub fn is_timed(symbol: &Symbol) -> bool {
    symbol.format.bits() >= 32 && TIMED.contains(&symbol.function_name())
}

/// The module that times `symbol` of `library`.
pub fn of_library(symbol: &Symbol, library: &Library) -> Result<String> {
    let targets = Vec::from_iter(Processor::named(TARGET));
    let kernels = library.kernels(symbol.name(), &targets, &[Mode::Default])?;
    module(symbol, &program::function("program", &kernels[0].program)?)
}

/// The module that times libdevice's function.
pub fn of_libdevice(symbol: &Symbol) -> Result<String> {
    module(symbol, &libdevice::function("program", symbol))
}

fn module(symbol: &Symbol, function: &str) -> Result<String> {
    let typical = &Function::named(symbol.function_name())
        .context("it has no typical range")?
        .typical;
    let range = |k: usize| typical[k.min(typical.len() - 1)];
    let ranges: String = (0..symbol.arguments.len())
        .map(range)
        .map(|(low, high)| format!("{{{low}, {high}}},"))
        .collect();
    Ok(format!(
        "#include \"timing.h\"
{function}
struct Symbol {{
    static constexpr Format FORMAT{{{}}};
    static constexpr double RANGES[][2] = {{{ranges}}};
    INLINE static void run(const u64 *inputs, u64 *outputs) {{ program({{1, 0}}, inputs, outputs); }}
}};
KERNEL void measure(PARAMETERS) {{ time<Symbol>(words, length); }}
",
        symbol.format.bits()
    ))
}
