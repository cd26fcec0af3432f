//! The static cost of exports: weighted vector instructions, registers and scratch.

use std::collections::BTreeMap;

use emu::{Model, Weights};
use harness::batch::{self, Attempt, Task};
use harness::diagnostics::Failure;
use harness::ir::Export;
use harness::prelude::{Module, Prelude};
use harness::wrapper::{self, Site};
use harness::{Error, Interfaces, REPORT_DROPPED_BODIES};

use crate::figures::Measurement;
use crate::listing::Listing;
use crate::unrolled;

/// How an export is called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Calls {
    /// By a function that does nothing else, into which it is inlined.
    Once,
    /// By an [unrolled](crate::unrolled) kernel, where the compiler decides whether to inline it.
    Unrolled,
}

/// The cost of each of `exports`, by symbol.
pub(super) fn measure_all(
    prelude: &Prelude,
    exports: &Interfaces,
    calls: Calls,
    model: Model,
) -> Result<BTreeMap<String, Measurement>, Error> {
    let outcomes = batch::each_export(
        &Counting {
            prelude,
            calls,
            model,
        },
        exports,
    )?
    .into_iter();
    let failed = |error| Measurement::Failed { error };
    Ok(outcomes
        .map(|(symbol, cost)| (symbol, cost.unwrap_or_else(failed)))
        .collect())
}

struct Counting<'a> {
    prelude: &'a Prelude<'a>,
    calls: Calls,
    model: Model,
}

impl Task<Export> for Counting<'_> {
    type Output = Measurement;

    fn prelude(&self) -> &Prelude<'_> {
        self.prelude
    }

    fn wrap<'t>(&self, export: &'t Export) -> (&'t Export, String) {
        match self.calls {
            Calls::Once => (export, wrapper::function(export)),
            Calls::Unrolled => (export, unrolled::kernel(export, self.prelude.math_flags())),
        }
    }

    fn finish(&self, module: &Module, batch: &[Export]) -> Result<Attempt<Measurement>, Error> {
        let mut clang = module.clang();
        if self.calls == Calls::Once {
            clang.args(INLINE_EVERYTHING);
        }
        clang.arg(REPORT_DROPPED_BODIES);
        let output = self.prelude.compiler.run(clang.args(["-S", "-o", "-"]))?;
        let text = output.stdout.clone();
        let said = Failure::of(output);
        if said.has_errors() {
            return Ok(Err(said));
        }
        let listing = Listing::parse(
            &text,
            Weights::of(self.prelude.target.processor, self.model),
        );
        let measure = |export| match listing.cost(&wrapper::name(export, &Site::Lane)) {
            Ok(cost) => Measurement::Cost(cost),
            Err(symbol) => Measurement::Failed {
                error: format!("nothing defines {symbol}"),
            },
        };
        Ok(Ok(batch.iter().map(measure).collect()))
    }
}

/// The inliner favours a function with a single caller, so with its usual threshold a cost would
/// depend on what else is in the batch.
pub(crate) const INLINE_EVERYTHING: [&str; 4] = [
    "-mllvm",
    "-inline-threshold=1000000",
    "-mllvm",
    "-amdgpu-inline-max-bb=0",
];
