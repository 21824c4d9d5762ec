//! Joins the output folders of a run's shards, and proves that they make one whole run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::output::{self, Output};
use crate::run::id_of;
use crate::{Digest, Location, Mode, Results, Run, Shard, disk, phrase};

const MOST_NAMED: usize = 20;
const WHOLE: Shard = Shard { index: 1, count: 1 };

/// Makes the output folder that of the whole run. A shard that is missing, repeated, unreadable or
/// of another run is one of the run's errors, so what the others found can still be seen.
pub fn merge(folders: &[PathBuf], location: &Location) -> Result<Results> {
    let output = Output::at(location)?;
    let is_lost = |it: &&PathBuf| {
        disk::resolved(it) == disk::resolved(&location.out) || output.would_remove(it)
    };
    if let Some(folder) = folders.iter().find(is_lost) {
        bail!(
            "{} is both a shard and the output; name another folder with --out",
            folder.display()
        );
    }
    Run::perform(location, Mode::Test.into(), |run| {
        let mut merger = Merger::default();
        for folder in folders {
            if let Err(error) = merger.add(folder, &run.output) {
                merger.errors.push(format!("{error:#}"));
            }
        }
        Ok(merger.finish())
    })
}

#[derive(Default)]
struct Merger<'a> {
    /// By index.
    shards: BTreeMap<u32, (&'a Path, Results)>,
    errors: Vec<String>,
}

impl<'a> Merger<'a> {
    fn add(&mut self, from: &'a Path, output: &Output) -> Result<()> {
        ensure!(
            !from.is_file(),
            "{} is not a folder; unpack each shard's zip, and name the folders",
            from.display()
        );
        let results = output::read(from)?;
        self.check_belongs(&results)
            .with_context(|| format!("cannot merge {}", from.display()))?;
        for file in results.images() {
            copy(from, output, file)
                .with_context(|| format!("cannot copy {file} from {}", from.display()))?;
        }
        self.shards
            .insert(results.shard.unwrap_or(WHOLE).index, (from, results));
        Ok(())
    }

    /// Fails unless the shard belongs with those before it.
    fn check_belongs(&self, shard: &Results) -> Result<()> {
        let Shard { index, count } = shard.shard.unwrap_or(WHOLE);
        ensure!(
            shard.shard.is_some() || shard.errors.is_empty() || !shard.cases.is_empty(),
            shard.errors.join("\n")
        );
        ensure!(
            (1..=count).contains(&index),
            "there is no shard {index} of {count}"
        );
        ensure!(
            shard.shard.is_none() || shard.digest.is_some(),
            "it does not say what it was asked to check"
        );
        let Some((folder, first)) = self.shards.values().next() else {
            return Ok(());
        };
        let (folder, other_count) = (folder.display(), first.shard.unwrap_or(WHOLE).count);
        let Some(digest) = shard.digest.as_ref().filter(|_| shard.shard.is_some()) else {
            bail!("it is a whole run, made without --shard");
        };
        ensure!(
            count == other_count,
            "it is one of {count} shards, and {folder} is one of {other_count}"
        );
        if let Some((other, _)) = self.shards.get(&index) {
            bail!(
                "shard {index}/{count} is repeated: {} holds it too",
                other.display()
            );
        }
        let other = first.digest.as_ref().unwrap_or(digest);
        ensure!(
            digest.options == other.options,
            "it was made with other filters or options than {folder}"
        );
        ensure!(
            digest == other,
            "it was made from another state of the project than {folder}: \
             a scene, a shader, an asset, a golden or a setting differs"
        );
        Ok(())
    }

    fn finish(self) -> Results {
        let shards = Vec::from_iter(self.shards.values().map(|(_, results)| results));
        let count = shards
            .first()
            .map_or(0, |it| it.shard.unwrap_or(WHOLE).count);
        let missing = (1..=count).filter(|index| !self.shards.contains_key(index));
        let missing = Vec::from_iter(missing.take(MOST_NAMED).map(|it| format!("{it}/{count}")));
        let mut whole = Results {
            run: id_of(&String::from_iter(shards.iter().map(|it| &*it.run))),
            seconds: shards.iter().map(|it| it.seconds).fold(0.0, f64::max),
            ..shards.iter().copied().cloned().collect()
        };
        let views = Digest::of_views(whole.cases.iter().filter_map(|case| case.view.as_deref()));
        let digest = shards.first().and_then(|first| first.digest.as_ref());
        whole.cases.sort_by(|a, b| a.id.cmp(&b.id));
        if !missing.is_empty() {
            let number = phrase::count(count as usize - shards.len(), "shard");
            whole
                .errors
                .push(format!("missing {number}: {}", missing.join(", ")));
        } else if let Some([case, _]) = whole.cases.array_windows().find(|[a, b]| a.id == b.id) {
            whole.errors.push(format!("two shards have {}", case.id));
        } else if digest.is_some_and(|digest| digest.views != views) {
            whole
                .errors
                .push("the shards do not cover the cases that were selected".into());
        }
        whole.errors.extend(self.errors);
        // Every shard reports the same orphans, and the same scenes that do not load.
        for list in [&mut whole.errors, &mut whole.orphans] {
            list.sort();
            list.dedup();
        }
        whole
    }
}

/// Follows no link out of the shard's folder, since the result may be published.
fn copy(from: &Path, to: &Output, file: &str) -> Result<()> {
    let source = from.join(file).canonicalize()?;
    ensure!(
        source.starts_with(from.canonicalize()?),
        "it is a link to another folder"
    );
    to.write(file, &fs::read(source)?)
}
