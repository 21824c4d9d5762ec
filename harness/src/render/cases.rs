//! Renders jobs case by case, reusing the work that consecutive cases share.

use std::sync::Arc;

use anyhow::Result;

use super::channels::{self, ChannelBuffers};
use super::gpu_scene::GpuScene;
use super::in_flight::InFlight;
use super::job::Job;
use super::light_buffers::LightBuffers;
use super::post_chain::PostChain;
use super::prepared_view::PreparedView;
use super::rendered::{Rendered, shared};
use super::renderer::Renderer;
use super::view_check::check_view;
use crate::frame::Provenance;
use crate::scene::Output;

impl Renderer {
    /// Gives `deliver` one outcome for each case, in order, until it returns false.
    pub fn render(&self, jobs: &[Job], deliver: &mut dyn FnMut(Result<Rendered>) -> bool) {
        let mut in_flight = InFlight::new(&self.gpu, deliver);
        let provenance = self.provenance();
        for jobs in jobs.chunk_by(|a, b| Arc::ptr_eq(&a.scene, &b.scene)) {
            let gpu_scene = in_flight.guard(|| GpuScene::new(&self.gpu, &jobs[0].scene));
            for job in jobs {
                let prepared = in_flight.guard(|| {
                    let gpu_scene = shared(&gpu_scene)?;
                    check_view(&self.library, &job.scene, &gpu_scene.world, job.view())?;
                    PreparedView::new(self, gpu_scene, job)
                });
                render_view(&prepared, job, &provenance, &mut in_flight);
            }
        }
        in_flight.finish_all();
    }
}

fn render_view(
    prepared: &Result<PreparedView>,
    job: &Job,
    provenance: &Provenance,
    in_flight: &mut InFlight,
) {
    let mut post_chains = Latest::default();
    let mut channels = Latest::default();
    for case in job.cases() {
        let pending = in_flight.guard(|| {
            let prepared = shared(prepared)?;
            match &case.output {
                Output::Lit { sky, sampling } => {
                    let post_chain = post_chains.get(*sampling, prepared, || {
                        PostChain::new(prepared, LightBuffers::new(prepared, *sampling)?)
                    });
                    shared(post_chain)?.run(prepared, &case.id, sky, provenance.clone())
                }
                Output::Channel(channel) => {
                    let exposed = channels::exposed_index(prepared.gpu_scene.scene, channel);
                    let buffers = channels.get(exposed, prepared, || {
                        ChannelBuffers::draw(prepared, exposed)
                    });
                    Ok(shared(buffers)?.extract(prepared, channel, provenance.clone()))
                }
            }
        });
        in_flight.push(pending);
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
    fn get(
        &mut self,
        key: K,
        prepared: &PreparedView,
        make: impl FnOnce() -> Result<T>,
    ) -> &Result<T> {
        self.0.take_if(|(latest, _)| *latest != key);
        &self
            .0
            .get_or_insert_with(|| (key, prepared.renderer.gpu.guard(make)))
            .1
    }
}
