//! A project's folders and its `framecheck.toml`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::Filter;
use crate::compare::{Limits, Rect, Tolerance};
use crate::text_file::{Source, any_case};

const CONFIG: &str = "framecheck.toml";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const LONGEST_TIMEOUT: f64 = 86_400.0;

#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
    /// `target/framecheck`, unless the user names another folder.
    pub out: PathBuf,
    pub rules: Rules,
    /// Capabilities whose absence skips a case without failing the run.
    pub allow_skips: Vec<String>,
    /// How long the GPU may take over one frame.
    pub timeout: Duration,
}

/// How to judge frames. A scene and `framecheck.toml` both have these keys at their top level.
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

/// `framecheck.toml` as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    #[serde(deserialize_with = "any_case")]
    tolerance: Option<Tolerance>,
    ignore: Vec<Rect>,
    mask: Option<Spanned<String>>,
    limits: Option<Limits>,
    expected_failures: Vec<ExpectedFailure>,
    allow_skips: Vec<String>,
    /// In seconds.
    timeout: Option<Spanned<f64>>,
}

impl Project {
    /// The nearest project at or above `start`, or else `start` itself.
    pub fn find(start: &Path) -> Result<Self> {
        let start = start
            .canonicalize()
            .with_context(|| format!("cannot open {}", start.display()))?;
        ensure!(start.is_dir(), "{} is not a folder", start.display());
        let root = nearest_root(&start).unwrap_or(&start);
        let mut project = Self {
            root: root.into(),
            out: root.join("target").join("framecheck"),
            rules: Rules::default(),
            allow_skips: Vec::new(),
            timeout: DEFAULT_TIMEOUT,
        };
        if root.join(CONFIG).exists() {
            project.configure(&Source::read(&root.join(CONFIG))?)?;
        }
        Ok(project)
    }

    fn configure(&mut self, source: &Source) -> Result<()> {
        let config: Config = source.parse_toml()?;
        self.rules.tolerance = config.tolerance;
        self.rules.ignore = config.ignore;
        self.rules.limits = config.limits;
        self.rules.expected_failures = config.expected_failures;
        self.allow_skips = config
            .allow_skips
            .iter()
            .map(|name| name.to_lowercase())
            .collect();
        if let Some(mask) = config.mask {
            let path = source.resolve(mask.get_ref());
            ensure!(
                path.is_file(),
                source.error(mask.span(), format!("there is no file {}", path.display()))
            );
            self.rules.mask = Some(path);
        }
        if let Some(timeout) = config.timeout {
            let seconds = *timeout.get_ref();
            let range = format!("`timeout` is in seconds, above 0 and at most {LONGEST_TIMEOUT}");
            ensure!(
                seconds > 0.0 && seconds <= LONGEST_TIMEOUT,
                source.error(timeout.span(), range)
            );
            self.timeout = Duration::from_secs_f64(seconds);
        }
        Ok(())
    }
}

/// The search stops at the top of a repository, lest `update` write into some other project.
fn nearest_root(start: &Path) -> Option<&Path> {
    for folder in start.ancestors() {
        let has = |name| folder.join(name).exists();
        // A scene may be called `scenes`, which gives `golden/` a folder of that name.
        let inside_golden = folder.ends_with("golden") && !has("golden");
        if has(CONFIG) || ((has("scenes") || has("golden")) && !inside_golden) {
            return Some(folder);
        }
        if has(".git") {
            break;
        }
    }
    None
}

impl ExpectedFailure {
    pub(super) fn covers(&self, id: &str, adapter: &str) -> Result<bool> {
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
