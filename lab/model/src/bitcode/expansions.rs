//! The instruction sequences into which LLVM 19's AMDGPU backend expands generic operations.
//!
//! Each follows what `llc` emits for a function that holds that operation alone.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2, TAU};

use inkwell::llvm_sys::{LLVMFastMathAllowReciprocal, LLVMFastMathApproxFunc, LLVMFastMathFlags};
use numerics::Scalar;
use numerics::envelope::Instruction::{self, Exp2, Log2, Rcp};
use numerics::format::Format::{self, *};
use numerics::format::power_of_two;
use targets::Feature;

use super::translate::Translator;
use crate::machine::FloatOp::*;
use crate::machine::*;

/// Predicates of [`FloatOp::Compare`].
pub const GREATER: u8 = 2;
pub const LESS: u8 = 4;

/// Keeps the upper 12 bits of an f32's significand, so that the product of two such is exact.
const UPPER_HALF: u32 = 0xffff_f000;

#[derive(Clone, Copy)]
pub enum Base {
    E,
    Ten,
}

/// Shorthand for emitting floating-point operations.
impl Translator<'_> {
    pub fn float(&mut self, op: FloatOp, format: Format, operands: &[Register]) -> Register {
        self.code
            .compute(Op::Float(op, self.real(format)), operands)
    }

    pub fn number(&mut self, format: Format, value: f64) -> Register {
        self.code.constant(format.bits(), format.encode(value))
    }

    /// Applies `op` to `x` and a constant.
    pub fn with(&mut self, op: FloatOp, format: Format, x: Register, constant: f64) -> Register {
        let constant = self.number(format, constant);
        self.float(op, format, &[x, constant])
    }

    pub fn select(
        &mut self,
        format: Format,
        condition: Register,
        yes: Register,
        no: Register,
    ) -> Register {
        self.code
            .int(IntOp::Select, format.bits(), &[condition, yes, no])
    }

    pub fn abs(&mut self, format: Format, x: Register) -> Register {
        self.code
            .int_with(IntOp::And, format.bits(), x, !format.sign_bit())
    }

    pub fn negate(&mut self, format: Format, x: Register) -> Register {
        self.code
            .int_with(IntOp::Xor, format.bits(), x, format.sign_bit())
    }

    pub fn is(&mut self, classes: u32, format: Format, x: Register) -> Register {
        self.code.compute(Op::Class(format, classes), &[x])
    }

    pub fn convert(&mut self, from: Format, to: Format, x: Register) -> Register {
        self.code
            .compute(Op::Convert(self.real(from), self.real(to)), &[x])
    }

    pub fn approximate(
        &mut self,
        instruction: Instruction,
        format: Format,
        x: Register,
    ) -> Register {
        self.code
            .compute(Op::Approximate(instruction, format), &[x])
    }

    /// Whether the processor computes in `format`.
    pub fn is_native(&self, format: Format) -> bool {
        match format {
            F16 => self.has(Feature::NativeF16),
            Bf16 => false,
            F32 | F64 => true,
        }
    }

    fn via_f32(
        &mut self,
        format: Format,
        x: Register,
        f: impl FnOnce(&mut Self, Register) -> Register,
    ) -> Register {
        let wide = self.convert(format, F32, x);
        let result = f(self, wide);
        self.convert(F32, format, result)
    }

    /// `x op constant` where `condition` holds, and elsewhere `x`, in f32.
    fn adjust(&mut self, condition: Register, op: FloatOp, x: Register, constant: f64) -> Register {
        let adjusted = self.with(op, F32, x, constant);
        self.select(F32, condition, adjusted, x)
    }
}

