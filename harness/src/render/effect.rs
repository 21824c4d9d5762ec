//! The built-in passes over a whole frame.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::pipeline::Raster;
use super::texture::{DISPLAY, HDR};
use crate::scene::Post;
use crate::shader::{Origin, Permutation};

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
        let glare = [
            ("BRIGHT", self == Self::GlareBright),
            ("DOWN", self == Self::GlareDown),
            ("UP", self == Self::GlareUp),
        ];
        let (module, flags): (_, &[_]) = match self {
            Self::Resolve => ("resolve", &[]),
            Self::Sky => ("sky", &[]),
            Self::Histogram => ("histogram", &[("SUBGROUPS", subgroups)]),
            Self::GlareBright | Self::GlareDown | Self::GlareUp => ("glare", &glare),
            Self::Tonemap => ("tonemap", &[]),
        };
        Permutation {
            flags: flags.iter().map(|&(flag, on)| (flag.into(), on)).collect(),
            ..Origin::BuiltIn(module).into()
        }
    }

    /// Whether a lit frame with these settings needs it.
    pub fn is_used(self, post: &Post) -> bool {
        match self {
            Self::Resolve | Self::Sky | Self::Histogram => true,
            Self::GlareBright | Self::GlareDown | Self::GlareUp => !post.hdr && post.glare > 0.0,
            Self::Tonemap => !post.hdr,
        }
    }

    /// `None` for a compute pass.
    pub fn raster(self) -> Option<Raster> {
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
