//! Turns cases into frames.
//!
//! Work is shared as widely as it can be: a `Stage` holds what is the same for a whole scene, a
//! `Shot` for one view of it, and `Transport` for one sampling of that view. Each sky then costs
//! only what `Darkroom` does at the frame's own size.

mod bind;
mod buffer;
mod channels;
mod darkroom;
mod effect;
mod flight;
mod glare;
mod inputs;
pub mod lint;
mod material;
mod objects;
mod passes;
mod pipeline;
mod queue;
mod recorder;
mod shadow;
mod shot;
mod stage;
mod texture;
mod tile;
mod transport;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::frame::Provenance;
use crate::gpu::{self, Gpu};
use crate::scene::{Case, Output, Scene, View};
use crate::shader::{Library, Program};
use channels::Channels;
use darkroom::Darkroom;
use flight::Flight;
use pipeline::Pipelines;
use shot::Shot;
use stage::Stage;
use transport::Transport;

#[derive(Clone)]
pub struct Renderer {
    pub gpu: Arc<Gpu>,
    pub library: Arc<Library>,
    /// Time each pass. The adapter must have timestamps.
    pub timed: bool,
    pipelines: Arc<Pipelines>,
}

/// Some cases of one view, by their indices.
#[derive(Clone)]
pub struct Job {
    pub scene: Arc<Scene>,
    pub view: usize,
    pub cases: Vec<usize>,
}

pub struct Rendered {
    /// The CPU's share of making the frame, left for another thread to do.
    pub frame: flight::Conversion,
    /// GPU milliseconds for each pass, those shared with other cases included.
    pub timings: Vec<(String, f64)>,
    pub programs: Vec<Arc<Program>>,
    /// The models and images that went into it.
    pub files: Arc<[PathBuf]>,
}

impl Rendered {
    /// Its shaders, models and images. A built-in shader is where the project would override it.
    pub fn dependencies(&self, project: &Path) -> Vec<PathBuf> {
        let shaders = self.programs.iter().flat_map(|program| {
            let sources = program
                .sources
                .iter()
                .map(|source| project.join(&source.path));
            sources.chain(program.files.iter().cloned())
        });
        shaders.chain(self.files.iter().cloned()).collect()
    }
}

/// The frame is wrong, which is a failure rather than an error.
#[derive(Debug)]
pub struct NotFinite {
    x: u32,
    y: u32,
}

impl std::fmt::Display for NotFinite {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "NaN or infinity in the HDR frame, first at pixel ({}, {})",
            self.x, self.y
        )
    }
}

impl Job {
    pub fn of(scene: &Arc<Scene>, view: usize, wanted: impl Fn(&Case) -> bool) -> Self {
        let all = scene.views[view].cases.iter().enumerate();
        let cases = all
            .filter(|(_, case)| wanted(case))
            .map(|(index, _)| index)
            .collect();
        Self {
            scene: scene.clone(),
            view,
            cases,
        }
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

impl Renderer {
    pub fn new(gpu: Gpu, library: Library) -> Self {
        Self {
            gpu: gpu.into(),
            library: library.into(),
            timed: false,
            pipelines: Arc::default(),
        }
    }

    /// The same shaders on another device.
    pub fn on(&self, gpu: Gpu) -> Self {
        Self {
            gpu: gpu.into(),
            pipelines: Arc::default(),
            ..self.clone()
        }
    }

    /// The same device and pipelines, with shaders read afresh.
    pub fn with_library(&self, library: Library) -> Self {
        Self {
            library: library.into(),
            ..self.clone()
        }
    }

    pub fn provenance(&self) -> Provenance {
        Provenance {
            shaders: self.library.digest(),
            ..gpu::provenance(&self.gpu.device.adapter_info())
        }
    }

    /// Gives `deliver` one outcome for each case, in order, until it returns false.
    pub fn render(&self, jobs: &[Job], deliver: &mut dyn FnMut(Result<Rendered>) -> bool) {
        let mut flight = Flight::new(&self.gpu, deliver);
        let provenance = self.provenance();
        for jobs in jobs.chunk_by(|a, b| Arc::ptr_eq(&a.scene, &b.scene)) {
            let stage = flight.guard(|| Stage::new(self, &jobs[0].scene));
            for job in jobs {
                let shot = flight.guard(|| Shot::new(self, shared(&stage)?, job));
                render_view(&shot, job, &provenance, &mut flight);
            }
        }
        flight.land_all();
    }
}

fn render_view(shot: &Result<Shot>, job: &Job, provenance: &Provenance, flight: &mut Flight) {
    let mut transport = Latest::default();
    let mut channels = Latest::default();
    for case in job.cases() {
        let pending = flight.guard(|| {
            let shot = shared(shot)?;
            match &case.output {
                Output::Lit { sky, sampling } => {
                    let darkroom = transport.get(*sampling, shot, || {
                        Darkroom::new(shot, Transport::new(shot, *sampling)?)
                    });
                    shared(darkroom)?.develop(shot, &case.id, sky, provenance.clone())
                }
                Output::Channel(channel) => {
                    let exposed = channels::exposed_index(shot.stage.scene, channel);
                    let drawn = channels.get(exposed, shot, || Channels::draw(shot, exposed));
                    Ok(shared(drawn)?.extract(shot, channel, provenance.clone()))
                }
            }
        });
        flight.push(pending);
    }
}

/// Work that consecutive cases share, and its failure with it.
struct Latest<K, T>(Option<(K, Result<T>)>);

impl<K, T> Default for Latest<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, T> Latest<K, T> {
    fn get(&mut self, key: K, shot: &Shot, make: impl FnOnce() -> Result<T>) -> &Result<T> {
        self.0.take_if(|(latest, _)| *latest != key);
        &self
            .0
            .get_or_insert_with(|| (key, shot.renderer.gpu.guard(make)))
            .1
    }
}

/// Each case that needs failed work gets its own copy of the error.
fn shared<T>(outcome: &Result<T>) -> Result<&T> {
    outcome.as_ref().map_err(|error| anyhow!("{error:#}"))
}
