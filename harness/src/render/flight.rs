//! Keeps several frames in flight, so that the GPU never waits for the CPU.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::recorder::Receipt;
use super::rendered::{Conversion, Ingredients, Rendered};
use crate::gpu::Gpu;

/// Enough to cover a pipeline's creation, and to take all of a view's channels at once.
const DEPTH: usize = 12;

/// A case that has been submitted.
pub struct Pending {
    /// Of all the work that it needs, its own last.
    pub receipts: Vec<Arc<Receipt>>,
    pub assets: Arc<[PathBuf]>,
    /// Copies the readbacks out. OpenGL allows one thread at a time, so this stays on the renderer's.
    pub collect: Box<dyn FnOnce() -> Result<Conversion>>,
}

pub struct Flight<'a> {
    gpu: &'a Gpu,
    pending: VecDeque<Result<Pending>>,
    deliver: &'a mut dyn FnMut(Result<Rendered>) -> bool,
    wanted: bool,
}

impl<'a> Flight<'a> {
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
            self.land();
        }
        if !self.wanted {
            bail!("no longer wanted");
        }
        self.gpu.guard(work)
    }

    pub fn push(&mut self, pending: Result<Pending>) {
        self.pending.push_back(pending);
        if self.pending.len() > DEPTH {
            self.land();
        }
    }

    pub fn land_all(&mut self) {
        while !self.pending.is_empty() {
            self.land();
        }
    }

    fn is_finished(&self, pending: &Result<Pending>) -> bool {
        let receipts = pending.iter().flat_map(|pending| &pending.receipts);
        receipts
            .last()
            .is_none_or(|receipt| self.gpu.has_finished(&receipt.submission))
    }

    fn land(&mut self) {
        if let Some(pending) = self.pending.pop_front()
            && self.wanted
        {
            let rendered = pending.and_then(|pending| self.gpu.guard(|| pending.finish(self.gpu)));
            self.wanted = (self.deliver)(rendered);
        }
    }
}

impl Pending {
    fn finish(self, gpu: &Gpu) -> Result<Rendered> {
        let (mut timings, mut programs) = (Vec::new(), Vec::new());
        for receipt in &self.receipts {
            gpu.wait(&receipt.submission)?;
            timings.extend(receipt.timings(gpu)?);
            programs.extend_from_slice(&receipt.programs);
        }
        Ok(Rendered {
            frame: (self.collect)()?,
            timings,
            ingredients: Ingredients {
                programs,
                assets: self.assets,
            },
        })
    }
}
