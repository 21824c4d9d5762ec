//! A project's scenes and sources, and which of their cases to run.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use framecheck_run::golden::{Orphan, Store, file_key};
use framecheck_run::{CONFIG, Filter, Location, Project};
use image::DynamicImage;

use crate::frame::Channel;
use crate::gpu::Choice;
use crate::render::Job;
use crate::scene::{self, Case, Scene};
use crate::sources::external::ExternalSource;
use crate::sources::scenes::RenderThread;

pub struct Plan {
    pub scenes: Vec<Arc<Scene>>,
    /// The name of each scene that did not load, and why.
    pub broken: Vec<(String, String)>,
    pub sources: Vec<ExternalSource>,
}

/// The selected cases.
pub struct Work {
    pub jobs: Vec<Job>,
    pub sources: Vec<ExternalSource>,
    /// Selects among the sources' cases, which are known only once they have run.
    pub wanted: Box<dyn Fn(&str) -> bool + Send + Sync>,
    /// Filters that have matched nothing so far, and must match one of those cases.
    pub unmatched: Vec<String>,
}

impl Plan {
    pub fn load(project: &Project) -> Result<Self> {
        let plan = Self::read(project)?;
        ensure!(
            plan.scenes.len() + plan.broken.len() + plan.sources.len() > 0,
            "no scene in {}, and no source in {CONFIG}; `framecheck init` starts a project",
            project.root.join("scenes").display()
        );
        Ok(plan)
    }

    /// It may be empty.
    pub(super) fn read(project: &Project) -> Result<Self> {
        let sources = project
            .sources
            .iter()
            .map(|it| ExternalSource::new(project, it));
        let mut plan = Self {
            scenes: Vec::new(),
            broken: Vec::new(),
            sources: sources.collect::<Result<_>>()?,
        };
        for (name, scene) in scene::load_all(&project.root)? {
            ensure!(
                project
                    .sources
                    .iter()
                    .all(|it| file_key(&it.name) != file_key(&name)),
                "a scene and a source are both called `{name}`, and would share their goldens"
            );
            match scene {
                Ok(scene) => plan.scenes.push(scene.into()),
                Err(error) => plan.broken.push((name, format!("{error:#}"))),
            }
        }
        Ok(plan)
    }

    /// Gives every view a case for each of its scene's channels, even those that have no golden.
    pub fn with_every_channel(mut self) -> Self {
        for scene in self.scenes.iter_mut().filter_map(Arc::get_mut) {
            let custom = scene.custom_channels.iter().cloned().map(Channel::Custom);
            let channels: Vec<_> = Channel::BUILT_IN.into_iter().chain(custom).collect();
            for view in &mut scene.views {
                view.cases.retain(|case| case.channel().is_none());
                view.add_channels(&channels);
            }
        }
        self
    }

    pub fn errors(&self) -> Vec<String> {
        self.broken.iter().map(|(_, error)| error.clone()).collect()
    }

    /// Those of the scenes.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let views = self.scenes.iter().flat_map(|scene| &scene.views);
        views
            .flat_map(|view| &view.cases)
            .map(|case| case.id.as_str())
    }

    pub fn select(&self, wanted: impl Fn(&Scene, &Case) -> bool) -> Vec<Job> {
        let jobs = self.scenes.iter().flat_map(|scene| {
            let wanted = &wanted;
            (0..scene.views.len()).map(move |view| Job::of(scene, view, |case| wanted(scene, case)))
        });
        jobs.filter(|job| !job.cases.is_empty()).collect()
    }

    /// The scenes' cases that any of `patterns` matches, for a command that takes no source.
    pub fn filter_scenes(&self, patterns: &[String]) -> Result<Vec<Job>> {
        let filter = Filter::new(patterns)?;
        if let Some(index) = filter.unmatched(self.ids()).next() {
            bail!(no_match(&patterns[index], self.errors()));
        }
        let jobs = self.select(|_, case| filter.matches(&case.id));
        ensure!(
            !jobs.is_empty() || !self.broken.is_empty(),
            "this command works on scenes, and the project has only sources"
        );
        Ok(jobs)
    }

    /// The cases that any of `patterns` matches.
    pub fn filter(&self, patterns: &[String]) -> Result<Work> {
        let filter = Filter::new(patterns)?;
        let jobs = self.select(|_, case| filter.matches(&case.id));
        let names = self.scenes.iter().map(|scene| &*scene.name);
        let names =
            HashSet::<_>::from_iter(names.chain(self.sources.iter().map(|it| &*it.config.name)));
        // A command is spared if it has no golden that matches, and each filter starts with another name.
        let is_spared = |source: &ExternalSource| {
            let mut starts = patterns
                .iter()
                .map(|it| it.split('/').next().unwrap_or_default());
            !patterns.is_empty()
                && starts.all(|start| start != source.config.name && names.contains(start))
                && !source.goldens.iter().any(|id| filter.matches(id))
        };
        let sources = Vec::from_iter(self.sources.iter().filter(|it| !is_spared(it)).cloned());
        let unmatched = Vec::from_iter(filter.unmatched(self.ids()).map(|it| patterns[it].clone()));
        if let Some(pattern) = unmatched.first().filter(|_| sources.is_empty()) {
            bail!(no_match(pattern, self.errors()));
        }
        Ok(Work {
            jobs,
            sources,
            wanted: Box::new(move |id| filter.matches(id)),
            unmatched,
        })
    }

    /// The goldens that no scene claims. A source claims all of its own but for the `gone`.
    pub fn orphans(&self, project: &Project, gone: &HashSet<String>) -> Result<Vec<Orphan>> {
        if let Some((name, error)) = self.broken.first() {
            bail!("scene `{name}` does not load: {error}");
        }
        let ids = HashSet::<_>::from_iter(self.ids().map(file_key));
        let folders = Vec::from_iter(
            self.sources
                .iter()
                .map(|it| file_key(&it.config.name) + "/"),
        );
        Store::of(&project.root).orphans(|key| {
            ids.contains(key)
                || (folders.iter().any(|it| key.starts_with(it)) && !gone.contains(key))
        })
    }
}

/// A filter that matches nothing is a mistake that would otherwise pass. `errors` may be why.
pub fn no_match(pattern: &str, errors: Vec<String>) -> String {
    let hint = format!("no case matches the filter `{pattern}`; `framecheck list` shows them all");
    [errors, vec![hint]].concat().join("\n")
}

/// Gives `each` the frames that `filter` selects, on a device of their own. For the benchmarks.
pub fn render_only(project: &Path, filter: &str, mut each: impl FnMut(DynamicImage)) -> Result<()> {
    let project = Location::find(project)?.project()?;
    let jobs = Plan::load(&project)?.filter_scenes(&[filter.into()])?;
    for rendered in RenderThread::open(&project, Choice::default())?.render(&jobs) {
        each(rendered.frame()?.image);
    }
    Ok(())
}
