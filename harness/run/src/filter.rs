//! Selects cases by id.

use aho_corasick::AhoCorasick;
use anyhow::{Context, Result};
use globset::{Glob, GlobSet, GlobSetBuilder};
use serde::Deserialize;

/// Substrings or globs; an id that any of them matches is selected, and with none every id is.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Filter {
    substrings: AhoCorasick,
    globs: GlobSet,
}

impl TryFrom<Vec<String>> for Filter {
    type Error = String;

    fn try_from(patterns: Vec<String>) -> Result<Self, String> {
        Self::new(&patterns).map_err(|error| format!("{error:#}"))
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::new(&[]).expect("there is no pattern to be wrong")
    }
}

impl Filter {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            globs.add(Glob::new(pattern).with_context(|| format!("bad filter `{pattern}`"))?);
        }
        Ok(Self {
            substrings: AhoCorasick::new(patterns)?,
            globs: globs.build()?,
        })
    }

    pub fn matches(&self, id: &str) -> bool {
        self.globs.is_empty() || self.substrings.is_match(id) || self.globs.is_match(id)
    }

    /// The indices of the patterns that match none of `ids`.
    pub fn unmatched<'a>(&self, ids: impl Iterator<Item = &'a str>) -> std::vec::IntoIter<usize> {
        let mut matched = vec![false; self.globs.len()];
        for id in ids.filter(|_| !self.globs.is_empty()) {
            let substrings = self.substrings.find_overlapping_iter(id);
            for index in substrings
                .map(|it| it.pattern().as_usize())
                .chain(self.globs.matches(id))
            {
                matched[index] = true;
            }
        }
        Vec::from_iter((0..matched.len()).filter(|&index| !matched[index])).into_iter()
    }
}
