//! The generated tables of the page on performance, in Markdown.

use anyhow::{Context, Result};
use benchmark::{Table, geometric_mean};
use lab::cost::{MOST_CALLED, function, typical_cycles};
use lab::results::{Costs, Store, Timings};
use retarget::TIMED;

use super::page::{cells, markdown};

const WIDTHS: [&str; 2] = ["f32", "f64"];
/// The GPU whose versions are timed.
const TARGET: &str = "gfx942";

/// The parts that rest on timings, by the names of their markers.
pub fn parts(
    timings: &Store<Timings>,
    costs: &Store<Costs>,
) -> Result<[(&'static str, String); 4]> {
    let stale = timings.stale();
    let of = |family: &str, width: &str| {
        let symbol = format!("__ocml_{family}_{width}");
        let timing = timings
            .get(&symbol)
            .with_context(|| format!("{symbol} was never timed; run `make gpu`"))?;
        anyhow::Ok((timing, if stale.contains(&symbol) { " ‡" } else { "" }))
    };
    let table = |is_most_called: bool| {
        let mut rows = vec![cells(&[
            "Function",
            "f32",
            "AMD's",
            "libdevice's",
            "f64",
            "AMD's",
            "libdevice's",
        ])];
        for family in TIMED
            .into_iter()
            .filter(|it| MOST_CALLED.contains(it) == is_most_called)
        {
            let mut row = cells(&[family]);
            for width in WIDTHS {
                let (it, mark) = of(family, width)?;
                row.extend([
                    format!("{:.2}{mark}", it.ours),
                    format!("{:.2}", it.amd),
                    format!("{:.2}", it.libdevice),
                ]);
            }
            rows.push(row);
        }
        anyhow::Ok(markdown(&rows))
    };

    let tables = Costs::tables(costs, 0);
    let modelled = tables
        .iter()
        .find(|it| it.target == TARGET)
        .context("no costs of the timed GPU")?;
    let mut means = vec![cells(&["Type", "Of AMD's time", "Of libdevice's time"])];
    let mut fits = vec![cells(&[
        "Type",
        "Modelled share of AMD's",
        "Timed share",
        "Median factor between them",
        "Largest factor",
    ])];
    for width in WIDTHS {
        let timed = TIMED
            .iter()
            .map(|family| Ok((*family, of(family, width)?.0)));
        let timed = timed.collect::<Result<Vec<_>>>()?;
        let shares = [
            mean(timed.iter().map(|(_, it)| it.ours / it.amd)),
            mean(timed.iter().map(|(_, it)| it.ours / it.libdevice)),
        ];
        means.push([cells(&[width]), shares.into()].concat());
        fits.push(fit(modelled, width, &timed)?);
    }
    Ok([
        ("timed means", markdown(&means)),
        ("timed most called", table(true)?),
        ("timed others", table(false)?),
        ("fit", markdown(&fits)),
    ])
}

fn mean(ratios: impl Iterator<Item = f64>) -> String {
    format!("{:.3}", geometric_mean(ratios).unwrap_or(f64::NAN))
}

/// How far the model's ratios to AMD's lie from the timed ones.
fn fit(modelled: &Table, width: &str, timed: &[(&str, &Timings)]) -> Result<Vec<String>> {
    let pair = |&(family, timing): &(&str, &Timings)| {
        let [ours, theirs] = typical_cycles(function(modelled, family, width)?)?;
        Some((ours / theirs, timing.ours / timing.amd))
    };
    let pairs: Option<Vec<_>> = timed.iter().map(pair).collect();
    let pairs = pairs.context("a timed function has no cost; run `lab renew`")?;
    let factors = pairs
        .iter()
        .map(|(model, time)| (model / time).max(time / model));
    let mut factors = Vec::from_iter(factors.zip(timed.iter().map(|it| it.0)));
    factors.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (median, (largest, family)) = (factors[factors.len() / 2].0, factors[factors.len() - 1]);
    Ok(vec![
        width.to_owned(),
        mean(pairs.iter().map(|it| it.0)),
        mean(pairs.iter().map(|it| it.1)),
        format!("{median:.2}"),
        format!("{largest:.2} (`{family}`)"),
    ])
}
