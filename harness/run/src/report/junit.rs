//! JUnit XML: a suite for each scene.

use std::collections::BTreeMap;

use super::html::shell::escape;
use super::words::{self, Outcome};
use crate::{CaseResult, Results};

/// Holds the errors, and the cases that are in no scene.
const OWN_SUITE: &str = "framecheck";

struct Test {
    name: String,
    /// The element inside it, unless it passed.
    problem: Option<&'static str>,
    kind: Option<String>,
    text: String,
}

pub fn xml(run: &Results) -> String {
    let mut suites: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for case in &run.cases {
        let scene = Some(words::split_id(&case.id).0).filter(|scene| !scene.is_empty());
        suites
            .entry(scene.unwrap_or(OWN_SUITE))
            .or_default()
            .push(Test::of(case));
    }
    for (error, number) in run.errors.iter().zip(1..) {
        suites.entry(OWN_SUITE).or_default().push(Test {
            name: format!("error {number}"),
            problem: Some("error"),
            kind: None,
            text: error.clone(),
        });
    }
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"framecheck\" {} time=\"{:.3}\">\n",
        totals(suites.values().flatten()),
        run.seconds
    );
    for (scene, tests) in &suites {
        xml += &format!(
            "    <testsuite name=\"{}\" {}>\n",
            text(scene),
            totals(tests.iter())
        );
        if let Some(adapter) = words::adapter(run) {
            let adapter = text(&adapter);
            xml += &format!(
                "        <properties><property name=\"adapter\" value=\"{adapter}\"/></properties>\n"
            );
        }
        xml.extend(tests.iter().map(|test| test.element(scene)));
        xml += "    </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn totals<'a>(tests: impl Iterator<Item = &'a Test>) -> String {
    let tally = words::tally(tests.map(|test| test.problem));
    let [skipped, failures, errors] =
        ["skipped", "failure", "error"].map(|it| tally.get(&Some(it)).unwrap_or(&0));
    let all: usize = tally.values().sum();
    format!(r#"tests="{all}" skipped="{skipped}" failures="{failures}" errors="{errors}""#)
}

impl Test {
    fn of(case: &CaseResult) -> Self {
        let mut lines: Vec<_> = case.causes.iter().map(words::cause).collect();
        lines.extend(case.message.iter().chain(&case.notes).cloned());
        lines.extend(
            words::tolerances([case])
                .iter()
                .map(|it| format!("tolerance {it}")),
        );
        let stage = case.causes.first().map(|cause| words::name(cause.stage));
        Self {
            name: case.id.clone(),
            problem: match Outcome::of(case) {
                Outcome::Passed | Outcome::Written => None,
                Outcome::Allowed | Outcome::Expected => Some("skipped"),
                Outcome::Failed | Outcome::New => Some("failure"),
                Outcome::Error | Outcome::Skipped => Some("error"),
            },
            kind: Some(stage.unwrap_or_else(|| words::name(case.status))),
            text: lines.join("\n"),
        }
    }

    fn element(&self, scene: &str) -> String {
        let start = format!(
            r#"        <testcase name="{}" classname="{}""#,
            text(&self.name),
            text(scene)
        );
        let Some(problem) = self.problem else {
            return start + "/>\n";
        };
        let all = text(&self.text);
        let first = all.lines().next().unwrap_or_default();
        let kind =
            (self.kind.as_ref()).map_or_else(String::new, |kind| format!(r#" type="{kind}""#));
        format!(
            "{start}>\n            <{problem} message=\"{first}\"{kind}>{all}</{problem}>\n        </testcase>\n"
        )
    }
}

/// XML cannot hold most control characters, nor the last two of the basic plane, even escaped.
fn text(plain: &str) -> String {
    escape(&super::console::printable(plain)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
