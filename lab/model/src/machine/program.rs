//! A routine as scalar operations on registers, with everything about the target decided.
//!
//! Two variants whose programs are equal behave alike, so only one of them need run.

#![allow(
    missing_docs,
    reason = "the operations have the names of LLVM's and the hardware's"
)]

use numerics::envelope::Instruction;
use numerics::format::Format;
use numerics::{Rounding, Scalar};

/// A register: one value per lane, zero-extended to 32 bits or, if it is wider, to 64.
pub type Register = usize;

/// What undefined values and unwritten memory hold, so that using them gives a wrong result.
pub const JUNK: u64 = 0x5a5a_5a5a_5a5a_5a5a;

/// A floating-point format and whether its arithmetic flushes denormals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Real {
    pub format: Format,
    pub flushed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    FunnelLeft,
    FunnelRight,
    Min,
    Max,
    AddSaturating,
    SubSaturating,
    Abs,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    Reverse,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    /// The second operand where the first is true, and elsewhere the third.
    Select,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    /// The product, but +0 if either factor is zero.
    MulLegacy,
    Div,
    Fma,
    Sqrt,
    Min,
    Max,
    Median,
    Rint,
    Floor,
    Ceil,
    Trunc,
    Round,
    Canonicalize,
    Ldexp,
    FrexpMantissa,
    FrexpExponent,
    /// `v_div_scale` of its first operand, for this denominator and numerator.
    DivScale,
    /// Its flag, for a denominator and a numerator.
    DivScaleFlag,
    /// `v_div_fmas` with its flag set.
    RescaledFma,
    DivFixup,
    /// LLVM's predicate: a mask of equal (1), greater (2), less (4) and unordered (8).
    Compare(u8),
}

/// A pure operation on up to three registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Int(IntOp, Scalar),
    /// Truncates or extends to this many bits.
    Resize(Scalar, u32),
    Float(FloatOp, Real),
    /// `llvm.is.fpclass` with this mask.
    Class(Format, u32),
    Convert(Real, Real),
    /// An addition, a multiplication, an fma or, with [`FloatOp::Canonicalize`], a mere conversion,
    /// from the first type to the second.
    Directed(FloatOp, Real, Real, Rounding),
    FromInt(Scalar, Format),
    /// Truncates and saturates. NaN gives 0.
    ToInt(Format, Scalar),
    /// Whether [`Op::ToInt`] meets NaN or has to saturate.
    ExceedsInt(Format, Scalar),
    Approximate(Instruction, Format),
    TrigPreop,
    /// Reads this many bytes at an [`Address`].
    Load(u32),
    /// Whether [`Op::Load`] would leave its table.
    ExceedsTable(u32),
}

/// A pointer into [`Program::tables`] that carries the bounds of its table in its upper half.
#[derive(Clone, Copy)]
pub struct Address {
    pub start: u16,
    pub length: u16,
    /// From the start of the first table.
    pub offset: u32,
}

impl Address {
    pub const fn pack(self) -> u64 {
        (self.start as u64) << 48 | (self.length as u64) << 32 | self.offset as u64
    }

    #[inline(always)]
    pub const fn unpack(bits: u64) -> Self {
        Self {
            start: (bits >> 48) as u16,
            length: (bits >> 32) as u16,
            offset: bits as u32,
        }
    }
}

/// Behaviour that LLVM leaves undefined, or that never ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Fault {
    #[error("converts NaN, infinity or an out-of-range number to an integer")]
    Conversion,
    #[error("reads outside a table")]
    Load,
    #[error("breaks an assumption or reaches `unreachable`")]
    Assumption,
    #[error("does not end")]
    Endless,
}

/// A copy that only the active lanes make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub to: Register,
    pub from: Register,
    pub bits: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Compute {
        op: Op,
        to: Register,
        from: [Register; 3],
    },
    Move(Move),
    /// Blames the active lanes in which the register is true.
    Check(Fault, Register),
}

/// A way out of a block. A lane takes the first edge whose condition holds for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub condition: Option<Register>,
    /// Sets the phi nodes of the destination.
    pub moves: Vec<Move>,
    pub block: usize,
}

/// Straight-line code. Lanes that take none of its edges have returned.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    pub steps: Vec<Step>,
    pub edges: Vec<Edge>,
}

/// A register and the width of what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    pub register: Register,
    /// The width.
    pub bits: u32,
}

/// A routine, ready to be interpreted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Program {
    pub registers: usize,
    /// The scalars of the arguments, without the out-pointer.
    pub inputs: Vec<Port>,
    /// The scalars of the result, then the eight bytes behind the out-pointer, if there is one.
    pub outputs: Vec<Port>,
    pub constants: Vec<(Port, u64)>,
    /// The contents of all constant tables.
    pub tables: Vec<u8>,
    /// The address of each.
    pub addresses: Vec<u64>,
    /// In reverse post-order, so that lanes which part meet again as early as they can.
    pub blocks: Vec<Block>,
}

impl Program {
    /// The formats of the approximate instructions, one for each.
    pub fn approximations(&self) -> Vec<Format> {
        let steps = self.blocks.iter().flat_map(|block| &block.steps);
        let format = |step: &Step| match *step {
            Step::Compute {
                op: Op::Approximate(_, format),
                ..
            } => Some(format),
            _ => None,
        };
        steps.filter_map(format).collect()
    }

    /// Whether a block can run twice in one call.
    pub fn has_loop(&self) -> bool {
        let mut blocks = self.blocks.iter().enumerate();
        blocks.any(|(index, block)| block.edges.iter().any(|edge| edge.block <= index))
    }
}
