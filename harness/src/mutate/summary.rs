//! A run's findings as JSON, as a table, and as files in the output folder.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::baseline::Baseline;
use super::mutant::{Edit, Finding, Mutant, Outcome};
use super::page;
use crate::disk;
use crate::phrase;
use crate::report::html::shell::GENERATOR;
use crate::report::words;
use framecheck_run::output;

const RESULTS: &str = "mutants.json";
const REPORT: &str = "mutants.html";

#[derive(Serialize, Deserialize)]
pub struct Summary {
    /// The version that wrote it. It comes first, and marks the file as ours.
    framecheck: String,
    adapter: String,
    tolerances: Vec<String>,
    seconds: f64,
    pub totals: Totals,
    #[serde(skip_serializing_if = "Option::is_none")]
    portable: Option<Totals>,
    mutants: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
pub struct Totals {
    caught: usize,
    tolerated: usize,
    unseen: usize,
    invalid: usize,
    /// The percentage caught, of the mutants that compile; `None` if none does.
    pub score: Option<f64>,
}

impl Totals {
    fn of(outcomes: impl IntoIterator<Item = Outcome>) -> Self {
        use Outcome::{Caught, Invalid, Tolerated, Unseen};
        let tally = words::tally(outcomes);
        let [caught, tolerated, unseen, invalid] =
            [Caught, Tolerated, Unseen, Invalid].map(|it| tally.get(&it).copied().unwrap_or(0));
        let valid = caught + tolerated + unseen;
        Self {
            caught,
            tolerated,
            unseen,
            invalid,
            score: (valid > 0).then(|| 100.0 * caught as f64 / valid as f64),
        }
    }

    fn row(&self, label: &str, width: usize) -> String {
        // Rounded down, so that only a perfect score reads as 100.
        let percent = |score: f64| format!("{:.1}%", (score * 10.0).floor() / 10.0);
        let score = self.score.map_or("-".into(), percent);
        format!(
            "{label:width$}  {:6}  {:9}  {:6}  {:7}  {score:>6}",
            self.caught, self.tolerated, self.unseen, self.invalid
        )
    }
}

impl Summary {
    pub fn new(baseline: &Baseline, mut mutants: Vec<Finding>, seconds: f64) -> Self {
        mutants.sort_by_cached_key(|it| (it.edit.file.clone(), it.edit.line, it.edit.column));
        let portable: Vec<_> = mutants.iter().filter_map(|it| it.result.portable).collect();
        Self {
            framecheck: env!("CARGO_PKG_VERSION").into(),
            adapter: baseline.adapter.clone(),
            tolerances: words::tolerances(&baseline.results),
            seconds,
            totals: Totals::of(mutants.iter().map(|it| it.result.outcome)),
            portable: (!portable.is_empty()).then(|| Totals::of(portable)),
            mutants,
        }
    }

    /// Fails if `write` would replace a file that is not ours.
    pub fn check_folder(out: &Path) -> Result<()> {
        output::refuse_foreign(&out.join(RESULTS), output::JSON_SIGNATURE)?;
        output::refuse_foreign(&out.join(REPORT), GENERATOR)
    }

    /// Returns the path of the page, which shows the sources of `mutants`.
    pub fn write(&self, out: &Path, mutants: &[Mutant]) -> Result<PathBuf> {
        disk::write(&out.join(RESULTS), serde_json::to_string_pretty(self)?)?;
        disk::write(&out.join(REPORT), page::html(self, mutants))?;
        Ok(out.join(REPORT))
    }

    pub fn read(out: &Path) -> Result<Self> {
        let path = out.join(RESULTS);
        let context = || format!("cannot read an earlier run from {}", path.display());
        serde_json::from_slice(&fs::read(&path).with_context(context)?).with_context(context)
    }

    /// Gives a mutant's finding in this run if that left nothing to try. Its line may have moved.
    pub fn settled(&self, portable: bool) -> impl Fn(&Mutant) -> Option<Finding> {
        let anywhere = |edit: &Edit| Edit {
            line: 0,
            ..edit.clone()
        };
        let mut results = HashMap::new();
        for Finding { edit, result } in &self.mutants {
            let settled = !result.is_open() && result.portable.is_some() == portable;
            // Twin lines in one function cannot be told apart.
            let entry = results.entry(anywhere(edit)).and_modify(|it| *it = None);
            entry.or_insert(settled.then_some(result));
        }
        move |mutant| {
            let edit = mutant.edit();
            let result = results.get(&anywhere(&edit)).copied()??.clone();
            Some(Finding { edit, result })
        }
    }

    pub fn table(&self) -> String {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for Finding { edit, result } in &self.mutants {
            files.entry(&edit.file).or_default().push(result.outcome);
        }
        let names = files.keys().map(|file| file.chars().count());
        let width = names.fold("under portable".len(), usize::max);
        let mut lines = vec![format!(
            "{:width$}  caught  tolerated  unseen  invalid   score",
            ""
        )];
        lines.extend(
            files
                .into_iter()
                .map(|(file, all)| Totals::of(all).row(file, width)),
        );
        lines.push(self.totals.row("all", width));
        lines.extend(
            self.portable
                .iter()
                .map(|it| it.row("under portable", width)),
        );
        let count = phrase::count(self.mutants.len(), "mutant");
        lines.push(format!(
            "\n{count} in {:.1} s on {}",
            self.seconds, self.adapter
        ));
        lines.extend(self.tolerances.iter().map(|it| format!("tolerance: {it}")));
        lines.join("\n")
    }
}

impl Finding {
    /// A line for the terminal, if the mutant survived.
    pub fn warning(&self) -> Option<String> {
        let outcome = self.result.outcome;
        (outcome.survives()).then(|| format!("{:9}  {}", words::name(outcome), self.edit))
    }
}
