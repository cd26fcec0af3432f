//! The `oclc_*` files, by which clang tells the libraries about its flags and its target.

use targets::PROCESSORS;

use crate::ir::{self, Finished};
use crate::query::{ABI_VERSION, FINITE_ONLY, UNSAFE_MATH};
use crate::{EmitError, Fences, Kind, Lowering, library};

/// A file that defines a few constants and nothing else.
pub struct ControlFile {
    name: String,
    constants: Vec<(&'static str, Kind, u32)>,
}

impl ControlFile {
    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The verified module as bitcode.
    pub fn bitcode(&self) -> Result<Vec<u8>, EmitError> {
        let define = || {
            self.constants
                .iter()
                .for_each(|&(name, kind, value)| ir::define_control(name, kind, value))
        };
        library::emit(&self.name, Fences::Free, define, Finished::bitcode)
    }
}

/// Every control file that clang 18 to 24 may look for when it compiles for these processors.
///
/// Routines must not read three of the constants, which are here for other code that does: clang 23
/// does not link `__oclc_correctly_rounded_sqrt32`, Triton and MLIR do not define
/// `__oclc_wavefrontsize_log2`, and `__oclc_wavefrontsize64` may disagree with the target's features.
pub fn control_files(lowering: Lowering) -> Vec<ControlFile> {
    let mut files = Vec::new();
    let mut add = |name: String, constants: &[_]| {
        files.push(ControlFile {
            name,
            constants: constants.to_vec(),
        })
    };

    // clang 19 insists on `hip.bc` and the `daz_opt` files, although nothing is in them.
    add("hip.bc".to_owned(), &[]);
    for (state, flag) in [("off", 0), ("on", 1)] {
        add(format!("oclc_daz_opt_{state}.bc"), &[]);
        add(
            format!("oclc_finite_only_{state}.bc"),
            &[(FINITE_ONLY, Kind::U8, flag)],
        );
        add(
            format!("oclc_unsafe_math_{state}.bc"),
            &[(UNSAFE_MATH, Kind::U8, flag)],
        );
        add(
            format!("oclc_correctly_rounded_sqrt_{state}.bc"),
            &[("__oclc_correctly_rounded_sqrt32", Kind::U8, flag)],
        );
        add(
            format!("oclc_wavefrontsize64_{state}.bc"),
            &[
                ("__oclc_wavefrontsize64", Kind::U8, flag),
                ("__oclc_wavefrontsize_log2", Kind::U32, 5 + flag),
            ],
        );
    }
    for version in [400, 500, 600] {
        add(
            format!("oclc_abi_version_{version}.bc"),
            &[(ABI_VERSION, Kind::U32, version)],
        );
    }
    let processors = match lowering {
        Lowering::Portable => PROCESSORS,
        Lowering::For(processor) => std::slice::from_ref(processor),
    };
    for processor in processors {
        // The wider constant reads the same, and tells the libraries that it is no alias.
        let kind = if processor.has_ambiguous_isa() {
            Kind::U64
        } else {
            Kind::U32
        };
        for name in processor.isa_files() {
            add(name, &[(ir::ISA_VERSION, kind, processor.isa)]);
        }
    }
    files
}
