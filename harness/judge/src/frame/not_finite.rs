//! NaN and infinity, which no frame may hold.

use std::fmt;

use super::{Channel, Encoding, Frame};

/// The first pixel with either. The frame is wrong, which is a failure rather than an error.
#[derive(Clone, Copy, Debug)]
pub struct NotFinite {
    /// Counted row by row.
    pub pixel: usize,
    pub width: u32,
}

impl NotFinite {
    /// `pixels` says of each whether it is at fault.
    pub fn refuse(width: u32, mut pixels: impl Iterator<Item = bool>) -> Result<(), Self> {
        match pixels.position(|at_fault| at_fault) {
            Some(pixel) => Err(Self { pixel, width }),
            None => Ok(()),
        }
    }
}

impl fmt::Display for NotFinite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = self.width as usize;
        let (x, y) = (self.pixel % width, self.pixel / width);
        write!(f, "the frame has NaN or infinity at pixel ({x}, {y})")
    }
}

impl std::error::Error for NotFinite {}

impl Frame {
    /// `channel` is the one that this frame holds, if any.
    pub fn ensure_finite(&self, channel: Option<&Channel>) -> Result<(), NotFinite> {
        let image = &self.image;
        if let Some(encoded) = channel.and(image.as_rgb8()) {
            let pixels = encoded.pixels();
            NotFinite::refuse(image.width(), pixels.map(|it| it.0 == Encoding::NOT_FINITE))
        } else if let Some(floats) = image.as_flat_samples_f32() {
            let pixels = floats.samples.chunks(image.color().channel_count().into());
            NotFinite::refuse(
                image.width(),
                pixels.map(|it| !it.iter().all(|it| it.is_finite())),
            )
        } else {
            Ok(())
        }
    }
}
