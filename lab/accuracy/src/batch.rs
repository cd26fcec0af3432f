//! Some thousands of cases with their references, on which every variant is run.
//!
//! A vectorised screen gives each result a score that is no less than its error. Only results
//! that score above the worst error so far are judged in full.

use std::collections::HashMap;
use std::f64::consts::FRAC_1_SQRT_2;

use model::{Fault, Kernel, Mode, Outputs, Wave};
use multiversion::multiversion;
use numerics::Scalar;
use numerics::envelope::ErrorBias;
use numerics::format::Format;

use crate::expected::{Expected, Rule, WRONG, same};
use crate::findings::{Sample, Tally};
use crate::symbol::{Case, Symbol};

/// The number of cases in a full batch.
pub const SIZE: usize = 2048;

/// One result in every case, under one mode. A unit of 0 marks a value that must be met exactly,
/// and a negative unit a case that is not judged.
#[derive(Default)]
struct Screen {
    values: Vec<f64>,
    rests: Vec<f64>,
    units: Vec<f64>,
}

pub struct Batch<'a> {
    symbol: &'a Symbol,
    cases: Vec<Case>,
    /// For each result, its reference in every case.
    expected: [Vec<Expected>; 2],
    /// The inputs of a program. The second lane of a packed call has the cases in reverse.
    columns: Vec<Vec<u64>>,
    /// Whether any case has a first argument that is not negative, and whether any has one that is.
    sides: [bool; 2],
    screens: HashMap<(Mode, usize), Screen>,
    flushed: HashMap<Case, [Expected; 2]>,
    wave: Wave,
    outputs: Outputs,
    scores: Vec<f64>,
}

impl<'a> Batch<'a> {
    pub fn new(symbol: &'a Symbol) -> Self {
        Self {
            symbol,
            cases: Vec::new(),
            expected: Default::default(),
            columns: vec![Vec::new(); symbol.arguments.len() * symbol.width],
            sides: [false; 2],
            screens: HashMap::new(),
            flushed: HashMap::new(),
            wave: Wave::default(),
            outputs: Outputs::default(),
            scores: Vec::new(),
        }
    }

    /// Replaces the cases, and evaluates the reference for each.
    pub fn load(&mut self, cases: &[Case]) {
        self.set_cases(cases.iter().copied());
        for case in cases {
            let results = self
                .symbol
                .expect(case)
                .into_iter()
                .take(self.symbol.results.len());
            self.expected
                .iter_mut()
                .zip(results)
                .for_each(|(column, result)| column.push(result));
        }
    }

    fn set_cases(&mut self, cases: impl Iterator<Item = Case>) {
        self.cases.clear();
        self.cases.extend(cases);
        for (index, column) in self.columns.iter_mut().enumerate() {
            let argument = index / self.symbol.width;
            column.clear();
            column.extend(self.cases.iter().map(|case| case[argument]));
            if index % self.symbol.width == 1 {
                column.reverse();
            }
        }
        let sign = self.sign_bit();
        let (all, any) = self.columns[0]
            .iter()
            .fold((sign, 0), |(all, any), bits| (all & bits, any | bits));
        self.sides = [all == 0, any & sign != 0];
        self.expected.iter_mut().for_each(Vec::clear);
        self.screens
            .values_mut()
            .for_each(|screen| screen.values.clear());
        self.flushed.clear();
    }

    fn sign_bit(&self) -> u64 {
        1 << (self.symbol.arguments[0].bits() - 1)
    }

    fn expected(&self, index: usize) -> [Expected; 2] {
        self.expected
            .each_ref()
            .map(|column| column.get(index).copied().unwrap_or(Expected::UNSPECIFIED))
    }

    /// Whether `mode` makes any promise about a case.
    pub fn is_judged(&self, mode: Mode, index: usize) -> bool {
        self.symbol.is_judged(
            mode,
            &self.symbol.args(&self.cases[index]),
            &self.expected(index),
        )
    }

