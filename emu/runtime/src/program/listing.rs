//! The address, size and text of each instruction, from what LLVM prints.

use std::fmt::Write;

use super::object::CodeObject;

const LABEL: &str = "instruction.";
const ENCODING: &str = "; encoding: [";

/// LLVM's text of the instructions in a code object.
pub enum Listing {
    /// What `llvm-objdump --disassemble` prints.
    Disassembly(String),
    /// What `llvm-mc -show-encoding` prints, for an object that was linked from [`with_labels`] of it.
    Assembly(String),
}

impl Listing {
    pub(super) fn lines(&self, object: &CodeObject) -> Result<Vec<Line>, String> {
        Ok(with_ends(match self {
            Self::Disassembly(text) => from_disassembly(text),
            Self::Assembly(text) => from_assembly(text, object)?,
        }))
    }
}

pub(crate) struct Line {
    pub address: u64,
    /// 0 where the code ends.
    pub size: u64,
    pub text: String,
}

/// Reads lines such as `s_mov_b32 s4, 0x6f800000 // 000000001B4C: BE8400FF 6F800000`.
fn from_disassembly(listing: &str) -> Vec<Line> {
    let parse = |line: &str| {
        let (text, comment) = line.strip_prefix('\t')?.split_once("// ")?;
        let (address, words) = comment.split_once(':')?;
        let is_word = |word: &&str| word.len() == 8 && u32::from_str_radix(word, 16).is_ok();
        Some(Line {
            address: u64::from_str_radix(address, 16).ok()?,
            size: 4 * words.split_whitespace().take_while(is_word).count() as u64,
            text: without_comments(&with_whole_numbers(text.trim())),
        })
    };
    listing.lines().filter_map(parse).collect()
}

/// A newer LLVM may object to an operand that an older one wrote, and that the hardware takes:
/// `m0/*Invalid register, operand has 'SReg_32_XM0' register class*/`.
fn without_comments(text: &str) -> String {
    let pieces = text.split("/*");
    pieces
        .map(|piece| piece.split_once("*/").map_or(piece, |(_, rest)| rest))
        .collect()
}

/// An instruction holds 8 bits of a register's number. Where `s_set_vgpr_msb` has given it more, LLVM
/// shows the whole in a comment: `v1 /*v257*/`.
fn with_whole_numbers(text: &str) -> String {
    let mut pieces = text.split(" /*v");
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        whole.truncate(whole.rfind('v').map_or(0, |letter| letter + 1));
        whole += &piece.replacen("*/", "", 1);
    }
    whole
}

/// The assembler's output, with a label before each instruction that the linker will place.
pub fn with_labels(assembly: &str) -> String {
    let mut labelled = String::new();
    for (number, line) in assembly.lines().enumerate() {
        if line.contains(ENCODING) {
            let _ = writeln!(labelled, "{LABEL}{number}:");
        }
        // LLVM 22 prints this directive, and then refuses it.
        if !line.contains(".no_dead_strip") {
            let _ = writeln!(labelled, "{line}");
        }
    }
    labelled
}

/// `assembly` without the directives that only describe it, on which versions of LLVM disagree.
pub fn without_notes(assembly: &str) -> String {
    let is_note = |line: &str| {
        [".amdgcn_target", ".cfi_"]
            .iter()
            .any(|name| line.trim_start().starts_with(name))
    };
    let lines = assembly.lines().filter(|line| !is_note(line));
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// `assembly` for gfx6, with no more scalar registers than the assembler takes.
///
/// It adds four for VCC and a flat scratch that gfx6 lacks, where the compiler adds two, and so refuses a
/// kernel that uses the last ones. With 100 it grants all 104.
pub fn with_sgprs_in_range(assembly: &str) -> String {
    const DIRECTIVE: &str = ".amdhsa_next_free_sgpr ";
    let limited = |line: &str| {
        let count: u32 = line.trim().strip_prefix(DIRECTIVE)?.parse().ok()?;
        Some(format!("{DIRECTIVE}{}", count.min(100)))
    };
    let lines = assembly.lines();
    (lines.map(|line| limited(line).unwrap_or_else(|| line.to_owned()) + "\n")).collect()
}

/// Reads the assembler's output, given what [`with_labels`] of it was linked into. An operand that
/// names a symbol becomes the number that the linker wrote, as a disassembler would show it.
fn from_assembly(assembly: &str, object: &CodeObject) -> Result<Vec<Line>, String> {
    let source: Vec<&str> = assembly.lines().collect();
    let mut lines = Vec::new();
    for (name, address, _) in object.symbols() {
        let line = name
            .strip_prefix(LABEL)
            .and_then(|number| source.get(number.parse::<usize>().ok()?));
        let Some((text, encoding)) = line.and_then(|line| line.split_once(ENCODING)) else {
            continue;
        };
        // The assembler shows a letter for each byte that it leaves to the linker.
        let shown = encoding.split(']').next().unwrap_or(encoding).split(',');
        let bytes = object.bytes(address, shown.clone().count())?;
        let filled = shown
            .zip(bytes)
            .filter(|(shown, _)| !shown.starts_with("0x"));
        let filled: Vec<u8> = filled.map(|(_, &byte)| byte).collect();
        let mut text = text.trim().to_owned();
        if !filled.is_empty() {
            let value = filled
                .iter()
                .rfold(0, |value, &byte| value << 8 | u32::from(byte));
            let is_symbolic = |word: &&str| word.contains('@') || word.contains(".L");
            let symbolic = text
                .split([' ', ','])
                .find(is_symbolic)
                .or(text.rsplit(' ').next());
            let (before, after) = text
                .rsplit_once(symbolic.unwrap_or_default())
                .unwrap_or_default();
            text = format!("{before}{value:#x}{after}");
        }
        lines.push(Line {
            address,
            size: bytes.len() as u64,
            text,
        });
    }
    Ok(lines)
}

/// `lines` in order, with an empty one wherever the code stops, for a wave to run into.
fn with_ends(mut lines: Vec<Line>) -> Vec<Line> {
    lines.sort_by_key(|line| line.address);
    let mut closed = Vec::with_capacity(lines.len() + 1);
    let mut lines = lines.into_iter().peekable();
    while let Some(line) = lines.next() {
        let address = line.address + line.size;
        closed.push(line);
        if lines.peek().is_none_or(|next| next.address > address) {
            closed.push(Line {
                address,
                size: 0,
                text: "the end of the code".to_owned(),
            });
        }
    }
    closed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_objection_to_an_operand_is_not_part_of_it() {
        let text = "\tv_readfirstlane_b32 m0/*Invalid register, operand has 'SReg_32_XM0' register class*/, v0 \
                    // 000000001B4C: 7EF80500";
        assert_eq!(from_disassembly(text)[0].text, "v_readfirstlane_b32 m0, v0");
    }
}
