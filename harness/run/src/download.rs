//! An output folder as CI hands it back: zipped or not, and perhaps inside other folders.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::output::RESULTS;

/// Room for an 8192×8192 float frame; a zip can claim any size.
const LARGEST_FILE: u64 = 1 << 30;

/// A zip is read in place, so nothing in it is ever unpacked to disk.
pub enum Download {
    Folder(PathBuf),
    /// With the path of the folder inside it.
    Zip(ZipArchive<File>, String),
}

impl Download {
    pub fn find(path: &Path) -> Result<Self> {
        if path.is_dir() {
            let mut files = Vec::new();
            for entry in WalkDir::new(path) {
                files.extend(entry?.path().strip_prefix(path)?.to_str().map(String::from));
            }
            return Ok(Self::Folder(path.join(folder_of_run(&files)?)));
        }
        let zip = ZipArchive::new(File::open(path)?).context("it is neither a folder nor a zip")?;
        let files: Vec<_> = zip
            .file_names()
            .map(|name| Ok(name?.into()))
            .collect::<Result<_>>()?;
        let folder = folder_of_run(&files)?.into();
        Ok(Self::Zip(zip, folder))
    }

    pub fn read(&mut self, file: &str) -> Result<Vec<u8>> {
        let reader: Box<dyn Read> = match self {
            Self::Folder(folder) => Box::new(File::open(folder.join(file))?),
            Self::Zip(zip, folder) => {
                let name = format!("{folder}{file}");
                // Some Windows tools write backslashes.
                let index = zip
                    .index_for_name(&name)
                    .or_else(|| zip.index_for_name(&name.replace('/', "\\")));
                Box::new(zip.by_index(index.context("it is not in the zip")?)?)
            }
        };
        let mut bytes = Vec::new();
        reader.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= LARGEST_FILE,
            "it is over the limit of 1 GiB"
        );
        Ok(bytes)
    }
}

/// The uppermost folder with a run in it: empty, or ending in a separator.
fn folder_of_run(files: &[String]) -> Result<&str> {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let depth = |folder: &str| folder.matches(SEPARATORS).count();
    let folders = files.iter().filter_map(|file| file.strip_suffix(RESULTS));
    let mut folders =
        Vec::from_iter(folders.filter(|folder| folder.is_empty() || folder.ends_with(SEPARATORS)));
    folders.sort_by_key(|folder| (depth(folder), *folder));
    match folders[..] {
        [] => bail!("it has no {RESULTS}, so it is not the output of `framecheck test`"),
        [first, second, ..] if depth(first) == depth(second) => bail!(
            "it holds several runs, such as {first} and {second}; name one, or join shards with `framecheck merge`"
        ),
        [first, ..] => Ok(first),
    }
}
