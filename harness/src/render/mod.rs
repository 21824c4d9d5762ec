//! Turns cases into frames.
//!
//! Work is shared as widely as it can be: a `Stage` holds what is the same for a whole scene, a
//! `Shot` for one view of it, and `Transport` for one sampling of that view. Each sky then costs
//! only what `Darkroom` does at the frame's own size.

mod bind;
mod buffer;
mod channels;
mod convert;
mod darkroom;
mod dependencies;
mod effect;
mod flight;
mod glare;
mod inputs;
mod job;
pub mod lint;
mod material;
mod objects;
mod passes;
mod pipeline;
mod queue;
mod recorder;
mod rendered;
mod shadow;
mod shot;
mod stage;
mod texture;
mod tile;
mod transport;
mod unpack;

use std::sync::Arc;

use anyhow::{Result, anyhow};

pub use dependencies::dependencies;
pub use job::Job;
pub use rendered::{Ingredients, Rendered};

use crate::frame::Provenance;
use crate::gpu::{self, Capability, Gpu};
use crate::scene::{At, Output, Scene};
use crate::shader::Library;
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

/// The capabilities that a scene lists.
pub fn requirements(scene: &Scene) -> Result<Vec<Capability>> {
    let parse = |name: &At<String>| name.parse().map_err(|why| scene.error(name.span(), why));
    scene.requires.iter().map(parse).collect()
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
