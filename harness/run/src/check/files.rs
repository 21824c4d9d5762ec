//! Two image files, or two folder trees of them, from any renderer.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use image::ImageFormat;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::{CaseResult, Checker, Rules, Run, Status, artifacts};
use crate::compare::judge;

/// Files that should match. In a folder tree, one of them may be missing.
struct FilePair {
    id: String,
    golden: Option<PathBuf>,
    actual: Option<PathBuf>,
}

impl FilePair {
    /// One pair for two files. For two folders, one for each relative path of an image in either.
    fn find(golden: &Path, actual: &Path) -> Result<Vec<Self>> {
        let both = format!("{} and {}", golden.display(), actual.display());
        match (golden.is_dir(), actual.is_dir()) {
            (true, true) => {
                let pairs = Self::in_folders(golden, actual)?;
                ensure!(!pairs.is_empty(), "{both} hold no images");
                Ok(pairs)
            }
            (false, false) => Ok(vec![Self {
                id: id(actual.file_name().unwrap_or_default().as_ref()),
                golden: Some(golden.into()),
                actual: Some(actual.into()),
            }]),
            _ => bail!("{both} are a file and a folder; give two files or two folders"),
        }
    }

    fn in_folders(golden: &Path, actual: &Path) -> Result<Vec<Self>> {
        let (goldens, actuals) = (images_in(golden)?, images_in(actual)?);
        // `a.PNG` goes with `a.png`, unless either has a partner of just its own name.
        let fold_case = |file: &Path| {
            file.with_extension(file.extension().unwrap_or_default().to_ascii_lowercase())
        };
        let mut added = &actuals - &goldens;
        let by_folded: HashMap<_, _> = (added.iter())
            .map(|file| (fold_case(file), file.clone()))
            .collect();
        let mut pairs = Vec::new();
        for file in &goldens {
            let partner = (actuals.get(file).cloned())
                .or_else(|| added.take(by_folded.get(&fold_case(file))?));
            pairs.push(Self {
                id: id(file),
                golden: Some(golden.join(file)),
                actual: partner.map(|file| actual.join(file)),
            });
        }
        pairs.extend(added.iter().map(|file| Self {
            id: id(file),
            golden: None,
            actual: Some(actual.join(file)),
        }));
        Ok(pairs)
    }
}

fn id(file: &Path) -> String {
    let parts: Vec<_> = file.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

/// Paths relative to `folder`. Hidden files and folders are left out.
fn images_in(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut images = BTreeSet::new();
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry = entry.map_err(|error| anyhow::anyhow!("{error}"))?;
        if entry.file_type().is_file() && ImageFormat::from_path(entry.path()).is_ok() {
            images.insert(entry.path().strip_prefix(folder)?.into());
        }
    }
    Ok(images)
}

impl Checker<'_> {
    /// Compares under the project's rules, and writes the pictures of files that differ.
    pub fn check_files(&self, golden: &Path, actual: &Path) -> Result<Run> {
        let start = Instant::now();
        let pairs = FilePair::find(golden, actual)?;
        let check = |pair: &FilePair| {
            let mut result = CaseResult {
                id: pair.id.clone(),
                ..CaseResult::default()
            };
            if let Err(error) = self.check_pair(pair, &mut result) {
                (result.status, result.message) = (Status::Error, Some(format!("{error:#}")));
            }
            result
        };
        // Unlike `par_iter`, a bridge never starts a second pair on a thread that is waiting in
        // the middle of one, so memory stays at one pair a thread.
        let mut cases: Vec<_> = pairs.iter().par_bridge().map(check).collect();
        cases.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(Run {
            cases,
            seconds: start.elapsed().as_secs_f64(),
            ..Run::default()
        })
    }

    fn check_pair(&self, pair: &FilePair, result: &mut CaseResult) -> Result<()> {
        let (Some(golden_path), Some(actual_path)) = (&pair.golden, &pair.actual) else {
            let (status, message) = match pair.golden {
                Some(_) => (Status::Fail, "it is missing from the actual folder"),
                None => (Status::New, "it was added: the golden folder lacks it"),
            };
            (result.status, result.message) = (status, Some(message.into()));
            return Ok(());
        };
        // A twin is still decoded once, since two equal files may be equally broken.
        let is_twin = same_bytes(golden_path, actual_path).unwrap_or(false);
        let (golden, actual) = rayon::join(
            || crate::codec::read(golden_path),
            || (!is_twin).then(|| crate::codec::read(actual_path)),
        );
        let (golden, actual) = (golden?, actual.transpose()?);
        let actual = actual.as_ref().unwrap_or(&golden);

        let criteria = self.criteria(&Rules::default(), &golden, actual, result)?;
        let heat_map = result.record(judge(&golden.image, &actual.image, &criteria));
        if result.status != Status::Pass {
            let (golden, actual) = (
                (&golden, Some(&**golden_path)),
                (actual, Some(&**actual_path)),
            );
            let pictures = artifacts::write(
                &self.project.out,
                &pair.id,
                None,
                Some(golden),
                actual,
                heat_map,
            );
            result.artifacts = Some(pictures?);
        }
        Ok(())
    }
}

fn same_bytes(first: &Path, second: &Path) -> io::Result<bool> {
    let (size, other_size) = (fs::metadata(first)?.len(), fs::metadata(second)?.len());
    // A pipe has no size, and can be read only once.
    if size != other_size || size == 0 {
        return Ok(false);
    }
    let open = |path| File::open(path).map(|file| BufReader::with_capacity(1 << 16, file));
    let (mut first, mut second) = (open(first)?, open(second)?);
    loop {
        let (a, b) = (first.fill_buf()?, second.fill_buf()?);
        let length = a.len().min(b.len());
        if length == 0 || a[..length] != b[..length] {
            return Ok(a.is_empty() && b.is_empty());
        }
        first.consume(length);
        second.consume(length);
    }
}
