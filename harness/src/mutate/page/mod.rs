//! The annotated sources. `main.js` builds the page.

use std::collections::BTreeMap;

use serde_json::json;

use super::mutant::{Mutant, name_of};
use super::summary::Summary;
use crate::report::html::shell;

pub fn html(summary: &Summary, mutants: &[Mutant]) -> String {
    let sources = mutants.iter().map(|mutant| &mutant.source);
    let sources: BTreeMap<_, _> = sources.map(|it| (name_of(&it.path), &it.text)).collect();
    shell::page(
        "framecheck: mutants",
        &[include_str!("style.css")],
        &[("main.js", include_str!("main.js"))],
        &json!({ "run": summary, "sources": sources }),
    )
}
