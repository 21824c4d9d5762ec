//! A device and a library of shaders, with the pipelines built from them.

use std::sync::Arc;

use anyhow::Result;

use super::effect::Effect;
use super::pipeline::{Pipeline, Pipelines, Raster};
use crate::frame::Provenance;
use crate::gpu::{self, Capability, Gpu};
use crate::shader::{Origin, Program, ShaderLibrary};

#[derive(Clone)]
pub struct Renderer {
    pub gpu: Arc<Gpu>,
    pub library: Arc<ShaderLibrary>,
    /// Time each pass. The adapter must have timestamps.
    pub timed: bool,
    pipelines: Arc<Pipelines>,
}

impl Renderer {
    pub fn new(gpu: Gpu, library: ShaderLibrary) -> Self {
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
    pub fn with_library(&self, library: ShaderLibrary) -> Self {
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

    /// Without `raster`, a compute pipeline. With it, the first program has the vertex stage, and
    /// the last has the fragment stage if there is one.
    pub(super) fn pipeline(
        &self,
        label: &str,
        programs: Vec<Arc<Program>>,
        raster: Option<Raster>,
    ) -> Result<Arc<Pipeline>> {
        let key = (
            programs.iter().map(|program| program.key).collect(),
            raster.clone(),
        );
        let build = || {
            Ok(Pipeline::new(
                &self.gpu.device,
                label,
                programs,
                raster.as_ref(),
            ))
        };
        self.pipelines.get(key, || self.gpu.guard(build))
    }

    pub(super) fn effect(&self, effect: Effect) -> Result<Arc<Pipeline>> {
        let raster = effect.raster();
        let own = effect.permutation(self.gpu.supports(Capability::SUBGROUPS));
        let own = self.library.compile(&own)?;
        let screen = (raster.is_some() && !own.has_stage(naga::ShaderStage::Vertex))
            .then(|| self.library.compile(&Origin::BuiltIn("screen").into()));
        let programs = screen.transpose()?.into_iter().chain([own]);
        self.pipeline(&format!("{effect:?}"), programs.collect(), raster)
    }
}
