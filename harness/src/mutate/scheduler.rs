//! Tries each mutant on the cases that use its code, cheapest first, until one catches it.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::baseline::Baseline;
use super::mutant::{Finding, Mutant, MutantResult, Outcome};
use super::worker::{NoReply, Worker};
use crate::watchdog::ScratchFolder;

/// A worker keeps every pipeline that it has built, so it is replaced after this many mutants.
const WORKER_LIFE: usize = 100;
/// A few cases are stopped once they have taken this much longer than the whole baseline did.
const GRACE: Duration = Duration::from_secs(5);
/// They count as hung if that is at least this many times as long as they take unmutated.
const SLOWDOWN: u32 = 10;

pub struct Scheduler<'a> {
    pub baseline: &'a Baseline,
    /// Those that start this program as a worker.
    pub arguments: Vec<OsString>,
    pub workers: usize,
    /// The project's limit on one case.
    pub timeout: Duration,
    /// Whether the workers judge under `portable` too.
    pub portable: bool,
}

impl Scheduler<'_> {
    /// `observe` hears of each finding as it comes. They are returned in the order of `mutants`.
    pub fn run(
        &self,
        mutants: &[&Mutant],
        observe: impl Fn(&Finding) + Sync,
    ) -> Result<Vec<Finding>> {
        let cache = ScratchFolder::new_in(&std::env::temp_dir())?;
        let next = AtomicUsize::new(0);
        let work = || -> Result<Vec<_>> {
            let mut slot = WorkerSlot {
                worker: None,
                cache: cache.path(),
            };
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mutants = indices.map_while(|index| Some((index, mutants.get(index)?)));
            let findings = mutants.map(|(index, mutant)| {
                let result = self.try_mutant(mutant, &mut slot)?;
                let edit = mutant.edit();
                let finding = Finding { edit, result };
                observe(&finding);
                Ok((index, finding))
            });
            findings.collect()
        };
        let shares: Result<Vec<_>> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.workers).map(|_| scope.spawn(work)).collect();
            let shares = threads.into_iter().map(|thread| thread.join());
            shares
                .map(|it| it.expect("no worker thread panics"))
                .collect()
        });
        let mut findings = shares?.concat();
        findings.sort_by_key(|(index, _)| *index);
        Ok(findings.into_iter().map(|(_, finding)| finding).collect())
    }

    fn try_mutant(&self, mutant: &Mutant, slot: &mut WorkerSlot) -> Result<MutantResult> {
        let groups = &self.baseline.groups;
        let mut order: Vec<_> = (groups.iter().enumerate())
            .filter_map(|(index, it)| Some((it.cost(mutant)?, index)))
            .collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut result = self.result(Outcome::Unseen);
        if order.is_empty() {
            result.message = Some("no case uses this code".into());
            return Ok(result);
        }

        // The other skies join the end of the queue, for the groups that the mutant changes.
        let probes = order.iter().map(|&(_, it)| (&groups[it].probes, Some(it)));
        let mut queue: VecDeque<_> = probes.collect();
        slot.worker.take_if(|worker| worker.mutants >= WORKER_LIFE);
        while result.is_open()
            && let Some((ids, group)) = queue.pop_front()
        {
            let seen = self.try_cases(mutant, ids, slot)?;
            if let Some(index) = group.filter(|_| seen.outcome != Outcome::Invalid) {
                let others = &groups[index].others;
                if seen.outcome != Outcome::Unseen && !others.is_empty() {
                    queue.push_back((others, None));
                }
            }
            result.merge(seen);
        }
        Ok(result)
    }

    /// A hang or a crash is a catch, as `test` would fail too, but only once the same cases have
    /// run well without the mutant. Otherwise a slow compiler would catch everything.
    fn try_cases(
        &self,
        mutant: &Mutant,
        ids: &[String],
        slot: &mut WorkerSlot,
    ) -> Result<MutantResult> {
        let longest = self.timeout * ids.len() as u32;
        let mut limit = longest.min(self.baseline.duration + GRACE);
        loop {
            let mut worker = (slot.worker.take()).map_or_else(|| self.start(slot.cache), Ok)?;
            let no_reply = match worker.try_cases(Some(mutant), ids, limit) {
                Ok(result) => {
                    slot.worker = Some(worker);
                    return Ok(result);
                }
                Err(no_reply) => no_reply,
            };
            drop(worker);
            let fair = longest.min(self.time_unmutated(ids, longest)? * SLOWDOWN);
            let message = match no_reply {
                NoReply::Hung if fair > limit => {
                    limit = fair;
                    continue;
                }
                NoReply::Hung => format!("timeout: not finished after {limit:.1?}"),
                NoReply::Died => "the driver crashed or hung, or the device was lost".into(),
            };
            return Ok(MutantResult {
                case: ids.first().cloned(),
                message: Some(message),
                ..self.result(Outcome::Caught)
            });
        }
    }

    /// With nothing cached, as for a mutant.
    fn time_unmutated(&self, ids: &[String], limit: Duration) -> Result<Duration> {
        let cache = ScratchFolder::new_in(&std::env::temp_dir())?;
        let (mut worker, start) = (self.start(cache.path())?, Instant::now());
        let result = worker.try_cases(None, ids, limit);
        ensure!(
            result.is_ok_and(|result| result.outcome.survives()),
            "{} fails, hangs or crashes in a worker even with no mutant; \
             if it is only slow to compile, raise `timeout` in framecheck.toml",
            ids[0]
        );
        Ok(start.elapsed())
    }

    fn start(&self, cache: &Path) -> Result<Worker> {
        Worker::start(
            &self.arguments,
            cache,
            self.baseline,
            self.timeout.max(GRACE),
        )
    }

    fn result(&self, outcome: Outcome) -> MutantResult {
        MutantResult {
            outcome,
            portable: self.portable.then_some(outcome),
            ..MutantResult::default()
        }
    }
}

/// A thread's worker, while it has one.
struct WorkerSlot<'a> {
    worker: Option<Worker>,
    /// For the drivers' compiled shaders, so that mutants stay out of the user's cache.
    cache: &'a Path,
}
