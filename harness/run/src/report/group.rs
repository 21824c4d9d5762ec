//! Gathers the cases that share a cause, so that a report states it once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

use super::words::{self, Outcome};
use crate::phrase;
use crate::{CaseResult, Cause, Results, Stage};

/// A longer list of an axis's values is no pattern.
const MOST_AXIS_VALUES: usize = 4;

#[derive(Serialize)]
pub struct Group<'a> {
    pub outcome: Outcome,
    pub scene: &'a str,
    /// The likeliest cause, where there is a diagnosis.
    pub cause: Option<&'a Cause>,
    pub headline: String,
    /// The less likely causes.
    pub also: Vec<&'a Cause>,
    /// Such as "only at ssaa 4".
    pub pattern: Option<String>,
    pub notes: BTreeSet<String>,
    #[serde(serialize_with = "ids")]
    pub cases: Vec<&'a CaseResult>,
}

/// What the cases of a group have in common, beside their outcome and scene.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Bond<'a> {
    Cause(Blame<'a>),
    Message(String),
    None,
}

type Blame<'a> = (Stage, Option<&'a str>, Option<&'a str>, Option<u32>);

fn blame(cause: &Cause) -> Blame<'_> {
    let (object, part) = (cause.object.as_deref(), cause.part.as_deref());
    (cause.stage, object, part, cause.instance)
}

/// Groups those of `cases` that did not simply pass: the gravest first, then the largest.
pub fn by_cause<'a>(
    run: &'a Results,
    cases: impl IntoIterator<Item = &'a CaseResult>,
) -> Vec<Group<'a>> {
    let mut bonded: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for case in cases {
        let outcome = Outcome::of(case);
        let bond = match (outcome, case.causes.first()) {
            (Outcome::Passed, _) => continue,
            (Outcome::Failed, Some(cause)) => Bond::Cause(blame(cause)),
            (Outcome::Failed | Outcome::New | Outcome::Written | Outcome::Expected, _) => {
                Bond::None
            }
            _ => Bond::Message(general_message(case)),
        };
        let key = (outcome, words::split_id(&case.id).0, bond);
        bonded.entry(key).or_default().push(case);
    }
    let mut scenes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for case in &run.cases {
        let scene = words::split_id(&case.id).0;
        scenes.entry(scene).or_default().push(case);
    }
    let group = |((outcome, scene, _), cases): ((_, &'a str, _), Vec<_>)| {
        let siblings = scenes.get(scene).map_or(&[][..], Vec::as_slice);
        Group::new(outcome, scene, cases, siblings)
    };
    let mut groups: Vec<_> = bonded.into_iter().map(group).collect();
    groups.sort_by_key(|group| (group.outcome, Reverse(group.cases.len())));
    groups
}

impl<'a> Group<'a> {
    fn new(
        outcome: Outcome,
        scene: &'a str,
        cases: Vec<&'a CaseResult>,
        siblings: &[&CaseResult],
    ) -> Self {
        let diagnosed = cases.iter().filter(|_| outcome == Outcome::Failed);
        let mut blamed = BTreeSet::new();
        let mut causes = diagnosed
            .flat_map(|case| &case.causes)
            .filter(|cause| blamed.insert(blame(cause)));
        let cause = causes.next();
        let unrepeatable = cases.iter().filter(|case| case.repeatable == Some(false));
        let unrepeatable = unrepeatable
            .map(|case| format!("not repeatable: a second render of {} differed", case.id));
        let notes = cases.iter().flat_map(|case| case.notes.iter().cloned());
        Self {
            outcome,
            scene,
            cause,
            headline: cause.map_or_else(|| headline(outcome, &cases), words::cause),
            also: causes.collect(),
            pattern: pattern(&cases, siblings).filter(|_| outcome == Outcome::Failed),
            notes: notes.chain(unrepeatable).collect(),
            cases,
        }
    }

    /// "castle: `door`: normals changed by up to 31° on 640 pixels [normal]".
    pub fn title(&self) -> String {
        let subject = match (&self.cases[..], self.cause) {
            ([case], None) => &case.id,
            _ => self.scene,
        };
        let text = self
            .cause
            .map_or_else(|| self.headline.clone(), words::staged_cause);
        match subject {
            "" => text,
            _ => format!("{subject}: {text}"),
        }
    }

