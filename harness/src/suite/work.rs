//! The selected cases, and checking them.

use anyhow::{Result, bail};
use framecheck_run::{CaseResult, Filter, Results, Run, Shard};

use crate::render::Job;
use crate::sources::external::ExternalSource;
use crate::sources::scenes::{self, Device};

pub struct Work {
    pub jobs: Vec<Job>,
    pub sources: Vec<ExternalSource>,
    /// Selects among the sources' cases, which are known only once they have run.
    pub wanted: Box<dyn Fn(&str) -> bool + Send + Sync>,
    /// Filters that have matched nothing so far, and must match one of those cases.
    pub unmatched: Vec<String>,
    pub shard: Option<Shard>,
}

impl Work {
    /// Also gives the id of every selected view, whatever its shard.
    /// `observe` hears of each result as it comes.
    pub fn check(
        mut self,
        run: &Run,
        device: &mut Device,
        observe: &(dyn Fn(&CaseResult) + Sync),
    ) -> Result<(Results, Vec<String>)> {
        let is_here = |view: &str| self.shard.is_none_or(|shard| shard.holds(view));
        let mut views = Vec::from_iter(self.jobs.iter().map(|job| job.view().id.clone()));
        let mut results = Results {
            shard: self.shard,
            ..Results::default()
        };
        self.jobs.retain(|job| is_here(&job.view().id));
        if !self.jobs.is_empty() {
            results.add(scenes::check(
                run,
                device.open(&run.project)?,
                self.jobs,
                observe,
            ));
        }
        let mut ids = Vec::new();
        for source in &self.sources {
            let checked = source.produce(&run.project).and_then(|mut frames| {
                frames.views.retain(|view| view.ids().any(&self.wanted));
                ids.extend(
                    frames
                        .views
                        .iter()
                        .flat_map(|it| it.ids())
                        .map(String::from),
                );
                views.extend(frames.views.iter().map(|view| view.id.clone()));
                frames.views.retain(|view| is_here(&view.id));
                frames.check(run, &self.wanted, observe)
            });
            results.add(checked.unwrap_or_else(Results::error));
        }
        let ids = ids.iter().chain(results.cases.iter().map(|case| &case.id));
        if let Some(index) = Filter::new(&self.unmatched)?
            .unmatched(ids.map(String::as_str))
            .next()
        {
            bail!(no_match(&self.unmatched[index], results.errors));
        }
        Ok((results, views))
    }
}

/// A filter that matches nothing is a mistake that would otherwise pass. `errors` may be why.
pub fn no_match(pattern: &str, errors: Vec<String>) -> String {
    let hint = format!("no case matches the filter `{pattern}`; `framecheck list` shows them all");
    [errors, vec![hint]].concat().join("\n")
}
