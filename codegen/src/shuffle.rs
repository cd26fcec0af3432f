//! Values from other lanes of the wave. Reading an inactive lane gives an unspecified value.

use crate::{Number, Val, Value, call, ir};

/// Where each lane reads by DPP, which needs [`Feature::Dpp`](crate::Feature::Dpp). A row is 16 lanes.
#[derive(Clone, Copy, Debug)]
pub enum Dpp {
    /// The lane with this number in its own four, for each of the four.
    Quad([i64; 4]),
    /// The lane so many below it in its row.
    RowShift(i64),
    /// The lane opposite it in its eight.
    HalfRowMirror,
    /// The lane opposite it in its row.
    RowMirror,
    /// The lane below it in the wave. Only up to gfx9, as are the next two.
    WaveShift,
    /// The last lane of the row before its own.
    PreviousRow,
    /// Lane 31, for the lanes above that.
    LowerHalf,
}

impl Dpp {
    /// The mask of rows that has all four.
    pub const ALL_ROWS: i64 = 0b1111;

    fn control(self) -> i64 {
        match self {
            Self::Quad(lanes) => lanes.iter().rfold(0, |control, lane| control << 2 | lane),
            Self::RowShift(lanes) => 0x110 + lanes,
            Self::WaveShift => 0x138,
            Self::RowMirror => 0x140,
            Self::HalfRowMirror => 0x141,
            Self::PreviousRow => 0x142,
            Self::LowerHalf => 0x143,
        }
    }
}

type Word = Val<u32>;

fn word(literal: i64) -> Word {
    Val::of(literal)
}

impl<T: Number> Val<T> {
    /// Applies `instruction` to each 32-bit word of this scalar and the same word of `other`.
    pub(crate) fn by_words(self, other: Self, instruction: impl Fn(Word, Word) -> Word) -> Self {
        let pair = [self, other];
        match T::KIND.bits() {
            8 => instruction(self.bit_cast::<u8>().to(), other.bit_cast::<u8>().to())
                .to::<u8>()
                .bit_cast(),
            16 => instruction(self.bit_cast::<u16>().to(), other.bit_cast::<u16>().to())
                .to::<u16>()
                .bit_cast(),
            bits => {
                let [first, second] = pair.map(Val::bit_cast::<u32>);
                Val::from_elements(
                    (0..bits / 32)
                        .map(|index| instruction(first.element(index), second.element(index))),
                )
                .bit_cast()
            }
        }
    }

    /// This scalar in vector registers, where the compiler knows nothing about it: not even that it
    /// is constant or uniform.
    pub fn in_vector_registers(self) -> Self {
        self.by_words(self, |value, _| {
            Val::from_node(ir::assembly("", "=v,0", &[value.node()], Word::ty(1)))
        })
    }

    /// The value of `lane`, which must be the same number in all lanes.
    pub fn read_lane(self, lane: Val<u32>) -> Self {
        self.by_words(self, |value, _| {
            call("llvm.amdgcn.readlane.i32", (value, lane))
        })
    }

    /// The value of the lane that `pattern` names. It is `otherwise` where that names none, and in
    /// the rows whose bit of `rows` is clear.
    pub fn dpp_or(self, pattern: Dpp, rows: i64, otherwise: Self) -> Self {
        self.by_words(otherwise, |value, old| {
            let operands = (
                old,
                value,
                word(pattern.control()),
                word(rows),
                word(0b1111),
                Val::<bool>::of(false),
            );
            call("llvm.amdgcn.update.dpp.i32", operands)
        })
    }

    /// The value of the lane that `pattern` names, or zero bits. It can become part of the instruction that uses it.
    pub fn dpp(self, pattern: Dpp) -> Self {
        self.by_words(self, |value, _| {
            let operands = (
                word(0),
                value,
                word(pattern.control()),
                word(Dpp::ALL_ROWS),
                word(0b1111),
                Val::<bool>::of(true),
            );
            call("llvm.amdgcn.update.dpp.i32", operands)
        })
    }

    /// The value of the last lane of the other row in its 32. From gfx10 on.
    pub fn in_partner_row(self) -> Self {
        self.by_words(self, |value, _| {
            let operands = (
                value,
                value,
                word(-1),
                word(-1),
                Val::<bool>::of(false),
                Val::<bool>::of(true),
            );
            call("llvm.amdgcn.permlanex16.i32", operands)
        })
    }

    /// The value of lane ((own & `keep`) | `set`) ^ `flip` in its 32.
    pub fn swizzled(self, keep: i64, set: i64, flip: i64) -> Self {
        self.by_words(self, |value, _| {
            call(
                "llvm.amdgcn.ds.swizzle",
                (value, word(keep & 31 | set << 5 | flip << 10)),
            )
        })
    }

    /// The value of the lane whose number is a quarter of `address`. It needs DPP's generations, and
    /// from gfx10 on a lane of the same 32.
    pub fn permuted(self, address: Val<i32>) -> Self {
        self.by_words(self, |value, _| {
            call("llvm.amdgcn.ds.bpermute", (address, value))
        })
    }
}
