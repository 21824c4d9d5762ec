//! Plain text for a terminal, a log or a failing test.

use std::collections::BTreeMap;
use std::path::Path;

use super::commands::{Commands, nearby};
use super::console::printable;
use super::group::{self, Group};
use super::words::{self, Outcome};
use crate::check::NOT_THE_CAUSE;
use crate::output::{self, FAILURES, REPORT};
use crate::phrase;
use crate::{CaseResult, Results};

const MOST_GROUPS: usize = 40;
const MOST_LINES_OF_A_KIND: usize = 10;

/// The whole run for a terminal, with cases grouped by cause.
pub fn summary(run: &Results, out: &Path, commands: &Commands) -> String {
    let groups = group::by_cause(run, &run.cases);
    let mut text = Text::default();
    for error in &run.errors {
        text.entry("ERROR", error);
        text.gap();
    }
    text.groups(&groups);
    if !run.orphans.is_empty() {
        let orphans = run.orphans.iter().map(String::as_str);
        let number = phrase::count(orphans.len(), "golden");
        let names = phrase::some_of(orphans, MOST_LINES_OF_A_KIND);
        text.entry("orphans", &format!("{number} that no case claims: {names}"));
        text.entry("remove", &commands.plain("prune"));
        text.gap();
    }
    text.remarks(run);
    text.timings(run);
    text.setting(run, &run.cases);
    text.files(&run.cases, out);
    text.entries("rerun", commands.rerun(run));
    text.entries("against", commands.against(run));
    text.entries("accept", commands.accept(run));
    text.gap();
    let verdict = if run.exit_code() == 0 { "ok" } else { "FAILED" };
    let shard = run
        .shard
        .map(|shard| format!(" (shard {}/{})", shard.index, shard.count));
    let time = (run.seconds > 0.0).then(|| format!(" in {:.1} s", run.seconds));
    let (shard, time) = (shard.unwrap_or_default(), time.unwrap_or_default());
    text.0
        .push(format!("{verdict}: {}{time}{shard}", words::totals(run)));
    text.finish()
}

/// The message of a failing test: enough for a newcomer, on its own.
/// `rerun` and `accept` are the commands to suggest.
pub fn failure(
    run: &Results,
    cases: &[&CaseResult],
    out: &Path,
    rerun: &str,
    accept: &str,
) -> String {
    let mut text = Text::default();
    text.groups(&group::by_cause(run, cases.iter().copied()));
    text.setting(run, cases.iter().copied());
    text.files(cases.iter().copied(), out);
    text.entry("rerun", rerun);
    // Accepting is no cure for a frame that could not be made or read.
    if cases.iter().any(|case| case.is_acceptable()) {
        text.entry("accept", accept);
    }
    text.finish()
}

/// Lines with a label in the margin.
#[derive(Default)]
struct Text(Vec<String>);

impl Text {
    fn entry(&mut self, label: &str, text: &str) {
        self.entries(label, [text]);
    }

    fn entries(&mut self, mut label: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        for text in texts {
            for line in text.as_ref().lines() {
                self.0.push(format!("{label:>9}  {line}").trim_end().into());
                label = "";
            }
        }
    }

    /// As many of `texts` as a person will read.
    fn some(&mut self, label: &str, texts: impl ExactSizeIterator<Item = impl AsRef<str>>) {
        let rest = texts.len().saturating_sub(MOST_LINES_OF_A_KIND);
        self.entries(label, texts.take(MOST_LINES_OF_A_KIND));
        self.entries("", (rest > 0).then(|| format!("and {rest} more")));
    }

    fn gap(&mut self) {
        if self.0.last().is_some_and(|line| !line.is_empty()) {
            self.0.push(String::new());
        }
    }

    fn groups(&mut self, groups: &[Group]) {
        for group in groups.iter().take(MOST_GROUPS) {
            self.cases(group);
            self.some("also", group.also.iter().copied().map(words::staged_cause));
            self.some("note", group.notes.iter());
            self.gap();
        }
        if groups.len() > MOST_GROUPS {
            let rest = phrase::count(groups.len() - MOST_GROUPS, "more group");
            self.entry("", &format!("and {rest}, which --json lists"));
            self.gap();
        }
    }

    fn cases(&mut self, group: &Group) {
        let label = group.outcome.label();
        if group.outcome == Outcome::Written {
            return self.entry(label, &group.some_ids());
        }
        self.entry(label, &group.title());
        if group.is_mixed() {
            self.entries("", &group.pattern);
            let own = |case: &&CaseResult| {
                let message = case.message.as_deref().unwrap_or_default();
                format!("{}: {message}", case.id)
            };
            self.some("", group.cases.iter().map(own));
        } else if group.cases.len() > 1 || group.cause.is_some() {
            self.entry("", &group.extent());
        }
    }

    /// What there is to say of the cases that passed.
    fn remarks(&mut self, run: &Results) {
        let mut remarks = BTreeMap::<_, Vec<_>>::new();
        for case in run
            .cases
            .iter()
            .filter(|case| Outcome::of(case) == Outcome::Passed)
        {
            let varies = (case.repeatable == Some(false))
                .then_some("it does not repeat, but its tolerance covers that");
            let notes = case
                .notes
                .iter()
                .map(String::as_str)
                .filter(|note| note.ends_with(NOT_THE_CAUSE));
            for remark in notes.chain(varies) {
                remarks.entry(remark).or_default().push(&*case.id);
            }
        }
        for (remark, ids) in remarks {
            let number = phrase::count(ids.len(), "case");
            self.entry(
                "note",
                &format!(
                    "{remark}\n{number}: {}",
                    phrase::some_of(ids.into_iter(), MOST_LINES_OF_A_KIND)
                ),
            );
            self.gap();
        }
    }

    fn timings(&mut self, run: &Results) {
        let passes = words::time_by_pass(run);
        let lines = passes
            .iter()
            .map(|(pass, mean)| format!("{mean:7.2} ms  {pass}"));
        let heading = (!passes.is_empty()).then(|| "the mean for a case".to_owned());
        self.entries("GPU time", heading.into_iter().chain(lines));
        self.gap();
    }

    fn setting<'a>(&mut self, run: &Results, cases: impl IntoIterator<Item = &'a CaseResult>) {
        self.entries("adapter", words::adapter(run));
        self.some("tolerance", words::tolerances(cases).iter());
    }

    /// The files of a single failure, or else their folder; and the report, if it shows `cases`.
    fn files<'a>(&mut self, cases: impl IntoIterator<Item = &'a CaseResult>, out: &Path) {
        let shown: Vec<_> = cases
            .into_iter()
            .filter(|case| output::has_more_to_show(case))
            .collect();
        let failed = shown
            .iter()
            .filter(|case| Outcome::of(case) <= Outcome::Expected);
        let artifacts: Vec<_> = failed.filter_map(|case| case.artifacts.as_ref()).collect();
        let inside = |file: &str| nearby(&out.join(file));
        match artifacts[..] {
            [] => {}
            [one] => {
                self.entries("golden", one.golden.as_deref().map(inside));
                self.entries("actual", one.actual.as_deref().map(inside));
                self.entries("heat map", one.heat_map.as_deref().map(inside));
            }
            _ => self.entry("images", &inside(FAILURES)),
        }
        if !shown.is_empty() && out.join(REPORT).exists() {
            self.entry("report", &inside(REPORT));
        }
    }

    fn finish(self) -> String {
        printable(&self.0.join("\n"))
    }
}
