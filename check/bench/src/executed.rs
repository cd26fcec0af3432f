//! The issue cycles that a wave spends in an export, in the emulator.

use std::collections::BTreeMap;

use emu::Model;
use harness::batch::Outcome;
use harness::calls::{self, Call, Conditions, Route};
use harness::ir::Export;
use harness::{Compiler, Error, Interfaces};
use rayon::prelude::*;
use targets::Target;

use crate::figures::{Executed, Execution};
use crate::inputs::{self, Spread};
use crate::static_cost::INLINE_EVERYTHING;

/// The function round the export ends in a return, which an inlined call would not pay.
const RETURN_CYCLES: f64 = 1.0;

/// Runs each of `exports` that takes and gives numbers.
pub(super) fn measure_all(
    compiler: &Compiler,
    target: Target,
    exports: &Interfaces,
    flags: &[String],
    model: Model,
) -> Result<BTreeMap<String, Execution>, Error> {
    let flags = [flags, &INLINE_EVERYTHING.map(String::from)].concat();
    let compiled = calls::compile(compiler, target, exports, &flags, Route::OutOfLine)?;
    let exports: Vec<&Export> = exports
        .of(target)
        .iter()
        .flat_map(|library| &library.exports)
        .collect();
    let measure = |((symbol, call), export): (Outcome<Call>, &Export)| {
        let execution = execute(&call.ok()?, export, model);
        Some((
            symbol,
            execution.map_or_else(|error| Execution::Failed { error }, Execution::Cycles),
        ))
    };
    Ok(compiled
        .into_par_iter()
        .zip(exports)
        .filter_map(measure)
        .collect())
}

fn execute(call: &Call, export: &Export, model: Model) -> Result<Executed, String> {
    let cycles = |spread| {
        let columns = inputs::columns(export.name(), &call.signature().arguments, spread);
        let returned = call.run(&columns, Conditions::default());
        let statistics = returned.map_err(|fault| fault.to_string())?.statistics;
        let mean = statistics.cycles_in_calls.under(model) as f64 / statistics.waves as f64;
        // There is no call, and so no return, where the result is a constant.
        Ok::<_, String>((mean - RETURN_CYCLES).max(0.0))
    };
    Ok(Executed {
        typical: cycles(Spread::Typical)?,
        diverging: cycles(Spread::Diverging)?,
        narrow: Some(cycles(Spread::Narrow)?),
    })
}
