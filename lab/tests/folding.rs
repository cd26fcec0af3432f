//! With NaN or an infinity as a constant argument, every export folds at -O3 to what it computes.

mod common;

use std::collections::HashMap;
use std::fmt::Write;
use std::process::Command;

use accuracy::{Options, Symbol, evaluate};
use codegen::{Export, Kind, Type};
use model::Mode;
use numerics::notation::hex;
use rayon::prelude::*;
use targets::Processor;

use crate::common::{OURS, assert_none};

const TARGET: &str = "gfx1100";
/// What the other arguments are.
const ORDINARY: f64 = 3.0;

/// One export, and the value of each scalar of its arguments.
struct Call {
    export: &'static Export,
    arguments: Vec<f64>,
}

/// The scalars of `ty` that differ: both parts of a complex number, and one lane of anything else.
fn scalars(export: &Export, ty: Type) -> u32 {
    if export.symbol().contains("_2f") {
        1
    } else {
        ty.width
    }
}

/// Each real argument in turn is special, and then all are. `remquo2` is `remquo` with its results packed.
fn calls() -> Vec<Call> {
    let mut calls = Vec::new();
    for export in ocml::library()
        .exports()
        .iter()
        .filter(|export| !export.symbol().contains("remquo2"))
    {
        let values = export
            .signature()
            .parameters
            .iter()
            .filter(|ty| ty.space.is_none());
        let is_real: Vec<bool> = values
            .flat_map(|&ty| vec![ty.kind.is_float(); scalars(export, ty) as usize])
            .collect();
        let reals = (0..is_real.len()).filter(|&index| is_real[index]);
        let places = reals
            .clone()
            .map(Some)
            .chain((reals.count() > 1).then_some(None));
        for (place, special) in places
            .flat_map(|place| [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].map(|x| (place, x)))
        {
            let is_special =
                |index: usize| is_real[index] && place.is_none_or(|place| place == index);
            let arguments = (0..is_real.len())
                .map(|index| if is_special(index) { special } else { ORDINARY })
                .collect();
            calls.push(Call { export, arguments });
        }
    }
    calls
}

/// A function that makes the call and stores each scalar of its results as a double.
fn wrapper(index: usize, Call { export, arguments }: &Call) -> String {
    let mut arguments = arguments.iter();
    let mut results = vec![("%value", export.signature().results[0])];
    let mut operand = |&ty: &Type| {
        if ty.space.is_some() {
            results.push(("%stored", Type { space: None, ..ty }));
            return format!("{ty} %out");
        }
        let scalar = |x: &f64| match ty.kind.is_float() {
            true => format!("{} 0x{:016X}", Type::new(ty.kind, 1), x.to_bits()),
            false => format!("{} {x}", Type::new(ty.kind, 1)),
        };
        let scalars: Vec<String> = arguments
            .by_ref()
            .take(scalars(export, ty) as usize)
            .map(scalar)
            .collect();
        match (ty.width, &scalars[..]) {
            (1, _) => scalars[0].clone(),
            (_, [same]) => format!("{ty} splat ({same})"),
            _ => format!("{ty} <{}>", scalars.join(", ")),
        }
    };
    let operands: Vec<String> = export
        .signature()
        .parameters
        .iter()
        .map(&mut operand)
        .collect();
    let mut text = format!(
        "define void @call{index}(ptr addrspace(1) %to) #0 {{\n%out = alloca i64, addrspace(5)\n%value = call {} @{}({})\n",
        results[0].1,
        export.symbol(),
        operands.join(", ")
    );
    if let Some((_, ty)) = results.get(1) {
        writeln!(text, "%stored = load {ty}, ptr addrspace(5) %out").unwrap();
    }
    for (name, ty) in results {
        let scalar = Type::new(ty.kind, 1);
        let widen = match ty.kind {
            Kind::F64 => "bitcast",
            kind if kind.is_float() => "fpext",
            _ => "sitofp",
        };
        for lane in 0..scalars(export, ty) {
            let width = ty.width;
            writeln!(
                text,
                "{name}.v{lane} = bitcast {ty} {name} to <{width} x {scalar}>
                 {name}.s{lane} = extractelement <{width} x {scalar}> {name}.v{lane}, i32 {lane}
                 {name}.d{lane} = {widen} {scalar} {name}.s{lane} to double
                 store volatile double {name}.d{lane}, ptr addrspace(1) %to"
            )
            .unwrap();
        }
    }
    text + "ret void\n}\n"
}

