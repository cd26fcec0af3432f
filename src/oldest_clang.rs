//! The option of `build` and `install` that says which clangs a set is for.

use anyhow::{Result, ensure};
use catalog::Fences;
use toolchain::Toolchain;
use toolchain::bitcode::oldest_reader;

#[derive(clap::Args)]
pub struct OldestClang {
    /// With 18, keep the accuracy under that clang's fast math and contraction too, at some cost [default: 19, or
    /// that of the clang that is installed for]
    #[arg(long, value_name = "VERSION")]
    oldest_clang: Option<u32>,
}

impl OldestClang {
    /// The fences that hold in that clang, and in `toolchain` if the set is for one.
    pub fn fences(&self, toolchain: Option<&Toolchain>) -> Result<Fences> {
        let possible = oldest_reader(catalog::LLVM_MAJOR);
        ensure!(
            self.oldest_clang.is_none_or(|major| major >= possible),
            "no clang before {possible} can use the libraries; give --oldest-clang {possible} or later"
        );
        let majors = self
            .oldest_clang
            .into_iter()
            .chain(toolchain.map(|it| it.version().major));
        Ok(majors.min().map_or(Fences::Free, Fences::for_llvm))
    }
}
