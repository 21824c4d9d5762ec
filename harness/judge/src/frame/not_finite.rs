//! NaN and infinity, which fail a frame and never become a golden.

use std::fmt;

use image::{DynamicImage, GrayImage};

use super::{Channel, Encoding, Frame};

/// The first pixel with either.
#[derive(Clone, Copy, Debug)]
pub struct NotFinite {
    /// Counted row by row.
    pub pixel: usize,
    pub width: u32,
}

impl NotFinite {
    /// The pixels of a float image that have either, counted row by row.
    pub fn pixels(image: &DynamicImage) -> impl Iterator<Item = usize> {
        let samples = image.as_flat_samples_f32().map_or(&[][..], |it| it.samples);
        let pixels = samples
            .chunks(image.color().channel_count().into())
            .zip(0..);
        pixels.filter_map(|(pixel, at)| (!pixel.iter().all(|it| it.is_finite())).then_some(at))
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
    /// `channel` is the one that this frame holds, if any. Pixels that are not black in `ignored`
    /// do not count.
    pub fn ensure_finite(
        &self,
        channel: Option<&Channel>,
        ignored: Option<&GrayImage>,
    ) -> Result<(), NotFinite> {
        let encoded = channel.and(self.image.as_rgb8());
        let encoded = encoded.map_or(&[][..], |image| image.as_chunks().0);
        let marked = (0..encoded.len()).filter(|&at| encoded[at] == Encoding::NOT_FINITE);
        let counts = |&at: &usize| ignored.is_none_or(|mask| mask.as_raw()[at] == 0);
        let width = self.image.width();
        match marked.chain(NotFinite::pixels(&self.image)).find(counts) {
            Some(pixel) => Err(NotFinite { pixel, width }),
            None => Ok(()),
        }
    }
}
