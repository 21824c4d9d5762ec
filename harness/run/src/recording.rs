//! Frames that were rendered earlier on this adapter, to judge later ones by.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::frame::Frame;
use crate::golden::{file_key, hash};
use crate::run::new_id;
use crate::{codec, disk};

/// A folder with a file for each case: the frame's digest and then its image, or nothing for a
/// case that had no frame.
#[derive(Clone)]
pub struct Recording(pub PathBuf);

pub(crate) enum Recorded {
    /// So there is no need to decode it.
    Same,
    Other(Frame),
    Absent,
}

/// A git revision of the project, as `--against` rendered it.
#[derive(Clone)]
pub struct Base {
    /// As the user wrote it.
    pub name: String,
    pub frames: Recording,
    /// The paths that differ from the revision's, from the project's root.
    pub changed: Arc<HashSet<String>>,
    /// Why it may lack frames that it should have.
    pub errors: Vec<String>,
}

impl Recording {
    pub fn has(&self, id: &str) -> bool {
        self.path(id).exists()
    }

    /// Notes that a case was looked for, unless it has a frame.
    pub fn close(&self, id: &str) -> Result<()> {
        match self.has(id) {
            true => Ok(()),
            false => disk::write(&self.path(id), ""),
        }
    }

    pub(crate) fn write(&self, id: &str, digest: &str, frame: &Frame) -> Result<()> {
        // Another run may read it at once.
        let draft = self.0.join(new_id());
        disk::write(&draft, [digest.as_bytes(), &codec::encode(frame)?].concat())?;
        Ok(fs::rename(draft, self.path(id))?)
    }

    /// `digest` is that of the frame to be judged.
    pub(crate) fn read(&self, id: &str, digest: &str) -> Result<Recorded> {
        let bytes = match fs::read(self.path(id)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            bytes => bytes?,
        };
        Ok(match bytes.split_at_checked(digest.len()) {
            None => Recorded::Absent,
            Some((known, _)) if known == digest.as_bytes() => Recorded::Same,
            Some((_, image)) => {
                Recorded::Other(codec::decode(image, id.as_ref()).with_context(|| {
                    format!("the cache is damaged; remove {}", self.0.display())
                })?)
            }
        })
    }

    fn path(&self, id: &str) -> PathBuf {
        self.0.join(hash(file_key(id).as_bytes()))
    }
}

impl Base {
    /// `file` is from the project's root. A submodule that holds it changes as a whole.
    pub(crate) fn has_changed(&self, file: &str) -> bool {
        let folders = file.match_indices('/').map(|(at, _)| &file[..at]);
        folders
            .chain([file])
            .any(|path| self.changed.contains(path))
    }
}
