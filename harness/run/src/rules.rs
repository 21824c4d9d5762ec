//! The settings that say how frames are judged.

use std::path::PathBuf;

use anyhow::Result;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::Filter;
use crate::compare::{Limits, Rect, Tolerance};

/// A scene, a source and `framecheck.toml` all have these keys.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub tolerance: Option<Tolerance>,
    pub ignore: Vec<Rect>,
    /// Resolved against the file that names it.
    pub mask: Option<PathBuf>,
    pub limits: Option<Limits>,
    pub expected_failures: Vec<ExpectedFailure>,
}

/// Cases that are known to fail on one adapter. They fail the run if they pass there.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ExpectedFailure {
    /// Part of the adapter's name.
    #[serde(deserialize_with = "not_blank")]
    pub adapter: String,
    /// Filters on case ids; left out, every case.
    #[serde(default, deserialize_with = "filters")]
    pub cases: Vec<String>,
    #[serde(deserialize_with = "not_blank")]
    pub reason: String,
}

impl ExpectedFailure {
    pub(crate) fn covers(&self, id: &str, adapter: &str) -> Result<bool> {
        let here = adapter
            .to_lowercase()
            .contains(&self.adapter.to_lowercase());
        Ok(here && Filter::new(&self.cases)?.matches(id))
    }
}

fn not_blank<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let text = Some(String::deserialize(from)?).filter(|text| !text.trim().is_empty());
    text.ok_or_else(|| D::Error::custom("this cannot be empty"))
}

fn filters<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let patterns = Vec::deserialize(from)?;
    Filter::new(&patterns).map_err(|error| D::Error::custom(format!("{error:#}")))?;
    Ok(patterns)
}
