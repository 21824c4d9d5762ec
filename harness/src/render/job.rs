//! What the renderer is asked for.

use std::sync::Arc;

use crate::scene::{Case, Scene, View};

/// Some cases of one view, by their indices.
#[derive(Clone)]
pub struct Job {
    pub scene: Arc<Scene>,
    pub view: usize,
    pub cases: Vec<usize>,
}

impl Job {
    pub fn of(scene: &Arc<Scene>, view: usize, wanted: impl Fn(&Case) -> bool) -> Self {
        let mut job = Self {
            scene: scene.clone(),
            view,
            cases: (0..scene.views[view].cases.len()).collect(),
        };
        job.retain(wanted);
        job
    }

    pub fn retain(&mut self, wanted: impl Fn(&Case) -> bool) {
        let all = &self.scene.views[self.view].cases;
        self.cases.retain(|&index| wanted(&all[index]));
    }

    /// `jobs` without their first `count` cases.
    pub fn skipping(jobs: &[Self], mut count: usize) -> Vec<Self> {
        let mut jobs = jobs.to_vec();
        jobs.retain_mut(|job| {
            count -= job.cases.drain(..count.min(job.cases.len())).count();
            !job.cases.is_empty()
        });
        jobs
    }

    pub fn view(&self) -> &View {
        &self.scene.views[self.view]
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().map(|&index| &self.view().cases[index])
    }
}
