//! Joins the output folders of a run's shards.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::folder;
use crate::check::{Run, Shard};
use crate::disk;
use crate::phrase;

const MOST_NAMED: usize = 20;

/// Makes `out` the output folder of the whole run. A shard that is missing, repeated or unreadable
/// is one of the run's errors, so what the others found can still be seen.
pub fn merge(folders: &[PathBuf], out: &Path) -> Result<Run> {
    let is_out = |folder: &PathBuf| {
        (folder.canonicalize().ok()).is_some_and(|folder| out.canonicalize().ok() == Some(folder))
    };
    if let Some(folder) = folders.iter().find(|folder| is_out(folder)) {
        bail!(
            "{} is both a shard and the output; name another folder with --out",
            folder.display()
        );
    }
    folder::clear(out)?;
    let mut merger = Merger::default();
    for folder in folders {
        if let Err(error) = merger.add(folder, out) {
            merger.run.errors.push(format!("{error:#}"));
        }
    }
    let run = merger.finish();
    folder::write(&run, out)?;
    Ok(run)
}

#[derive(Default)]
struct Merger<'a> {
    run: Run,
    count: u32,
    folders: BTreeMap<u32, &'a Path>,
    ids: BTreeSet<String>,
}

impl<'a> Merger<'a> {
    fn add(&mut self, from: &'a Path, out: &Path) -> Result<()> {
        ensure!(
            !from.is_file(),
            "{} is not a folder; unpack each shard's zip, and name the folders",
            from.display()
        );
        let shard = folder::read(from)?;
        let Shard { index, count } = shard.shard.unwrap_or(Shard { index: 1, count: 1 });
        self.refuse_stranger(&shard, index, count)
            .with_context(|| format!("cannot merge {}", from.display()))?;
        for file in folder::images(&shard) {
            copy(from, out, file)
                .with_context(|| format!("cannot copy {file} from {}", from.display()))?;
        }
        self.count = count;
        self.folders.insert(index, from);
        self.ids
            .extend(shard.cases.iter().map(|case| case.id.clone()));
        let run = &mut self.run;
        run.cases.extend(shard.cases);
        run.channels.extend(shard.channels);
        run.errors.extend(shard.errors);
        run.orphans.extend(shard.orphans);
        run.renderer = run.renderer.take().or(shard.renderer);
        run.seconds = run.seconds.max(shard.seconds);
        Ok(())
    }

    /// Fails unless the shard belongs with those before it.
    fn refuse_stranger(&self, shard: &Run, index: u32, count: u32) -> Result<()> {
        ensure!(
            (1..=count).contains(&index),
            "there is no shard {index} of {count}"
        );
        if let Some(other) = self.folders.values().next() {
            let other = other.display();
            ensure!(
                shard.shard.is_some(),
                "it is a whole run, made without --shard"
            );
            ensure!(
                count == self.count,
                "it is one of {count} shards, and {other} is one of {}",
                self.count
            );
        }
        if let Some(other) = self.folders.get(&index) {
            bail!(
                "shard {index}/{count} is repeated: {} holds it too",
                other.display()
            );
        }
        if let Some(case) = shard.cases.iter().find(|case| self.ids.contains(&case.id)) {
            bail!(
                "another shard has {} too, so they are of different runs",
                case.id
            );
        }
        if let (Some(ours), Some(its)) = (&self.run.renderer, &shard.renderer) {
            ensure!(
                ours.shaders == its.shaders,
                "it was rendered with other built-in shaders"
            );
        }
        Ok(())
    }

    fn finish(mut self) -> Run {
        let missing = (1..=self.count).filter(|index| !self.folders.contains_key(index));
        let missing = missing
            .take(MOST_NAMED)
            .map(|index| format!("{index}/{}", self.count));
        let missing: Vec<_> = missing.collect();
        if !missing.is_empty() {
            let number = phrase::count(self.count as usize - self.folders.len(), "shard");
            self.run
                .errors
                .push(format!("missing {number}: {}", missing.join(", ")));
        }
        self.run.cases.sort_by(|a, b| a.id.cmp(&b.id));
        // Every shard reports the same orphans, and the same scenes that do not load.
        for list in [&mut self.run.errors, &mut self.run.orphans] {
            list.sort();
            list.dedup();
        }
        self.run
    }
}

/// Follows no link out of the shard's folder, since the result may be published.
fn copy(from: &Path, to: &Path, file: &str) -> Result<()> {
    let source = from.join(file).canonicalize()?;
    ensure!(
        source.starts_with(from.canonicalize()?),
        "it is a link to another folder"
    );
    disk::write(&to.join(file), fs::read(source)?)
}