    /// "20 cases, only at ssaa 4: sky01-ssaa4, sky02-ssaa4 and 18 more".
    pub fn extent(&self) -> String {
        let number = phrase::count(self.cases.len(), "case");
        let pattern = self.pattern.as_ref().map(|pattern| format!(", {pattern}"));
        format!(
            "{number}{}: {}",
            pattern.unwrap_or_default(),
            self.some_ids()
        )
    }

    pub fn some_ids(&self) -> String {
        phrase::some_of(self.cases.iter().map(|case| case.id.as_str()), 3)
    }

    /// Whether the cases have messages of their own, which the headline does not cover.
    pub fn is_mixed(&self) -> bool {
        self.cause.is_none() && !agree(&self.cases)
    }
}

fn headline(outcome: Outcome, cases: &[&CaseResult]) -> String {
    let shared = match cases {
        _ if outcome == Outcome::Written => None,
        [case] => case.message.clone(),
        _ if outcome == Outcome::New => None,
        _ => Some(general_message(cases[0])).filter(|text| !text.is_empty() && agree(cases)),
    };
    shared.unwrap_or_else(|| match outcome {
        Outcome::Written => "golden written".into(),
        Outcome::New => "the goldens are missing".into(),
        Outcome::Failed => "differs from the golden".into(),
        Outcome::Expected => "fails as expected".into(),
        Outcome::Skipped | Outcome::Allowed => "skipped".into(),
        Outcome::Error | Outcome::Passed => "could not be checked".into(),
    })
}

/// A message without the case's id, so that like faults read alike.
fn general_message(case: &CaseResult) -> String {
    let message = case.message.as_deref().unwrap_or_default();
    match case.id.contains('/') {
        true => message.replace(&case.id, "<case>"),
        // So short an id may be any word.
        false => message.into(),
    }
}

fn agree(cases: &[&CaseResult]) -> bool {
    let first = general_message(cases[0]);
    cases.iter().all(|case| general_message(case) == first)
}

/// Names the axes that the failures follow: they keep to a few of its values, and take in at least
/// half of the cases there. Channels are rendered once for all of the matrix, so they say nothing.
fn pattern(failed: &[&CaseResult], siblings: &[&CaseResult]) -> Option<String> {
    let is_lit = |case: &&CaseResult| !case.axes.contains_key("channel");
    let failed: Vec<_> = failed.iter().copied().filter(is_lit).collect();
    let compared = siblings.iter().copied().filter(is_lit);
    let compared: Vec<_> = compared.filter(|case| case.tolerance.is_some()).collect();
    let axes: BTreeSet<_> = compared.iter().flat_map(|case| case.axes.keys()).collect();
    let narrowed: Vec<_> = (axes.into_iter())
        .map(|axis| (axis, values(&failed, axis)))
        .filter(|(axis, few)| {
            (1..=MOST_AXIS_VALUES).contains(&few.len()) && few.len() < values(&compared, axis).len()
        })
        .collect();
    let is_inside = |case: &&&CaseResult| {
        let mut axes = narrowed.iter();
        axes.all(|(axis, few)| few.contains(&value(case, axis)))
    };
    if narrowed.is_empty() || 2 * failed.len() < compared.iter().filter(is_inside).count() {
        return None;
    }
    let phrases = narrowed.iter().map(|(axis, few)| {
        let few: Vec<_> = few.iter().map(|(_, value)| *value).collect();
        format!("{axis} {}", few.join(" or "))
    });
    Some(format!(
        "only at {}",
        phrases.collect::<Vec<_>>().join(" and ")
    ))
}

fn values<'a>(cases: &[&'a CaseResult], axis: &str) -> BTreeSet<(usize, &'a str)> {
    cases.iter().map(|case| value(case, axis)).collect()
}

/// With its length first, which puts whole numbers in order. A case without MSAA lacks that axis.
fn value<'a>(case: &'a CaseResult, axis: &str) -> (usize, &'a str) {
    let value = case.axes.get(axis).map_or("off", String::as_str);
    (value.len(), value)
}

fn ids<S: Serializer>(cases: &[&CaseResult], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cases.iter().map(|case| &case.id))
}
