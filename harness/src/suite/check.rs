//! Checks the selected cases of scenes and sources.

use anyhow::{Result, bail};
use framecheck_run::{CaseResult, Filter, Recording, Results, Run, Shard};

use super::plan::{Work, no_match};
use super::revision::Revision;
use crate::render::Job;
use crate::sources::external::ExternalSource;
use crate::sources::scenes::{self, Device};
use crate::watchdog::ScratchFolder;

type Observer<'a> = &'a (dyn Fn(&CaseResult) + Sync);

pub struct Checker<'a> {
    pub run: &'a Run,
    pub device: &'a mut Device,
    pub shard: Option<Shard>,
    pub against: Option<&'a Revision>,
    /// How many times each frame is rendered.
    pub repeat: u32,
    /// Hears of each result as it comes.
    pub observe: Observer<'a>,
    /// The id of every selected view so far, whatever its shard.
    pub views: Vec<String>,
}

impl<'a> Checker<'a> {
    pub fn new(run: &'a Run, device: &'a mut Device) -> Self {
        Self {
            run,
            device,
            shard: None,
            against: None,
            repeat: 1,
            observe: &|_| (),
            views: Vec::new(),
        }
    }

    pub fn check(&mut self, work: Work) -> Result<Results> {
        let mut results = Results {
            shard: self.shard,
            ..self.scenes(work.jobs)?
        };
        let mut ids = Vec::new();
        for source in &work.sources {
            results.add(
                self.source(source, &work.wanted, &mut ids)
                    .unwrap_or_else(Results::error),
            );
        }
        let ids = ids.iter().chain(results.cases.iter().map(|case| &case.id));
        if let Some(index) = Filter::new(&work.unmatched)?
            .unmatched(ids.map(String::as_str))
            .next()
        {
            bail!(no_match(&work.unmatched[index], results.errors));
        }
        Ok(results)
    }

    fn scenes(&mut self, mut jobs: Vec<Job>) -> Result<Results> {
        self.views
            .extend(jobs.iter().map(|job| job.view().id.clone()));
        jobs.retain(|job| self.is_here(&job.view().id));
        if jobs.is_empty() {
            return Ok(Results::default());
        }
        let project = &self.run.project;
        let base = self
            .against
            .map(|it| it.scenes(project, self.device, &jobs))
            .transpose()?;
        let thread = self.device.open(project)?;
        let (mut run, _scratch) = with_repeats(self.run, self.repeat, |run| {
            scenes::check(run, thread, jobs.clone(), &|_| ());
            Ok(())
        })?;
        run.base = base;
        Ok(scenes::check(&run, thread, jobs, self.observe))
    }

    /// Adds the ids that it is known to have, in any shard, to `ids`.
    fn source(
        &mut self,
        source: &ExternalSource,
        wanted: &(dyn Fn(&str) -> bool + Sync),
        ids: &mut Vec<String>,
    ) -> Result<Results> {
        // A folder's frames cannot be made again, nor at another revision.
        let has_command = !source.config.command.is_empty();
        let produce = || {
            let mut frames = source.produce(&self.run.project)?;
            frames.views.retain(|view| view.ids().any(wanted));
            anyhow::Ok(frames)
        };
        let repeat = if has_command { self.repeat } else { 1 };
        let (mut run, _scratch) = with_repeats(self.run, repeat, |run| {
            produce()?.check(run, wanted, &|_| ()).map(drop)
        })?;
        let mut frames = produce()?;
        let against = self.against.filter(|_| has_command);
        run.base = against
            .map(|it| it.source(&source.config.name, &frames))
            .transpose()?;
        ids.extend(
            frames
                .views
                .iter()
                .flat_map(|view| view.ids())
                .map(String::from),
        );
        self.views
            .extend(frames.views.iter().map(|view| view.id.clone()));
        frames.views.retain(|view| self.is_here(&view.id));
        frames.check(&run, wanted, self.observe)
    }

    fn is_here(&self, view: &str) -> bool {
        self.shard.is_none_or(|shard| shard.holds(view))
    }
}

/// `run`, after `render` has recorded its frames one time fewer than `repeat`, and the folder of those.
fn with_repeats(
    run: &Run,
    repeat: u32,
    mut render: impl FnMut(&Run) -> Result<()>,
) -> Result<(Run, Option<ScratchFolder>)> {
    let mut run = run.clone();
    if repeat < 2 {
        return Ok((run, None));
    }
    let scratch = ScratchFolder::in_cache(&run.project)?;
    for index in 1..repeat {
        let recording = Recording(scratch.path().join(index.to_string()));
        render(&run.recording(&recording))?;
        run.repeats.push(recording);
    }
    Ok((run, Some(scratch)))
}
