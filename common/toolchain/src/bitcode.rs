//! What the framing of a bitcode file tells: whether it is whole, and which LLVM wrote it.
//!
//! LLVM's own reader is no help here, as the files in question are those that it cannot read.

use std::io;
use std::path::Path;

use abi::OUR_MARK;
use memchr::memmem;

use crate::input;

/// The largest file of a set that is read.
pub const SIZE_LIMIT: u64 = 64 << 20;

const MAGIC: &[u8] = b"BC\xc0\xde";
const IDENTIFICATION_BLOCK: u32 = 13;
const STRING_TABLE_BLOCK: u32 = 23;

/// Why a file cannot be linked by any clang.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Damage {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is not LLVM bitcode")]
    NotBitcode,
    #[error("is truncated, after {0} bytes")]
    Truncated(usize),
}

/// A file of bitcode whose blocks are all there.
#[derive(Debug)]
pub struct Bitcode {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// The release of LLVM that wrote it, such as `19.1.7`, if it says.
    pub llvm: Option<String>,
    /// Whether gfxlibs wrote it.
    pub is_ours: bool,
}

impl Bitcode {
    /// Reads the file `path`.
    pub fn read(path: &Path) -> Result<Self, Damage> {
        let bytes = input::read(path, SIZE_LIMIT)?;
        let blocks = blocks(&bytes)?;
        let block = |wanted| Some(blocks.iter().find(|(id, _)| *id == wanted)?.1);
        // The string table comes last, so this catches a cut between two blocks.
        let strings = block(STRING_TABLE_BLOCK).ok_or(Damage::Truncated(bytes.len()))?;
        Ok(Bitcode {
            llvm: block(IDENTIFICATION_BLOCK).and_then(producer),
            is_ours: memmem::find(strings, OUR_MARK.as_bytes()).is_some(),
            bytes,
        })
    }

    /// Whether it has a symbol of which `symbol` is a part. Names are stored as they are.
    pub fn names(&self, symbol: &str) -> bool {
        memmem::find(&self.bytes, symbol.as_bytes()).is_some()
    }
}

/// The major version in a release such as `20.0.0git`.
pub fn major(release: &str) -> Option<u32> {
    release.split('.').next()?.parse().ok()
}

/// The oldest LLVM that can use a set of ours that LLVM `writer` wrote. A build with 19 keeps to what 18 knows.
pub fn oldest_reader(writer: u32) -> u32 {
    if writer == 19 { 18 } else { writer }
}

/// The id and the body of each outermost block. Its header is a word with the code for entering a
/// block in bits 0 and 1 and the id in bits 2 to 9, and then its length in words.
fn blocks(bytes: &[u8]) -> Result<Vec<(u32, &[u8])>, Damage> {
    let truncated = || Damage::Truncated(bytes.len());
    let mut rest = match bytes.strip_prefix(MAGIC) {
        Some(rest) => rest,
        None if MAGIC.starts_with(bytes) => return Err(truncated()),
        None => return Err(Damage::NotBitcode),
    };
    let mut blocks = Vec::new();
    while let Some((header, after)) = rest.split_first_chunk() {
        let header = u64::from_le_bytes(*header);
        if header & 3 != 1 {
            break;
        }
        let length = (header >> 32) as usize * 4;
        let (body, after) = after.split_at_checked(length).ok_or_else(truncated)?;
        blocks.push(((header >> 2) as u32 & 0xff, body));
        rest = after;
    }
    Ok(blocks)
}

/// The release in an identification block. LLVM starts that with an abbreviation for a string of
/// 6-bit characters, and then writes `LLVM19.1.7` by it if it can, and as a plain record if not.
fn producer(block: &[u8]) -> Option<String> {
    const ALPHABET: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    const PLAIN_RECORD: u32 = 3;
    let mut bits = Bits {
        bytes: block,
        position: 27,
    };
    let is_plain = bits.fixed(5)? == PLAIN_RECORD;
    if is_plain {
        bits.variable()?;
    }
    let character = |bits: &mut Bits| match is_plain {
        true => char::from_u32(bits.variable()?).filter(char::is_ascii_graphic),
        false => Some(ALPHABET[bits.fixed(6)? as usize].into()),
    };
    let text: Option<String> = (0..bits.variable()?)
        .map(|_| character(&mut bits))
        .collect();
    Some(text?.strip_prefix("LLVM")?.to_owned())
}

struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Bits<'_> {
    fn fixed(&mut self, width: usize) -> Option<u32> {
        let bit = |at: usize| Some(u32::from(self.bytes.get(at / 8)? >> (at % 8) & 1));
        let value = (0..width).map(|place| Some(bit(self.position + place)? << place));
        let value = value.sum();
        self.position += width;
        value
    }

    /// A number below 1024, in groups of five bits that each have a sixth to say that more follow.
    fn variable(&mut self) -> Option<u32> {
        match self.fixed(6)? {
            low @ ..32 => Some(low),
            low => Some(low & 31 | self.fixed(6)? << 5),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_file_names_its_writer_and_every_cut_of_it_is_noticed() {
        let dir = tempfile::tempdir().unwrap();
        let (source, path) = (dir.path().join("a.ll"), dir.path().join("a.bc"));
        fs::write(&source, "target triple = \"amdgcn-amd-amdhsa\"").unwrap();
        for version in [19, 22] {
            let mut assembler = Command::new(format!("llvm-as-{version}"));
            let status = assembler.arg(&source).stdin(Stdio::null()).status();
            assert!(status.unwrap().success());
            let whole = Bitcode::read(&path).unwrap();
            assert_eq!(major(&whole.llvm.unwrap()), Some(version));
            assert!(!whole.is_ours);
            for length in 0..whole.bytes.len() {
                fs::write(&path, &whole.bytes[..length]).unwrap();
                assert!(matches!(Bitcode::read(&path), Err(Damage::Truncated(_))));
            }
        }
        assert!(matches!(Bitcode::read(&source), Err(Damage::NotBitcode)));
    }
}
