//! The accuracy contract, for every export of our `ocml.bc`.

mod common;

use accuracy::{Limit, Measurement, Options, Symbol, evaluate, measure};
use inkwell::context::Context;
use inkwell::values::{InstructionValue, Operand};
use model::{Library, Mode};
use rayon::prelude::*;

use crate::common::{OURS, amd, assert_none, in_repository, set_of};

/// Random inputs for each symbol, beside the directed ones. Unary 16-bit forms get every input.
const SAMPLES: usize = 20_000;

fn symbols() -> Vec<Symbol> {
    OURS.exports()
        .iter()
        .map(|name| Symbol::parse(name).unwrap())
        .collect()
}

fn limit(symbol: &Symbol) -> Limit {
    lab::declared_limit(symbol).unwrap_or_else(|| symbol.contract())
}

fn quick(modes: &[Mode]) -> Options {
    Options {
        modes: modes.to_vec(),
        samples: Some(SAMPLES),
        ..Options::default()
    }
}

fn misses(symbol: &Symbol, library: &Library) -> Vec<String> {
    let misses = match measure(symbol, &[library], &quick(&[])).remove(0) {
        Ok(measurement) => measurement.misses(limit(symbol)),
        Err(error) => vec![error.to_string()],
    };
    misses
        .iter()
        .map(|miss| format!("{}: {miss}", symbol.name()))
        .collect()
}

#[test]
fn every_export_has_a_reference() {
    let exports = ocml::library().exports();
    assert_eq!(
        OURS.exports().len(),
        exports.len(),
        "an export is not in the bitcode"
    );
    let unknown = exports
        .iter()
        .filter_map(|export| Symbol::parse(export.symbol()).err());
    assert_none(&unknown.map(|error| error.to_string()).collect::<Vec<_>>());
}

#[test]
fn no_declared_bound_is_wider_than_the_contract() {
    let fault = |symbol: &Symbol| {
        let contract = symbol.contract();
        match lab::declared_limit(symbol) {
            Some(bound)
                if bound.positive <= contract.positive && bound.negative <= contract.negative =>
            {
                None
            }
            Some(bound) => Some(format!(
                "{} declares {bound}, beyond {contract}",
                symbol.name()
            )),
            None => Some(format!("{} declares no bound", symbol.name())),
        }
    };
    assert_none(
        &symbols()
            .iter()
            .filter(|symbol| symbol.is_under_contract())
            .filter_map(fault)
            .collect::<Vec<_>>(),
    );
}

