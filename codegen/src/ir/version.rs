//! What depends on the release of LLVM that the build links.

#![allow(unsafe_code)]

use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::module::Module;

use super::session::Session;

/// The LLVM release that writes the bitcode.
pub const LLVM_MAJOR: u32 = if cfg!(feature = "llvm19") {
    19
} else if cfg!(feature = "llvm20") {
    20
} else if cfg!(feature = "llvm21") {
    21
} else if cfg!(feature = "llvm22") {
    22
} else {
    23
};

impl Session {
    /// Routines spell intrinsics and attributes as LLVM 19 does. A later LLVM translates those
    /// only as it reads a module, so there the module is written and read back.
    pub(super) fn upgrade(&mut self) -> Result<(), String> {
        if LLVM_MAJOR > 19 {
            self.builder.clear_insertion_position();
            self.forget_nodes();
            let bitcode = self.module.write_bitcode_to_memory();
            self.module = Module::parse_bitcode_from_buffer(&bitcode, self.context)
                .map_err(|message| message.to_string())?;
        }
        Ok(())
    }

    /// LLVM 18 reads 19's bitcode, but for two things. It takes a constant offset from a variable for
    /// `undef`, with no warning, so those become instructions. And it has some intrinsics for one type
    /// only, and so without the suffix that every later version adds as it reads.
    #[cfg(feature = "llvm19")]
    pub(super) fn keep_to_llvm_18(&self) {
        use inkwell::values::AsValueRef;

        unsafe extern "C" {
            fn gfxlibs_expand_constant_uses(global: LLVMValueRef);
        }
        for global in self.module.get_globals() {
            // SAFETY: the variable is live, and no handle to a constant outlives its function.
            unsafe { gfxlibs_expand_constant_uses(global.as_value_ref()) };
        }
        for name in
            ["readlane", "readfirstlane", "permlanex16"].map(|name| format!("llvm.amdgcn.{name}"))
        {
            if let Some(function) = self.module.get_function(&format!("{name}.i32")) {
                function.as_global_value().set_name(&name);
            }
        }
    }
}

/// Gives `instruction` the named synchronisation scope.
///
/// # Safety
/// `instruction` must be a live, atomic one.
#[cfg(feature = "llvm19")]
pub(super) unsafe fn scoped(instruction: LLVMValueRef, scope: &str) -> LLVMValueRef {
    unsafe extern "C" {
        fn gfxlibs_set_atomic_scope(instruction: LLVMValueRef, name: *const u8, length: usize);
    }
    // SAFETY: the caller vouches for the instruction, and the shim copies the name.
    unsafe { gfxlibs_set_atomic_scope(instruction, scope.as_ptr(), scope.len()) };
    instruction
}

/// Gives `instruction` the named synchronisation scope.
///
/// # Safety
/// `instruction` must be a live, atomic one.
#[cfg(not(feature = "llvm19"))]
pub(super) unsafe fn scoped(instruction: LLVMValueRef, scope: &str) -> LLVMValueRef {
    use inkwell::llvm_sys::core::{
        LLVMGetSyncScopeID, LLVMGetTypeContext, LLVMSetAtomicSyncScopeID, LLVMTypeOf,
    };
    // SAFETY: the caller vouches for the instruction, and LLVM copies the name.
    unsafe {
        let context = LLVMGetTypeContext(LLVMTypeOf(instruction));
        let id = LLVMGetSyncScopeID(context, scope.as_ptr().cast(), scope.len());
        LLVMSetAtomicSyncScopeID(instruction, id);
    }
    instruction
}
