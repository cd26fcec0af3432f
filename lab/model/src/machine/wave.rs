//! Control flow over a wave of lanes.
//!
//! Operations run in every lane, active or not, and only moves are masked. That is sound because
//! operations are pure: a lane that is waiting elsewhere keeps its phi nodes, so whatever is
//! computed from them again comes out as before.

use bytemuck::Zeroable;
use multiversion::multiversion;
use numerics::Scalar;
use numerics::envelope::ErrorBias;

use super::column::{Column, LANES, Operands, Word, update, with_word};
use super::program::*;
use super::{directed, float, integer};

/// A wave that has run this many blocks is taken to be in an endless loop.
const BLOCK_LIMIT: usize = 50_000;

/// The results of a run.
#[derive(Default)]
pub struct Outputs {
    /// For each output of the program, its bits in each case.
    pub columns: Vec<Vec<u64>>,
    /// The cases that met undefined behaviour.
    pub faults: Vec<(usize, Fault)>,
}

/// Registers and masks, kept from one run to the next.
pub struct Wave {
    registers: Vec<Column>,
    /// For each block, the lanes that wait to run it, and whether there are any.
    waiting: Vec<Column>,
    awaited: Vec<bool>,
    active: Box<Column>,
    leaving: Box<Column>,
    faults: Vec<Option<Fault>>,
}

impl Default for Wave {
    fn default() -> Self {
        Self {
            registers: Vec::new(),
            waiting: Vec::new(),
            awaited: Vec::new(),
            active: Box::new(Column::zeroed()),
            leaving: Box::new(Column::zeroed()),
            faults: Vec::new(),
        }
    }
}

impl Wave {
    /// Runs `program` on every case. `inputs` has a column of bits for each input of the program.
    pub fn run(
        &mut self,
        program: &Program,
        bias: ErrorBias,
        inputs: &[&[u64]],
        outputs: &mut Outputs,
    ) {
        let cases = inputs[0].len();
        self.prepare(program);
        outputs.faults.clear();
        outputs.columns.resize(program.outputs.len(), Vec::new());
        outputs
            .columns
            .iter_mut()
            .for_each(|column| column.resize(cases, 0));
        for first in (0..cases).step_by(LANES) {
            let count = LANES.min(cases - first);
            for (port, input) in program.inputs.iter().zip(inputs) {
                with_word!(port.bits, W => truncate::<W>(&input[first..], self.registers[port.register].lanes_mut()));
            }
            self.run_wave(program, bias, count);
            for (port, column) in program.outputs.iter().zip(&mut outputs.columns) {
                with_word!(port.bits, W => widen::<W>(self.registers[port.register].lanes(), &mut column[first..]));
            }
            let faults = (first..).zip(self.faults.drain(..));
            outputs
                .faults
                .extend(faults.filter_map(|(case, fault)| Some((case, fault?))));
        }
    }

    fn prepare(&mut self, program: &Program) {
        let at_least = |columns: &mut Vec<Column>, count: usize| {
            columns.resize(count.max(columns.len()), Column::zeroed());
        };
        at_least(&mut self.registers, program.registers);
        at_least(&mut self.waiting, program.blocks.len());
        self.awaited.resize(program.blocks.len(), false);
        for &(port, value) in &program.constants {
            self.registers[port.register].fill(port.bits, value);
        }
    }

    fn run_wave(&mut self, program: &Program, bias: ErrorBias, count: usize) {
        self.active.fill(1, 1);
        self.active.lanes_mut::<u32>()[count..].fill(0);
        self.run_block(program, &program.blocks[0], bias);
        let mut blocks_run = 0;
        while let Some(next) = self.awaited.iter().position(|&awaited| awaited) {
            self.awaited[next] = false;
            self.active
                .lanes_mut::<u32>()
                .copy_from_slice(self.waiting[next].lanes());
            self.waiting[next].fill(1, 0);
            blocks_run += 1;
            if blocks_run == BLOCK_LIMIT {
                blame(&mut self.faults, Fault::Endless, &self.active, &self.active);
                blocks_run -= BLOCK_LIMIT / 10;
            } else {
                self.run_block(program, &program.blocks[next], bias);
            }
        }
    }

