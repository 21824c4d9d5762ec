//! Keeps several frames in flight, so that the GPU never waits for the CPU.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::recorder::Submission;
use super::rendered::{Conversion, Rendered};
use crate::gpu::Gpu;

/// How many cases may be in flight: enough to cover a pipeline's creation, and to take all of a
/// view's channels at once.
const DEPTH: usize = 12;

/// A case that has been submitted.
pub struct SubmittedCase {
    /// All the work that the case needs, its own last.
    pub submissions: Vec<Arc<Submission>>,
    /// Copies the readbacks out. OpenGL allows one thread at a time, so this stays on the renderer's.
    pub collect: Box<dyn FnOnce() -> Result<Conversion>>,
}

pub struct InFlight<'a> {
    gpu: &'a Gpu,
    pending: VecDeque<Result<SubmittedCase>>,
    deliver: &'a mut dyn FnMut(Result<Rendered>) -> bool,
    wanted: bool,
}

impl<'a> InFlight<'a> {
    pub fn new(gpu: &'a Gpu, deliver: &'a mut dyn FnMut(Result<Rendered>) -> bool) -> Self {
        Self {
            gpu,
            pending: VecDeque::new(),
            deliver,
            wanted: true,
        }
    }

    /// Runs GPU work. Finished frames are delivered first, so that if a driver hangs inside
    /// `work`, the first case still owed is the one to blame.
    pub fn guard<T>(&mut self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        while self
            .pending
            .front()
            .is_some_and(|oldest| self.is_finished(oldest))
        {
            self.finish_oldest();
        }
        if !self.wanted {
            bail!("no longer wanted");
        }
        self.gpu.guard(work)
    }

    pub fn push(&mut self, pending: Result<SubmittedCase>) {
        self.pending.push_back(pending);
        if self.pending.len() > DEPTH {
            self.finish_oldest();
        }
    }

    pub fn finish_all(&mut self) {
        while !self.pending.is_empty() {
            self.finish_oldest();
        }
    }

    fn is_finished(&self, pending: &Result<SubmittedCase>) -> bool {
        let submissions = pending.iter().flat_map(|pending| &pending.submissions);
        submissions
            .last()
            .is_none_or(|submission| self.gpu.has_finished(&submission.index))
    }

    fn finish_oldest(&mut self) {
        if let Some(pending) = self.pending.pop_front()
            && self.wanted
        {
            let rendered = pending.and_then(|pending| self.gpu.guard(|| pending.finish(self.gpu)));
            self.wanted = (self.deliver)(rendered);
        }
    }
}

impl SubmittedCase {
    fn finish(self, gpu: &Gpu) -> Result<Rendered> {
        let (mut timings, mut programs) = (Vec::new(), Vec::new());
        for submission in &self.submissions {
            gpu.wait(&submission.index)?;
            timings.extend(submission.timings(gpu)?);
            programs.extend_from_slice(&submission.programs);
        }
        Ok(Rendered {
            frame: (self.collect)()?,
            timings,
            programs,
        })
    }
}
