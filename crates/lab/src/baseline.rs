//! What got worse since an earlier run, beyond the noise.

use serde::Serialize;

use crate::Report;
use crate::page::Block;
use crate::report::{Row, Source, Summary};
use crate::tables::{cell, is_time};

/// A figure of ours that got worse, or a case that now fails.
#[derive(Serialize)]
pub struct Regression {
    suite: String,
    case: String,
    figure: String,
    before: Option<f64>,
    after: Option<f64>,
    #[serde(skip)]
    cells: [String; 2],
}

/// A time must be slower in every run than it was in any, and by a tenth. With under three runs that
/// shows little, so it takes a half.
fn is_worse(name: &str, before: &Summary, after: &Summary) -> bool {
    let (factor, least) = match name {
        _ if is_time(name) => (if before.runs.min(after.runs) < 3 { 1.5 } else { 1.1 }, 0.05),
        "peak_rss_bytes" => (1.2, 4e6),
        // Calldata costs less where a proof happens to have a zero byte.
        "gas" => (1.01, 0.0),
        _ => (1.0, 0.0),
    };
    after.min > before.max && after.median > before.median * factor + least
}

impl Report {
    /// The regressions of this run against `old`, and what a page says of them.
    pub fn regressions(&self, old: &Self) -> (Vec<Regression>, Vec<Block>) {
        let ours = self.rows().filter(|(_, row)| row.source == Source::Tacit);
        let same = |suite: &str, row: &Row| {
            old.rows().find(|(other, old)| {
                (*other, &old.name, old.source, old.threads)
                    == (suite, &row.name, row.source, row.threads)
            })
        };
        let pairs =
            Vec::from_iter(ours.filter_map(|(suite, row)| Some((suite, same(suite, row)?.1, row))));
        let mut found = Vec::new();
        for &(suite, old, new) in &pairs {
            let mut add = |figure: &str, cells| {
                found.push(Regression {
                    suite: suite.to_owned(),
                    case: new.name.clone(),
                    figure: figure.to_owned(),
                    before: old.median(figure),
                    after: new.median(figure),
                    cells,
                })
            };
            if new.error.is_some() && old.error.is_none() {
                add("error", ["ran", "failed"].map(String::from));
            }
            // Phases move between versions, and their sum is compared anyway.
            for (name, after) in new.figures.iter().filter(|(name, _)| !name.contains(':')) {
                if let Some(before) =
                    old.figures.get(name).filter(|before| is_worse(name, before, after))
                {
                    add(name, [before, after].map(|summary| cell(name, summary)));
                }
            }
        }

        let mut blocks = vec![Block::Heading("Against the baseline".to_owned())];
        if (&old.method.processor, &old.method.kernels)
            != (&self.method.processor, &self.method.kernels)
        {
            blocks.push(Block::Text(format!(
                "The baseline is from another processor or other kernels: {}",
                old.method.summary()
            )));
        }
        blocks.push(Block::Text(format!(
            "{} regressions beyond the noise, in {} cases that both runs have.",
            found.len(),
            pairs.len()
        )));
        let lines = found.iter().map(|found| {
            [&[format!("{}: {}", found.suite, found.case), found.figure.clone()][..], &found.cells]
                .concat()
        });
        let titles = ["case", "figure", "before", "now"].map(String::from).to_vec();
        blocks.extend(
            (!found.is_empty()).then(|| Block::Table([titles].into_iter().chain(lines).collect())),
        );
        (found, blocks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_no_regression() {
        let worse = |name, before: &[f64], after: &[f64]| {
            is_worse(
                name,
                &Summary::of(before.to_vec()).unwrap(),
                &Summary::of(after.to_vec()).unwrap(),
            )
        };
        assert!(
            worse("prove_ms", &[9.0, 10.0, 11.0], &[12.0, 12.0, 13.0])
                && worse("proof_bytes", &[100.0], &[101.0])
        );
        assert!(
            !worse("prove_ms", &[9.0, 10.0, 14.0], &[12.0, 13.0, 13.0])
                && !worse("prove_ms", &[10.0; 3], &[10.5; 3])
        );
        assert!(!worse("setup_ms", &[10.0], &[14.0]) && !worse("proof_bytes", &[100.0], &[100.0]));
    }
}
