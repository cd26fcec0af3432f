//! The program in a bundle that runs it.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Instant;
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use runner::{JOBS, Job, Outcome, Worker, read_lines};

/// A job belongs to the process that makes a file for it here.
const CLAIMS: &str = "claims";

/// Runs the bundle that this program is in. It may be stopped and run again
#[derive(Parser)]
struct Arguments {
    /// Add the outcomes to FILE, and skip the jobs that it has
    #[arg(long, value_name = "FILE", default_value = "outcomes.jsonl")]
    out: PathBuf,
    /// How many processes search at once, each with 2 GB of the GPU's memory [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[arg(long, hide = true)]
    worker: bool,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// The driver compiles on one core, so several processes share the searches, and compile what is to be timed.
/// The timings then have the GPU to themselves.
fn run(arguments: &Arguments) -> Result<()> {
    let program = env::current_exe()?;
    let bundle = program
        .parent()
        .context("this program is in no directory")?;
    let out = File::options()
        .create(true)
        .append(true)
        .open(&arguments.out);
    let mut out = out.with_context(|| format!("cannot write {}", arguments.out.display()))?;
    let mut jobs: Vec<Job> = read_lines(&bundle.join(JOBS))?;
    let Some(platform) = jobs.first().map(|job| job.platform) else {
        return Ok(());
    };
    let mut record = |outcome: Outcome| {
        anyhow::Ok(out.write_all((serde_json::to_string(&outcome)? + "\n").as_bytes())?)
    };
    let claims = bundle.join(CLAIMS);
    if arguments.worker {
        let mut worker = Worker::new(bundle, platform)?;
        for job in &jobs {
            match job.search {
                _ if !claim(&claims, job)? => {}
                Some(_) => {
                    let start = Instant::now();
                    record(worker.run(job).with_context(|| job.symbol.clone())?)?;
                    println!("{}: {:.1} s", job.symbol, start.elapsed().as_secs_f64());
                }
                None => worker.prepare(job)?,
            }
        }
        return Ok(());
    }

    if claims.exists() {
        fs::remove_dir_all(&claims)?;
    }
    fs::create_dir(&claims)?;
    let done: Vec<Outcome> = read_lines(&arguments.out)?;
    let is_done = |job: &Job| {
        let is_its = |it: &Outcome| {
            (&it.symbol, &it.bitcode, it.found.is_some())
                == (&job.symbol, &job.bitcode, job.search.is_some())
        };
        done.iter().any(is_its)
    };
    jobs.iter()
        .filter(|job| is_done(job))
        .try_for_each(|job| claim(&claims, job).map(drop))?;
    let count = arguments
        .jobs
        .map_or_else(thread::available_parallelism, Ok)?
        .get();
    let start = |_| {
        Command::new(&program)
            .arg("--worker")
            .arg("--out")
            .arg(&arguments.out)
            .spawn()
    };
    let workers = (0..count).map(start).collect::<Result<Vec<_>, _>>()?;
    let statuses = workers
        .into_iter()
        .map(|mut it| it.wait())
        .collect::<Result<Vec<_>, _>>()?;

    jobs.retain(|job| job.search.is_none() && !is_done(job));
    let mut worker = Worker::new(bundle, platform)?;
    for job in &jobs {
        record(worker.run(job).with_context(|| job.symbol.clone())?)?;
    }
    ensure!(
        statuses.iter().all(|it| it.success()),
        "some jobs failed, for the reasons above"
    );
    Ok(())
}

/// Whether `job` was free, and is now this process's.
fn claim(claims: &Path, job: &Job) -> Result<bool> {
    match File::create_new(claims.join(&job.modules[0].1)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        created => Ok(created.map(|_| true)?),
    }
}
