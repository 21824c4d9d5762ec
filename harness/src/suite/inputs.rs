//! The files that decide each scene's and source's frames, and their verdicts.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use framecheck_run::golden::{self, Store};
use framecheck_run::{CONFIG, Digest, Project, SourceConfig};
use rayon::prelude::*;

use super::plan::Plan;
use crate::git::git;
use crate::render;
use crate::sources::scenes::RenderThread;
use crate::stamp::files_below;

/// For each scene and source by name, the files and folders that it is known to read.
pub fn by_name(project: &Project, plan: &Plan) -> Vec<(String, Vec<PathBuf>)> {
    let library = RenderThread::library(project);
    let scenes =
        (plan.scenes.par_iter()).map(|it| (it.name.clone(), render::dependencies(&library, it)));
    let sources = plan
        .sources
        .iter()
        .map(|it| (it.config.name.clone(), of_source(project, &it.config)));
    Vec::from_par_iter(scenes)
        .into_iter()
        .chain(sources)
        .collect()
}

/// The files that every case depends on.
pub fn shared(project: &Project) -> impl Iterator<Item = PathBuf> {
    [project.root.join(CONFIG)]
        .into_iter()
        .chain(project.rules.mask.clone())
}

fn of_source(project: &Project, source: &SourceConfig) -> Vec<PathBuf> {
    let named = source.command.iter().map(|word| project.root.join(word));
    let frames = source.frames.clone().filter(|_| source.command.is_empty());
    let files = named.filter(|path| path.starts_with(&project.root) && path.is_file());
    files
        .chain(frames)
        .chain(source.rules.mask.clone())
        .collect()
}

/// What `merge` needs to prove that shards belong together. It is the same in any checkout.
pub fn digest(project: &Project, plan: &Plan, options: &[String], views: &[String]) -> Digest {
    let named = by_name(project, plan)
        .into_iter()
        .flat_map(|(_, paths)| paths);
    let goldens = Store::of(&project.root).folder().to_owned();
    let paths = BTreeSet::from_iter(named.chain(shared(project)).chain([goldens]));
    let files = BTreeSet::from_iter(paths.iter().flat_map(|path| files_below(path)));
    let mut lines = Vec::from_par_iter(files.par_iter().map(|file| {
        let name = file.strip_prefix(&project.root).unwrap_or(file);
        format!(
            "{} {}",
            name.to_string_lossy().replace('\\', "/"),
            content_hash(file)
        )
    }));
    lines.sort();
    lines.extend([
        env!("CARGO_PKG_VERSION").into(),
        RenderThread::library(project).digest(),
    ]);
    // A command may read anything, so all that git tracks counts.
    if project
        .sources
        .iter()
        .any(|source| !source.command.is_empty())
    {
        for arguments in [["ls-files", "--stage", "."], ["diff-files", "--patch", "."]] {
            let listing = git(&project.root, None, &arguments).unwrap_or_default();
            lines.push(golden::hash(listing.as_bytes()));
        }
    }
    Digest {
        state: golden::hash(lines.join("\n").as_bytes()),
        options: golden::hash(options.join("\n").as_bytes()),
        views: Digest::of_views(views.iter().map(String::as_str)),
    }
}

/// Git gives text other line ends on Windows.
fn content_hash(file: &Path) -> String {
    let mut bytes = fs::read(file).unwrap_or_default();
    if !bytes.contains(&0) {
        bytes.retain(|&byte| byte != b'\r');
    }
    golden::hash(&bytes)
}
