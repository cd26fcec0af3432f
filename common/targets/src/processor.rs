//! One processor.

use crate::Feature;

/// A row of the target table: a GPU, or a generic target that stands for a family of them.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    /// The name that `-mcpu` takes.
    pub name: &'static str,
    /// The value of `__oclc_ISA_version`: major × 1000 + minor × 100 + stepping.
    /// A generic target shares the number of one member of its family.
    pub isa: u32,
    pub(crate) inherited: &'static [&'static [Feature]],
    pub(crate) family: &'static [&'static [Feature]],
    pub(crate) extras: &'static [Feature],
}

impl Processor {
    /// Whether the processor has `feature`.
    pub fn has(&self, feature: Feature) -> bool {
        self.features().any(|own| own == feature)
    }

    /// All that it has.
    pub fn features(&self) -> impl Iterator<Item = Feature> {
        let lists = self
            .inherited
            .iter()
            .chain(self.family)
            .chain([&self.extras]);
        lists.flat_map(|list| list.iter().copied())
    }

    /// The major ISA version: 9 for gfx90a, 11 for gfx1100.
    pub fn generation(&self) -> u32 {
        self.isa / 1000
    }

    /// The most local memory that a work-group may have.
    pub fn lds_bytes(&self) -> u32 {
        match self.isa {
            ..7000 => 32 << 10,
            9500..9600 => 160 << 10,
            12500..13000 => 320 << 10,
            _ => 64 << 10,
        }
    }

    /// Whether this stands for a family. Generic targets need code object v6.
    pub fn is_generic(&self) -> bool {
        self.name.ends_with("-generic")
    }

    /// The control file that clang links for this processor.
    pub fn isa_file(&self) -> String {
        format!(
            "oclc_isa_version_{}.bc",
            self.name.trim_start_matches("gfx")
        )
    }

    /// That, and the files of the variants that only the backend tells from it.
    pub fn isa_files(&self) -> impl Iterator<Item = String> {
        let strict = (self.name == "gfx1250").then(|| "oclc_isa_version_1250-strict.bc".to_owned());
        [self.isa_file()].into_iter().chain(strict)
    }
}
