//! The two kinds of memory that a math routine touches: constant tables and its out-pointer.

use numerics::Scalar;

use super::llvm::{Shape, Type, Value};
use super::translate::{OUT_ADDRESS, Translator, scalars, unmodelled};
use crate::error::Result;
use crate::machine::*;

impl<'c> Translator<'c> {
    /// Copies a constant global into the program, and gives its address.
    pub fn table(&mut self, global: Value<'c>) -> Result<Register> {
        let Some(contents) = global.initializer() else {
            return unmodelled(format!("the external variable {}", global.name()));
        };
        let mut bytes = vec![0; self.layout.size(contents.ty()) as usize];
        self.serialise(contents, &mut bytes)?;
        let tables = &mut self.code.program.tables;
        let (Ok(start), Ok(length)) = (u16::try_from(tables.len()), bytes.len().try_into()) else {
            return unmodelled("more than 64 KiB of tables");
        };
        // The padding lets every load read eight bytes, and aligns the next table.
        tables.extend(bytes);
        tables.resize((tables.len() + 8).next_multiple_of(16), 0);
        let address = Address {
            start,
            length,
            offset: start.into(),
        }
        .pack();
        self.code.program.addresses.push(address);
        Ok(self.code.constant(64, address))
    }

    fn serialise(&self, constant: Value, bytes: &mut [u8]) -> Result<()> {
        let ty = constant.ty();
        if let Some(bits) = constant.constant_bits() {
            let size = self.layout.size(ty) as usize;
            bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        } else if ty.members().is_empty() {
            return unmodelled("a table that holds anything but numbers");
        }
        for (index, element) in (0..ty.members().len())
            .map_while(|i| constant.element(i))
            .enumerate()
        {
            self.serialise(
                element,
                &mut bytes[self.layout.offset(ty, index) as usize..],
            )?;
        }
        Ok(())
    }

    /// The result of a `getelementptr`.
    pub fn address(&mut self, gep: Value<'c>) -> Result<Register> {
        let operands = gep.operands();
        let mut address = self.value(operands[0])?[0];
        let mut ty = gep.indexed_type();
        for (depth, &index) in operands[1..].iter().enumerate() {
            match (depth, ty.shape(), index.constant_bits()) {
                (0, ..) => {}
                (_, Shape::Sequence(element, _), _) => ty = element,
                (_, Shape::Struct(fields), Some(field)) => {
                    address = self.advance(address, self.layout.offset(ty, field as usize));
                    ty = fields[field as usize];
                    continue;
                }
                _ => return unmodelled("a vector of addresses"),
            }
            let (stride, index_type) = (
                self.layout.size(ty),
                Scalar::Signed(scalars(index.ty())?[0].bits),
            );
            address = if let Some(bits) = index.constant_bits() {
                self.advance(
                    address,
                    stride.wrapping_mul(index_type.integer(bits) as u64),
                )
            } else {
                let index = self.value(index)?;
                let index = self.code.compute(Op::Resize(index_type, 64), &index);
                let offset = self.code.int_with(IntOp::Mul, 64, index, stride);
                self.code.int(IntOp::Add, 64, &[address, offset])
            };
        }
        Ok(address)
    }

    fn advance(&mut self, address: Register, offset: u64) -> Register {
        match self.code.known(address) {
            Some(known) => self.code.constant(64, known.wrapping_add(offset)),
            None if offset == 0 => address,
            None => self.code.int_with(IntOp::Add, 64, address, offset),
        }
    }

    /// The byte offset and the width of each scalar of a type.
    fn fields(&self, ty: Type, start: u64) -> Result<Vec<(u64, u32)>> {
        let members = ty.members().into_iter().enumerate();
        let nested = members
            .map(|(index, member)| self.fields(member, start + self.layout.offset(ty, index)));
        let fields = nested.collect::<Result<Vec<_>>>()?.concat();
        Ok(if fields.is_empty() {
            vec![(start, scalars(ty)?[0].bits)]
        } else {
            fields
        })
    }

    pub fn load(&mut self, pointer: Value<'c>, ty: Type) -> Result<Vec<Register>> {
        let base = self.value(pointer)?[0];
        if self
            .code
            .known(base)
            .is_some_and(|address| address >= OUT_ADDRESS)
        {
            return unmodelled("a load through the out-pointer");
        }
        let fields = self.fields(ty, 0)?;
        let load = |(offset, bits): (u64, u32)| {
            let (address, bytes) = (self.advance(base, offset), bits.div_ceil(8));
            let outside = self.code.compute(Op::ExceedsTable(bytes), &[address]);
            self.code.push(Step::Check(Fault::Load, outside));
            self.code.compute(Op::Load(bytes), &[address])
        };
        Ok(fields.into_iter().map(load).collect())
    }

    pub fn store(&mut self, pointer: Value<'c>, value: Value<'c>) -> Result<()> {
        let address = self.value(pointer)?[0];
        let start = self
            .code
            .known(address)
            .and_then(|address| address.checked_sub(OUT_ADDRESS));
        let (Some(memory), Some(start @ ..8)) = (self.out_memory, start) else {
            return unmodelled("a store that is not through the out-pointer");
        };
        for (part, (offset, bits)) in self
            .value(value)?
            .into_iter()
            .zip(self.fields(value.ty(), start)?)
        {
            let shift = 8 * offset;
            if shift + u64::from(bits) > 64 {
                return unmodelled("a store of more than eight bytes");
            }
            let kept = self.code.int_with(
                IntOp::And,
                64,
                memory,
                !(Scalar::Unsigned(bits).mask() << shift),
            );
            let part = self.code.resize(part, bits, 64);
            let part = self.code.int_with(IntOp::ShiftLeft, 64, part, shift);
            let from = self.code.int(IntOp::Or, 64, &[kept, part]);
            self.code.push(Step::Move(Move {
                to: memory,
                from,
                bits: 64,
            }));
        }
        Ok(())
    }
}
