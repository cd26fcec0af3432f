//! The results of `bench`, as text.

use std::io::{self, Write};

use benchmark::{Executed, Execution, Measurement, Regression, Row, Table};

use crate::table;

const COLUMNS: [&str; 7] = [
    "typical",
    "diverging",
    "narrow",
    "static",
    "vgprs",
    "sgprs",
    "scratch",
];

/// Writes a line for each function. In a comparison, two more follow it: the other set, and the ratios.
pub fn write_table(out: &mut impl Write, table: &Table, is_comparison: bool) -> io::Result<()> {
    let line = |label: &str, cells: Vec<String>| [vec![label.to_owned()], cells].concat();
    let has_occupancy =
        |cost: &Measurement| matches!(cost, Measurement::Cost(cost) if cost.occupancy.is_some());
    let mut costs = table
        .functions
        .iter()
        .flat_map(|row| row.against.iter().chain([&row.cost]));
    let columns = COLUMNS
        .into_iter()
        .chain(costs.any(has_occupancy).then_some("occupancy"));
    let mut lines = vec![line(&table.target, columns.map(String::from).collect())];
    for row in &table.functions {
        lines.push(line(
            &row.symbol,
            cells(Some(&row.cost), row.executed.as_ref()),
        ));
        if is_comparison {
            lines.push(line(
                "  against",
                cells(row.against.as_ref(), row.executed_against.as_ref()),
            ));
            lines.extend(
                ratios(row.executed_ratio, row.ratio, 2).map(|cells| line("  ratio", cells)),
            );
        }
    }
    let means = ratios(table.executed_geometric_mean, table.geometric_mean, 3);
    lines.extend(means.map(|cells| line("Geometric mean", cells)));
    table::write(out, &lines)?;

    // The headline is the typical cycles, where there are any.
    let headline = |row: &Row| row.executed_ratio.map(|ratio| ratio.typical).or(row.ratio);
    let headlines: Vec<f64> = table.functions.iter().filter_map(headline).collect();
    if !headlines.is_empty() {
        let slower = headlines.iter().filter(|&&ratio| ratio > 1.0).count();
        writeln!(out, "{slower} of {} cost more", headlines.len())?;
    }
    for row in &table.functions {
        let sets = [
            ("", Some(&row.cost), &row.executed),
            (" (against)", row.against.as_ref(), &row.executed_against),
        ];
        for (set, measurement, execution) in sets {
            if let Some(Measurement::Failed { error }) = measurement {
                writeln!(out, "{}{set} does not compile: {error}", row.symbol)?;
            }
            if let Some(Execution::Failed { error }) = execution {
                writeln!(out, "{}{set} does not run: {error}", row.symbol)?;
            }
        }
    }
    Ok(())
}

fn cells(measurement: Option<&Measurement>, execution: Option<&Execution>) -> Vec<String> {
    let cost = match measurement {
        Some(Measurement::Cost(cost)) => cost,
        Some(Measurement::Failed { .. }) => return vec!["fails".to_owned()],
        None => return vec!["absent".to_owned()],
    };
    let counts = [
        cost.instructions,
        cost.vgprs,
        cost.sgprs,
        cost.scratch_bytes,
    ];
    let counts = counts.into_iter().chain(cost.occupancy);
    let cycles = executed(execution.and_then(Execution::cycles), 1);
    cycles
        .into_iter()
        .chain(counts.map(|count| count.to_string()))
        .collect()
}

fn ratios(
    cycles: Option<Executed>,
    instructions: Option<f64>,
    digits: usize,
) -> Option<Vec<String>> {
    let cells = executed(cycles, digits)
        .into_iter()
        .chain([figure(instructions, digits)]);
    (cycles.is_some() || instructions.is_some()).then(|| cells.collect())
}

fn executed(figures: Option<Executed>, digits: usize) -> [String; 3] {
    [
        figures.map(|it| it.typical),
        figures.map(|it| it.diverging),
        figures.and_then(|it| it.narrow),
    ]
    .map(|value| figure(value, digits))
}

fn figure(value: Option<f64>, digits: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.digits$}"))
}

/// Writes a line for each function and target that is slower than in a baseline of clang `clang`.
pub fn write_regressions(
    out: &mut impl Write,
    regressions: &[Regression],
    clang: &str,
) -> io::Result<()> {
    let amount = if regressions.is_empty() {
        "Nothing is slower"
    } else {
        "Slower"
    };
    writeln!(out, "{amount} than the baseline, which is of clang {clang}")?;
    for group in regressions.chunk_by(|a, b| (&a.target, &a.symbol) == (&b.target, &b.symbol)) {
        let change = |Regression {
                          figure,
                          before,
                          after,
                          ..
                      }: &Regression| match after {
            Some(after) => format!("{figure} {before} -> {after}"),
            None => "it is absent, or fails".to_owned(),
        };
        let mut changes: Vec<String> = group.iter().map(change).collect();
        changes.dedup();
        writeln!(
            out,
            "  {} on {}: {}",
            group[0].symbol,
            group[0].target,
            changes.join(", ")
        )?;
    }
    Ok(())
}
