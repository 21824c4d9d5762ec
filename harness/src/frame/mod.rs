//! The image type, its provenance, and reading and writing it.

mod channel;
mod provenance;

use std::path::Path;

use anyhow::Result;
use image::DynamicImage;

pub use channel::*;
pub use provenance::*;

/// Integer samples are sRGB-encoded, and float samples are linear.
#[derive(Clone, Debug)]
pub struct Frame {
    pub image: DynamicImage,
    pub provenance: Option<Provenance>,
}

impl Frame {
    pub fn read(_path: &Path) -> Result<Self> {
        todo!()
    }

    /// `name` gives the format where the bytes do not.
    pub fn decode(_bytes: &[u8], _name: &Path) -> Result<Self> {
        todo!()
    }

    /// The bytes of a file with the frame's provenance inside, in the format that `extension` names.
    pub fn encode(&self) -> Result<Vec<u8>> {
        todo!()
    }

    /// `exr` for float samples, otherwise `png`.
    pub fn extension(&self) -> &'static str {
        todo!()
    }
}
