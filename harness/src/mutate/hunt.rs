//! Tries each mutant on the cases that use its code, likeliest first, until one catches it.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;

use super::baseline::Baseline;
use super::mutant::{Fate, Finding, Mutant, Outcome};
use super::worker::{Silence, Worker};

/// A worker keeps every pipeline that it has built, so it is replaced after this many mutants.
const WORKER_LIFE: usize = 100;
/// A few cases that take this much longer than the whole baseline did are never going to finish.
const GRACE: Duration = Duration::from_secs(10);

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
            let mut seat = Seat::default();
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mutants = indices.map_while(|index| Some((index, mutants.get(index)?)));
            let findings = mutants.map(|(index, mutant)| {
                let fate = self.chase(mutant, &mut seat, &record, cache.path())?;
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

    fn chase(
        &self,
        mutant: &Mutant,
        seat: &mut Seat,
        record: &Record,
        cache: &Path,
    ) -> Result<Fate> {
        let drawings = &self.baseline.drawings;
        let mut order: Vec<_> = (drawings.iter().enumerate())
            .filter_map(|(index, it)| Some((it.cost(mutant)? / record.odds(mutant, index), index)))
            .collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut fate = self.both(Outcome::Unseen);
        if order.is_empty() {
            fate.message = Some("no case uses this code".into());
            return Ok(fate);
        }

        let mut worker = match seat.worker.take().filter(|_| seat.mutants < WORKER_LIFE) {
            Some(worker) => worker,
            None => {
                seat.mutants = 0;
                let patience = self.timeout.max(GRACE);
                Worker::start(&self.arguments, cache, self.baseline, patience)?
            }
        };
        seat.mutants += 1;
        worker.mutate(mutant);
        // The other skies join the end of the queue, for the drawings that the mutant changes.
        let probes = order
            .iter()
            .map(|&(_, it)| (&drawings[it].probes, Some(it)));
        let mut queue: VecDeque<_> = probes.collect();
        while fate.is_open()
            && let Some((ids, drawing)) = queue.pop_front()
        {
            let limit = (self.baseline.duration + GRACE).min(self.timeout * ids.len() as u32);
            let seen = match worker.try_cases(ids, limit) {
                Ok(seen) => seen,
                Err(silence) => return Ok(self.silenced(silence, &ids[0], limit)),
            };
            if let Some(index) = drawing.filter(|_| seen.outcome != Outcome::Invalid) {
                record.add(mutant, index, !seen.is_open());
                let others = &drawings[index].others;
                if seen.outcome != Outcome::Unseen && !others.is_empty() {
                    queue.push_back((others, None));
                }
            }
            fate.merge(seen);
        }
        seat.worker = Some(worker);
        Ok(fate)
    }

    fn both(&self, outcome: Outcome) -> Fate {
        Fate {
            outcome,
            portable: self.portable.then_some(outcome),
            ..Fate::default()
        }
    }

    /// `test` would not pass either.
    fn silenced(&self, silence: Silence, case: &str, limit: Duration) -> Fate {
        let message = match silence {
            Silence::Hung => format!("timeout: not finished after {limit:.1?}"),
            Silence::Died => "the driver crashed or hung, or the device was lost".into(),
        };
        Fate {
            case: Some(case.into()),
            message: Some(message),
            ..self.both(Outcome::Caught)
        }
    }
}

/// A thread's worker, and how many mutants that has had.
#[derive(Default)]
struct Seat {
    worker: Option<Worker>,
    mutants: usize,
}

/// A drawing, a file, and a function of it or else the whole file.
type Place = (usize, PathBuf, Option<String>);

/// The catches and the tries so far, by place.
#[derive(Default)]
struct Record(Mutex<HashMap<Place, (f64, f64)>>);

impl Record {
    /// From the widest to the narrowest.
    fn places(mutant: &Mutant, drawing: usize) -> [Place; 2] {
        [None, mutant.function.clone()].map(|it| (drawing, mutant.source.path.clone(), it))
    }

    /// The chance of a catch. Each place's estimate counts as one try in the next.
    fn odds(&self, mutant: &Mutant, drawing: usize) -> f64 {
        let record = self.0.lock().expect("nothing panics under this lock");
        Self::places(mutant, drawing)
            .iter()
            .fold(0.5, |odds, place| {
                let (catches, tries) = record.get(place).copied().unwrap_or_default();
                (catches + odds) / (tries + 1.0)
            })
    }

    fn add(&self, mutant: &Mutant, drawing: usize, caught: bool) {
        let mut record = self.0.lock().expect("nothing panics under this lock");
        for place in Self::places(mutant, drawing) {
            let (catches, tries) = record.entry(place).or_default();
            *catches += f64::from(caught);
            *tries += 1.0;
        }
    }
}
