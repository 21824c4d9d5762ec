//! Tells whether files have changed, without reading them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// When the inode changed, which tells a copy that kept its time from the file before it.
    changed: (i64, i64),
}

pub type Stamps = BTreeMap<PathBuf, Stamp>;

/// Each of `files` that exists.
pub fn stamps(files: impl IntoIterator<Item = PathBuf>) -> Stamps {
    let stamp = |file: PathBuf| {
        let metadata = file.metadata().ok().filter(|it| it.is_file())?;
        let changed = cfg_select! {
            unix => {{
                use std::os::unix::fs::MetadataExt;
                (metadata.ctime(), metadata.ctime_nsec())
            }}
            _ => (0, 0),
        };
        let stamp = Stamp {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            changed,
        };
        Some((file, stamp))
    };
    files.into_iter().filter_map(stamp).collect()
}

/// The files at or below `path`, less the hidden ones.
pub fn files_below(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).follow_links(true).into_iter();
    let entries = entries
        .filter_entry(|it| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b"."));
    let files = entries
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files.map(walkdir::DirEntry::into_path)
}
