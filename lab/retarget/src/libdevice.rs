//! A function of CUDA's libdevice, in the shape of a program.

use accuracy::Symbol;
use numerics::format::Format;

/// The function `name`, which calls libdevice's counterpart of `symbol`.
pub fn function(name: &str, symbol: &Symbol) -> String {
    let theirs = match symbol.function_name() {
        "i0" => "cyl_bessel_i0",
        "i1" => "cyl_bessel_i1",
        "ncdf" => "normcdf",
        "ncdfinv" => "normcdfinv",
        same => same,
    };
    let (suffix, ty) = if symbol.format == Format::F32 {
        ("f", "float")
    } else {
        ("", "double")
    };
    let count = symbol.arguments.len();
    let arguments = Vec::from_iter((0..count).map(|k| format!("F::load(inputs[{k}])"))).join(", ");
    format!(
        "extern \"C\" {ty} __nv_{theirs}{suffix}({});
INLINE bool {name}(Bias, const u64 *inputs, u64 *outputs) {{
    using F = Float<{}, false>;
    outputs[0] = F::store(__nv_{theirs}{suffix}({arguments}));
    return false;
}}
",
        vec![ty; count].join(", "),
        symbol.format.bits()
    )
}
