//! Models of LLVM's intrinsics. One that is not here stops the measurement.

use inkwell::llvm_sys::{LLVMFastMathApproxFunc, LLVMFastMathFlags};
use numerics::Scalar;
use numerics::envelope::Instruction;
use numerics::format::Format::{self, *};
use targets::Feature;

use super::expansions::{Base, GREATER, INFINITE, LESS, NAN};
use super::llvm::Value;
use super::translate::{Part, Translator, scalars, unmodelled};
use crate::error::{Error, Result};
use crate::machine::*;

/// The name of an intrinsic without `llvm.` and without the types that follow it.
fn stem(name: &str) -> Option<String> {
    let is_type = |part: &&str| {
        part.trim_start_matches(['b', 'f', 'i', 'p', 'v'])
            .starts_with(|c: char| c.is_ascii_digit())
    };
    let parts: Vec<&str> = name
        .strip_prefix("llvm.")?
        .split('.')
        .take_while(|part| !is_type(part))
        .collect();
    Some(parts.join("."))
}

impl<'c> Translator<'c> {
    pub fn call(&mut self, call: Value<'c>) -> Result<Vec<Register>> {
        let mut arguments = call.operands();
        let callee = arguments.pop().expect("a call has a callee");
        if let Some(text) = callee.assembly() {
            return Ok(vec![self.assembly(&text, &arguments)?]);
        }
        let name = callee.name();
        let Some(stem) = stem(&name) else {
            return unmodelled(format!("a call to `{name}`"));
        };
        match stem.as_str() {
            "lifetime.start" | "lifetime.end" | "experimental.noalias.scope.decl" => Ok(Vec::new()),
            "assume" => {
                let holds = self.value(arguments[0])?[0];
                let broken = self.code.int_with(IntOp::Xor, 1, holds, 1);
                self.code.push(Step::Check(Fault::Assumption, broken));
                Ok(Vec::new())
            }
            "frexp" => {
                let (x, Some(format)) = (
                    self.value(arguments[0])?,
                    scalars(arguments[0].ty())?[0].format,
                ) else {
                    return unmodelled(name);
                };
                let exponent_bits = scalars(call.ty())?[x.len()].bits;
                let mut parts: Vec<_> = x
                    .iter()
                    .map(|&x| self.float(FloatOp::FrexpMantissa, format, &[x]))
                    .collect();
                parts.extend(x.iter().map(|&x| self.exponent(format, x, exponent_bits)));
                Ok(parts)
            }
            "amdgcn.div.scale" => {
                let [numerator, denominator, of_numerator] = [0, 1, 2]
                    .map(|index| self.value(arguments[index]).map(|registers| registers[0]));
                let (numerator, denominator) = (numerator?, denominator?);
                let Some(format) = scalars(arguments[0].ty())?[0].format else {
                    return unmodelled(name);
                };
                let x = self.select(format, of_numerator?, numerator, denominator);
                let scaled = self.float(FloatOp::DivScale, format, &[x, denominator, numerator]);
                // Any constant stands in for gfx6's flag in f64, which cannot be relied on.
                let flag = match format == F64 && !self.has(Feature::DivScaleFlag) {
                    true => self.code.constant(1, 0),
                    false => self.float(FloatOp::DivScaleFlag, format, &[denominator, numerator]),
                };
                Ok(vec![scaled, flag])
            }
            _ if arguments.is_empty() || scalars(call.ty())?.is_empty() => unmodelled(name),
            _ if stem.starts_with("experimental.") => unmodelled(name),
            _ => {
                let last_bits = scalars(arguments[arguments.len() - 1].ty())?[0].bits;
                self.each_element(call, &arguments, |this, from, to, x| {
                    let result = match (stem.strip_prefix("amdgcn."), from.format) {
                        (Some(stem), Some(format)) => this.hardware(stem, format, to, x),
                        (None, Some(format)) => {
                            this.generic(&stem, format, to, last_bits, call.fast_math(), x)
                        }
                        (_, None) => this.integer(&stem, from.bits, x),
                    };
                    result.ok_or_else(|| {
                        Error::Unmodelled(format!("{name} on {}", this.compilation.processor.name))
                    })
                })
            }
        }
    }