    fn run_block(&mut self, program: &Program, block: &Block, bias: ErrorBias) {
        for step in &block.steps {
            match *step {
                Step::Compute { op, to, from } => {
                    compute(op, operands(&mut self.registers, to, from), program, bias);
                }
                Step::Move(copy) => masked_move(&mut self.registers, copy, &self.active),
                Step::Check(fault, when) => {
                    blame(&mut self.faults, fault, &self.active, &self.registers[when]);
                }
            }
        }
        for edge in &block.edges {
            let active = &*self.active;
            let condition = edge.condition.map_or(active, |when| &self.registers[when]);
            if !any_in_both(active, condition) {
                continue;
            }
            update(
                &mut self.leaving,
                active,
                condition,
                active,
                |_, a: u32, b: u32, _: u32| a & b,
            );
            let leaving = &*self.leaving;
            for &copy in &edge.moves {
                masked_move(&mut self.registers, copy, leaving);
            }
            for mask in [&mut *self.active, &mut self.waiting[edge.block]] {
                update(
                    mask,
                    leaving,
                    leaving,
                    leaving,
                    |old: u32, a: u32, _: u32, _: u32| old ^ a,
                );
            }
            self.awaited[edge.block] = true;
        }
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn truncate<W: Word>(from: &[u64], to: &mut [W]) {
    for (lane, &bits) in to.iter_mut().zip(from) {
        *lane = W::truncate(bits);
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn widen<W: Word>(from: &[W], to: &mut [u64]) {
    for (bits, lane) in to.iter_mut().zip(from) {
        *bits = lane.widen();
    }
}

fn compute(op: Op, lanes: Operands, program: &Program, bias: ErrorBias) {
    match op {
        Op::Int(op, ty) => integer::execute(op, ty, lanes),
        Op::Resize(from, bits) => integer::resize(from, bits, lanes),
        Op::Float(op, real) => float::execute(op, real, lanes),
        Op::Class(format, mask) => float::class(format, mask, lanes),
        Op::Convert(from, to) => float::convert(from, to, lanes),
        Op::Directed(op, from, to, direction) => directed::execute(op, from, to, direction, lanes),
        Op::FromInt(from, to) => float::from_int(from, to, lanes),
        Op::ToInt(from, to) => float::to_int(from, to, lanes),
        Op::ExceedsInt(from, to) => float::exceeds_int(from, to, lanes),
        Op::Approximate(instruction, format) => {
            float::approximate(instruction, format, bias, lanes)
        }
        Op::TrigPreop => lanes.binary(numerics::trig_preop),
        Op::Load(count) => {
            let (tables, mask) = (&program.tables[..], Scalar::Unsigned(8 * count).mask());
            with_word!(8 * count, W => lanes.unary(move |address| {
                let offset = Address::unpack(address).offset as usize;
                let bytes = tables.get(offset..).and_then(<[u8]>::first_chunk);
                W::truncate(bytes.map_or(JUNK, |bytes| u64::from_le_bytes(*bytes)) & mask)
            }));
        }
        Op::ExceedsTable(count) => lanes.unary(move |address| {
            let Address {
                start,
                length,
                offset,
            } = Address::unpack(address);
            let offset = offset.wrapping_sub(start.into());
            u32::from(u64::from(offset) + u64::from(count) > u64::from(length))
        }),
    }
}

/// Borrows a destination and its sources, none of which is the destination.
fn operands(registers: &mut [Column], to: Register, from: [Register; 3]) -> Operands<'_> {
    let (below, rest) = registers.split_at_mut(to);
    let (destination, above) = rest.split_first_mut().expect("the register exists");
    let (below, above) = (&*below, &*above);
    let source = |index: Register| {
        if index < to {
            &below[index]
        } else {
            &above[index - to - 1]
        }
    };
    Operands {
        to: destination,
        from: [source(from[0]), source(from[1]), source(from[2])],
    }
}

fn masked_move(registers: &mut [Column], copy: Move, mask: &Column) {
    let Operands { to, from } = operands(registers, copy.to, [copy.from; 3]);
    with_word!(copy.bits, W => update(to, mask, from[0], mask, |old: W, on: u32, new: W, _: u32| {
        old ^ (old ^ new) & W::from(on).wrapping_neg()
    }));
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn any_in_both(first: &Column, second: &Column) -> bool {
    let pairs = first.lanes::<u32>().iter().zip(second.lanes::<u32>());
    pairs.fold(0, |any, (a, b)| any | a & b) != 0
}

fn blame(faults: &mut Vec<Option<Fault>>, fault: Fault, active: &Column, condition: &Column) {
    if any_in_both(active, condition) {
        faults.resize(LANES, None);
        let guilty = active.lanes::<u32>().iter().zip(condition.lanes::<u32>());
        for (slot, _) in faults
            .iter_mut()
            .zip(guilty)
            .filter(|(_, (a, b))| *a & *b != 0)
        {
            slot.get_or_insert(fault);
        }
    }
}