/// For each call, the constants that it stores, or nothing if one is not a constant.
fn compile(clang: &str, calls: &[Call]) -> Vec<Option<Vec<f64>>> {
    let dir = tempfile::tempdir().unwrap();
    for file in catalog::files(None, Default::default()).unwrap() {
        std::fs::write(dir.path().join(file.name), file.bytes).unwrap();
    }
    let mut module = format!(
        "target triple = \"amdgcn-amd-amdhsa\"\nattributes #0 = {{ \"target-cpu\"=\"{TARGET}\" }}\n"
    );
    for export in ocml::library().exports() {
        writeln!(module, "declare {}", export.declaration()).unwrap();
    }
    module.extend(
        calls
            .iter()
            .enumerate()
            .map(|(index, call)| wrapper(index, call)),
    );
    std::fs::write(dir.path().join("calls.ll"), module).unwrap();
    let output = Command::new(clang)
        .args([
            "--target=amdgcn-amd-amdhsa",
            &format!("-mcpu={TARGET}"),
            "--rocm-device-lib-path=.",
        ])
        .args(["-O3", "-S", "-emit-llvm", "calls.ll", "-o", "-"])
        .current_dir(&dir)
        .output()
        .expect("clang is missing; `make test` installs it");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );

    let constant = |line: &str| {
        let text = line
            .trim()
            .strip_prefix("store volatile double ")?
            .split(',')
            .next()?;
        text.strip_prefix("0x").map_or(text.parse().ok(), |bits| {
            u64::from_str_radix(bits, 16).ok().map(f64::from_bits)
        })
    };
    let text = String::from_utf8(output.stdout).unwrap();
    let bodies: HashMap<usize, &str> = (text.split("\ndefine ").skip(1))
        .filter_map(|function| {
            Some((
                function
                    .split_once("@call")?
                    .1
                    .split_once('(')?
                    .0
                    .parse()
                    .ok()?,
                function.split_once("\n}")?.0,
            ))
        })
        .collect();
    let stores = |index| {
        bodies[&index]
            .lines()
            .filter(|line| line.contains("store volatile"))
            .map(constant)
            .collect()
    };
    (0..calls.len()).map(stores).collect()
}

/// Why `folded` is not what the routine computes at run time, to within 4 ULP.
fn fault(call: &Call, folded: &Option<Vec<f64>>) -> Option<String> {
    let symbol = Symbol::parse(call.export.symbol()).unwrap();
    let arguments: Vec<String> = call
        .arguments
        .iter()
        .map(|x| x.to_string().to_lowercase())
        .collect();
    let options = Options {
        targets: vec![Processor::named(TARGET).unwrap()],
        modes: vec![Mode::Default],
        ..Options::default()
    };
    let outcome = evaluate(
        &symbol,
        &OURS,
        &options,
        &symbol.parse_case(&arguments).unwrap(),
    )
    .unwrap()
    .remove(0);
    let agrees = |(&folded, computed): (&f64, &str)| match computed.parse::<i64>() {
        Ok(integer) => folded == integer as f64,
        Err(_) => symbol.ulps_between(&hex(folded), computed).unwrap() <= 4.0,
    };
    let is_right = |folded: &Vec<f64>| folded.iter().zip(outcome.results.split(' ')).all(agrees);
    let account = || {
        format!(
            "{}({}) folds to {folded:?}, not {}",
            symbol.name(),
            arguments.join(", "),
            outcome.results
        )
    };
    (!folded.as_ref().is_some_and(is_right)).then(account)
}

#[test]
fn constant_nan_and_infinities_fold_to_the_right_constants() {
    let calls = calls();
    assert!(calls.len() > 2000);
    for clang in ["clang-19", "clang-22"] {
        let folded = compile(clang, &calls);
        let faults = calls
            .par_iter()
            .zip(&folded)
            .filter_map(|(call, folded)| Some(format!("{clang}: {}", fault(call, folded)?)));
        assert_none(&faults.collect::<Vec<_>>());
    }
}
