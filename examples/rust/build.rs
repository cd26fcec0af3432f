//! Gives the linker the files that clang would pick from `HIP_DEVICE_LIB_PATH` for gfx942.

const FILES: [&str; 6] = [
    "ocml",
    "ockl",
    "oclc_isa_version_942",
    "oclc_abi_version_600",
    "oclc_finite_only_off",
    "oclc_unsafe_math_off",
];

fn main() {
    let dir = std::env::var("HIP_DEVICE_LIB_PATH").expect("HIP_DEVICE_LIB_PATH must name a set");
    println!("cargo::rerun-if-env-changed=HIP_DEVICE_LIB_PATH");
    // rustc exports the kernel's descriptor, which exists only once the linker has compiled it.
    println!("cargo::rustc-link-arg=--undefined-version");
    for file in FILES {
        println!("cargo::rerun-if-changed={dir}/{file}.bc");
        println!("cargo::rustc-link-arg={dir}/{file}.bc");
    }
}
