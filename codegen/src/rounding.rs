//! Instructions that round in a stated direction.
//!
//! The direction is a field of the wave's MODE register. LLVM assumes that this never changes, and
//! would move other arithmetic in between two writes of it; its constrained intrinsics need
//! `strictfp`, which spreads to every caller. So one block of assembly saves the field, sets it,
//! issues the instruction and restores the field. Nothing can come in between, and to the
//! optimiser the block is a pure function.

use numerics::Rounding;

use crate::ir::{self, Node};
use crate::{Feature, Float, Kind, Number, Type, Val, Value, f16, has, select};

/// The two bits that direct f32, and the two that direct f16 and f64.
const FIELD: &str = "hwreg(1, 0, 4)";

/// Arithmetic in one direction. The operations take scalars, and f16 only with [`Feature::NativeF16`].
#[derive(Clone, Copy, Debug)]
pub struct Directed(pub Rounding);

impl Directed {
    /// `a + b`.
    pub fn add<F: Float>(self, a: Val<F>, b: Val<F>) -> Val<F> {
        self.direct(a + b, "add", "$1, $2", &[a, b])
    }

    /// `a - b`. There is no such instruction in f64, but negating an operand is free.
    pub fn sub<F: Float>(self, a: Val<F>, b: Val<F>) -> Val<F> {
        self.direct(a - b, "add", "$1, -$2", &[a, b])
    }

    /// `a * b`.
    pub fn mul<F: Float>(self, a: Val<F>, b: Val<F>) -> Val<F> {
        self.direct(a * b, "mul", "$1, $2", &[a, b])
    }

    /// `a * b + c`, rounded once.
    pub fn fma<F: Float>(self, a: Val<F>, b: Val<F>, c: Val<F>) -> Val<F> {
        self.direct(a.fma(b, c), "fma", "$1, $2, $3", &[a, b, c])
    }

    /// `x` in the next narrower format: f32 for f64, or f16 for f32, which every target can do.
    ///
    /// This is assembly even to nearest, so LLVM cannot merge it with the operation that made `x`
    /// into one f16 instruction that is not correctly rounded.
    pub fn narrow<From: Float, To: Float>(self, x: Val<From>) -> Val<To> {
        let instruction = format!("v_cvt_{}_{} $0, $1", To::NAME, From::NAME);
        let narrowed = if To::KIND == Kind::F16 && !has(Feature::NativeF16) {
            let word: Val<i32> = self.issue(&instruction, &[x]);
            Val::<f16>::from_bits(word.to()).to()
        } else {
            self.issue(&instruction, &[x])
        };
        let is_known_zero = x.is_constant() & x.eq(0.0);
        select(is_foregone(&[x]) | is_known_zero, x.to::<To>(), narrowed)
    }

    /// The instruction `v_NAME` in this direction, of which `ordinary` is the form that LLVM knows.
    fn direct<F: Float>(
        self,
        ordinary: Val<F>,
        name: &str,
        sources: &str,
        operands: &[Val<F>],
    ) -> Val<F> {
        if self.0 == Rounding::Nearest {
            return ordinary;
        }
        let directed = self.issue(&format!("v_{name}_{} $0, {sources}", F::NAME), operands);
        select(is_foregone(operands), ordinary, directed)
    }

    fn issue<F: Float, R: Number>(self, instruction: &str, operands: &[Val<F>]) -> Val<R> {
        let Waits {
            before,
            between,
            after,
        } = Waits::needed();
        let write_mode = |instruction: String| match has(Feature::NopsBeforeModeWrite) {
            true => format!("v_nop\n\tv_nop\n\t{instruction}"),
            false => instruction,
        };
        let lines = [
            before,
            &format!("s_getreg_b32 vcc_lo, {FIELD}"),
            &write_mode(format!(
                "s_setreg_imm32_b32 {FIELD}, {}",
                self.0 as u8 * 0b0101
            )),
            between,
            instruction,
            &write_mode(format!("s_setreg_b32 {FIELD}, vcc_lo")),
            after,
        ];
        let mut constraints = format!("=v{}", ",v".repeat(operands.len()));
        let mut nodes: Vec<Node> = operands.iter().map(|operand| operand.node()).collect();
        if has(Feature::MatrixHazards) {
            nodes = clear_of_matrix_unit::<F, R>(operands);
            constraints += ",0";
        }
        Val::from_node(ir::assembly(
            &lines.join("\n\t"),
            &(constraints + ",~{vcc_lo}"),
            &nodes,
            Type::new(R::KIND, 1),
        ))
    }
}

/// What the block waits for on entering, after setting the mode, and on leaving.
///
/// The backend does not look for hazards inside assembly, so the block assumes the worst of what
/// comes before and after it. A write of MODE needs two wait states before the next access, and the
/// instruction is one. From gfx10, such hazards are counted by the hardware, and one instruction
/// waits for them all. The last wait is for the result: in a wave64 of gfx11, a later instruction
/// could be forwarded only half of it.
struct Waits {
    before: &'static str,
    between: &'static str,
    after: &'static str,
}

impl Waits {
    fn needed() -> Self {
        match has(Feature::DependencyCounters) {
            true => Waits {
                before: "s_waitcnt_depctr 0",
                between: "s_waitcnt_depctr 0",
                after: "s_nop 1\n\ts_waitcnt_depctr 0",
            },
            false => Waits {
                before: "s_nop 1",
                between: "s_nop 0",
                after: "s_nop 1",
            },
        }
    }
}

/// The operands, and a first value for the result's register, each fresh from an ordinary instruction.
///
/// A matrix instruction holds its registers for up to 20 wait states. The backend waits for it
/// before an instruction of its own, such as a product with a 1 that it cannot see through.
fn clear_of_matrix_unit<F: Float, R: Number>(operands: &[Val<F>]) -> Vec<Node> {
    let one = Val::<F>::of(1.0).node();
    let one = Val::<F>::from_node(ir::assembly("", "=s,0", &[one], one.ty()));
    let copies: Vec<Val<F>> = operands.iter().map(|&operand| operand * one).collect();
    let result = copies[0].bit_cast::<R>().element(0);
    copies
        .iter()
        .map(|copy| copy.node())
        .chain([result.node()])
        .collect()
}

/// Whether an operand is a constant infinity or NaN. Then nothing is rounded, and the ordinary
/// operation, which LLVM can fold, gives the result.
fn is_foregone<F: Float>(operands: &[Val<F>]) -> Val<bool> {
    operands.iter().fold(Val::of(false), |any, operand| {
        any | operand.is_constant() & !operand.is_finite()
    })
}
