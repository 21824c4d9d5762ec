//! Leaves out the scenes that require what the adapter lacks.

use anyhow::Result;
use framecheck_run::{CaseResult, Project, Run, Status};

use super::{RenderThread, case, view};
use crate::gpu::Capability;
use crate::render::{self, Job};
use crate::scene::Scene;

impl RenderThread {
    /// The jobs that this adapter can do, and results for the cases of the rest.
    pub fn runnable(&self, run: &Run, mut jobs: Vec<Job>) -> (Vec<Job>, Vec<CaseResult>) {
        let mut left_out = Vec::new();
        jobs.retain(|job| {
            let (status, (why, allowed)) = match self.lacks(&job.scene) {
                Ok(lacking) if lacking.is_empty() => return true,
                Ok(lacking) => (Status::Skip, why_skipped(&run.project, &lacking)),
                Err(error) => (Status::Error, (format!("{error:#}"), false)),
            };
            left_out.extend(job.cases().map(|it| CaseResult {
                allowed,
                ..view(run, job).unchecked(&case(it), status, &why).result
            }));
            false
        });
        (jobs, left_out)
    }

    fn lacks(&self, scene: &Scene) -> Result<Vec<Capability>> {
        let mut required = render::requirements(scene)?;
        required.retain(|&capability| !self.renderer.gpu.supports(capability));
        Ok(required)
    }
}

/// The message, and whether the project allows the skip.
fn why_skipped(project: &Project, lacking: &[Capability]) -> (String, bool) {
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
    (message, allowed)
}
