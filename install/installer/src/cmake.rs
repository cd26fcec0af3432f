//! The `AMDDeviceLibs` CMake package.

use crate::Layout;

pub(crate) const FILE_NAME: &str = "AMDDeviceLibsConfig.cmake";

/// The package's one file, with a target for each of `stems`. It holds no path above the prefix.
pub(crate) fn config<'a>(stems: impl Iterator<Item = &'a str>, layout: &Layout) -> String {
    let targets: String = stems.map(|stem| format!("\n  \"{stem}\"")).collect();
    let to_prefix = vec![".."; layout.cmake.split('/').count()].join("/");
    let bitcode = layout.bitcode.replace('"', "\\\"").replace('$', "\\$");
    let config = include_str!("config.cmake.in").replace("@TARGETS@", &targets);
    config
        .replace("@TO_PREFIX@", &to_prefix)
        .replace("@BITCODE@", &bitcode)
}