impl Translator<'_> {
    /// A format that the processor lacks goes through f32, and so rounds twice.
    pub fn fma(&mut self, format: Format, x: &[Register]) -> Register {
        if self.is_native(format) {
            return self.float(Fma, format, x);
        }
        let wide: Vec<_> = x.iter().map(|&x| self.convert(format, F32, x)).collect();
        let sum = self.float(Fma, F32, &wide);
        self.convert(F32, format, sum)
    }

    /// Correctly rounded, unless the flags allow a reciprocal.
    pub fn divide(
        &mut self,
        format: Format,
        flags: LLVMFastMathFlags,
        x: Register,
        y: Register,
    ) -> Register {
        let allowing = match format {
            F16 => LLVMFastMathApproxFunc | LLVMFastMathAllowReciprocal,
            _ => LLVMFastMathApproxFunc,
        };
        if flags & allowing == 0 || !self.is_native(format) {
            return self.float(Div, format, &[x, y]);
        }
        let mut reciprocal = self.approximate(Rcp, format, y);
        if format != F64 {
            return self.float(Mul, format, &[x, reciprocal]);
        }
        let (minus_y, one) = (self.negate(F64, y), self.number(F64, 1.0));
        for _ in 0..2 {
            let error = self.float(Fma, F64, &[minus_y, reciprocal, one]);
            reciprocal = self.float(Fma, F64, &[error, reciprocal, reciprocal]);
        }
        let quotient = self.float(Mul, F64, &[x, reciprocal]);
        let residual = self.float(Fma, F64, &[minus_y, quotient, x]);
        self.float(Fma, F64, &[residual, reciprocal, quotient])
    }

    /// `llvm.amdgcn.fdiv.fast`, which scales a divisor whose reciprocal would be flushed.
    pub fn divide_fast(&mut self, x: Register, y: Register) -> Register {
        let magnitude = self.abs(F32, y);
        let huge = self.with(Compare(GREATER), F32, magnitude, power_of_two(96));
        let y = self.adjust(huge, Mul, y, power_of_two(-32));
        let reciprocal = self.approximate(Rcp, F32, y);
        let quotient = self.float(Mul, F32, &[x, reciprocal]);
        self.adjust(huge, Mul, quotient, power_of_two(-32))
    }

    pub fn exp2(&mut self, format: Format, x: Register) -> Register {
        if !self.is_native(format) {
            return self.via_f32(format, x, |this, x| this.exp2(F32, x));
        }
        if format == F16 {
            return self.approximate(Exp2, F16, x);
        }
        let tiny = self.with(Compare(LESS), F32, x, -126.0);
        let x = self.adjust(tiny, Add, x, 64.0);
        let power = self.approximate(Exp2, F32, x);
        self.adjust(tiny, Mul, power, power_of_two(-64))
    }

    pub fn exp(&mut self, format: Format, loose: bool, x: Register) -> Register {
        if format != F32 {
            return self.via_f32(format, x, |this, x| this.exp(F32, true, x));
        }
        if loose {
            let tiny = self.with(Compare(LESS), F32, x, -126.0 * LN_2);
            let x = self.adjust(tiny, Add, x, 64.0);
            let exponent = self.with(Mul, F32, x, LOG2_E);
            let power = self.approximate(Exp2, F32, exponent);
            return self.adjust(tiny, Mul, power, libm::exp(-64.0));
        }
        let (high, low) = self.long_product(x, LOG2_E);
        let whole = self.float(Rint, F32, &[high]);
        let fraction = self.float(Sub, F32, &[high, whole]);
        let fraction = self.float(Add, F32, &[fraction, low]);
        let power = self.approximate(Exp2, F32, fraction);
        let scale = self
            .code
            .compute(Op::ToInt(F32, Scalar::Signed(32)), &[whole]);
        let mut result = self.float(Ldexp, F32, &[power, scale]);
        for (side, edge, limit) in [(LESS, -149.0, 0.0), (GREATER, 128.0, f64::INFINITY)] {
            let (beyond, limit) = (
                self.with(Compare(side), F32, x, edge * LN_2),
                self.number(F32, limit),
            );
            result = self.select(F32, beyond, limit, result);
        }
        result
    }

    pub fn log2(&mut self, format: Format, x: Register) -> Register {
        if !self.is_native(format) {
            return self.via_f32(format, x, |this, x| this.log2(F32, x));
        }
        if format == F16 {
            return self.approximate(Log2, F16, x);
        }
        let (tiny, scaled) = self.scaled_log2(x);
        self.adjust(tiny, Sub, scaled, 32.0)
    }

    pub fn log(&mut self, base: Base, format: Format, loose: bool, x: Register) -> Register {
        let factor = match base {
            Base::E => LN_2,
            Base::Ten => LOG10_2,
        };
        if !self.is_native(format) {
            return self.via_f32(format, x, |this, x| this.log(base, F32, true, x));
        }
        if loose || format == F16 {
            let log2 = self.log2(format, x);
            return self.with(Mul, format, log2, factor);
        }
        let (tiny, log2) = self.scaled_log2(x);
        let (high, low) = self.long_product(log2, factor);
        let (product, finite) = (
            self.float(Add, F32, &[high, low]),
            self.is(FINITE, F32, log2),
        );
        let scaled = self.select(F32, finite, product, log2);
        self.adjust(tiny, Sub, scaled, 32.0 * factor)
    }

    /// Whether `x` is denormal, and the logarithm of `x`, or of 2^32 x if it is.
    fn scaled_log2(&mut self, x: Register) -> (Register, Register) {
        let tiny = self.with(Compare(LESS), F32, x, F32.min_normal());
        let x = self.adjust(tiny, Mul, x, power_of_two(32));
        (tiny, self.approximate(Log2, F32, x))
    }

    /// `x` times `constant` as the sum of two f32: by fma where that is fast, or by splitting both.
    fn long_product(&mut self, x: Register, constant: f64) -> (Register, Register) {
        let truncate = |mask: u32| {
            let unit = F32.ulp(constant) * f64::from(mask.wrapping_neg());
            (constant / unit).floor() * unit
        };
        if self.has(Feature::FastFma) {
            let leading = truncate(u32::MAX);
            let high = self.with(Mul, F32, x, leading);
            let (head, tail) = (
                self.number(F32, leading),
                self.number(F32, constant - leading),
            );
            let minus_high = self.negate(F32, high);
            let error = self.float(Fma, F32, &[x, head, minus_high]);
            return (high, self.float(Fma, F32, &[x, tail, error]));
        }
        let head = truncate(UPPER_HALF);
        let upper = self.code.int_with(IntOp::And, 32, x, UPPER_HALF.into());
        let lower = self.float(Sub, F32, &[x, upper]);
        let mut low = self.with(Mul, F32, lower, constant - head);
        for (part, factor) in [(lower, head), (upper, constant - head)] {
            let term = self.with(Mul, F32, part, factor);
            low = self.float(Add, F32, &[term, low]);
        }
        (self.with(Mul, F32, upper, head), low)
    }

    /// `llvm.sin` or `llvm.cos`.
    pub fn sine(&mut self, instruction: Instruction, format: Format, x: Register) -> Register {
        if !self.is_native(format) {
            return self.via_f32(format, x, |this, x| this.sine(instruction, F32, x));
        }
        let mut turns = self.with(Mul, format, x, TAU.recip());
        if !self.has(Feature::FullRangeSine) {
            turns = self.fract(format, turns);
        }
        self.sine_of_turns(instruction, format, turns)
    }
}

/// Masks of `llvm.is.fpclass`.
pub(super) const NAN: u32 = 0x003;
pub(super) const INFINITE: u32 = 0x204;
pub const FINITE: u32 = 0x1f8;
