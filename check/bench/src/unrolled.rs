//! Kernels that call one function many times in a row. They show what its constants and its temporaries cost in
//! registers, and so in occupancy.

use harness::ir::Export;
use harness::wrapper::{self, Site};
use harness::{Error, Interfaces};

/// How the symbol of each begins. The rest is its function's short name.
pub(super) const PREFIX: &str = "unrolled_";
const OCML: &str = "__ocml_";
const CALLS: usize = 16;

/// The symbol of the kernel for the export `symbol`.
pub(super) fn name(symbol: &str) -> String {
    symbol.replacen(OCML, PREFIX, 1)
}

fn is_suitable(export: &Export) -> bool {
    let ty = &export.result.ty;
    export.symbol.starts_with(OCML)
        && export
            .result
            .numbers()
            .is_some_and(|it| it.scalar.is_float())
        && export.parameters.iter().all(|it| it.ty == *ty)
}

/// Narrows `exports` to those that have a kernel which `patterns` match.
pub(super) fn select(exports: &mut Interfaces, patterns: &[String]) -> Result<(), Error> {
    let suitable = Vec::from_iter(
        exports
            .exports()
            .filter(|it| is_suitable(it))
            .map(|it| it.symbol.clone()),
    );
    exports.retain(|symbol| suitable.iter().any(|it| it == symbol));
    exports.narrow(&Vec::from_iter(
        patterns.iter().map(|it| it.replacen(PREFIX, "", 1)),
    ))
}

/// Each work-item sums the results for its own run of arguments.
pub(super) fn kernel(export: &Export, math_flags: &str) -> String {
    let (ty, count) = (&export.result.ty, export.parameters.len());
    let mut body = format!(
        "%item = call i32 @llvm.amdgcn.workitem.id.x()\n%own = getelementptr {ty}, ptr addrspace(1) %data, i32 %item\n\
         %sum0 = load {ty}, ptr addrspace(1) %own\n"
    );
    for call in 1..=CALLS {
        let mut arguments = Vec::new();
        for index in call * count..(call + 1) * count {
            body += &format!(
                "%place{index} = getelementptr {ty}, ptr addrspace(1) %own, i32 {}\n%x{index} = load {ty}, ptr addrspace(1) %place{index}\n",
                8 * index
            );
            arguments.push(format!("{ty} %x{index}"));
        }
        body += &format!(
            "%y{call} = call {math_flags} {ty} @{}({})\n%sum{call} = fadd {math_flags} {ty} %sum{}, %y{call}\n",
            export.symbol,
            arguments.join(", "),
            call - 1
        );
    }
    format!(
        "define protected amdgpu_kernel void @{}(ptr addrspace(1) %data) #0 {{\n{body}store {ty} %sum{CALLS}, ptr addrspace(1) %own\nret void\n}}",
        wrapper::name(export, &Site::Lane)
    )
}
