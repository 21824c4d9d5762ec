//! The store: where a case's golden lies, and the only code that changes `golden/`.

mod id;

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

pub use id::check_id;

use crate::disk::resolved;
use crate::frame::Frame;

const EXTENSIONS: [&str; 2] = ["png", "exr"];
/// Starts the name of a file that is still being written.
const UNFINISHED: &str = ".framecheck-";

pub struct Store(PathBuf);

/// The place of one golden, which may be empty.
pub struct Slot {
    /// Relative to the project, with forward slashes.
    pub name: String,
    path: PathBuf,
}

pub enum Golden {
    Missing,
    Whole(Frame),
    /// Of no use to anyone, so it may be replaced.
    Damaged(anyhow::Error),
}

impl Store {
    pub fn of(project: &Path) -> Self {
        Self(project.join("golden"))
    }

    pub fn contains(&self, path: &Path) -> bool {
        resolved(path).starts_with(resolved(&self.0))
    }

    /// The golden that judges `frame`: its adapter's own where there is one, or else the shared one.
    pub fn slot(&self, id: &str, frame: &Frame) -> Result<Slot> {
        check_id(id)?;
        let own = self.adapter_slot(id, frame).ok();
        let own = own.filter(|slot| slot.path.exists());
        Ok(own.unwrap_or_else(|| self.at(format!("{id}.{}", crate::codec::extension(&frame)))))
    }

    /// The golden that overrides the shared one on the adapter that made `frame`.
    pub fn adapter_slot(&self, id: &str, frame: &Frame) -> Result<Slot> {
        check_id(id)?;
        let folder = frame
            .provenance
            .as_ref()
            .and_then(|made| id::adapter_folder(&made.adapter));
        let folder = folder.context("the frame does not say which adapter made it")?;
        Ok(self.at(format!("{folder}/{id}.{}", crate::codec::extension(&frame))))
    }

    /// The goldens whose case id is not `claimed`, and files that a killed run left unfinished.
    pub fn unclaimed(&self, claimed: impl Fn(&str) -> bool) -> Result<Vec<String>> {
        let mut found = Vec::new();
        if !self.0.exists() {
            return Ok(found);
        }
        for entry in WalkDir::new(&self.0).sort_by_file_name() {
            let entry = entry?;
            let parts = entry.path().strip_prefix(&self.0)?.iter();
            let Some(parts) = parts.map(|part| part.to_str()).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let file = parts.join("/");
            let unfinished = parts
                .last()
                .is_some_and(|name| name.starts_with(UNFINISHED));
            let orphan = id::of_file(&file).is_some_and(|id| !claimed(id));
            if !entry.file_type().is_dir() && (unfinished || orphan) {
                found.push(file);
            }
        }
        Ok(found)
    }

    /// Removes one of the files that `unclaimed` gave, and the folders that this leaves empty.
    pub fn remove(&self, file: &str) -> Result<()> {
        let path = self.0.join(file);
        fs::remove_file(&path).with_context(|| format!("cannot remove golden/{file}"))?;
        let folders = path
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.0);
        // The first folder that still holds something refuses, which ends the climb.
        let _ = folders.into_iter().try_for_each(fs::remove_dir);
        Ok(())
    }

    fn at(&self, file: String) -> Slot {
        Slot {
            path: self.0.join(&file),
            name: format!("golden/{file}"),
        }
    }
}

impl Slot {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn bytes(&self) -> Result<Option<Vec<u8>>> {
        match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read
                .map(Some)
                .with_context(|| format!("cannot read {}", self.name)),
        }
    }

    /// What this slot's `bytes` hold. An error is a golden that cannot be used here but may be
    /// sound, and so must not be replaced.
    pub fn decode(&self, bytes: Option<&[u8]>) -> Result<Golden> {
        let Some(bytes) = bytes else {
            return Ok(Golden::Missing);
        };
        match crate::codec::decode(bytes, self.name.as_ref()) {
            Ok(frame) => Ok(Golden::Whole(frame)),
            Err(error) if !crate::codec::is_damaged(&error) => Err(error),
            Err(error) => Ok(Golden::Damaged(error)),
        }
    }

    /// Whatever happens meanwhile, the slot holds all of the old file or all of the new one.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let replace = || {
            let folder = self.path.parent().expect("a slot lies inside golden/");
            fs::create_dir_all(folder)?;
            // `make_in` gives the file ordinary permissions, where `tempfile_in` makes it private.
            let mut file = tempfile::Builder::new()
                .prefix(UNFINISHED)
                .make_in(folder, |path| File::create_new(path))?;
            file.as_file_mut().write_all(bytes)?;
            file.as_file().sync_all()?;
            file.persist(&self.path).map_err(|refusal| refusal.error)
        };
        replace().with_context(|| format!("cannot write {}", self.name))?;
        // A case that moved between PNG and EXR leaves its old golden behind.
        let formats = EXTENSIONS.map(|extension| self.path.with_extension(extension));
        for old in formats
            .iter()
            .filter(|old| **old != self.path && old.exists())
        {
            fs::remove_file(old).with_context(|| format!("cannot remove {}", old.display()))?;
        }
        Ok(())
    }
}

pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].into()
}

/// Says whose golden `new` replaces, if not its own adapter's.
pub fn takeover(old: &Frame, new: &Frame) -> Option<String> {
    let (old, new) = (
        &old.provenance.as_ref()?.adapter,
        &new.provenance.as_ref()?.adapter,
    );
    (old != new && !old.is_empty() && !new.is_empty()).then(|| {
        format!(
            "a frame from {new} replaces the golden made on {old}; \
             --for-adapter would keep that one and add a golden for this adapter alone"
        )
    })
}