    fn integer(&mut self, stem: &str, bits: u32, x: &[Register]) -> Option<Register> {
        let (op, signed) = match stem {
            "smin" | "umin" => (IntOp::Min, stem == "smin"),
            "smax" | "umax" => (IntOp::Max, stem == "smax"),
            "sadd.sat" | "uadd.sat" => (IntOp::AddSaturating, stem == "sadd.sat"),
            "ssub.sat" | "usub.sat" => (IntOp::SubSaturating, stem == "ssub.sat"),
            "abs" => (IntOp::Abs, true),
            "ctlz" => (IntOp::LeadingZeros, false),
            "cttz" => (IntOp::TrailingZeros, false),
            "ctpop" => (IntOp::CountOnes, false),
            "bitreverse" => (IntOp::Reverse, false),
            "fshl" => (IntOp::FunnelLeft, false),
            "fshr" => (IntOp::FunnelRight, false),
            "expect" | "amdgcn.softwqm" => return Some(x[0]),
            _ => return None,
        };
        Some(
            self.code
                .compute(Op::Int(op, Scalar::integer_of(bits, signed)), x),
        )
    }

    /// A floating-point intrinsic that every target has. `last_bits` is its last operand's width.
    fn generic(
        &mut self,
        stem: &str,
        format: Format,
        to: Part,
        last_bits: u32,
        flags: LLVMFastMathFlags,
        x: &[Register],
    ) -> Option<Register> {
        let loose = flags & LLVMFastMathApproxFunc != 0;
        let op = match stem {
            "minnum" => FloatOp::Min,
            "maxnum" => FloatOp::Max,
            "rint" | "nearbyint" | "roundeven" => FloatOp::Rint,
            "floor" => FloatOp::Floor,
            "ceil" => FloatOp::Ceil,
            "trunc" => FloatOp::Trunc,
            "round" => FloatOp::Round,
            "canonicalize" => FloatOp::Canonicalize,
            // The backend takes `v_sqrt_f16` to be correctly rounded, but the envelope does not.
            "sqrt" if !(loose && format == F32 || format == F16 && self.is_native(F16)) => {
                FloatOp::Sqrt
            }
            _ => {
                return Some(match stem {
                    "sqrt" => self.approximate(Instruction::Sqrt, format, x[0]),
                    "fabs" => self.abs(format, x[0]),
                    "copysign" => {
                        let magnitude = self.abs(format, x[0]);
                        let sign = self
                            .code
                            .int_with(IntOp::And, to.bits, x[1], format.sign_bit());
                        self.code.int(IntOp::Or, to.bits, &[magnitude, sign])
                    }
                    "fmuladd" if format == F32 && !self.compilation.fused => {
                        let product = self.float(FloatOp::Mul, format, &x[..2]);
                        self.float(FloatOp::Add, format, &[product, x[2]])
                    }
                    "fma" | "fmuladd" => self.fma(format, x),
                    "minimum" | "maximum" => {
                        let op = if stem == "minimum" {
                            FloatOp::Min
                        } else {
                            FloatOp::Max
                        };
                        let (number, nan) =
                            (self.float(op, format, x), self.number(format, f64::NAN));
                        let unordered = self.float(FloatOp::Compare(8), format, x);
                        self.select(format, unordered, nan, number)
                    }
                    "ldexp" if last_bits <= 32 => {
                        let exponent = self
                            .code
                            .compute(Op::Resize(Scalar::Signed(last_bits), 32), &x[1..]);
                        self.float(FloatOp::Ldexp, format, &[x[0], exponent])
                    }
                    "is.fpclass" => self.is(self.code.known(x[1])? as u32, format, x[0]),
                    "fptosi.sat" => self
                        .code
                        .compute(Op::ToInt(format, Scalar::Signed(to.bits)), x),
                    "fptoui.sat" => self
                        .code
                        .compute(Op::ToInt(format, Scalar::Unsigned(to.bits)), x),
                    "arithmetic.fence" => x[0],
                    _ if format == F64 => return None,
                    "exp2" => self.exp2(format, x[0]),
                    "exp" => self.exp(format, loose, x[0]),
                    "log2" => self.log2(format, x[0]),
                    "log" => self.log(Base::E, format, loose, x[0]),
                    "log10" => self.log(Base::Ten, format, loose, x[0]),
                    "sin" => self.sine(Instruction::Sin, format, x[0]),
                    "cos" => self.sine(Instruction::Cos, format, x[0]),
                    _ => return None,
                });
            }
        };
        Some(self.float(op, format, x))
    }

