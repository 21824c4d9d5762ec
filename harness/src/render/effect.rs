//! The built-in passes over a whole frame, and their pipelines.

use std::sync::Arc;

use anyhow::Result;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::Renderer;
use super::pipeline::{Pipeline, Raster, built_in};
use super::texture::{DISPLAY, HDR};
use crate::gpu::Capability;
use crate::shader::Permutation;

const ADD: BlendComponent = BlendComponent {
    src_factor: BlendFactor::One,
    dst_factor: BlendFactor::One,
    operation: BlendOperation::Add,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Resolve,
    Sky,
    Histogram,
    GlareBright,
    GlareDown,
    GlareUp,
    Tonemap,
}

impl Effect {
    pub const ALL: [Self; 7] = [
        Self::Resolve,
        Self::Sky,
        Self::Histogram,
        Self::GlareBright,
        Self::GlareDown,
        Self::GlareUp,
        Self::Tonemap,
    ];

    pub fn permutation(self, subgroups: bool) -> Permutation {
        let glare = |step| built_in("glare", &["BRIGHT", "DOWN", "UP"], &[step]);
        match self {
            Self::Resolve => built_in("resolve", &[], &[]),
            Self::Sky => built_in("sky", &[], &[]),
            Self::Histogram => built_in(
                "histogram",
                &["SUBGROUPS"],
                subgroups.then_some("SUBGROUPS").as_slice(),
            ),
            Self::GlareBright => glare("BRIGHT"),
            Self::GlareDown => glare("DOWN"),
            Self::GlareUp => glare("UP"),
            Self::Tonemap => built_in("tonemap", &[], &[]),
        }
    }

    /// `None` for a compute pass.
    fn raster(self) -> Option<Raster> {
        Some(match self {
            Self::Histogram => return None,
            Self::Resolve => Raster::onto(&[HDR; 3]),
            Self::Sky | Self::GlareBright | Self::GlareDown => Raster::onto(&[HDR]),
            Self::GlareUp => Raster {
                blend: Some(BlendState {
                    color: ADD,
                    alpha: ADD,
                }),
                ..Raster::onto(&[HDR])
            },
            Self::Tonemap => Raster::onto(&[DISPLAY]),
        })
    }
}

impl Renderer {
    pub(super) fn effect(&self, effect: Effect) -> Result<Arc<Pipeline>> {
        let raster = effect.raster();
        let vertex = raster.as_ref().map(|_| built_in("screen", &[], &[]));
        let own = effect.permutation(self.gpu.supports(Capability::SUBGROUPS));
        let programs = vertex
            .iter()
            .chain([&own])
            .map(|permutation| self.library.compile(permutation));
        self.pipeline(
            &format!("{effect:?}"),
            programs.collect::<Result<_>>()?,
            raster,
        )
    }
}