    fn prepare_screen(&mut self, mode: Mode, result: usize) {
        let mut screen = self.screens.remove(&(mode, result)).unwrap_or_default();
        if screen.values.is_empty() {
            let expected = &self.expected[result];
            screen
                .values
                .extend(expected.iter().map(|expected| expected.value));
            screen.rests.clear();
            screen
                .rests
                .extend(expected.iter().map(|expected| expected.rest));
            screen.units.clear();
            screen
                .units
                .extend(expected.iter().map(|expected| match expected.rule {
                    Rule::Near | Rule::Norm => expected.ulp,
                    _ => 0.0,
                }));
            if self.symbol.is_finite_only(mode) || self.symbol.is_rescaled(mode) {
                for (index, expected) in expected.iter().enumerate() {
                    let x = self.symbol.arguments[0].decode(self.cases[index][0]);
                    match self
                        .symbol
                        .unit(mode, x, expected)
                        .filter(|_| self.is_judged(mode, index))
                    {
                        Some(_) if screen.units[index] == 0.0 => {}
                        Some(unit) => {
                            (screen.units[index], screen.rests[index]) =
                                (unit, expected.rest * (expected.ulp / unit))
                        }
                        None => screen.units[index] = -1.0,
                    }
                }
            }
        }
        self.screens.insert((mode, result), screen);
    }

    /// Runs a kernel on the cases.
    pub fn run(&mut self, kernel: &Kernel) {
        let inputs: Vec<&[u64]> = self.columns.iter().map(Vec::as_slice).collect();
        let bias = kernel.variant.bias.unwrap_or(ErrorBias::UP);
        self.wave
            .run(&kernel.program, bias, &inputs, &mut self.outputs);

        // Leave one column for each lane of each result.
        let (symbol, columns) = (self.symbol, &mut self.outputs.columns);
        if symbol.width == 2 && symbol.function.stores() {
            let width = symbol.results[symbol.results.len() - 1].bits();
            let memory = columns[columns.len() - 1].iter();
            columns.push(memory.map(|memory| memory >> width).collect());
        }
        self.put_outputs_in_order();
    }

    fn put_outputs_in_order(&mut self) {
        if self.symbol.width == 2 {
            let second_lanes = self.outputs.columns.iter_mut().skip(1).step_by(2);
            second_lanes.for_each(|column| column.reverse());
        }
    }

    /// A column for each lane of each argument.
    pub fn inputs(&self) -> &[Vec<u64>] {
        &self.columns
    }

    /// Adds to `tally` the results that something other than the model gave for [`Self::inputs`].
    pub fn tally_outputs(&mut self, columns: Vec<Vec<u64>>, mode: Mode, tally: &mut Tally) {
        self.outputs = Outputs {
            columns,
            faults: Vec::new(),
        };
        self.put_outputs_in_order();
        self.tally_last_run(mode, tally);
    }

    /// The results of the last run in one case and lane, and their error.
    fn judge(&mut self, mode: Mode, index: usize, lane: usize) -> Sample {
        let (symbol, case) = (self.symbol, self.cases[index]);
        let expected = self.expected(index);
        let mut got = [0.0; 2];
        for (result, kind) in symbol.results.iter().enumerate() {
            got[result] = kind.decode(self.outputs.columns[result * symbol.width + lane][index]);
        }
        let mut error = symbol.error(mode, &case, &expected, got);
        if symbol.may_flush(mode) {
            for flushed in symbol.flushed_cases(&case) {
                let expected = self
                    .flushed
                    .entry(flushed)
                    .or_insert_with(|| symbol.expect(&flushed));
                error = error.min(symbol.error(mode, &flushed, expected, got));
            }
        }
        Sample {
            case,
            got,
            expected: expected.map(|result| result.value),
            error,
        }
    }

    /// The results of the last run in one case, from the lane with the larger error.
    pub fn judge_worse_lane(&mut self, mode: Mode, index: usize) -> Sample {
        let lanes = (0..self.symbol.width).map(|lane| self.judge(mode, index, lane));
        lanes
            .max_by(|a, b| a.error.total_cmp(&b.error))
            .expect("there is a lane")
    }

