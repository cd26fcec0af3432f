//! The diagnosis of `doctor` as text.

use std::io::{self, Write};

use doctor::{Comgr, Maker, Origin, Report, Set, Source, Standing};

/// Writes each set, the verdict and the fix.
pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for file in &report.configuration_files {
        writeln!(out, "It takes flags from {file}")?;
    }
    for set in &report.sets {
        writeln!(out)?;
        write_set(out, set)?;
    }
    let picked = report
        .sets
        .iter()
        .find(|set| set.standing == Standing::Picked);
    if picked.is_none() {
        writeln!(out, "\nclang searches:")?;
        for dir in &report.searched {
            writeln!(out, "  {}", dir.display())?;
        }
    }

    if let Some(comgr) = &report.comgr {
        write_comgr(out, comgr)?;
    }

    writeln!(out)?;
    if !report.proved.is_empty() {
        writeln!(out, "A kernel compiles for {}", report.proved.join(" "))?;
    }
    if report.problems.is_empty() {
        return writeln!(out, "All is well");
    }
    let own = picked.map_or(0, |set| set.problems.len());
    if own > 0 {
        writeln!(
            out,
            "Problem: the set that clang picks has the faults above"
        )?;
    }
    for problem in &report.problems[own..] {
        writeln!(out, "Problem: {}", problem.message)?;
    }
    writeln!(out, "To fix it:")?;
    for line in &report.fix.lines {
        writeln!(out, "  {line}")?;
    }
    if let Some(line) = &report.fix.alternative {
        writeln!(out, "Or, to use a set that is already here:\n  {line}")?;
    }
    Ok(())
}

fn write_set(out: &mut impl Write, set: &Set) -> io::Result<()> {
    let (heading, remark) = match set.standing {
        Standing::Picked => ("Picked", ""),
        Standing::PassedOver => ("Passed over", ", but it is incomplete"),
        Standing::Shadowed => ("Shadowed", ", but another place comes first"),
        Standing::Unsearched => ("Not searched", ""),
    };
    writeln!(out, "{heading}: {}", set.dir.display())?;
    writeln!(out, "  why:      {}{remark}", set.origin.reason())?;
    let maker = name_of(set.maker);
    let llvm = set
        .llvm
        .as_ref()
        .map(|release| format!(", written by LLVM {release}"));
    writeln!(out, "  from:     {maker}{}", llvm.unwrap_or_default())?;
    if let Some(readable) = set.readable {
        writeln!(out, "  readable: {}", if readable { "yes" } else { "no" })?;
    }
    let targets = match (&set.targets[..], &set.missing_targets[..]) {
        ([], _) => "none".to_owned(),
        (_, []) => "all that clang knows".to_owned(),
        (served, missing) if served.len() < missing.len() => format!("only {}", served.join(" ")),
        (_, missing) => format!("all but {}", missing.join(" ")),
    };
    writeln!(out, "  targets:  {targets}")?;
    (set.problems.iter()).try_for_each(|problem| writeln!(out, "  fault:    {}", problem.message))
}

fn name_of(maker: Maker) -> &'static str {
    match maker {
        Maker::Gfxlibs => "gfxlibs",
        Maker::Amd => "AMD",
        Maker::Mixed => "partly gfxlibs and partly AMD",
        Maker::Unknown => "unknown",
    }
}

fn write_comgr(out: &mut impl Write, comgr: &Comgr) -> io::Result<()> {
    writeln!(
        out,
        "\nhipRTC and OpenCL compile with {}",
        comgr.library.display()
    )?;
    let dir = comgr.dir.as_ref().map(|dir| dir.display().to_string());
    writeln!(
        out,
        "  links:    {}",
        dir.as_deref().unwrap_or("the set that it embeds")
    )?;
    let reason = match comgr.origin {
        Source::DirVariable => Origin::DirVariable.reason(),
        Source::ResourceDir => "it is in the resource directory of comgr's own clang",
        Source::Embedded => "nothing names another, as `gfxlibs env` would",
    };
    writeln!(out, "  why:      {reason}")?;
    writeln!(out, "  from:     {}", name_of(comgr.maker))?;
    (comgr.overridden_by.iter()).try_for_each(|name| {
        writeln!(
            out,
            "  but:      {name} names a set for the programs that it applies to"
        )
    })
}
