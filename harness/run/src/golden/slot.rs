//! The place of one golden, and what is in it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use anyhow::{Context, Result};

use super::UNFINISHED;
use crate::codec;
use crate::frame::Frame;
use crate::report::console;

/// It may be empty.
pub struct Slot {
    /// For messages.
    pub name: String,
    path: PathBuf,
    /// Where a new golden goes. It differs from `path` when the format changes.
    target: PathBuf,
}

pub enum Golden<F = Frame> {
    Missing,
    Whole(F),
    /// Of no use to anyone, so it may be replaced.
    Damaged(anyhow::Error),
}

impl<F> Golden<F> {
    pub fn whole(&self) -> Option<&F> {
        match self {
            Self::Whole(frame) => Some(frame),
            _ => None,
        }
    }
}

impl Slot {
    pub(super) fn new(name: String, path: PathBuf, target: PathBuf) -> Self {
        Self { name, path, target }
    }

    /// A file that `compare` was given as its golden.
    pub fn of_file(path: &Path) -> Self {
        Self::new(path.display().to_string(), path.into(), path.into())
    }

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
        match codec::decode(bytes, self.name.as_ref()) {
            Ok(frame) => Ok(Golden::Whole(frame)),
            Err(error) if codec::is_damaged(&error) => Ok(Golden::Damaged(error)),
            Err(error) => Err(error),
        }
    }

    /// Puts `frame`, whose file is `bytes`, in the slot. Gives a note if the golden there was
    /// another adapter's, which is also printed before anything is written.
    pub fn replace(&self, frame: &Frame, bytes: &[u8]) -> Result<Option<String>> {
        static PRINTED: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);
        let old = self.decode(self.bytes()?.as_deref())?;
        let note = old.whole().and_then(|old| takeover(old, frame));
        if let Some(note) = &note {
            // Held while printing, so that no other thread writes first.
            let mut printed = PRINTED.lock().expect("nothing panics under this lock");
            if printed.insert(note.clone()) {
                console::warn(&format!("note: {note}"));
            }
        }
        self.write(bytes)?;
        Ok(note)
    }

    /// Whatever happens meanwhile, the slot holds all of the old file or all of the new one.
    fn write(&self, bytes: &[u8]) -> Result<()> {
        let draft = self
            .target
            .with_file_name(format!("{UNFINISHED}{}", crate::run::new_id()));
        let write = || {
            fs::create_dir_all(draft.parent().unwrap_or(&draft))?;
            let mut file = File::create_new(&draft)?;
            file.write_all(bytes)?;
            file.sync_all()?;
            drop(file);
            fs::rename(&draft, &self.target)
        };
        write()
            .inspect_err(|_| drop(fs::remove_file(&draft)))
            .with_context(|| format!("cannot write {}", self.name))?;
        match self.path == self.target {
            true => Ok(()),
            false => crate::disk::remove(&self.path),
        }
    }
}

/// Says whose golden `new` replaces, if not its own adapter's.
fn takeover(old: &Frame, new: &Frame) -> Option<String> {
    let [old, new] = [old, new].map(|frame| frame.provenance.as_ref());
    let (old, new) = (&old?.adapter, &new?.adapter);
    (old != new && !old.is_empty() && !new.is_empty()).then(|| {
        format!(
            "a frame from {new} replaces the golden made on {old}; \
             --for-adapter would keep that one and add a golden for this adapter alone"
        )
    })
}
