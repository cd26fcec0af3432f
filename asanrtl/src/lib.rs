//! `asanrtl.bc`, what `-fsanitize=address` calls on the device.
//!
//! The shadow memory, the allocator of buffers and the printing of reports belong to the sanitizer's
//! runtime on the host. This library checks, and poisons what only the device knows of: variables, and the
//! blocks of `malloc`. Its own code has no `sanitize_address` attribute, and so is not instrumented.

mod access;
mod globals;
mod heap;
mod report;
mod shadow;

use std::sync::LazyLock;

use codegen::{Export, Library, Val};

/// The exports of `asanrtl.bc`.
pub fn library() -> &'static Library {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        let families = [
            access::exports(),
            globals::exports(),
            heap::exports(),
            shadow::exports(),
            notices(),
        ];
        let exports = families.concat();
        // The compiler makes its calls only after it has linked the libraries.
        Library::new("asanrtl", exports.clone()).always_linking(exports)
    });
    &LIBRARY
}

/// The calls that need nothing done on a device.
fn notices() -> Vec<Export> {
    type Address = Val<u64>;
    vec![
        // The host has mapped the shadow, and the name of the check is the check.
        Export::new("__asan_init", || ()),
        Export::new("__asan_version_mismatch_check_v8", || ()),
        // Private memory is never poisoned, so there is no stack to clear.
        Export::new("__asan_handle_no_return", || ()),
        // The host's options that turn these checks on do not reach a device.
        Export::new("__asan_before_dynamic_init", |_: Address| ()),
        Export::new("__asan_after_dynamic_init", || ()),
        Export::new("__sanitizer_ptr_cmp", |_: [Address; 2]| ()),
        Export::new("__sanitizer_ptr_sub", |_: [Address; 2]| ()),
    ]
}
