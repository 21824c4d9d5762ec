//! The image type, its provenance, and the debug channels that it can hold.

mod channel;
mod not_finite;
mod paletted;
mod provenance;

use image::DynamicImage;

pub use channel::*;
pub use not_finite::NotFinite;
pub use paletted::Paletted;
pub use provenance::*;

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

pub fn is_float(image: &DynamicImage) -> bool {
    matches!(
        image,
        DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)
    )
}