    /// An `llvm.amdgcn` intrinsic, in the widths that the processor has it in.
    fn hardware(
        &mut self,
        stem: &str,
        format: Format,
        to: Part,
        x: &[Register],
    ) -> Option<Register> {
        if !self.is_native(format) {
            return None;
        }
        Some(match (stem, format) {
            ("softwqm", _) => x[0],
            ("rcp", _) => self.approximate(Instruction::Rcp, format, x[0]),
            ("rsq", _) => self.approximate(Instruction::Rsq, format, x[0]),
            ("sqrt", _) => self.approximate(Instruction::Sqrt, format, x[0]),
            ("exp2", F16 | F32) => self.approximate(Instruction::Exp2, format, x[0]),
            ("log", F16 | F32) => self.approximate(Instruction::Log2, format, x[0]),
            ("sin", F16 | F32) => self.sine_of_turns(Instruction::Sin, format, x[0]),
            ("cos", F16 | F32) => self.sine_of_turns(Instruction::Cos, format, x[0]),
            ("fract", _) => self.fract(format, x[0]),
            ("fmul.legacy", F32) => self.float(FloatOp::MulLegacy, F32, x),
            ("fmed3", F16 | F32) => self.float(FloatOp::Median, format, x),
            ("class", _) => self.is(self.code.known(x[1])? as u32, format, x[0]),
            ("trig.preop", F64) => self.code.compute(Op::TrigPreop, x),
            ("div.fmas", F32 | F64) => {
                let [plain, rescaled] =
                    [FloatOp::Fma, FloatOp::RescaledFma].map(|op| self.float(op, format, &x[..3]));
                self.select(format, x[3], rescaled, plain)
            }
            ("div.fixup", _) => self.float(FloatOp::DivFixup, format, x),
            ("fdiv.fast", F32) => self.divide_fast(x[0], x[1]),
            ("frexp.mant", _) => {
                let mantissa = self.float(FloatOp::FrexpMantissa, format, x);
                self.spoil_on_gfx6(format, x[0], mantissa, to.bits)
            }
            ("frexp.exp", _) => {
                let exponent = self.exponent(format, x[0], to.bits);
                self.spoil_on_gfx6(format, x[0], exponent, to.bits)
            }
            _ => return None,
        })
    }

    fn exponent(&mut self, format: Format, x: Register, bits: u32) -> Register {
        let exponent = self.float(FloatOp::FrexpExponent, format, &[x]);
        self.code
            .compute(Op::Resize(Scalar::Signed(32), bits), &[exponent])
    }

    /// gfx6's `v_frexp` is wrong for infinities and NaN. All ones stand in for what it gives:
    /// NaN as a mantissa and -1 as an exponent.
    fn spoil_on_gfx6(
        &mut self,
        format: Format,
        x: Register,
        result: Register,
        bits: u32,
    ) -> Register {
        if self.has(Feature::FrexpOfSpecials) {
            return result;
        }
        let (special, ones) = (
            self.is(NAN | INFINITE, format, x),
            self.code.constant(bits, u64::MAX),
        );
        self.code.int(IntOp::Select, bits, &[special, ones, result])
    }

    /// `v_fract`. Before gfx8 it can round up to 1, and is wrong for infinities.
    pub fn fract(&mut self, format: Format, x: Register) -> Register {
        let floor = self.float(FloatOp::Floor, format, &[x]);
        let fraction = self.float(FloatOp::Sub, format, &[x, floor]);
        if !self.has(Feature::ClampedFract) {
            let (infinite, junk) = (
                self.is(INFINITE, format, x),
                self.code.constant(format.bits(), JUNK),
            );
            return self.select(format, infinite, junk, fraction);
        }
        let below_one = 1.0 - format.ulp(0.5);
        let is_one = self.with(FloatOp::Compare(GREATER), format, fraction, below_one);
        let below_one = self.number(format, below_one);
        self.select(format, is_one, below_one, fraction)
    }

    /// `v_sin` or `v_cos`. Up to gfx8, an angle of more than 256 turns counts as none.
    pub fn sine_of_turns(
        &mut self,
        instruction: Instruction,
        format: Format,
        mut turns: Register,
    ) -> Register {
        if !self.has(Feature::FullRangeSine) {
            let magnitude = self.abs(format, turns);
            let beyond = self.with(FloatOp::Compare(GREATER), format, magnitude, 256.0);
            let finite = self.with(FloatOp::Compare(LESS), format, magnitude, f64::INFINITY);
            let (ignored, zero) = (
                self.code.int(IntOp::And, 1, &[beyond, finite]),
                self.number(format, 0.0),
            );
            turns = self.select(format, ignored, zero, turns);
        }
        self.approximate(instruction, format, turns)
    }
}
