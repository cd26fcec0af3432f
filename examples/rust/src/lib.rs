//! A kernel in Rust that calls OCML and OCKL. It needs a nightly toolchain with `rust-src`:
//!
//!   export HIP_DEVICE_LIB_PATH="$PREFIX/amdgcn/bitcode" RUSTFLAGS='-Ctarget-cpu=gfx942 -Clinker-plugin-lto'
//!   cargo +nightly build --release --target amdgcn-amd-amdhsa -Zbuild-std=core

#![no_std]
#![feature(abi_gpu_kernel)]

unsafe extern "C" {
    safe fn __ockl_get_global_id(dimension: u32) -> usize;
    safe fn __ocml_tgamma_f64(x: f64) -> f64;
}

/// # Safety
/// `x` must have an element for each work-item.
#[unsafe(no_mangle)]
pub unsafe extern "gpu-kernel" fn gammas(x: *mut f64) {
    let own = unsafe { &mut *x.add(__ockl_get_global_id(0)) };
    *own = __ocml_tgamma_f64(*own);
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
