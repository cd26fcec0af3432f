//! `gfxlibs bench`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use benchmark::{Baseline, Measurement, Model, Regression, Request, Table};
use harness::Compiler;
use toolchain::{Libraries, Selection, progress};

use crate::bench_report;
use crate::compile_options::{CompileOptions, write_skipped};
use crate::pending_file::{BASELINE, PendingFile};

const DEFAULT_TARGETS: &str = "gfx942,gfx1100";
const JSON_VERSION: u32 = 1;

/// Measure the cost of functions: the cycles that a wave executes, a static count, and registers
#[derive(clap::Args)]
pub struct Args {
    /// Symbols, names (atan2_f32), families (atan2), whole kernels (kernel_printf) or unrolled ones (unrolled_pow_f64), with * as a wildcard [default: all of OCML]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Another set of libraries, to measure beside the first
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// Target ids, lists or families [default: gfx942,gfx1100]
    #[arg(long, value_name = "GFX")]
    target: Vec<String>,
    /// A flag for clang, such as -ffast-math or -cl-denorms-are-zero; may be repeated
    #[arg(long = "flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Write the costs to FILE as a baseline, unless the run fails
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Fail if anything costs more than in FILE, whose functions and targets become the default
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: CompileOptions,
}

/// Fails when a function of the first set does not compile, or is slower than in the baseline.
pub fn run(mut args: Args) -> Result<ExitCode> {
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    if let Some(baseline) = &baseline {
        args.follow(baseline)?;
    }
    let against = args.against.as_deref().map(Libraries::locate).transpose()?;
    let setup = args.options.set_up()?;
    let pending = args
        .save
        .as_deref()
        .map(|path| PendingFile::new(path, &BASELINE));
    let pending = pending.transpose()?;
    let sets: Vec<&Libraries> = [&setup.libraries].into_iter().chain(&against).collect();
    let selection = Selection::new(&args.target, DEFAULT_TARGETS, &setup.toolchain, &sets)?;
    let ours = setup.compiler();
    let theirs = against
        .as_ref()
        .map(|libraries| Compiler { libraries, ..ours });
    let request = Request {
        targets: &selection.targets,
        patterns: &args.patterns,
        flags: &args.flags,
        model: baseline.as_ref().map(Baseline::model).unwrap_or_default(),
    };
    let shown = progress::show("Measuring");
    let tables = benchmark::measure(&ours, theirs.as_ref(), &request)?;
    drop(shown);

    let regressions = baseline
        .as_ref()
        .map(|baseline| args.regressions(baseline, &tables))
        .transpose()?;
    let mut rows = tables.iter().flat_map(|table| &table.functions);
    let passes = rows.all(|row| matches!(row.cost, Measurement::Cost(_)))
        && regressions.as_ref().is_none_or(Vec::is_empty);
    let clang = setup.toolchain.version().to_string();
    if let Some(pending) = pending.filter(|_| passes) {
        let baseline = Baseline::new(clang.clone(), &request, &tables);
        let mut text = Vec::new();
        baseline.write(&mut text)?;
        pending.finish(text)?;
    }

    let mut out = io::stdout().lock();
    if args.json {
        let report = serde_json::json!({
            "version": JSON_VERSION,
            "clang": clang,
            "flags": args.flags,
            "model": request.model as u32,
            "targets": tables,
            "skipped": selection.skipped,
            "regressions": regressions,
        });
        writeln!(out, "{report:#}")?;
    } else {
        let flags: String = args.flags.iter().map(|flag| format!(" {flag}")).collect();
        writeln!(
            out,
            "Issue cycles of a wave by a model, with clang {clang} -O3{flags}"
        )?;
        if request.model != Model::default() {
            writeln!(
                out,
                "The model is the baseline's, of an earlier release; --save without --baseline takes the present one"
            )?;
        }
        write_skipped(&mut out, &selection.skipped)?;
        for table in &tables {
            writeln!(out)?;
            bench_report::write_table(&mut out, table, against.is_some())?;
        }
        if let Some((baseline, regressions)) = baseline.zip(regressions) {
            writeln!(out)?;
            bench_report::write_regressions(&mut out, &regressions, &baseline.clang)?;
        }
    }
    Ok(ExitCode::from(u8::from(!passes)))
}

impl Args {
    /// Measures what `baseline` did, where the command line does not say otherwise.
    fn follow(&mut self, baseline: &Baseline) -> Result<()> {
        ensure!(
            self.flags == baseline.flags,
            "the baseline was saved with the flags {:?}; give the same with --flag, or save another",
            baseline.flags
        );
        if self.patterns.is_empty() {
            self.patterns.clone_from(&baseline.patterns);
        }
        if self.target.is_empty() {
            self.target = baseline.targets();
        }
        Ok(())
    }

    fn regressions(&self, baseline: &Baseline, tables: &[Table]) -> Result<Vec<Regression>> {
        if let Some(table) = tables.iter().find(|table| !baseline.covers(table)) {
            bail!(
                "the baseline has none of these functions on {}; save one that has",
                table.target
            );
        }
        let is_whole = self.patterns == baseline.patterns;
        Ok(tables
            .iter()
            .flat_map(|table| baseline.regressions(table, is_whole))
            .collect())
    }
}
