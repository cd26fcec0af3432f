//! Finds a kernel by its name, and checks arguments against its metadata.

use cpp_demangle::{DemangleOptions, Symbol};
use emu::{Kernel, Parameter, Program};
use numerics::Scalar;

use super::Argument;
use super::error::LaunchError;

/// The kernel that `wanted` names, or the only one.
pub(super) fn find<'p>(
    program: &'p Program,
    wanted: Option<&str>,
) -> Result<&'p Kernel, LaunchError> {
    let all: Vec<&Kernel> = program
        .kernels()
        .iter()
        .filter(|it| it.is_users())
        .collect();
    let is_wanted = |kernel: &&Kernel| {
        let spaceless = |name: &str| name.replace(' ', "");
        let is_named = |wanted| {
            names(&kernel.name)
                .iter()
                .any(|name| spaceless(name) == wanted)
        };
        wanted.map(spaceless).is_none_or(is_named)
    };
    let list = |kernels: &[&Kernel]| {
        let lines = kernels
            .iter()
            .map(|&kernel| format!("\n  {}", name(kernel)));
        lines.collect()
    };
    match all.iter().copied().filter(is_wanted).collect::<Vec<_>>()[..] {
        [kernel] => Ok(kernel),
        [] => Err(match wanted.filter(|_| !all.is_empty()) {
            Some(wanted) => LaunchError::NoSuchKernel {
                wanted: wanted.to_owned(),
                kernels: list(&all),
            },
            None => LaunchError::NoKernel,
        }),
        ref several => Err(LaunchError::SeveralKernels(list(several))),
    }
}

/// The kernel's symbol and, for C++, its name without its template arguments, with them, and with
/// its parameters too.
fn names(symbol: &str) -> Vec<String> {
    let mut names = vec![symbol.to_owned()];
    let options = DemangleOptions::new().no_return_type();
    let demangled = |options| {
        Symbol::new(symbol)
            .ok()?
            .demangle_with_options(&options)
            .ok()
    };
    // The demangler also reads types, and would turn a kernel `f` into `float`.
    if symbol.starts_with("_Z")
        && let Some((short, full)) = demangled(options.no_params()).zip(demangled(options))
    {
        names.extend(short.split_once('<').map(|(stem, _)| stem.to_owned()));
        names.extend([short, full]);
    }
    names
}

/// The name that tells the kernel from all others, as its source spells it.
pub(super) fn name(kernel: &Kernel) -> String {
    source_name(&kernel.name)
}

/// The same, given its symbol.
pub fn source_name(symbol: &str) -> String {
    names(symbol).pop().unwrap_or_default()
}

/// The name of parameter `index`, or `argN` where the metadata has none.
pub(super) fn parameter_name(index: usize, parameter: &Parameter) -> String {
    // clang adds a suffix such as `.coerce` to the parameters whose type it changes.
    let name = parameter
        .name
        .as_deref()
        .and_then(|name| name.split('.').next());
    let name = name.filter(|name| !name.is_empty());
    name.map_or_else(|| format!("arg{index}"), str::to_owned)
}

/// Says why `arguments` do not suit the kernel, and what it takes.
pub(super) fn check(kernel: &Kernel, arguments: &[Argument]) -> Result<(), String> {
    let parameters = || kernel.parameters.iter().enumerate();
    let misfit = parameters()
        .zip(arguments)
        .find(|((_, parameter), argument)| !accepts(parameter, argument));
    let (wanted, given) = (kernel.parameters.len(), arguments.len());
    let mut message = match misfit {
        _ if wanted != given => {
            format!("the number of arguments is {given}, and it takes {wanted}")
        }
        Some(((index, parameter), _)) => format!(
            "the argument for `{}` is not of the kind or size that it takes",
            parameter_name(index, parameter)
        ),
        None => return Ok(()),
    };
    for (index, parameter) in parameters() {
        let name = parameter_name(index, parameter);
        message += &format!("\n  {name}: {}", describe(parameter));
    }
    Err(message)
}

/// The element of a parameter of one of OpenCL's own types, or of what it points to.
fn element(parameter: &Parameter) -> Option<Scalar> {
    let name = parameter.type_name.as_deref()?.trim_end_matches('*');
    Some(Scalar::of_opencl(name)?.0)
}

fn accepts(parameter: &Parameter, argument: &Argument) -> bool {
    match (parameter.kind.as_str(), argument) {
        ("by_value", Argument::Value(given, values)) => {
            let is_alike = |wanted: Scalar| wanted.is_float() == given.is_float();
            given.bytes() * values.len() == parameter.size as usize
                && element(parameter).is_none_or(is_alike)
        }
        ("global_buffer", Argument::Buffer(_) | Argument::Null) => true,
        ("dynamic_shared_pointer", Argument::Local(_)) => true,
        _ => false,
    }
}

fn describe(parameter: &Parameter) -> String {
    let size = parameter.size as usize;
    let example = element(parameter).map_or("TYPE".to_owned(), |element| element.to_string());
    let takes = match (parameter.kind.as_str(), element(parameter)) {
        ("by_value", Some(element)) => {
            let values = vec!["1"; size / element.bytes()].join(",");
            format!("a value, such as {element}:{values}")
        }
        ("by_value", None) => format!("a value of {} bits", 8 * size),
        ("global_buffer", _) => format!("a buffer, such as {example}[64]"),
        ("dynamic_shared_pointer", _) => format!("local memory, such as local:{example}[64]"),
        (kind, _) => format!("of the kind `{kind}`, which the emulator lacks"),
    };
    match &parameter.type_name {
        Some(type_name) => format!("{type_name}, {takes}"),
        None => takes,
    }
}
