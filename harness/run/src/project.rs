//! A project's folders and its `framecheck.toml`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use toml::Spanned;

use crate::compare::{Limits, Rect, Tolerance};
use crate::golden::{self, Store};
use crate::text_file::{TextFile, any_case};
use crate::{ExpectedFailure, Override, Rules};

pub const CONFIG: &str = "framecheck.toml";
const FRAME_TIMEOUT: Duration = Duration::from_secs(60);
const COMMAND_TIMEOUT: Duration = Duration::from_secs(600);
const LONGEST_TIMEOUT: f64 = 86_400.0;

/// Where a project is. That is known even when its settings do not load, so a run can begin.
#[derive(Clone, Debug)]
pub struct Location {
    pub root: PathBuf,
    /// `target/framecheck`, unless the user names another folder.
    pub out: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Project {
    pub root: PathBuf,
    pub rules: Rules,
    /// Capabilities whose absence skips a case without failing the run.
    pub allow_skips: Vec<String>,
    /// How long the GPU may take over one frame.
    pub timeout: Duration,
    pub sources: Vec<SourceConfig>,
}

/// Frames from another renderer. It has a command, a folder or both.
#[derive(Clone, Debug)]
pub struct SourceConfig {
    pub name: String,
    /// The program and its arguments; empty if there is none.
    pub command: Vec<String>,
    pub frames: Option<PathBuf>,
    /// Our names for its layers and files.
    pub channels: BTreeMap<String, String>,
    pub rules: Rules,
    /// How long the command may take.
    pub timeout: Duration,
}

/// A table of `framecheck.toml` with the keys of `Rules`. Serde's `flatten` would lose the spans.
macro_rules! table_with_rules {
    (struct $name:ident { $($(#[$meta:meta])* $field:ident: $type:ty,)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $name {
            $($(#[$meta])* $field: $type,)*
            #[serde(default, deserialize_with = "any_case")]
            tolerance: Option<Tolerance>,
            #[serde(default)]
            ignore: Vec<Rect>,
            mask: Option<Spanned<String>>,
            limits: Option<Limits>,
            #[serde(default)]
            expected_failures: Vec<ExpectedFailure>,
            #[serde(default)]
            overrides: Vec<Override>,
        }

        impl $name {
            fn rules(&self, file: &TextFile) -> Result<Rules> {
                Ok(Rules {
                    tolerance: self.tolerance,
                    ignore: self.ignore.clone(),
                    mask: self.mask.as_ref().map(|it| existing(it, file)).transpose()?,
                    limits: self.limits.clone(),
                    expected_failures: self.expected_failures.clone(),
                    overrides: self.overrides.clone(),
                })
            }
        }
    };
}

table_with_rules! {
    struct Config {
        #[serde(default)]
        allow_skips: Vec<String>,
        timeout: Option<Spanned<f64>>,
        #[serde(default)]
        sources: Vec<SourceTable>,
    }
}

table_with_rules! {
    struct SourceTable {
        name: Spanned<String>,
        command: Option<Spanned<Vec<String>>>,
        frames: Option<Spanned<String>>,
        #[serde(default)]
        channels: BTreeMap<String, String>,
        timeout: Option<Spanned<f64>>,
    }
}

impl Location {
    /// The nearest project at or above `start`, or else `start` itself.
    pub fn find(start: &Path) -> Result<Self> {
        let start = start
            .canonicalize()
            .with_context(|| format!("cannot open {}", start.display()))?;
        ensure!(start.is_dir(), "{} is not a folder", start.display());
        let root = nearest_root(&start).unwrap_or(&start);
        Ok(Self {
            root: root.into(),
            out: root.join("target").join("framecheck"),
        })
    }

    /// Whether the root has any of a project's files.
    pub fn is_project(&self) -> bool {
        nearest_root(&self.root).is_some()
    }

    /// With a folder inside this one's output folder as its own.
    pub fn nested(&self, name: &str) -> Self {
        Self {
            root: self.root.clone(),
            out: self.out.join(name),
        }
    }

    pub fn project(&self) -> Result<Project> {
        let path = self.root.join(CONFIG);
        let file = match path.exists() {
            true => TextFile::read(&path)?,
            false => TextFile {
                path,
                text: String::new(),
            },
        };
        let config: Config = file.parse_toml()?;
        let mut names = HashSet::new();
        let sources = config.sources.iter().map(|table| {
            ensure!(
                names.insert(table.name.get_ref().to_lowercase()),
                file.error(table.name.span(), "two sources have this name")
            );
            table.checked(&file, config.timeout.as_ref())
        });
        Ok(Project {
            root: self.root.clone(),
            rules: config.rules(&file)?,
            allow_skips: Vec::from_iter(config.allow_skips.iter().map(|it| it.to_lowercase())),
            timeout: duration(config.timeout.as_ref(), &file)?.unwrap_or(FRAME_TIMEOUT),
            sources: sources.collect::<Result<_>>()?,
        })
    }
}

impl Project {
    /// What may be deleted at any time, and outlives a run.
    pub fn cache(&self) -> PathBuf {
        self.root.join("target").join("framecheck-cache")
    }
}

impl SourceTable {
    fn checked(&self, file: &TextFile, timeout: Option<&Spanned<f64>>) -> Result<SourceConfig> {
        let name = self.name.get_ref();
        golden::check_top_folder(name).map_err(|why| file.error(self.name.span(), why))?;
        ensure!(
            self.command.is_some() || self.frames.is_some(),
            file.error(
                self.name.span(),
                "a source needs `command`, `frames` or both"
            )
        );
        if let Some(command) = self.command.as_ref().filter(|it| it.get_ref().is_empty()) {
            return Err(file.error(command.span(), "`command` needs at least a program"));
        }
        let frames = self.frames.as_ref().map(|written| {
            let (folder, store) = (
                file.resolve(written.get_ref()),
                Store::of(&file.resolve("")),
            );
            ensure!(
                !store.contains(&folder) && !store.is_inside(&folder),
                file.error(
                    written.span(),
                    "the frames need a folder apart from golden/"
                )
            );
            Ok(folder)
        });
        Ok(SourceConfig {
            name: name.clone(),
            command: (self.command.clone()).map_or_else(Vec::new, Spanned::into_inner),
            frames: frames.transpose()?,
            channels: self.channels.clone(),
            rules: self.rules(file)?,
            timeout: duration(self.timeout.as_ref().or(timeout), file)?.unwrap_or(COMMAND_TIMEOUT),
        })
    }
}

fn existing(written: &Spanned<String>, file: &TextFile) -> Result<PathBuf> {
    let path = file.resolve(written.get_ref());
    ensure!(
        path.is_file(),
        file.error(
            written.span(),
            format!("there is no file {}", path.display())
        )
    );
    Ok(path)
}

fn duration(seconds: Option<&Spanned<f64>>, file: &TextFile) -> Result<Option<Duration>> {
    let Some((span, &seconds)) = seconds.map(|it| (it.span(), it.get_ref())) else {
        return Ok(None);
    };
    let range = format!("`timeout` is in seconds, above 0 and at most {LONGEST_TIMEOUT}");
    ensure!(
        seconds > 0.0 && seconds <= LONGEST_TIMEOUT,
        file.error(span, range)
    );
    Ok(Some(Duration::from_secs_f64(seconds)))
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
