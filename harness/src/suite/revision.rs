//! Renders the project as it is at a git revision, for `--against`, and caches the frames.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, ensure};
use framecheck_run::golden::hash;
use framecheck_run::{Base, Location, Project, Recording, Results, Run, Status, disk};

use super::plan::Plan;
use crate::frame::Provenance;
use crate::git::Commit;
use crate::render::Job;
use crate::shader::ShaderLibrary;
use crate::sources::external::Frames;
use crate::sources::scenes::{self, Device};
use crate::watchdog::ScratchFolder;

/// The cache keeps this many of the folders that were used last.
const MOST_CACHED: usize = 16;

pub struct Revision {
    name: String,
    pub commit: Commit,
    changed_goldens: Arc<HashSet<String>>,
    cache: PathBuf,
    /// Made only if the cache lacks a frame. With it, the submodules that it lacks.
    checkout: OnceCell<Result<(Location, Vec<String>)>>,
    scratch: ScratchFolder,
}

impl Revision {
    pub fn find(project: &Project, name: &str) -> Result<Self> {
        let find = || {
            let commit = Commit::find(&project.root, name)?;
            // Inside the project, where a command finds the `node_modules` above it.
            let scratch = ScratchFolder::in_cache(project)?;
            anyhow::Ok(Self {
                name: name.into(),
                changed_goldens: commit.changed("golden", scratch.path())?.into(),
                commit,
                cache: project.cache().join("against"),
                checkout: OnceCell::new(),
                scratch,
            })
        };
        find().context("--against")
    }

    /// The frames of `jobs`, and all the channels of their views.
    pub fn scenes(&self, project: &Project, device: &mut Device, jobs: &[Job]) -> Result<Base> {
        let made = device.open(project)?.renderer.provenance();
        let built_in = ShaderLibrary::new(&self.cache, &self.cache).digest();
        let frames = self.recording(&made, &format!("{built_in} {:?}", device.choice.without))?;
        let channels = jobs
            .iter()
            .flat_map(|job| &job.view().cases)
            .filter(|it| it.channel().is_some());
        let ids = jobs
            .iter()
            .flat_map(Job::cases)
            .chain(channels)
            .map(|case| &*case.id);
        let missing = HashSet::from_iter(ids.filter(|id| !frames.has(id)));
        self.base(frames, &missing, |run, plan| {
            let names = HashSet::<_>::from_iter(jobs.iter().map(|job| &job.scene.name));
            let broken = plan.broken.iter().filter(|(name, _)| names.contains(name));
            let jobs = plan.select(|_, case| missing.contains(&*case.id));
            let mut results = scenes::check(run, device.open(&run.project)?, jobs, &|_| ());
            results
                .errors
                .extend(broken.map(|(_, error)| error.clone()));
            Ok(results)
        })
    }

    /// All the frames of the source that has just produced `now`.
    pub fn source(&self, name: &str, now: &Frames) -> Result<Base> {
        let frames = self.recording(&now.renderer().unwrap_or_default(), name)?;
        // No case has a source's bare name, so that stands for all of them.
        let missing = HashSet::from_iter([name].into_iter().filter(|name| !frames.has(name)));
        self.base(frames, &missing, |run, plan| {
            let Some(source) = plan
                .sources
                .iter()
                .find(|source| source.config.name == name)
            else {
                return Ok(Results::default());
            };
            let folder = source.config.frames.as_deref().map(disk::resolved);
            ensure!(
                folder.is_none_or(|it| it.starts_with(disk::resolved(self.scratch.path()))),
                "its `frames` lie outside the repository, where both revisions would write"
            );
            source.produce(&run.project)?.check(run, &|_| true, &|_| ())
        })
    }

    /// Has `render` record the `missing` cases from the checkout.
    fn base(
        &self,
        frames: Recording,
        missing: &HashSet<&str>,
        render: impl FnOnce(&Run, &Plan) -> Result<Results>,
    ) -> Result<Base> {
        let mut errors = Vec::new();
        if !missing.is_empty() {
            let (location, submodules) = self.checkout()?;
            let results = Run::judging(location, None)
                .and_then(|run| render(&run.recording(&frames), &Plan::read(&run.project)?));
            let Results {
                cases,
                errors: general,
                ..
            } = results.unwrap_or_else(Results::error);
            let failed = cases
                .into_iter()
                .filter(|case| case.status == Status::Error);
            errors.extend(
                general
                    .into_iter()
                    .chain(failed.filter_map(|case| case.message).take(1)),
            );
            let hint = |path| {
                format!(
                    "The submodule {path} is missing there; fetch its commit at {}.",
                    self.name
                )
            };
            match errors.is_empty() {
                true => missing.iter().try_for_each(|id| frames.close(id))?,
                false => errors.extend(submodules.iter().map(hint)),
            }
            let inside = format!("{}{}", location.root.display(), std::path::MAIN_SEPARATOR);
            errors
                .iter_mut()
                .for_each(|error| *error = error.replace(&inside, ""));
        }
        Ok(Base {
            name: self.name.clone(),
            frames,
            changed: self.changed_goldens.clone(),
            errors,
        })
    }

    fn checkout(&self) -> Result<&(Location, Vec<String>)> {
        let checkout = self.checkout.get_or_init(|| {
            let top = self.scratch.path().join("checkout");
            let submodules = self.commit.check_out(&top, "golden", self.scratch.path())?;
            let root = top.join(self.commit.prefix.trim_end_matches('/'));
            fs::create_dir_all(&root)?;
            let root = root.canonicalize()?;
            Ok((
                Location {
                    out: root.join("target"),
                    root,
                },
                submodules,
            ))
        });
        checkout
            .as_ref()
            .map_err(|error| anyhow!("cannot check out {}: {error:#}", self.name))
    }

    /// The cache's folder for this commit on the adapter and driver of `made`.
    fn recording(&self, made: &Provenance, more: &str) -> Result<Recording> {
        let key = [
            &self.commit.id,
            &made.adapter,
            &made.driver,
            env!("CARGO_PKG_VERSION"),
            more,
        ];
        let folder = self.cache.join(hash(key.join("\n").as_bytes()));
        fs::create_dir_all(&folder)?;
        File::create(folder.join("used"))?.set_modified(SystemTime::now())?;
        let mut folders =
            Vec::from_iter(self.cache.read_dir()?.flatten().map(|entry| entry.path()));
        folders.sort_by_cached_key(|it| {
            std::cmp::Reverse(it.join("used").metadata().and_then(|it| it.modified()).ok())
        });
        for old in folders.iter().skip(MOST_CACHED) {
            // Another run may be removing it too.
            let _ = fs::remove_dir_all(old);
        }
        Ok(Recording(folder))
    }
}
