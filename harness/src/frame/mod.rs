//! The image type, its provenance, and reading and writing it.

mod channel;
mod decode;
mod exr;
mod png;
mod provenance;

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use anyhow::{Context, Result};
use image::DynamicImage;

pub use channel::*;
pub use decode::LfsPointer;
pub use provenance::*;

/// The name of the PNG text chunk or EXR attribute that holds the provenance.
const PROVENANCE_KEY: &str = "framecheck";

/// Integer samples are sRGB-encoded, and float samples are linear.
#[derive(Clone, Debug)]
pub struct Frame {
    pub image: DynamicImage,
    pub provenance: Option<Provenance>,
}

impl From<DynamicImage> for Frame {
    fn from(image: DynamicImage) -> Self {
        Self {
            image,
            provenance: None,
        }
    }
}

impl Frame {
    pub fn read(path: &Path) -> Result<Self> {
        File::open(path)
            .map_err(Into::into)
            .and_then(|file| decode::decode(BufReader::with_capacity(1 << 16, file), path))
            .with_context(|| format!("cannot read {}", path.display()))
    }

    /// `name` gives the format where the bytes do not.
    pub fn decode(bytes: &[u8], name: &Path) -> Result<Self> {
        decode::decode(Cursor::new(bytes), name)
            .with_context(|| format!("cannot read {}", name.display()))
    }

    /// The bytes of a file with the frame's provenance inside, in the format that `extension` names.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let provenance = self.provenance.as_ref().map(serde_json::to_string);
        let provenance = provenance.transpose()?;
        if is_float(&self.image) {
            exr::encode(&self.image, provenance)
        } else {
            png::encode(&self.image, provenance)
        }
    }

    /// `exr` for float samples, otherwise `png`.
    pub fn extension(&self) -> &'static str {
        if is_float(&self.image) { "exr" } else { "png" }
    }
}

pub fn is_float(image: &DynamicImage) -> bool {
    matches!(
        image,
        DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)
    )
}
