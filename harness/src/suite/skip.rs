//! Leaves out the scenes that require what the adapter lacks.

use anyhow::Result;

use super::run::placed;
use super::studio::Studio;
use crate::check::{CaseResult, Project, Status};
use crate::gpu::Capability;
use crate::render::{self, Job};
use crate::scene::Scene;

impl Studio {
    /// The jobs that this adapter can do, and results for the cases of the rest.
    pub fn runnable(&self, project: &Project, mut jobs: Vec<Job>) -> (Vec<Job>, Vec<CaseResult>) {
        let mut left_out = Vec::new();
        jobs.retain(|job| {
            let lacking = || self.lacks(&job.scene);
            let runs = lacking().is_ok_and(|lacking| lacking.is_empty());
            let skip = || lacking().map(|lacking| skipped(project, &lacking));
            let cases = job.cases().filter(|_| !runs);
            left_out.extend(cases.map(|case| placed(skip(), project, job, case)));
            runs
        });
        (jobs, left_out)
    }

    fn lacks(&self, scene: &Scene) -> Result<Vec<Capability>> {
        let mut required = render::requirements(scene)?;
        required.retain(|&capability| !self.renderer.gpu.supports(capability));
        Ok(required)
    }
}

fn skipped(project: &Project, lacking: &[Capability]) -> CaseResult {
    let is_allowed = |capability: &Capability| {
        project
            .allow_skips
            .iter()
            .any(|name| name.parse() == Ok(*capability))
    };
    let allowed = lacking.iter().all(is_allowed);
    let names: Vec<_> = lacking.iter().map(ToString::to_string).collect();
    let mut message = format!("the adapter lacks {}", names.join(" and "));
    if !allowed {
        message += &format!("; to allow that, put `allow_skips = {names:?}` in framecheck.toml");
    }
    CaseResult {
        status: Status::Skip,
        message: Some(message),
        allowed,
        ..CaseResult::default()
    }
}
