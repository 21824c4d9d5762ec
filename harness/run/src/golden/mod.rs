//! The store: where a case's golden lies, and the only code that changes goldens.

mod id;
mod slot;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

pub use id::{check_id, check_top_folder, file_key, portable};
pub(crate) use slot::{Golden, Slot};

use crate::codec;
use crate::disk::resolved;
use crate::frame::{Frame, Maker};

/// Holds the goldens of library tests.
pub const LIBRARY_FOLDER: &str = "tests";
const EXTENSIONS: [&str; 2] = ["png", "exr"];
/// Starts the name of each folder of alternative goldens.
const ALSO: &str = "@also-";
/// Starts the name of a file that is still being written.
const UNFINISHED: &str = ".framecheck-";

#[derive(Clone)]
pub struct Store(PathBuf);

/// A file in the store that `prune` may remove. Only [`Store::orphans`] makes one.
pub struct Orphan(String);

impl Orphan {
    /// Relative to `golden/`.
    pub fn file(&self) -> &str {
        &self.0
    }
}

impl Store {
    pub fn of(project: &Path) -> Self {
        Self(project.join("golden"))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn contains(&self, path: &Path) -> bool {
        resolved(path).starts_with(resolved(&self.0))
    }

    pub(crate) fn is_inside(&self, folder: &Path) -> bool {
        resolved(&self.0).starts_with(resolved(folder))
    }

    /// Where the goldens really are: the store's folder, and what its links point to.
    pub(crate) fn real_paths(&self) -> Vec<PathBuf> {
        let entries = WalkDir::new(&self.0)
            .follow_links(true)
            .into_iter()
            .flatten();
        let links = entries.filter(walkdir::DirEntry::path_is_symlink);
        let links = links.map(|link| resolved(link.path()));
        links.chain([resolved(&self.0)]).collect()
    }

    /// The golden that judges `frame`: its adapter's own where there is one, or else the shared one.
    pub(crate) fn slot(&self, id: &str, frame: &Frame) -> Result<Slot> {
        check_id(id)?;
        let own = self.adapter_slot(id, frame).ok();
        let own = own.filter(|slot| slot.path().exists());
        Ok(own.unwrap_or_else(|| self.at(id, frame)))
    }

    /// The golden that overrides the shared one on the adapter that made `frame`.
    pub(crate) fn adapter_slot(&self, id: &str, frame: &Frame) -> Result<Slot> {
        check_id(id)?;
        let made = frame.provenance.as_ref();
        let folder = made.and_then(|made| id::adapter_folder(&made.adapter));
        let folder = folder.context("the frame does not say which adapter made it")?;
        Ok(self.at(&format!("{folder}/{id}"), frame))
    }

    /// The other valid goldens of a case.
    pub(crate) fn alternatives(&self, id: &str, frame: &Frame) -> Vec<Slot> {
        let folders = self.0.read_dir().into_iter().flatten().flatten();
        let folders = folders.filter_map(|entry| entry.file_name().into_string().ok());
        let folders = BTreeSet::from_iter(folders.filter(|name| name.starts_with(ALSO)));
        let slots = folders
            .iter()
            .map(|folder| self.at(&format!("{folder}/{id}"), frame));
        slots.filter(|slot| slot.path().exists()).collect()
    }

    /// The place for one more.
    pub(crate) fn new_alternative(&self, id: &str, frame: &Frame) -> Slot {
        let mut slots = (1..).map(|number| self.at(&format!("{ALSO}{number}/{id}"), frame));
        slots
            .find(|slot| !slot.path().exists())
            .expect("the numbers never end")
    }

    /// Call after `replaced` took a new look, since the old look's alternatives would let a return
    /// to it pass. Gives a note for each.
    pub(crate) fn remove_alternatives(
        &self,
        id: &str,
        replaced: &Slot,
        frame: &Frame,
    ) -> Result<Vec<String>> {
        let is_shared = !replaced.name.starts_with("golden/@");
        let stale = self
            .alternatives(id, frame)
            .into_iter()
            .filter(|_| is_shared);
        let remove = |slot: Slot| {
            crate::disk::remove(slot.path())?;
            Ok(format!(
                "removed {}, an alternative to the old golden",
                slot.name
            ))
        };
        stale.map(remove).collect()
    }

    /// A case has one golden, so one in another format or spelling is the one to compare and replace.
    fn at(&self, stem: &str, frame: &Frame) -> Slot {
        let (spelt, extension) = (portable(stem), codec::extension(frame));
        let target = format!("{spelt}.{extension}");
        // A colon could name a drive.
        let stems = [Some(&*spelt), Some(stem).filter(|it| !it.contains(':'))];
        let others = (stems.into_iter().flatten())
            .flat_map(|stem| EXTENSIONS.map(|extension| format!("{stem}.{extension}")));
        let mut files = [target.clone()].into_iter().chain(others);
        let file = files.find(|file| self.0.join(file).exists());
        let file = file.as_ref().unwrap_or(&target);
        Slot::new(
            format!("golden/{file}"),
            self.0.join(file),
            self.0.join(&target),
        )
    }

    /// The hash of the file that is the shared golden of `id`.
    pub fn hash_of(&self, id: &str) -> Option<String> {
        let files =
            EXTENSIONS.map(|extension| self.0.join(format!("{}.{extension}", portable(id))));
        files
            .iter()
            .flat_map(fs::read)
            .map(|bytes| hash(&bytes))
            .next()
    }

    /// The files below `folder`, relative to the store. `""` is all of it.
    pub fn files(&self, folder: &str) -> Result<Vec<String>> {
        let mut files = Vec::new();
        let top = self.0.join(folder);
        if !top.exists() {
            return Ok(files);
        }
        for entry in WalkDir::new(top).sort_by_file_name() {
            let entry = entry?;
            let parts = entry.path().strip_prefix(&self.0)?.iter();
            let parts = parts.map(|part| part.to_str()).collect::<Option<Vec<_>>>();
            files.extend(
                parts
                    .filter(|_| !entry.file_type().is_dir())
                    .map(|it| it.join("/")),
            );
        }
        Ok(files)
    }

    /// The ids of the shared goldens below `folder`, as their files spell them.
    pub fn ids(&self, folder: &str) -> Result<Vec<String>> {
        let files = self.files(folder)?;
        let mut ids = Vec::from_iter(
            files
                .iter()
                .filter_map(|it| id::of_file(it))
                .map(String::from),
        );
        ids.dedup();
        Ok(ids)
    }

    /// The goldens of scenes and sources that are not `claimed`, and files that a killed run left
    /// unfinished. `claimed` is given a [`file_key`]. A picture that does not say that framecheck
    /// made it is never an orphan.
    pub fn orphans(&self, claimed: impl Fn(&str) -> bool) -> Result<Vec<Orphan>> {
        let is_orphan = |file: &String| {
            let name = file.rsplit('/').next().unwrap_or_default();
            let is_unclaimed = |id: &str| {
                id.split_once('/').unzip().0 != Some(LIBRARY_FOLDER) && !claimed(&file_key(id))
            };
            name.starts_with(UNFINISHED)
                || (id::of_file(file).is_some_and(is_unclaimed) && self.is_ours(file))
        };
        Ok(self
            .files("")?
            .into_iter()
            .filter(is_orphan)
            .map(Orphan)
            .collect())
    }

    fn is_ours(&self, file: &str) -> bool {
        let made = codec::read(&self.0.join(file))
            .ok()
            .and_then(|it| it.provenance);
        made.is_some_and(|made| match made.made_by {
            Some(maker) => matches!(maker, Maker::Scene | Maker::Source),
            None => !made.shaders.is_empty(),
        })
    }

    /// Removes the folders that this leaves empty too.
    pub fn remove(&self, Orphan(file): &Orphan) -> Result<()> {
        let path = self.0.join(file);
        fs::remove_file(&path).with_context(|| format!("cannot remove golden/{file}"))?;
        let mut folders = path.ancestors().skip(1).take_while(|it| *it != self.0);
        // The first folder that still holds something refuses, which ends the climb.
        let _ = folders.try_for_each(fs::remove_dir);
        Ok(())
    }
}

/// Tells contents apart. It is not meant to withstand an attack.
pub fn hash(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}
