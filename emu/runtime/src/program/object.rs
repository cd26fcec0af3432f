//! Reads the ELF file: its segments, relocations, symbols and metadata.

use emu_core::memory::Region;
use object::elf::{PF_W, SHT_NOTE};
use object::read::elf::{ElfFile64, SectionHeader};
use object::{
    LittleEndian, Object, ObjectSection, ObjectSegment, ObjectSymbol, ObjectSymbolTable,
    RelocationFlags, RelocationTarget, SegmentFlags, SymbolKind,
};

use super::descriptor::Descriptor;

const NT_AMDGPU_METADATA: u32 = 32;
const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_RELATIVE64: u32 = 13;

/// The most that a program's variables may take.
const MAX_SEGMENT_BYTES: u64 = 1 << 30;

/// A linked code object.
pub struct CodeObject<'a>(ElfFile64<'a, LittleEndian>);

impl<'a> CodeObject<'a> {
    /// Fails with what is wrong with `bytes`.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        ElfFile64::parse(bytes)
            .map(Self)
            .map_err(|error| error.to_string())
    }

    /// The name, address and size of each symbol.
    pub(super) fn symbols(&self) -> impl Iterator<Item = (&'a str, u64, u64)> {
        let symbols = self.0.dynamic_symbols().chain(self.0.symbols());
        symbols.filter_map(|symbol| Some((symbol.name().ok()?, symbol.address(), symbol.size())))
    }

    /// The same for the variables and kernel descriptors that a loader can find.
    pub fn objects(&self) -> impl Iterator<Item = (&'a str, u64, u64)> {
        let symbols = self.0.dynamic_symbols();
        symbols
            .filter(|symbol| symbol.kind() == SymbolKind::Data && !symbol.is_undefined())
            .filter_map(|symbol| Some((symbol.name().ok()?, symbol.address(), symbol.size())))
    }

    /// The bytes from its load address to the end of its last segment.
    pub fn extent(&self) -> u64 {
        let ends = self.0.segments();
        let ends = ends.map(|segment| segment.address().saturating_add(segment.size()));
        ends.max().unwrap_or(0)
    }

    /// The bytes of a section, or none.
    pub(super) fn section(&self, name: &str) -> &'a [u8] {
        let section = self.0.section_by_name(name);
        section.and_then(|it| it.data().ok()).unwrap_or_default()
    }

    /// The address and name of each function, in order.
    pub(super) fn functions(&self) -> Vec<(u64, String)> {
        let symbols = self
            .0
            .dynamic_symbols()
            .chain(self.0.symbols())
            .filter(|symbol| symbol.kind() == SymbolKind::Text);
        let mut functions: Vec<_> = symbols
            .filter_map(|symbol| Some((symbol.address(), symbol.name().ok()?.to_owned())))
            .collect();
        functions.sort();
        functions
    }

    pub(super) fn bytes(&self, address: u64, size: usize) -> Result<&'a [u8], String> {
        let found = self
            .0
            .segments()
            .find_map(|segment| segment.data_range(address, size as u64).ok()?);
        found.ok_or_else(|| format!("nothing is loaded at {address:#x}"))
    }

    /// The kernel descriptor at `address`.
    pub fn descriptor(&self, address: u64) -> Result<Descriptor, String> {
        Ok(Descriptor(self.bytes(address, Descriptor::SIZE)?.to_vec()))
    }

    /// The target id that it was built for, if its metadata says so.
    pub fn target(&self) -> Option<String> {
        #[derive(serde::Deserialize)]
        struct Metadata {
            #[serde(rename = "amdhsa.target")]
            target: String,
        }
        let Metadata { target } = rmp_serde::from_slice(self.metadata().ok()?).ok()?;
        Some(target[target.find("gfx")?..].to_owned())
    }

    /// Its MessagePack document.
    pub(super) fn metadata(&self) -> Result<&'a [u8], String> {
        let sections = self.0.elf_section_table().iter();
        let sections = sections.filter(|section| section.sh_type(LittleEndian) == SHT_NOTE);
        let notes =
            sections.filter_map(|section| section.notes(LittleEndian, self.0.data()).ok()?);
        let mut notes = notes.flatten().flatten();
        let note = notes.find(|note| note.n_type(LittleEndian) == NT_AMDGPU_METADATA);
        note.map(|note| note.desc())
            .ok_or_else(|| "it has no metadata".to_owned())
    }

    /// Its segments, loaded at `base` and relocated. `external` gives the addresses of the symbols that
    /// it does not define.
    pub fn image(
        &self,
        base: u64,
        external: impl Fn(&str) -> Option<u64>,
    ) -> Result<Vec<Region>, String> {
        let mut regions = Vec::new();
        for segment in self.0.segments() {
            if segment.size() > MAX_SEGMENT_BYTES {
                return Err(format!(
                    "its variables take over {} GiB",
                    MAX_SEGMENT_BYTES >> 30
                ));
            }
            let mut bytes = segment.data().map_err(|error| error.to_string())?.to_vec();
            bytes.resize(segment.size() as usize, 0);
            regions.push(Region {
                start: base + segment.address(),
                bytes,
                is_writable: matches!(segment.flags(), SegmentFlags::Elf { p_flags } if p_flags & PF_W != 0),
            });
        }
        for (address, relocation) in self.0.dynamic_relocations().into_iter().flatten() {
            let target = match (relocation.flags(), relocation.target()) {
                (
                    RelocationFlags::Elf {
                        r_type: R_AMDGPU_RELATIVE64,
                    },
                    _,
                ) => base,
                (
                    RelocationFlags::Elf {
                        r_type: R_AMDGPU_ABS64,
                    },
                    RelocationTarget::Symbol(index),
                ) => self.definition(index, base, &external)?,
                (flags, _) => return Err(format!("it has a relocation of the kind {flags:?}")),
            };
            let value = target.wrapping_add_signed(relocation.addend());
            patch(&mut regions, base + address, value)?;
        }
        Ok(regions)
    }

    fn definition(
        &self,
        index: object::SymbolIndex,
        base: u64,
        external: impl Fn(&str) -> Option<u64>,
    ) -> Result<u64, String> {
        let symbol = self
            .0
            .dynamic_symbol_table()
            .and_then(|table| table.symbol_by_index(index).ok());
        match symbol.ok_or("a relocation has no symbol")? {
            symbol if symbol.is_undefined() => {
                let name = symbol.name().unwrap_or_default();
                external(name).ok_or_else(|| format!("nothing defines {name}"))
            }
            symbol => Ok(base + symbol.address()),
        }
    }
}

/// Writes a word of an image, as its loader may even where kernels may not.
pub(super) fn patch(image: &mut [Region], address: u64, value: u64) -> Result<(), String> {
    let place = image.iter_mut().find_map(|region| {
        let offset = address.checked_sub(region.start)? as usize;
        region.bytes.get_mut(offset..offset + 8)
    });
    let place = place.ok_or("a word that the loader writes lies outside it")?;
    place.copy_from_slice(&value.to_le_bytes());
    Ok(())
}
