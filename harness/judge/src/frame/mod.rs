//! The image type, its provenance, and the debug channels that it can hold.

mod channel;
mod digest;
mod display;
mod not_finite;
mod paletted;
mod provenance;
mod raster;
mod size;

use image::DynamicImage;

pub use channel::*;
pub use not_finite::NotFinite;
pub use paletted::Paletted;
pub use provenance::*;
pub use raster::{Kind, Raster, grey};
pub use size::{MAX_PIXELS, OverLimit, check_size};

/// Integer samples are sRGB-encoded, and float samples are linear.
#[derive(Clone, Debug)]
pub struct Frame {
    pub image: DynamicImage,
    pub provenance: Option<Provenance>,
}

impl Frame {
    /// The channel that the provenance says this frame holds.
    pub fn channel(&self) -> Option<Channel> {
        Some(Channel::named(self.provenance.as_ref()?.channel.as_ref()?))
    }

    /// Empty when unknown.
    pub fn histogram(&self) -> &[u32] {
        self.provenance.as_ref().map_or(&[], |made| &made.histogram)
    }

    /// The lowest version of the golden format that describes this frame.
    pub fn format(&self) -> u32 {
        match is_float(&self.image) && self.channel().is_some() {
            true => 2,
            false => FIRST_FORMAT,
        }
    }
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
