//! Which files to mutate, and which of their mutants to try.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::diff::Diff;
use super::edits;
use super::mutant::{Mutant, name_of};
use crate::text_file::TextFile;
use framecheck_run::{Filter, Shard};

pub struct Selection {
    /// Substrings or globs of paths from the project.
    pub files: Vec<String>,
    /// The text of a unified diff.
    pub diff: Option<String>,
    pub limit: Option<usize>,
    pub seed: u64,
    pub shard: Option<Shard>,
}

pub fn is_wgsl(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("wgsl") || extension.eq_ignore_ascii_case("wesl")
}

impl Selection {
    /// Of the sources in `used`, and of the files in `shaders/` that no case uses.
    pub fn mutants(&self, root: &Path, used: &[Arc<TextFile>]) -> Result<Vec<Mutant>> {
        let diff = self.diff.as_deref().map(Diff::parse).transpose()?;
        let mut mutants = Vec::new();
        for source in self.sources(root, used)? {
            let mut found = edits::mutants(&source)?;
            if let Some(diff) = &diff {
                let touched = diff.touched(root, &source)?;
                found.retain(|mutant| {
                    let edit = mutant.edit();
                    let lines = edit.line..edit.line + edit.original.lines().count();
                    touched.range(lines).next().is_some()
                });
            }
            mutants.extend(found);
        }
        // A change need touch no shader, but any other run that tries nothing is a mistake.
        ensure!(
            diff.is_some() || !mutants.is_empty(),
            "these files have nothing to mutate"
        );
        Ok(self.share(mutants))
    }

    fn sources(&self, root: &Path, used: &[Arc<TextFile>]) -> Result<Vec<Arc<TextFile>>> {
        let on_disk = WalkDir::new(root.join("shaders")).into_iter().flatten();
        let on_disk = on_disk
            .filter(|entry| is_wgsl(entry.path()) && entry.path().is_file())
            .filter_map(|entry| Some((entry.path().strip_prefix(root).ok()?.into(), None)));
        let used = used.iter().map(|it| (it.path.clone(), Some(it.clone())));
        let mut files: BTreeMap<PathBuf, _> = on_disk.chain(used).collect();

        let patterns: Vec<_> = self.files.iter().map(|it| from_root(root, it)).collect();
        for pattern in &patterns {
            let filter = Filter::new(std::slice::from_ref(pattern))?;
            ensure!(
                files.keys().any(|path| filter.matches(&name_of(path))),
                "no WGSL file matches `{pattern}`; to choose cases, use --cases"
            );
        }
        let filter = Filter::new(&patterns)?;
        files.retain(|path, _| filter.matches(&name_of(path)));
        let read = |path: PathBuf| {
            let text = TextFile::read(&root.join(&path))?
                .text
                .replace("\r\n", "\n");
            Ok(Arc::new(TextFile { path, text }))
        };
        let sources = files.into_iter();
        sources
            .map(|(path, used)| used.map_or_else(|| read(path), Ok))
            .collect()
    }

    /// Shards divide the sample, so together they try `limit` mutants.
    fn share<T>(&self, all: Vec<T>) -> Vec<T> {
        let mut all: Vec<_> = all.into_iter().enumerate().collect();
        fastrand::Rng::with_seed(self.seed).shuffle(&mut all);
        all.truncate(self.limit.unwrap_or(usize::MAX));
        all.sort_by_key(|(index, _)| *index);
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 1, count: 1 });
        let all = all.into_iter().map(|(_, item)| item);
        all.skip(index as usize - 1)
            .step_by(count as usize)
            .collect()
    }
}

/// A path as a shell completes it, such as `./water.wgsl`, becomes one from the project.
fn from_root(root: &Path, pattern: &str) -> String {
    let whole = Path::new(pattern).canonicalize().ok();
    let file = whole.as_ref().filter(|path| path.is_file());
    let inside = file.and_then(|path| path.strip_prefix(root).ok());
    inside.map_or_else(|| pattern.into(), name_of)
}
