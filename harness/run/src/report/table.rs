//! The same cases on several adapters, side by side.

use std::collections::BTreeMap;

use super::words::{self, Outcome};
use crate::{CaseResult, Results};

const COLUMN: usize = 16;

/// A column for each run and a row for each scene, and below a scene, a row for each of its cases
/// that did not pass everywhere.
pub fn side_by_side(runs: &[Results]) -> String {
    let mut scenes: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
    for (column, run) in runs.iter().enumerate() {
        for case in &run.cases {
            let (scene, name) = words::split_id(&case.id);
            let row = scenes.entry(scene).or_default().entry(name);
            row.or_insert_with(|| vec![None; runs.len()])[column] = Some(case);
        }
    }
    let numbers = (1..=runs.len()).map(|number| format!("[{number}]"));
    let mut rows = vec![(String::new(), numbers.collect::<Vec<_>>())];
    for (scene, cases) in &scenes {
        let column = |column| passes(cases.values().filter_map(|row| row[column]));
        rows.push((scene.to_string(), (0..runs.len()).map(column).collect()));
        let outcome = |case: &Option<&CaseResult>| case.map(Outcome::of);
        for (name, row) in cases {
            if row
                .iter()
                .any(|case| outcome(case) != Some(Outcome::Passed))
            {
                let cells = row.iter().map(|case| case.map_or("-".into(), verdict));
                rows.push((format!("  {name}"), cells.collect()));
            }
        }
    }
    let width = rows.iter().map(|(name, _)| name.chars().count()).max();
    let width = width.unwrap_or_default();
    let table = rows.iter().map(|(name, cells)| {
        let cells: String = cells
            .iter()
            .map(|cell| format!("{cell:>COLUMN$}"))
            .collect();
        format!("{name:width$}{cells}")
    });
    let key = runs.iter().zip(1..).map(|(run, number)| {
        let adapter = words::adapter(run).unwrap_or("unknown adapter".into());
        format!("[{number}] {adapter}: {}", words::totals(run))
    });
    let lines = table.chain([String::new()]).chain(key);
    Vec::from_iter(lines).join("\n")
}

fn passes<'a>(cases: impl Iterator<Item = &'a CaseResult>) -> String {
    let outcomes: Vec<_> = cases.map(Outcome::of).collect();
    let passed = outcomes
        .iter()
        .filter(|outcome| **outcome == Outcome::Passed);
    format!("{}/{} pass", passed.count(), outcomes.len())
}

/// With the worst difference as a multiple of the limit, where it is known.
fn verdict(case: &CaseResult) -> String {
    let label = Outcome::of(case).label();
    match case
        .figures
        .severity
        .filter(|severity| severity.is_finite())
    {
        Some(severity) => format!("{label} {severity:.1}x"),
        None => label.into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn shows_only_the_cases_that_did_not_pass_everywhere() {
        let run = |adapter: &str, second| {
            let cases = [json!({ "id": "wall/a", "status": "pass" }), second];
            from_value(json!({ "cases": cases, "renderer": { "adapter": adapter } })).unwrap()
        };
        let runs = [
            run("llvmpipe", json!({ "id": "wall/b", "status": "pass" })),
            run(
                "SwiftShader",
                json!({ "id": "wall/b", "status": "fail", "severity": 2.5 }),
            ),
        ];
        insta::assert_snapshot!(side_by_side(&runs), @r"
                         [1]             [2]
        wall        2/2 pass        1/2 pass
          b             pass       FAIL 2.5x

        [1] llvmpipe: 2 passed
        [2] SwiftShader: 1 failed, 1 passed
        ");
    }
}