#[test]
fn every_export_is_within_its_bound_in_every_mode() {
    let library = &*OURS;
    assert_none(
        &symbols()
            .par_iter()
            .flat_map_iter(|symbol| misses(symbol, library))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn no_export_is_worse_than_amds_unless_it_is_within_one_ulp() {
    let (ours, amd) = (&*OURS, amd());
    let can_be_worse = |symbol: &&Symbol| {
        let in_both = amd.exports().iter().any(|name| name == symbol.name());
        in_both
            && symbol.is_under_contract()
            && limit(symbol).positive.max(limit(symbol).negative) > 1.0
    };
    let compare = |symbol: &Symbol| {
        let both: accuracy::Result<Vec<Measurement>> =
            measure(symbol, &[ours, &amd], &quick(&[Mode::Default]))
                .into_iter()
                .collect();
        let fault = both.map_or_else(
            |error| Some(error.to_string()),
            |both| both[0].worse_than(&both[1]),
        )?;
        Some(format!("{}: {fault}", symbol.name()))
    };
    let symbols = symbols();
    assert!(symbols.iter().any(|symbol| can_be_worse(&symbol)));
    assert_none(
        &symbols
            .par_iter()
            .filter(can_be_worse)
            .filter_map(compare)
            .collect::<Vec<_>>(),
    );
}

#[test]
fn the_recorded_cases_pass() {
    let cases = std::fs::read_to_string(in_repository("tests/data/cases.tsv")).unwrap();
    let (mut calls, mut failures) = (0, Vec::new());
    for (_, row) in abi::tsv::rows::<[String; 4]>(&cases).unwrap() {
        let [name, arguments, expected, guards] = &row;
        let symbol = Symbol::parse(name).unwrap();
        let case = symbol
            .parse_case(&arguments.split(' ').collect::<Vec<_>>())
            .unwrap();
        let bound = if arguments.starts_with('-') {
            limit(&symbol).negative
        } else {
            limit(&symbol).positive
        };
        let outcomes = evaluate(
            &symbol,
            &OURS,
            &quick(&[Mode::Default, Mode::Finite]),
            &case,
        )
        .unwrap();
        for outcome in outcomes.iter().filter(|outcome| outcome.error.is_some()) {
            calls += 1;
            assert_eq!(
                symbol.ulps_between(&outcome.reference, expected).unwrap(),
                0.0,
                "the reference of `{row:?}`"
            );
            if symbol.ulps_between(&outcome.results, expected).unwrap() > bound {
                failures.push(format!(
                    "{name}({arguments}) is {} on {}: {guards}",
                    outcome.results, outcome.variant
                ));
            }
        }
    }
    assert!(calls > 0);
    assert_none(&failures);
}

/// Raises by one part in 2^16 each f32 constant between 0.16 and 0.17, such as that of x³ in
/// asin, in the functions whose names hold `name`. Gives the number of them.
fn spoil(module: &inkwell::module::Module, name: &str) -> usize {
    let functions = module
        .get_functions()
        .filter(|function| function.get_name().to_string_lossy().contains(name));
    let blocks = functions.flat_map(|function| function.get_basic_blocks());
    let spoil_operand = |instruction: InstructionValue, index: u32| {
        let Operand::Value(operand) = instruction.get_operand(index)? else {
            return None;
        };
        let float = operand
            .is_float_value()
            .then(|| operand.into_float_value())?;
        let (value, _) = float
            .get_constant()
            .filter(|(value, _)| (0.16..0.17).contains(value))?;
        let spoiled = float.get_type().const_float(value * (1.0 + 2f64.powi(-16)));
        instruction.set_operand(index, spoiled).then_some(())
    };
    let instructions = blocks.flat_map(|block| block.get_instructions());
    instructions
        .map(|instruction| {
            (0..instruction.get_num_operands())
                .filter_map(|index| spoil_operand(instruction, index))
                .count()
        })
        .sum()
}

#[test]
fn a_spoiled_coefficient_is_caught() {
    let (symbol, context) = (Symbol::parse("asin_f32").unwrap(), Context::create());
    let files = catalog::files(None, Default::default()).unwrap();
    let shipped = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &shipped,
        &files
            .iter()
            .find(|file| file.name == "ocml.bc")
            .unwrap()
            .bytes,
    )
    .unwrap();
    let module =
        inkwell::module::Module::parse_bitcode_from_path(shipped.path(), &context).unwrap();
    let measured = || {
        misses(
            &symbol,
            &Library::open(set_of(&module.to_string()).path()).unwrap(),
        )
    };

    assert_none(&measured());
    assert!(
        spoil(&module, "asin_f32") > 0,
        "asin_f32 has no coefficient near 1/6"
    );
    assert!(measured().iter().any(|miss| miss.contains(" ULP: ")));
}

#[test]
fn a_denormal_quotient_is_flushed_and_not_rounded_up() {
    let symbol = Symbol::parse("div_rte_f32").unwrap();
    let case = symbol.parse_case(&["0x1.5e4d38p-120", "0x1.5e4d3ap+6"]);
    let outcomes = evaluate(&symbol, &OURS, &quick(&[Mode::Flush]), &case.unwrap()).unwrap();
    assert!(!outcomes.is_empty() && outcomes.iter().all(|it| it.results == "0x0p+0"));
}

#[test]
fn tanh_does_not_fall_from_one_number_to_the_next() {
    let symbol = Symbol::parse("tanh_f64").unwrap();
    let bits = |text: &str| symbol.parse_case(&[text]).unwrap();
    let [at, next] = ["0x1.ebdf99d31c954p+1", "0x1.ebdf99d31c955p+1"]
        .map(|x| evaluate(&symbol, &OURS, &quick(&[Mode::Default]), &bits(x)).unwrap());
    assert!(!at.is_empty());
    for (at, next) in at.iter().zip(&next) {
        assert!(
            bits(&at.results)[0] <= bits(&next.results)[0],
            "{}",
            at.variant
        );
    }
}
