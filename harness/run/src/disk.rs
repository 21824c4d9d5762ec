//! Reads and writes whole files, with errors that name them.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The file is git-LFS's stand-in for one that was never fetched.
#[derive(Debug)]
pub struct LfsPointer;

impl LfsPointer {
    /// Takes the start of a file.
    pub fn refuse(bytes: &[u8]) -> Result<()> {
        ensure!(!bytes.starts_with(b"version https://git-lfs"), Self);
        Ok(())
    }
}

impl fmt::Display for LfsPointer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("it is a git-LFS pointer; run `git lfs pull`")
    }
}

impl std::error::Error for LfsPointer {}

/// Refuses a file that is longer than `limit`.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let metadata = fs::metadata(path)?;
        ensure!(metadata.is_file(), "it is not a file");
        ensure!(
            metadata.len() <= limit,
            "it is over the limit of {} MiB",
            limit >> 20
        );
        let bytes = fs::read(path)?;
        LfsPointer::refuse(&bytes).map(|()| bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| file.write_all(contents.as_ref()))
}

/// Makes the file's folder too.
pub fn write_with<T>(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
) -> Result<()> {
    let write = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = BufWriter::with_capacity(1 << 16, File::create(path)?);
        fill(&mut file)?;
        file.flush()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// One spelling for each file, even one that does not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (_, Some(parent), Some(name)) => resolved(&Path::new(".").join(parent)).join(name),
        _ => path.into(),
    }
}

/// A file that is not there is no error.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot remove {}", path.display())),
    }
}
