//! `frames.json` and a frame's own JSON: what made the frames, and what their ids stand for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use crate::frame::{Channel, Frame, Name};
use crate::text_file::TextFile;

/// The name, without its extension, of the file that speaks for a whole folder.
pub const SHARED: &str = "frames";

/// Read once, however many frames share it.
#[derive(Debug)]
pub struct NotesFile {
    pub path: PathBuf,
    parsed: OnceLock<Result<Notes, String>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Notes {
    adapter: Option<String>,
    driver: Option<String>,
    objects: Option<Arc<Names>>,
    materials: Option<Arc<Names>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(from = "WrittenNames")]
pub struct Names {
    /// From id 1.
    pub listed: Vec<Name>,
    /// By the name that an unlisted id gets, such as `#7` or `#ff0000`.
    keyed: BTreeMap<String, Name>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a list of names, or names by id or colour"
)]
enum WrittenNames {
    List(Vec<String>),
    Map(BTreeMap<String, String>),
}

impl From<WrittenNames> for Names {
    fn from(written: WrittenNames) -> Self {
        let mut names = Self::default();
        let key = |key: &str| format!("#{}", key.trim_start_matches('#').to_lowercase());
        match written {
            WrittenNames::List(all) => names.listed.extend(all.iter().map(|it| Name::of_path(it))),
            WrittenNames::Map(all) => {
                (names.keyed).extend(all.iter().map(|(id, it)| (key(id), Name::of_path(it))));
            }
        }
        names
    }
}

impl Names {
    /// Renames the ids in an id channel's table.
    pub fn apply_keys(&self, frame: &mut Frame) {
        for name in frame.provenance.iter_mut().flat_map(|made| &mut made.names) {
            if let Some(given) = self.keyed.get(&name.name) {
                name.clone_from(given);
            }
        }
    }
}

impl NotesFile {
    pub fn new(path: PathBuf) -> Self {
        let parsed = OnceLock::new();
        Self { path, parsed }
    }

    pub fn is_shared(&self) -> bool {
        self.path.file_stem().is_some_and(|stem| stem == SHARED)
    }

    fn parse(&self) -> Result<Notes> {
        match serde_json::from_str(&TextFile::read(&self.path)?.text) {
            // A scene's description is often named after its picture, and has other `objects`.
            Err(error) if error.is_data() && !self.is_shared() => Ok(Notes::default()),
            notes => notes.with_context(|| format!("cannot read {}", self.path.display())),
        }
    }
}

impl Notes {
    /// Each key comes from the first file that has it.
    pub fn read(files: &[Arc<NotesFile>]) -> Result<Self> {
        files.iter().try_fold(Self::default(), |known, file| {
            let parse = || file.parse().map_err(|error| format!("{error:#}"));
            let next = file.parsed.get_or_init(parse).clone();
            let next = next.map_err(|error| anyhow!(error))?;
            Ok(Self {
                adapter: known.adapter.or(next.adapter),
                driver: known.driver.or(next.driver),
                objects: known.objects.or(next.objects),
                materials: known.materials.or(next.materials),
            })
        })
    }

    pub fn names(&self, channel: &Channel) -> Arc<Names> {
        let names = match channel {
            Channel::Object => self.objects.clone(),
            Channel::Material => self.materials.clone(),
            _ => None,
        };
        names.unwrap_or_default()
    }

    /// A file's own provenance comes first.
    pub fn describe(&self, frame: &mut Frame) {
        if self.adapter.is_none() && self.driver.is_none() {
            return;
        }
        let made = frame.provenance.get_or_insert_default();
        if made.adapter.is_empty() {
            made.adapter = self.adapter.clone().unwrap_or_default();
            made.driver = self.driver.clone().unwrap_or_default();
        }
    }
}
