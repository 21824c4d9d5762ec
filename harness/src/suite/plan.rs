//! A project's scenes, and which of their cases to run.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use crate::check::{Filter, Project, Shard};
use crate::frame::Channel;
use crate::render::Job;
use crate::scene::{self, Case, Scene};

pub struct Plan {
    pub scenes: Vec<Arc<Scene>>,
    /// The name of each scene that did not load, and why.
    pub broken: Vec<(String, String)>,
}

impl Plan {
    pub fn load(project: &Project) -> Result<Self> {
        let mut plan = Self {
            scenes: Vec::new(),
            broken: Vec::new(),
        };
        for (name, scene) in scene::load_all(&project.root)? {
            match scene {
                Ok(scene) => plan.scenes.push(scene.into()),
                Err(error) => plan.broken.push((name, format!("{error:#}"))),
            }
        }
        let folder = project.root.join("scenes");
        ensure!(
            plan.scenes.len() + plan.broken.len() > 0,
            "no scene in {}; `framecheck init` writes one",
            folder.display()
        );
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

    /// The cases that any of `patterns` matches. One that matches nothing is a mistake that would
    /// otherwise pass.
    pub fn filter(&self, patterns: &[String]) -> Result<Vec<Job>> {
        for pattern in patterns {
            let filter = Filter::new(std::slice::from_ref(pattern))?;
            if !self.ids().any(|id| filter.matches(id)) {
                let hint = format!(
                    "no case matches the filter `{pattern}`; `framecheck list` shows them all"
                );
                bail!([self.errors(), vec![hint]].concat().join("\n"));
            }
        }
        let filter = Filter::new(patterns)?;
        Ok(self.select(|_, case| filter.matches(&case.id)))
    }
}

impl Job {
    /// By a hash of the view, so cases that share work stay together, and a new scene moves no other.
    pub fn is_in(&self, shard: Shard) -> bool {
        let hash: u32 =
            bytemuck::pod_read_unaligned(&blake3::hash(self.view().id.as_bytes()).as_bytes()[..4]);
        u32::from_le(hash) % shard.count + 1 == shard.index
    }
}
