//! The settings that say how frames are judged.

use std::path::PathBuf;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::Filter;
use crate::compare::{Limits, Rect, Tolerance};
use crate::text_file::any_case;

/// A scene, a source and `framecheck.toml` all have these keys.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub tolerance: Option<Tolerance>,
    pub ignore: Vec<Rect>,
    /// Resolved against the file that names it.
    pub mask: Option<PathBuf>,
    pub limits: Option<Limits>,
    pub expected_failures: Vec<ExpectedFailure>,
    pub overrides: Vec<Override>,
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
    #[serde(default)]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<String>>"))]
    pub cases: Filter,
    #[serde(deserialize_with = "not_blank")]
    pub reason: String,
}

/// Another tolerance, or a larger allowance, for some cases. The first entry that sets either wins.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, remote = "Self")]
pub struct Override {
    /// Filters on case ids.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub cases: Filter,
    #[serde(default, deserialize_with = "any_case")]
    pub tolerance: Option<Tolerance>,
    /// A factor from 1 to 1000 on what the tolerance allows. It needs a `reason`.
    pub allowance: Option<f32>,
    pub reason: Option<String>,
}

impl<'de> Deserialize<'de> for Override {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let entry = Self::deserialize(from)?;
        let has_reason = entry
            .reason
            .as_ref()
            .is_some_and(|it| !it.trim().is_empty());
        Err(D::Error::custom(match entry.allowance {
            None if entry.tolerance.is_none() => {
                "an override needs a `tolerance` or an `allowance`"
            }
            Some(factor) if !(1.0..=1000.0).contains(&factor) => {
                "`allowance` is a factor from 1 to 1000"
            }
            Some(_) if !has_reason => "an `allowance` needs a `reason`",
            _ => return Ok(entry),
        }))
    }
}

impl ExpectedFailure {
    pub(crate) fn covers(&self, id: &str, adapter: &str) -> bool {
        adapter
            .to_lowercase()
            .contains(&self.adapter.to_lowercase())
            && self.cases.matches(id)
    }
}

fn not_blank<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let text = Some(String::deserialize(from)?).filter(|text| !text.trim().is_empty());
    text.ok_or_else(|| D::Error::custom("this cannot be empty"))
}
