//! Tries each mutant on the cases that use its code, likeliest first, until one catches it.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::baseline::Baseline;
use super::mutant::{Fate, Finding, Mutant, Outcome};
use super::record::Record;
use super::worker::{Silence, Worker};

/// A worker keeps every pipeline that it has built, so it is replaced after this many mutants.
const WORKER_LIFE: usize = 100;
/// A few cases are stopped once they have taken this much longer than the whole baseline did.
const GRACE: Duration = Duration::from_secs(5);
/// They count as hung if that is at least this many times as long as they take unmutated.
const SLOWDOWN: u32 = 10;

pub struct Hunt<'a> {
    pub baseline: &'a Baseline,
    /// Those that start this program as a worker.
    pub arguments: Vec<OsString>,
    pub workers: usize,
    /// The project's limit on one case.
    pub timeout: Duration,
    /// Whether the workers judge under `portable` too.
    pub portable: bool,
}

impl Hunt<'_> {
    /// `observe` hears of each finding as it comes. They are returned in the order of `mutants`.
    pub fn run(
        &self,
        mutants: &[&Mutant],
        observe: impl Fn(&Finding) + Sync,
    ) -> Result<Vec<Finding>> {
        let cache = tempfile::tempdir()?;
        let (next, record) = (AtomicUsize::new(0), Record::default());
        let work = || -> Result<Vec<_>> {
            let mut seat = Seat {
                worker: None,
                cache: cache.path(),
            };
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mutants = indices.map_while(|index| Some((index, mutants.get(index)?)));
            let findings = mutants.map(|(index, mutant)| {
                let fate = self.chase(mutant, &mut seat, &record)?;
                let edit = mutant.edit();
                let finding = Finding { edit, fate };
                observe(&finding);
                Ok((index, finding))
            });
            findings.collect()
        };
        let shares: Result<Vec<_>> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..self.workers).map(|_| scope.spawn(work)).collect();
            let shares = threads.into_iter().map(|thread| thread.join());
            shares.map(|it| it.expect("no hunt panics")).collect()
        });
        let mut findings = shares?.concat();
        findings.sort_by_key(|(index, _)| *index);
        Ok(findings.into_iter().map(|(_, finding)| finding).collect())
    }

    fn chase(&self, mutant: &Mutant, seat: &mut Seat, record: &Record) -> Result<Fate> {
        let drawings = &self.baseline.drawings;
        let mut order: Vec<_> = (drawings.iter().enumerate())
            .filter_map(|(index, it)| Some((it.cost(mutant)? / record.odds(mutant, index), index)))
            .collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut fate = self.fate(Outcome::Unseen);
        if order.is_empty() {
            fate.message = Some("no case uses this code".into());
            return Ok(fate);
        }

        // The other skies join the end of the queue, for the drawings that the mutant changes.
        let probes = order
            .iter()
            .map(|&(_, it)| (&drawings[it].probes, Some(it)));
        let mut queue: VecDeque<_> = probes.collect();
        seat.worker.take_if(|worker| worker.mutants >= WORKER_LIFE);
        while fate.is_open()
            && let Some((ids, drawing)) = queue.pop_front()
        {
            let seen = self.try_cases(mutant, ids, seat)?;
            if let Some(index) = drawing.filter(|_| seen.outcome != Outcome::Invalid) {
                record.add(mutant, index, !seen.is_open());
                let others = &drawings[index].others;
                if seen.outcome != Outcome::Unseen && !others.is_empty() {
                    queue.push_back((others, None));
                }
            }
            fate.merge(seen);
        }
        Ok(fate)
    }

    /// A hang or a crash is a catch, as `test` would fail too, but only once the same cases have
    /// run well without the mutant. Otherwise a slow compiler would catch everything.
    fn try_cases(&self, mutant: &Mutant, ids: &[String], seat: &mut Seat) -> Result<Fate> {
        let longest = self.timeout * ids.len() as u32;
        let mut limit = longest.min(self.baseline.duration + GRACE);
        loop {
            let mut worker = (seat.worker.take()).map_or_else(|| self.start(seat.cache), Ok)?;
            let silence = match worker.try_cases(Some(mutant), ids, limit) {
                Ok(fate) => {
                    seat.worker = Some(worker);
                    return Ok(fate);
                }
                Err(silence) => silence,
            };
            drop(worker);
            let fair = longest.min(self.time_unmutated(ids, longest)? * SLOWDOWN);
            let message = match silence {
                Silence::Hung if fair > limit => {
                    limit = fair;
                    continue;
                }
                Silence::Hung => format!("timeout: not finished after {limit:.1?}"),
                Silence::Died => "the driver crashed or hung, or the device was lost".into(),
            };
            return Ok(Fate {
                case: ids.first().cloned(),
                message: Some(message),
                ..self.fate(Outcome::Caught)
            });
        }
    }

    /// With nothing cached, as for a mutant.
    fn time_unmutated(&self, ids: &[String], limit: Duration) -> Result<Duration> {
        let cache = tempfile::tempdir()?;
        let (mut worker, start) = (self.start(cache.path())?, Instant::now());
        let fate = worker.try_cases(None, ids, limit);
        ensure!(
            fate.is_ok_and(|fate| fate.outcome.survives()),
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

    fn fate(&self, outcome: Outcome) -> Fate {
        Fate {
            outcome,
            portable: self.portable.then_some(outcome),
            ..Fate::default()
        }
    }
}

/// A thread's worker, while it has one.
struct Seat<'a> {
    worker: Option<Worker>,
    /// For the drivers' compiled shaders, so that mutants stay out of the user's cache.
    cache: &'a Path,
}
