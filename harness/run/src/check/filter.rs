//! Selects cases by id.

use anyhow::{Context, Result};
use globset::{Glob, GlobMatcher};

/// Substrings or globs; an id that any of them matches is selected, and with none every id is.
pub struct Filter(Vec<(String, GlobMatcher)>);

impl Filter {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let compile = |pattern: &String| {
            let glob = Glob::new(pattern).with_context(|| format!("bad filter `{pattern}`"))?;
            Ok((pattern.clone(), glob.compile_matcher()))
        };
        patterns
            .iter()
            .map(compile)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn matches(&self, id: &str) -> bool {
        self.0.is_empty()
            || self
                .0
                .iter()
                .any(|(text, glob)| id.contains(text) || glob.is_match(id))
    }
}
