//! Phrases that every kind of report shares.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::frame::Name;
use crate::phrase::count;
use crate::{CaseResult, Cause, Results, Status};

/// What JSON calls a status, a stage or a tolerance.
pub fn name(variant: impl Serialize) -> String {
    let value = serde_json::to_value(variant).unwrap_or_default();
    value.as_str().unwrap_or_default().into()
}

/// An id's scene, which is empty for a file at the top of a compared folder, and the rest of it.
pub fn split_id(id: &str) -> (&str, &str) {
    id.split_once('/').unwrap_or(("", id))
}

/// "cannon/wheel[2]".
pub fn culprit(cause: &Cause) -> Option<String> {
    let name = Name {
        name: cause.object.clone()?,
        part: cause.part.clone(),
        instance: cause.instance,
        digest: None,
    };
    Some(name.to_string())
}

/// "`door`: normals changed by up to 31° on 640 pixels".
pub fn cause(cause: &Cause) -> String {
    match culprit(cause) {
        Some(culprit) => format!("`{culprit}`: {}", cause.detail),
        None => cause.detail.clone(),
    }
}

/// The same with its stage, as in "... on 640 pixels [normal]".
pub fn staged_cause(cause: &Cause) -> String {
    format!("{} [{}]", self::cause(cause), name(cause.stage))
}

/// What became of a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Error,
    Failed,
    New,
    Skipped,
    Expected,
    Allowed,
    Written,
    Passed,
}

impl Outcome {
    pub fn of(case: &CaseResult) -> Self {
        match case.status {
            _ if case.written => Self::Written,
            Status::Pass => Self::Passed,
            Status::Skip if case.allowed => Self::Allowed,
            _ if case.allowed => Self::Expected,
            Status::Skip => Self::Skipped,
            Status::Fail => Self::Failed,
            Status::New => Self::New,
            Status::Error => Self::Error,
        }
    }

    pub fn fails_the_run(self) -> bool {
        self <= Self::Skipped
    }

    /// The heading of a group of cases.
    pub fn label(self) -> &'static str {
        match self {
            Self::Error => "ERROR",
            Self::Failed => "FAIL",
            Self::New => "NEW",
            Self::Skipped => "SKIP",
            Self::Expected => "known",
            Self::Allowed => "skip",
            Self::Written => "wrote",
            Self::Passed => "pass",
        }
    }

    fn counted(self, number: usize) -> String {
        match self {
            Self::Error => format!("{number} could not be checked"),
            Self::Failed => format!("{number} failed"),
            Self::New => format!("{number} without a golden"),
            Self::Skipped => format!("{number} skipped"),
            Self::Expected => format!("{number} failed as expected"),
            Self::Allowed => format!("{number} skipped as allowed"),
            Self::Written => format!("{} written", count(number, "golden")),
            Self::Passed => format!("{number} passed"),
        }
    }
}

/// "62 failed, 151 passed".
pub fn totals(run: &Results) -> String {
    let errors = (!run.errors.is_empty()).then(|| count(run.errors.len(), "error"));
    let outcomes = tally(run.cases.iter().map(Outcome::of)).into_iter();
    let outcomes = outcomes.map(|(outcome, number)| outcome.counted(number));
    let parts: Vec<_> = errors.into_iter().chain(outcomes).collect();
    match parts.is_empty() {
        true => "no cases".into(),
        false => parts.join(", "),
    }
}

/// The adapter and its driver, where the frames name them.
pub fn adapter(run: &Results) -> Option<String> {
    let renderer = run.renderer.as_ref()?;
    match (renderer.adapter.as_str(), renderer.driver.as_str()) {
        ("", _) => None,
        (adapter, "") => Some(adapter.into()),
        (adapter, driver) => Some(format!("{adapter}, {driver}")),
    }
}

/// Each tolerance that was used, and why.
pub fn tolerances<'a>(cases: impl IntoIterator<Item = &'a CaseResult>) -> Vec<String> {
    let used = cases.into_iter().filter_map(|case| {
        let tolerance = name(case.tolerance?);
        Some(match &case.tolerance_reason {
            Some(reason) => format!("{tolerance}: {reason}"),
            None => tolerance,
        })
    });
    let used = tally(used);
    let several = used.len() > 1;
    let line = |(text, number)| match several {
        true => format!("{text} ({})", count(number, "case")),
        false => text,
    };
    used.into_iter().map(line).collect()
}

/// Each pass's mean GPU milliseconds, in the order of first use. A sum would overstate a pass that
/// many cases share, since each of them lists it.
pub fn time_by_pass(run: &Results) -> Vec<(&str, f64)> {
    let mut passes: Vec<(&str, Vec<f64>)> = Vec::new();
    for (pass, milliseconds) in run.cases.iter().flat_map(|case| &case.timings) {
        match passes.iter_mut().find(|(name, _)| name == pass) {
            Some((_, times)) => times.push(*milliseconds),
            None => passes.push((pass, vec![*milliseconds])),
        }
    }
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    passes
        .iter()
        .map(|(pass, times)| (*pass, mean(times)))
        .collect()
}

pub fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}