    /// The undefined behaviour of the last run, in the cases about which `mode` makes a promise.
    pub fn faults(&self, mode: Mode) -> impl Iterator<Item = &(usize, Fault)> {
        let other_lane = |index: usize| {
            if self.symbol.width == 2 {
                self.cases.len() - 1 - index
            } else {
                index
            }
        };
        self.outputs.faults.iter().filter(move |&&(index, _)| {
            self.is_judged(mode, index) && self.is_judged(mode, other_lane(index))
        })
    }

    /// Runs a kernel and adds what it does to `tally`.
    pub fn tally(&mut self, kernel: &Kernel, tally: &mut Tally) {
        self.run(kernel);
        self.tally_last_run(kernel.variant.compilation.mode, tally);
    }

    fn tally_last_run(&mut self, mode: Mode, tally: &mut Tally) {
        let (symbol, sign) = (self.symbol, self.sign_bit());
        tally.cases += self.cases.len() as u64;
        for &(index, fault) in self.faults(mode) {
            tally.add_fault(self.cases[index], fault);
        }
        // A complex error exceeds a threshold only if one part exceeds this share of it.
        let share = if symbol.is_complex() {
            FRAC_1_SQRT_2
        } else {
            1.0
        };
        for lane in 0..symbol.width {
            self.scores.clear();
            self.scores.resize(self.cases.len(), 0.0);
            let threshold = (0..2)
                .filter(|&side| self.sides[side])
                .map(|side| tally.threshold(side))
                .fold(WRONG, f64::min);
            let mut any = false;
            for (result, &kind) in symbol.results.iter().enumerate() {
                self.prepare_screen(mode, result);
                let column = &self.outputs.columns[result * symbol.width + lane];
                any |= score(
                    kind,
                    column,
                    &self.screens[&(mode, result)],
                    share * threshold,
                    &mut self.scores,
                );
            }
            for index in 0..if any { self.cases.len() } else { 0 } {
                let side = usize::from(self.cases[index][0] & sign != 0);
                if self.scores[index] > share * tally.threshold(side) {
                    tally.add(side, self.judge(mode, index, lane));
                }
            }
        }
    }
}

/// Raises `scores` to those of one result, and tells whether any of these exceeds `threshold`.
fn score(kind: Scalar, got: &[u64], screen: &Screen, threshold: f64, scores: &mut [f64]) -> bool {
    match kind {
        Scalar::Float(Format::F32) => score_with(
            |bits| Format::F32.decode(bits),
            got,
            screen,
            threshold,
            scores,
        ),
        Scalar::Float(Format::F16) => score_with(
            |bits| Format::F16.decode(bits),
            got,
            screen,
            threshold,
            scores,
        ),
        Scalar::Float(Format::F64) => score_with(f64::from_bits, got, screen, threshold, scores),
        Scalar::I32 => score_with(
            |bits| f64::from(bits as i32),
            got,
            screen,
            threshold,
            scores,
        ),
        _ => score_with(|bits| kind.decode(bits), got, screen, threshold, scores),
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn score_with<D: Fn(u64) -> f64>(
    decode: D,
    got: &[u64],
    screen: &Screen,
    threshold: f64,
    scores: &mut [f64],
) -> bool {
    let count = scores.len();
    let (got, values, rests, units) = (
        &got[..count],
        &screen.values[..count],
        &screen.rests[..count],
        &screen.units[..count],
    );
    let mut above = 0u64;
    for index in 0..count {
        let (got, value, unit) = (decode(got[index]), values[index], units[index]);
        let error = ((got - value) / unit - rests[index]).abs();
        let is_wrong_zero = (got == 0.0) & (got.is_sign_negative() != value.is_sign_negative());
        let score = if error.is_nan() | is_wrong_zero {
            WRONG
        } else {
            error
        };
        let score = if (unit < 0.0) | (unit == 0.0) & same(got, value) {
            0.0
        } else {
            score
        };
        scores[index] = if score > scores[index] {
            score
        } else {
            scores[index]
        };
        above |= u64::from(score > threshold);
    }
    above != 0
}
