//! JUnit XML: a suite for each scene.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::words::{self, Outcome};
use crate::check::{CaseResult, Run};

pub fn xml(run: &Run) -> Result<String> {
    let mut suites: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for case in &run.cases {
        let scene = Some(words::split_id(&case.id).0).filter(|scene| !scene.is_empty());
        suites
            .entry(scene.unwrap_or("framecheck"))
            .or_default()
            .push(test_case(case));
    }
    for (error, number) in run.errors.iter().zip(1..) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(legal(error.lines().next().unwrap_or_default()));
        status.set_description(legal(error));
        let case = TestCase::new(format!("error {number}"), status);
        suites.entry("framecheck").or_default().push(case);
    }
    let mut report = Report::new("framecheck");
    report.set_time(Duration::try_from_secs_f64(run.seconds).unwrap_or_default());
    for (scene, mut cases) in suites {
        for case in &mut cases {
            case.set_classname(legal(scene));
        }
        let mut suite = TestSuite::new(legal(scene));
        let adapter = words::adapter(run).map(|adapter| ("adapter".to_owned(), legal(&adapter)));
        suite.add_properties(adapter).add_test_cases(cases);
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}

fn test_case(case: &CaseResult) -> TestCase {
    let mut status = match Outcome::of(case) {
        Outcome::Passed | Outcome::Written => TestCaseStatus::success(),
        Outcome::Allowed | Outcome::Expected => TestCaseStatus::skipped(),
        Outcome::Failed | Outcome::New => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Outcome::Error | Outcome::Skipped => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let mut lines: Vec<_> = case.causes.iter().map(words::cause).collect();
    lines.extend(case.message.iter().chain(&case.notes).cloned());
    lines.extend(
        words::tolerances([case])
            .iter()
            .map(|text| format!("tolerance {text}")),
    );
    let text = legal(&lines.join("\n"));
    let stage = case.causes.first().map(|cause| words::name(cause.stage));
    status.set_type(stage.unwrap_or_else(|| words::name(case.status)));
    status.set_message(text.lines().next().unwrap_or_default());
    status.set_description(text);
    TestCase::new(legal(&case.id), status)
}

/// quick-junit drops control characters, but not these two, which XML also forbids.
fn legal(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
